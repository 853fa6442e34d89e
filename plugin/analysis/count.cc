/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds a loop's trip count, and whether its skipped iterations can be stepped over in one go. */
#include "analysis/effects.h"
#include "analysis/evolution.h"

const unsigned EXPRESSION_BUDGET = 400;

namespace
{

struct comparison {
	size_t statement;
	tree_code code;
	tree left;
	tree right;
};

} // namespace

/* Looks through "t = a < b; if (t != 0)", negations and __builtin_expect. */
static comparison find_comparison(const loop_analysis &loop, comparison test)
{
	while ((test.code == NE_EXPR || test.code == EQ_EXPR) && integer_zerop(test.right)) {
		const cell_use *use = find_use(loop.flow, test.statement, test.left);
		const size_t source = use ? sole_source(loop.flow, *use) : NO_INDEX;

		if (source >= test.statement)
			break;

		const gimple *truth = loop.body.statements[source];
		const bool negated = test.code == EQ_EXPR;

		if (gimple_call_builtin_p(truth, BUILT_IN_EXPECT) ||
		    gimple_call_internal_p(truth, IFN_BUILTIN_EXPECT) ||
		    gimple_call_internal_p(truth, IFN_ANNOTATE)) {
			test = {source, test.code, gimple_call_arg(truth, 0), test.right};
			continue;
		}
		if (!is_gimple_assign(truth))
			break;

		const tree_code code = gimple_assign_rhs_code(truth);
		const tree operand = gimple_assign_rhs1(truth);
		const bool of_truth = TREE_CODE(TREE_TYPE(operand)) == BOOLEAN_TYPE;

		if (TREE_CODE_CLASS(code) == tcc_comparison && !FLOAT_TYPE_P(TREE_TYPE(operand)))
			test = {source, negated ? invert_tree_comparison(code, false) : code,
				operand, gimple_assign_rhs2(truth)};
		else if (of_truth && (gimple_assign_single_p(truth) || CONVERT_EXPR_CODE_P(code)))
			test = {source, test.code, operand, test.right};
		else if (of_truth && code == BIT_NOT_EXPR &&
			 TYPE_PRECISION(TREE_TYPE(operand)) == 1)
			test = {source, negated ? NE_EXPR : EQ_EXPR, operand, test.right};
		else
			break;
	}
	return test;
}

/* The condition under which the loop goes on, as "<", "<=" or "!="; ERROR_MARK if it is none. */
static comparison find_staying_condition(const loop_analysis &loop, const body_exit &way_out)
{
	const gcond *test = dyn_cast<gcond *>(loop.body.statements[way_out.statement]);

	if (!test || FLOAT_TYPE_P(TREE_TYPE(gimple_cond_lhs(test))))
		return {way_out.statement, ERROR_MARK, NULL_TREE, NULL_TREE};

	const tree_code code = (way_out.out->flags & EDGE_TRUE_VALUE)
				       ? invert_tree_comparison(gimple_cond_code(test), false)
				       : gimple_cond_code(test);
	comparison stay = find_comparison(
		loop, {way_out.statement, code, gimple_cond_lhs(test), gimple_cond_rhs(test)});

	if (stay.code == GT_EXPR || stay.code == GE_EXPR)
		stay = {stay.statement, swap_tree_comparison(stay.code), stay.right, stay.left};
	if (stay.code == EQ_EXPR)
		stay.code = ERROR_MARK;
	return stay;
}

static bool is_constant(tree step)
{
	return TREE_CODE(step) == INTEGER_CST;
}

static bool is_backward(tree step)
{
	return is_constant(step) && tree_int_cst_sign_bit(step);
}

/* Whether the two can be trusted to approach each other until they meet. */
static bool approach_steadily(const evolution &low, const evolution &high, tree_code relation)
{
	const bool both_move = !integer_zerop(low.step) && !integer_zerop(high.step);

	if ((low.widened || high.widened) && (both_move || relation == NE_EXPR))
		return false;
	if (!both_move || (!low.wraps && !high.wraps) || relation == NE_EXPR)
		return true;
	return is_constant(low.step) && !is_backward(low.step) && is_backward(high.step);
}

static bool exit_precedes(const loop_analysis &loop, size_t statement, size_t except)
{
	for (const body_exit &way_out : loop.body.exits)
		if (way_out.statement < statement && way_out.statement != except &&
		    !(way_out.out->flags & EDGE_EH))
			return true;
	return false;
}

