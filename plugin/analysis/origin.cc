/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/origin.h"
#include "analysis/effects.h"

const unsigned DEEPEST_CALLEE = 16;
const unsigned DEEPEST_EXPRESSION = 12;

bool is_copy(const gimple *statement)
{
	if (!is_gimple_assign(statement))
		return false;

	const tree_code code = gimple_assign_rhs_code(statement);

	return gimple_assign_single_p(statement) || gimple_assign_cast_p(statement) ||
	       code == FLOAT_EXPR || code == PAREN_EXPR;
}

/* The statement that gives OPERAND its value, if it is a temporary that only one does. */
static const gimple *definition_of(const assignments &table, tree operand)
{
	if (TREE_CODE(operand) == SSA_NAME)
		return SSA_NAME_DEF_STMT(operand);

	const auto found = table.of.find(operand);

	return is_temporary(operand) && found != table.of.end() && found->second.size() == 1
		       ? found->second[0]
		       : NULL;
}

/* What the temporary POINTER was copied or offset from, or whose element it is; or NULL. */
static tree pointer_source(const assignments &table, tree pointer)
{
	const gimple *source = definition_of(table, pointer);

	if (source && is_subscript(source))
		return gimple_call_arg(source, 0);
	if (!source || !is_gimple_assign(source))
		return NULL_TREE;
	return is_copy(source) || gimple_assign_rhs_code(source) == POINTER_PLUS_EXPR
		       ? gimple_assign_rhs1(source)
		       : NULL_TREE;
}

/* What OPERAND goes by in a table of assignments, or NULL.  "p[i]" goes by "p". */
static tree key_of(const assignments &table, tree operand, unsigned depth = 0)
{
	if (TREE_CODE(operand) == ADDR_EXPR)
		operand = TREE_OPERAND(operand, 0);

	const tree base = get_base_address(operand);

	if (base && SSA_VAR_P(base))
		return base;
	if (TREE_CODE(operand) == COMPONENT_REF)
		return TREE_OPERAND(operand, 1);
	if (!base || TREE_CODE(base) != MEM_REF)
		return NULL_TREE;

	tree pointer = TREE_OPERAND(base, 0);

	while (++depth < DEEPEST_EXPRESSION && pointer_source(table, pointer))
		pointer = pointer_source(table, pointer);
	return depth < DEEPEST_EXPRESSION ? key_of(table, pointer, depth) : NULL_TREE;
}

static void note_assignments(assignments &table, const gimple *statement)
{
	const gcall *call = dyn_cast<const gcall *>(statement);

	if (is_idle(statement))
		return;
	if (const tree target = gimple_get_lhs(statement))
		table.of[key_of(table, target)].push_back(statement);
	for (unsigned i = 0; call && i < gimple_call_num_args(call); i++)
		if (TREE_CODE(gimple_call_arg(call, i)) == ADDR_EXPR && may_write_argument(call, i))
			table.of[key_of(table, gimple_call_arg(call, i))].push_back(statement);
	table.of.erase(NULL_TREE);
}

assignments find_assignments(const loop_body &body)
{
	assignments table = {{}, body.loop};

	for (const gimple *statement : body.statements)
		note_assignments(table, statement);
	return table;
}

/* Whether STATEMENT computes KEY plus things that vary, by way of variables that are set once. */
static bool adds_to(const assignments &table, const gimple *statement, tree key, bool has_term,
		    unsigned depth)
{
	if (!is_gimple_assign(statement) || depth == DEEPEST_EXPRESSION)
		return is_multiply_add(statement) &&
		       key_of(table, gimple_call_arg(statement, 2)) == key;

	const tree_code code = gimple_assign_rhs_code(statement);
	const bool adds = code == PLUS_EXPR || code == MINUS_EXPR;

	if (!adds && !is_copy(statement))
		return false;
	has_term |= adds && !CONSTANT_CLASS_P(gimple_assign_rhs2(statement));
	for (unsigned i = 1; i < gimple_num_ops(statement); i++) {
		const tree source = key_of(table, gimple_op(statement, i));
		const auto found = table.of.find(source);
		const auto adds_too = [&](const gimple *one) {
			return adds_to(table, one, key, has_term, depth + 1);
		};

		if (source == key && has_term)
			return true;
		/* The temporary of a "?:" is set in both its arms. */
		if (source != key && found != table.of.end() &&
		    found->second.size() <= (is_temporary(source) ? 2 : 1) &&
		    std::any_of(found->second.begin(), found->second.end(), adds_too))
			return true;
	}
	return false;
}

