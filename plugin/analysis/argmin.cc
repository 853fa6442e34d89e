/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * An argmin carries the best cost so far, or where to find it, and in each pass compares it with
 * a cost that an inner loop or a callee has added up.  The greatest serves as well as the least.
 */
#include "analysis/analysis.h"
#include "analysis/effects.h"
#include "analysis/origin.h"
#include "analysis/recurrence.h"

const unsigned DEEPEST_ADDRESS = 10;

static bool is_ordering(tree_code code)
{
	return code == LT_EXPR || code == LE_EXPR || code == GT_EXPR || code == GE_EXPR;
}

static bool calls_min_or_max(const gcall *call)
{
	static const std::set<std::string> names = {"min",   "max",   "fmin",  "fmax",
						    "fminf", "fmaxf", "fminl", "fmaxl"};

	if (gimple_call_internal_p(call))
		return gimple_call_internal_fn(call) == IFN_FMIN ||
		       gimple_call_internal_fn(call) == IFN_FMAX;

	const char *name = callee_name(call);

	return gimple_call_num_args(call) == 2 &&
	       names.count(strncmp(name, "__builtin_", 10) ? name : name + 10);
}

/* Whether STATEMENT gives one of its two operands, rather than saying which is less. */
static bool picks_operand(const gimple *statement)
{
	if (const gcall *call = dyn_cast<const gcall *>(statement))
		return calls_min_or_max(call);
	return is_gimple_assign(statement) && (gimple_assign_rhs_code(statement) == MIN_EXPR ||
					       gimple_assign_rhs_code(statement) == MAX_EXPR);
}

/* The two that STATEMENT compares, or none. */
static std::vector<tree> compared_operands(const gimple *statement)
{
	if (const gcond *test = dyn_cast<const gcond *>(statement))
		if (is_ordering(gimple_cond_code(test)))
			return {gimple_cond_lhs(test), gimple_cond_rhs(test)};
	if (is_gimple_assign(statement) &&
	    (picks_operand(statement) || is_ordering(gimple_assign_rhs_code(statement))))
		return {gimple_assign_rhs1(statement), gimple_assign_rhs2(statement)};
	if (picks_operand(statement))
		return {gimple_call_arg(statement, 0), gimple_call_arg(statement, 1)};
	return {};
}

/* std::min takes addresses. */
static tree value_of(tree operand)
{
	return TREE_CODE(operand) == ADDR_EXPR ? TREE_OPERAND(operand, 0) : operand;
}

static bool is_number(tree operand)
{
	return INTEGRAL_TYPE_P(TREE_TYPE(operand)) || SCALAR_FLOAT_TYPE_P(TREE_TYPE(operand));
}

/* The carried cell of which OPERAND is a copy, or NO_INDEX. */
static size_t carried_source(const loop_analysis &loop, size_t statement, tree operand)
{
	for (const cell_use &use : loop.flow.statements[statement].uses) {
		if (use.operand != operand)
			continue;
		if (loop.flow.cells[use.cell].carried)
			return use.cell;

		const size_t source = sole_source(loop.flow, use);

		if (source < statement && is_copy(loop.body.statements[source]))
			return carried_source(loop, source,
					      gimple_assign_rhs1(loop.body.statements[source]));
	}
	return NO_INDEX;
}

static bool may_hold_best(const loop_analysis &loop, size_t cell)
{
	return cell != NO_INDEX && loop.flow.cells[cell].reference &&
	       !loop.slice.study.is_position[cell] &&
	       !std::count(loop.sums.begin(), loop.sums.end(), cell);
}

/* A cell that may hold the best, among those that the load STATEMENT takes its address from. */
static size_t carried_index(const loop_analysis &loop, size_t statement, unsigned depth)
{
	const gimple *step = loop.body.statements[statement];

	if (depth == DEEPEST_ADDRESS || (!is_gimple_assign(step) && !is_subscript(step)))
		return NO_INDEX;
	for (const cell_use &use : loop.flow.statements[statement].uses) {
		if (depth == 0 && !use.in_address)
			continue;
		if (loop.flow.cells[use.cell].carried && may_hold_best(loop, use.cell))
			return use.cell;

		const size_t source = sole_source(loop.flow, use);
		const size_t cell =
			source < statement ? carried_index(loop, source, depth + 1) : NO_INDEX;

		if (cell != NO_INDEX)
			return cell;
	}
	return NO_INDEX;
}

/* The cell by which OPERAND stands for the best: "least" itself, or "at" in "costs[at]". */
static size_t best_holder(const loop_analysis &loop, size_t statement, tree operand)
{
	const size_t cell = carried_source(loop, statement, operand);

	if (may_hold_best(loop, cell))
		return cell;

	const cell_use *use = find_use(loop.flow, statement, operand);
	const size_t load = use ? sole_source(loop.flow, *use) : NO_INDEX;
	const size_t index = load < statement ? carried_index(loop, load, 0) : NO_INDEX;

	if (index == NO_INDEX)
		return NO_INDEX;

	const recurrence choice =
		study_recurrence(loop.body, loop.flow, index, loop.flow.cells[index].definitions);

	return choice.control.self && !choice.data.self ? index : NO_INDEX;
}

static bool share_any(const std::set<const gimple *> &a, const std::set<const gimple *> &b)
{
	return std::any_of(a.begin(), a.end(), [&](const gimple *one) { return b.count(one); });
}

/* A cost that is only held against some other variable, such as a limit, makes no argmin. */
static pf_pattern judge_comparison(const assignments &table, const candidate_test &test)
{
	const origins cost = find_origins(table, test.cost);
	const origins kept = picks_operand(test.statement) ? cost : find_origins(table, test.best);

	if (share_any(cost.sums, kept.sums))
		return PF_ARGMIN_SUM;
	return share_any(cost.unseen_calls, kept.unseen_calls) ? PF_ARGMIN_CALL : PF_NO_PATTERN;
}

void recognise_argmin(loop_pattern &pattern, const loop_analysis &loop)
{
	assignments table = {};
	size_t best = NO_INDEX;

	for (size_t i = 0; i < loop.body.statements.size(); i++) {
		const std::vector<tree> operands = compared_operands(loop.body.statements[i]);

		if (loop.body.blocks[loop.body.block_of[i]].in_inner_loop)
			continue;
		for (size_t side = 0; side < operands.size(); side++) {
			const size_t cell = best_holder(loop, i, operands[side]);
			const candidate_test test = {loop.body.statements[i],
						     value_of(operands[!side]),
						     value_of(operands[side])};

			if (cell == NO_INDEX || (best != NO_INDEX && cell != best) ||
			    !is_number(test.cost) || !is_number(test.best))
				continue;
			if (!table.around)
				table = find_assignments(loop.body);

			const pf_pattern kind = judge_comparison(table, test);

			if (kind == PF_NO_PATTERN)
				continue;
			best = cell;
			pattern.kind = pattern.kind == PF_ARGMIN_SUM ? pattern.kind : kind;
			pattern.comparisons.push_back(test);
			break;
		}
	}
}