static bool count_exit(const loop_analysis &loop, const variable_table &variables, size_t exit,
		       counted_exit &count)
{
	const size_t test = loop.body.exits[exit].statement;
	const comparison stay = find_staying_condition(loop, loop.body.exits[exit]);
	evolver state = {loop, variables, 0, EXPRESSION_BUDGET};
	evolution low, high;

	if (stay.code == ERROR_MARK || !loop.body.blocks[loop.body.block_of[test]].on_spine ||
	    !evolve_operand(state, stay.statement, stay.left, low) ||
	    !evolve_operand(state, stay.statement, stay.right, high) ||
	    !approach_steadily(low, high, stay.code))
		return false;

	/* Only what the first pass is sure to evaluate may be evaluated ahead of it. */
	if (state.last_trap && exit_precedes(loop, state.last_trap, NO_INDEX))
		return false;

	const tree type = TREE_TYPE(stay.left), wide = counting_type(type);
	const tree closing = fold_build2(MINUS_EXPR, wide, low.step, high.step);
	const bool wraps = low.wraps || high.wraps, widened = low.widened || high.widened;
	const bool unit = integer_onep(closing) || integer_all_onesp(closing);

	count = {exit,
		 stay.code,
		 fold_convert(type, low.start),
		 fold_convert(type, high.start),
		 closing,
		 false,
		 false,
		 false,
		 loop.exit_ends_iteration[exit]};
	if (integer_zerop(closing))
		return false;
	count.wraps_soon =
		wraps && !unit &&
		std::min(low.narrowest, high.narrowest) < TYPE_PRECISION(integer_type_node);
	if (is_backward(closing)) {
		count.closing = fold_build1(NEGATE_EXPR, wide, closing);
		count.wraps_down = stay.code != NE_EXPR;
		if (!count.wraps_down)
			std::swap(count.low, count.high);
		else if (!TYPE_UNSIGNED(type) || POINTER_TYPE_P(type) || widened ||
			 !integer_zerop(high.step))
			return false;
	}
	count.exact = is_constant(closing) && !count.wraps_down &&
		      (!wraps || (unit && !widened && stay.code != LE_EXPR));
	return true;
}

/* An exit that throws or ends the program does not spoil the count: nothing comes after it. */
static std::vector<counted_exit> count_exits(const loop_analysis &loop,
					     const variable_table &variables)
{
	std::vector<counted_exit> counts;

	for (size_t i = 0; i < loop.body.exits.size(); i++) {
		const body_exit &way_out = loop.body.exits[i];
		counted_exit count;

		if (!is_tested(loop.slice, loop.body, way_out))
			continue;
		if (count_exit(loop, variables, i, count))
			counts.push_back(count);
		else if (classify_exit(way_out) == EXIT_GOES_ON)
			return {};
	}
	return counts;
}

/* Whether the slice is a straight run of statements with TEST as its only branch. */
static bool has_straight_slice(const loop_analysis &loop, size_t test)
{
	for (size_t i = 0; i < loop.body.statements.size(); i++) {
		gimple *statement = loop.body.statements[i];

		if (!loop.slice.statements[i] || i == test)
			continue;
		if (!loop.body.blocks[loop.body.block_of[i]].on_spine || is_ctrl_stmt(statement) ||
		    loop.flow.statements[i].is_work)
			return false;
		if (is_gimple_call(statement) ? call_effects(as_a<gcall *>(statement)).may_throw
					      : stmt_could_throw_p(cfun, statement))
			return false;
		for (const cell_definition &definition : loop.flow.statements[i].definitions) {
			const cell &place = loop.flow.cells[definition.cell];

			if (!loop.slice.study.is_position[definition.cell] && !place.scoped &&
			    (place.carried || i > test))
				return false;
		}
	}
	return true;
}

/* Whether all that skipped iterations leave out lies on one side of TEST. */
static bool has_work_on_one_side(const loop_analysis &loop, const counted_exit &count, size_t test)
{
	const index_set other_side = count.is_iteration ? statements_after(loop.body, test)
							: statements_before(loop.body, test);

	for (size_t i = 0; i < other_side.size(); i++)
		if (other_side[i] && is_skipped_effect(loop.slice, loop.body, loop.flow, i))
			return false;
	for (const body_exit &way_out : loop.body.exits)
		if (other_side[way_out.statement] && !(way_out.out->flags & EDGE_EH) &&
		    (count.is_iteration ||
		     !loop.body.blocks[loop.body.block_of[test]].in_condition))
			return false;
	return true;
}

static std::vector<linear_position> find_strides(const loop_analysis &loop,
						 const variable_table &variables)
{
	const size_t test = loop.body.exits[loop.counts[0].exit].statement;
	std::vector<linear_position> strides;

	if (!has_straight_slice(loop, test) || !has_work_on_one_side(loop, loop.counts[0], test))
		return {};
	for (size_t i = 0; i < loop.flow.cells.size(); i++) {
		const cell &place = loop.flow.cells[i];
		evolver state = {loop, variables, 0, EXPRESSION_BUDGET};
		evolution found;

		if (!loop.slice.study.is_position[i])
			continue;
		if (!evolve_position(state, i, found))
			return {};

		const size_t update = place.definitions[0];
		const tree target = gimple_get_lhs(loop.body.statements[update]);
		const tree reference =
			place.in_memory ? hoist_reference(state, update, target) : target;

		if (!reference || (state.last_trap && exit_precedes(loop, state.last_trap, test)))
			return {};
		strides.push_back({reference, found.step, found.wraps});
	}
	return strides;
}

void count_loop(loop_analysis &loop, const variable_table &variables)
{
	loop.counts = count_exits(loop, variables);
	if (loop.counts.size() == 1 && !loop.counts[0].wraps_soon)
		loop.strides = find_strides(loop, variables);
}