static origins find_origins(const assignments &table, std::vector<tree> pending);

static origins summarise_result(function *callee)
{
	assignments table = {{}, loops_for_fn(callee) ? loops_for_fn(callee)->tree_root : NULL};
	std::vector<tree> results;

	for_each_statement(callee, [&](const gimple *statement) {
		const greturn *end = dyn_cast<const greturn *>(statement);

		note_assignments(table, statement);
		if (end && gimple_return_retval(end))
			results.push_back(gimple_return_retval(end));
	});
	return find_origins(table, results);
}

/* Only whether each set is empty means anything: the callee may since have been changed. */
static const origins &origins_of_result(function *callee)
{
	static std::map<unsigned, origins> known;
	static const origins none;
	static unsigned depth;

	if (depth == DEEPEST_CALLEE)
		return none;

	const auto [entry, is_new] = known.try_emplace(DECL_UID(callee->decl));

	if (is_new) {
		depth++;
		entry->second = summarise_result(callee);
		depth--;
	}
	return entry->second;
}

static void follow_call(const assignments &table, const gcall *call, tree key, origins &found,
			std::vector<tree> &pending)
{
	const tree declaration = gimple_call_fndecl(call);
	function *callee = declaration ? find_body(declaration) : NULL;
	const bool is_result = gimple_call_lhs(call) && key_of(table, gimple_call_lhs(call)) == key;
	const bool is_builtin = gimple_call_internal_p(call) || gimple_call_builtin_p(call);

	if (callee && is_result && !origins_of_result(callee).sums.empty())
		found.sums.insert(call);
	else if (callee && is_result ? !origins_of_result(callee).unseen_calls.empty()
				     : !is_builtin)
		found.unseen_calls.insert(call);

	/* As in "sqrt(sum)". */
	for (unsigned i = 0; i < gimple_call_num_args(call); i++)
		if (!POINTER_TYPE_P(TREE_TYPE(gimple_call_arg(call, i))))
			pending.push_back(gimple_call_arg(call, i));
}

static origins find_origins(const assignments &table, std::vector<tree> pending)
{
	std::set<tree> seen;
	origins found;

	while (!pending.empty()) {
		const auto entry = table.of.find(key_of(table, pending.back()));

		pending.pop_back();
		if (entry == table.of.end() || !seen.insert(entry->first).second)
			continue;
		for (const gimple *statement : entry->second) {
			if (gimple_bb(statement)->loop_father != table.around &&
			    adds_to(table, statement, entry->first, false, 0))
				found.sums.insert(statement);
			if (const gcall *call = dyn_cast<const gcall *>(statement)) {
				follow_call(table, call, entry->first, found, pending);
				continue;
			}
			for (unsigned i = 1; i < gimple_num_ops(statement); i++)
				pending.push_back(gimple_op(statement, i));
		}
	}
	return found;
}

origins find_origins(const assignments &table, tree operand)
{
	return find_origins(table, std::vector<tree>{operand});
}

/* The last, of those in the one block that has any. */
static const gimple *sole_assignment(const variable_table &variables, tree variable)
{
	const auto facts = variables.find(variable);

	if (facts == variables.end() || facts->second.assigned_in.size() != 1)
		return NULL;
	if (TREE_CODE(variable) == SSA_NAME)
		return SSA_NAME_DEF_STMT(variable);
	for (gimple_stmt_iterator at = gsi_last_bb(facts->second.assigned_in[0]); !gsi_end_p(at);
	     gsi_prev(&at))
		if (gimple_get_lhs(gsi_stmt(at)) == variable)
			return gsi_stmt(at);
	return NULL;
}

static void add_names(const variable_table &variables, tree operand, std::set<tree> &names)
{
	if (TREE_CODE(operand) == MEM_REF)
		operand = TREE_OPERAND(operand, 0);
	if (TREE_CODE(operand) == COMPONENT_REF)
		operand = TREE_OPERAND(operand, 1);
	if ((!DECL_P(operand) && !SSA_VAR_P(operand)) || !names.insert(operand).second ||
	    !is_temporary(operand))
		return;

	const gimple *source = sole_assignment(variables, operand);

	if (source && is_gimple_call(source) && gimple_call_fndecl(source))
		names.insert(gimple_call_fndecl(source));
	for (unsigned i = 1; source && is_gimple_assign(source) && i < gimple_num_ops(source); i++)
		add_names(variables, gimple_op(source, i), names);
}

std::set<tree> find_names(const variable_table &variables, tree operand)
{
	std::set<tree> names;

	add_names(variables, operand, names);
	return names;
}
