/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A sum becomes a mean, or a sum-division, by what the code after its loop divides it by. */
#include "analysis/analysis.h"
#include "analysis/effects.h"
#include "emit/emit.h"
#include "analysis/origin.h"
#include "analysis/recurrence.h"

/* How far past the loop a division is looked for. */
const unsigned MOST_FOLLOWING_STATEMENTS = 200;

namespace
{

/* Operands that hold one of the loop's sums, with its cell. */
typedef std::vector<std::pair<tree, size_t>> holder_list;

struct quotient {
	size_t sum;
	size_t divisor; /* NO_INDEX if it is none of the loop's sums */
	tree operand;	/* the divisor */
};

} // namespace

/* It adds the same in every pass, as in "samples++"; "hits = hit ? hits + 1 : hits" does not. */
static bool is_tally(const loop_analysis &loop, const recurrence &sum)
{
	const index_list &steps = sum.data.statements;

	return sum.data.carried.empty() && !sum.data.moving_loads && !sum.data.calls &&
	       std::all_of(steps.begin(), steps.end(), [&](size_t step) {
		       return loop.body.blocks[loop.body.block_of[step]].on_spine;
	       });
}

static recurrence study_sum(const loop_analysis &loop, size_t cell)
{
	return study_recurrence(loop.body, loop.flow, cell, loop.flow.cells[cell].definitions);
}

/* C keeps the value of "hit ? (s += x) : (s -= x)" in a temporary, though nothing wants it. */
static bool is_unused_copy(const loop_analysis &loop, size_t index)
{
	const gimple *statement = loop.body.statements[index];

	return is_copy(statement) && is_temporary(gimple_assign_lhs(statement)) &&
	       loop.flow.statements[index].readers.empty();
}

static bool is_read_as_it_grows(const loop_analysis &loop, const recurrence &sum)
{
	std::set<size_t> unvisited(sum.data.statements.begin(), sum.data.statements.end());
	const std::set<size_t> own = unvisited;
	index_list pending;

	for (size_t i = 0; sum.read_by_others && i < loop.flow.statements.size(); i++)
		for (const cell_use &use : loop.flow.statements[i].uses)
			if (reads_cell(loop.flow, use, sum.cell))
				pending.push_back(i);
	for (size_t i = 0; i < pending.size(); i++) {
		const index_list &readers = loop.flow.statements[pending[i]].readers;

		if (!own.count(pending[i]) && !is_unused_copy(loop, pending[i]))
			return true;
		if (unvisited.erase(pending[i]))
			pending.insert(pending.end(), readers.begin(), readers.end());
	}
	return false;
}

/* If the loop reads a sum as it grows, its terms are not all that skipping changes. */
static bool is_result(const loop_analysis &loop, const recurrence &sum)
{
	const cell &place = loop.flow.cells[sum.cell];

	return !is_read_as_it_grows(loop, sum) && !COMPLEX_FLOAT_TYPE_P(cell_type(place)) &&
	       !TREE_THIS_VOLATILE(place.reference) &&
	       std::none_of(place.definitions.begin(), place.definitions.end(), [&](size_t update) {
		       return stmt_ends_bb_p(loop.body.statements[update]);
	       });
}

static size_t sum_held_by(const holder_list &holders, tree operand)
{
	for (const auto &[holder, sum] : holders)
		if (operand_equal_p(holder, operand))
			return sum;
	return NO_INDEX;
}

/* NULL unless STATEMENT divides.  By now "x / 64" may have become "x * 0.015625". */
static tree divisor_of(const gimple *statement)
{
	const tree_code code = gimple_assign_rhs_code(statement);
	const tree operand = gimple_assign_rhs2(statement);

	if (code == MULT_EXPR && TREE_CODE(operand) == REAL_CST)
		return fold_convert(float_type_node,
				    operate(RDIV_EXPR, build_one_cst(TREE_TYPE(operand)), operand));
	return code == RDIV_EXPR || code == TRUNC_DIV_EXPR ? operand : NULL_TREE;
}

static void follow_statement(const gimple *statement, holder_list &holders,
			     std::vector<quotient> &found)
{
	const tree target = gimple_get_lhs(statement);

	if (!target || is_idle(statement))
		return;

	const size_t sum = is_gimple_assign(statement)
				   ? sum_held_by(holders, gimple_assign_rhs1(statement))
				   : NO_INDEX;

	if (const tree divisor = sum == NO_INDEX ? NULL_TREE : divisor_of(statement))
		found.push_back({sum, sum_held_by(holders, divisor), divisor});
	holders.erase(
		std::remove_if(holders.begin(), holders.end(),
			       [&](const auto &one) { return operand_equal_p(one.first, target); }),
		holders.end());
	if (sum != NO_INDEX && is_copy(statement))
		holders.push_back({target, sum});
}

