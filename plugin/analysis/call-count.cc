/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A count of calls that is only printed tells how much work was done.  It is right unscaled:
 *
 *	static int calls;
 *	static double f(int i) { calls++; return ...; }
 */
#include "analysis/additions.h"
#include "analysis/effects.h"

static bool counts_entry(function *fun, const gimple *statement)
{
	return is_gimple_assign(statement) && gimple_assign_rhs_code(statement) == PLUS_EXPR &&
	       integer_onep(gimple_assign_rhs2(statement)) &&
	       gimple_bb(statement) == single_succ(ENTRY_BLOCK_PTR_FOR_FN(fun)) &&
	       !VOID_TYPE_P(TREE_TYPE(TREE_TYPE(fun->decl)));
}

/* HOLDERS are VARIABLE and the temporaries that have its value so far. */
static bool only_counts(function *fun, const gimple *statement, tree variable,
			std::set<tree> &holders)
{
	const tree target = gimple_get_lhs(statement);
	bool reads = false;

	for (unsigned i = gimple_has_lhs(statement); i < gimple_num_ops(statement); i++)
		reads |= holders.count(gimple_op(statement, i)) > 0;
	if (!reads || is_idle(statement))
		return true;
	if (const gcall *call = dyn_cast<const gcall *>(statement))
		return is_of_library(call) && (call_effects(call).hazards & HAZARD_IO);
	if (!gimple_assign_single_p(statement) && !gimple_assign_cast_p(statement) &&
	    !counts_entry(fun, statement))
		return false;
	holders.insert(target);
	return target == variable || is_temporary(target);
}

bool is_call_count(tree variable)
{
	static std::map<tree, bool> known;
	varpool_node *node =
		VAR_P(variable) && TREE_STATIC(variable) ? varpool_node::get(variable) : NULL;

	if (!node || TREE_PUBLIC(variable) || TREE_ADDRESSABLE(variable) ||
	    !INTEGRAL_TYPE_P(TREE_TYPE(variable)))
		return false;

	const auto [entry, is_new] = known.try_emplace(variable, true);
	bool &verdict = entry->second;
	std::set<function *> users;
	ipa_ref *use;

	for (unsigned i = 0; is_new && node->iterate_referring(i, use); i++)
		if (function *body = is_a<cgraph_node *>(use->referring)
					     ? find_body(use->referring->decl)
					     : NULL)
			users.insert(body);
		else
			verdict = false;
	for (function *fun : users) {
		std::set<tree> holders = {variable};

		for_each_statement(fun, [&](const gimple *statement) {
			verdict = verdict && only_counts(fun, statement, variable, holders);
		});
	}
	return verdict;
}
