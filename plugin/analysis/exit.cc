/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What lies behind a loop's exits, and whether a skipped iteration may go there. */
#include "analysis/effects.h"
#include "analysis/slice.h"

static const char never_constructed[] = "an exit that skipped iterations must test would destroy "
					"an object that was never constructed";

static bool reports_bug(const gcall *call)
{
	static const char *const prefixes[] = {
		"__assert",
		"__builtin_unreachable",
		"__builtin_trap",
		"__builtin___ubsan",
		"__glibcxx_assert",
		"__replacement_assert",
		"_gfortran_runtime_error",
		"g_assertion_",
	};

	for (const char *prefix : prefixes)
		if (strncmp(callee_name(call), prefix, strlen(prefix)) == 0)
			return true;
	return false;
}

exit_kind classify_exit(const body_exit &way_out)
{
	const int longest_look = 16;
	basic_block block = way_out.out->dest;

	if (way_out.out->flags & EDGE_EH)
		return EXIT_STOPS;
	for (int i = 0; i < longest_look && block != EXIT_BLOCK_PTR_FOR_FN(cfun); i++) {
		const gcall *call = safe_dyn_cast<gcall *>(gsi_stmt(gsi_last_nondebug_bb(block)));
		const edge next = find_fallthru_edge(block->succs);

		if (call && gimple_call_noreturn_p(call))
			return reports_bug(call) ? EXIT_ASSERTION : EXIT_STOPS;
		/* Code that other paths reach too is just what follows the loop. */
		if (!next || !single_pred_p(next->dest))
			break;
		block = next->dest;
	}
	return EXIT_GOES_ON;
}

static bool is_read_behind(const loop_body &body, const body_exit &way_out,
			   const variable_facts &facts)
{
	std::set<basic_block> readers, seen;

	for (const basic_block block : facts.mentioned_in)
		if (!body.block_index.count(block))
			readers.insert(block);
	for (std::vector<basic_block> pending = {way_out.out->dest};
	     !readers.empty() && !pending.empty();) {
		const basic_block block = pending.back();

		pending.pop_back();
		if (readers.count(block))
			return true;
		if (body.block_index.count(block) || !seen.insert(block).second)
			continue;
		for (const edge next : block->succs)
			pending.push_back(next->dest);
	}
	return false;
}

static bool effect_follows(const loop_slice &slice, const loop_body &body, const loop_flow &flow,
			   size_t statement)
{
	const index_set after = statements_after(body, statement);

	for (size_t i = 0; i < after.size(); i++)
		if (after[i] && is_skipped_effect(slice, body, flow, i))
			return true;
	return false;
}

/*
 *	for (i = 0; i < n; i++) {
 *		std::string name = describe(i);
 *		if (!items[i])
 *			break;		<- destroys "name"
 *
 * A variable of the pass that the code behind an exit reads must have been set.
 * An outer one would only be stale, but is cheap to keep right ahead of the work.
 */
static const char *secure_exit(loop_slice &slice, const loop_body &body, const loop_flow &flow,
			       const variable_table &variables, const body_exit &way_out)
{
	const index_set before = statements_before(body, way_out.statement);
	const bool precedes_work = effect_follows(slice, body, flow, way_out.statement);

	for (size_t i = 0; i < before.size(); i++) {
		if (!before[i] || slice.statements[i])
			continue;
		for (const cell_definition &definition : flow.statements[i].definitions) {
			const cell &place = flow.cells[definition.cell];
			const auto facts = variables.find(place.variable);
			const bool is_cheap = !slice.study.needs_work[i] && !place.carried;

			if (facts == variables.end() ||
			    !(place.scoped || (is_cheap && precedes_work && !place.in_memory &&
					       body.blocks[body.block_of[i]].on_spine)) ||
			    !is_read_behind(body, way_out, facts->second))
				continue;
			if (TREE_ADDRESSABLE(TREE_TYPE(place.variable)))
				return never_constructed;
			if (!is_cheap)
				return "an exit that skipped iterations must test uses a value "
				       "that they "
				       "would not compute";
			extend_slice(slice, body, flow, {i});
		}
	}
	return NULL;
}

/* Where DISPATCH goes when the variable that it tests holds NUMBER. */
static edge edge_for(const gimple *dispatch, tree number)
{
	if (const gcond *test = dyn_cast<const gcond *>(dispatch))
		number = fold_build2(gimple_cond_code(test), boolean_type_node, number,
				     gimple_cond_rhs(test));
	return find_taken_edge(gimple_bb(dispatch), number);
}

/*
 * GCC may run an object's destructor once for all ways out of its scope, and then
 * pick the way by a "finally_tmp" that each of them has set.  Such an exit is
 * judged as the "break" that it stands for.
 */
static bool hides_position_exit(const loop_slice &slice, const loop_body &body,
				const loop_flow &flow, const body_exit &way_out)
{
	const gimple *dispatch = body.statements[way_out.statement];
	const bool is_branch =
		gimple_code(dispatch) == GIMPLE_SWITCH || gimple_code(dispatch) == GIMPLE_COND;
	const tree selector = is_branch ? gimple_op(dispatch, 0) : NULL_TREE;

	if (!selector || !VAR_P(selector) || !DECL_NAME(selector) ||
	    strncmp(IDENTIFIER_POINTER(DECL_NAME(selector)), "finally_tmp", 11) != 0)
		return false;
	for (const size_t choice : find_use(flow, way_out.statement, selector)->sources) {
		const tree number = gimple_assign_rhs1(body.statements[choice]);

		if (slice.study.needs_work[choice] || TREE_CODE(number) != INTEGER_CST ||
		    edge_for(dispatch, number) != way_out.out)
			continue;
		for (const size_t carried :
		     find_ingredients(body, flow, {choice}, NO_INDEX, true).carried)
			if (slice.study.is_position[carried])
				return true;
	}
	return false;
}

/* AddressSanitizer must hear that an object of the slice has come to life. */
static void keep_sanitizer_marks(loop_slice &slice, const loop_body &body, const loop_flow &flow)
{
	std::set<tree> objects;

	for (size_t i = 0; i < body.statements.size(); i++)
		for (const cell_definition &definition : flow.statements[i].definitions)
			if (slice.statements[i])
				objects.insert(flow.cells[definition.cell].variable);
	for (size_t i = 0; i < body.statements.size(); i++) {
		const gimple *mark = body.statements[i];

		if (gimple_call_internal_p(mark, IFN_ASAN_MARK) &&
		    TREE_CODE(gimple_call_arg(mark, 1)) == ADDR_EXPR &&
		    objects.count(TREE_OPERAND(gimple_call_arg(mark, 1), 0)))
			slice.statements[i] = true;
	}
}

const char *secure_exits(loop_slice &slice, const loop_body &body, const loop_flow &flow,
			 const variable_table &variables)
{
	for (const body_exit &way_out : body.exits) {
		if (hides_position_exit(slice, body, flow, way_out))
			return never_constructed;
		if (!is_tested(slice, body, way_out))
			continue;
		if (const char *refusal = secure_exit(slice, body, flow, variables, way_out))
			return refusal;
	}
	keep_sanitizer_marks(slice, body, flow);
	return NULL;
}