/* A way round an outer loop leads to where its sums start again. */
static bool leads_on(const loop_body &body, const_edge next)
{
	return !(next->flags & EDGE_COMPLEX) && next->dest != EXIT_BLOCK_PTR_FOR_FN(cfun) &&
	       !flow_bb_inside_loop_p(body.loop, next->dest) &&
	       !dominated_by_p(CDI_DOMINATORS, body.loop->header, next->dest);
}

static std::vector<quotient> find_quotients(const loop_body &body, const holder_list &sums)
{
	std::vector<std::pair<edge, holder_list>> pending;
	std::vector<quotient> found;
	std::set<basic_block> seen;
	unsigned statements = 0;

	for (const body_exit &way_out : body.exits)
		pending.push_back({way_out.out, sums});
	for (size_t i = 0; i < pending.size() && statements < MOST_FOLLOWING_STATEMENTS; i++) {
		auto [way, holders] = pending[i];

		if (!leads_on(body, way) || !seen.insert(way->dest).second)
			continue;
		for (gimple_stmt_iterator at = gsi_start_nondebug_bb(way->dest);
		     !gsi_end_p(at) && statements++ < MOST_FOLLOWING_STATEMENTS;
		     gsi_next_nondebug(&at))
			follow_statement(gsi_stmt(at), holders, found);
		for (const edge next : way->dest->succs)
			pending.push_back({next, holders});
	}
	return found;
}

/* "i < 64" has become "i <= 63" by now, and counters may start at 0 or at 1. */
static bool is_constant_bound(const counted_exit &count, tree number)
{
	if (TREE_CODE(count.high) != INTEGER_CST)
		return false;
	for (const tree bound : {count.high, operate(PLUS_EXPR, count.high, 1)})
		if (operand_equal_p(fold_convert(TREE_TYPE(number), bound), number))
			return true;
	return false;
}

/* It is taken to be, if it comes from something that an exit tests. */
static bool is_trip_count(const loop_analysis &loop, const variable_table &variables, tree divisor)
{
	if (CONSTANT_CLASS_P(divisor))
		return std::any_of(loop.counts.begin(), loop.counts.end(),
				   [&](const counted_exit &count) {
					   return is_constant_bound(count, divisor);
				   });

	const std::set<tree> names = find_names(variables, divisor);

	for (const body_exit &way_out : loop.body.exits) {
		const gcond *test = dyn_cast<gcond *>(loop.body.statements[way_out.statement]);

		for (unsigned side = 0; test && side < 2; side++)
			for (const tree name : find_names(variables, gimple_op(test, side)))
				if (names.count(name))
					return true;
	}
	return false;
}

static bool fills_memory(const loop_flow &flow)
{
	return std::any_of(flow.cells.begin(), flow.cells.end(), [](const cell &place) {
		return !place.fixed && !place.scoped && !place.definitions.empty();
	});
}

/* Of several sums, the one that is divided stands for the loop, or else the costliest. */
static void recognise_sum(loop_pattern &pattern, const loop_analysis &loop,
			  const variable_table &variables)
{
	std::set<size_t> tallies;
	holder_list results;
	size_t most_work = 0;

	for (const size_t cell : loop.sums) {
		const recurrence sum = study_sum(loop, cell);

		if (!is_result(loop, sum))
			continue;
		results.push_back({loop.flow.cells[cell].reference, cell});
		if (is_tally(loop, sum)) {
			tallies.insert(cell);
		} else if (sum.data.statements.size() > most_work) {
			most_work = sum.data.statements.size();
			pattern.kind = PF_SUM;
			pattern.sum = cell;
		}
	}
	if (pattern.kind == PF_NO_PATTERN)
		return;
	pattern.stores = fills_memory(loop.flow);
	for (const quotient &one : find_quotients(loop.body, results)) {
		if (tallies.count(one.sum) || one.divisor == one.sum ||
		    (one.divisor == NO_INDEX && !is_trip_count(loop, variables, one.operand)))
			continue;
		pattern.sum = one.sum;
		pattern.divisor = one.divisor;
		pattern.is_tallied = tallies.count(one.divisor);
		pattern.kind =
			one.divisor == NO_INDEX || pattern.is_tallied ? PF_MEAN : PF_SUM_DIVISION;
		return;
	}
}

loop_pattern recognise_pattern(const loop_analysis &loop, const variable_table &variables)
{
	loop_pattern pattern = {};

	recognise_argmin(pattern, loop);
	if (pattern.kind == PF_NO_PATTERN)
		recognise_sum(pattern, loop, variables);
	return pattern;
}
