/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Record builds.  A term is what one pass adds to the sum, however many statements do it:
 *
 *	for (i = 0; i < n; i++)		execution = begin(...);
 *		s += a[i];		for (i = 0; i < n; i++) {
 *						before = s, s += a[i], term += s - before;
 *						if (execution) note(execution, term);
 *						term = 0;
 *					}
 *					if (execution) scale s by end(execution);
 */
#include "rewrite/rewrite.h"
#include "emit/runtime.h"

#include "runtime/record.h"

static tree bits_of(tree number)
{
	return fold_build1(VIEW_CONVERT_EXPR, uint64_type_node,
			   fold_convert(double_type_node, number));
}

static tree zero_if(gimple_stmt_iterator *at, tree condition, tree number)
{
	const tree result = new_variable(double_type_node, NULL);

	assign_before(at, result, number);
	gsi_insert_before(at,
			  gimple_build_assign(result, COND_EXPR, condition,
					      build_zero_cst(double_type_node), result),
			  GSI_SAME_STMT);
	return result;
}

/* Integers wrap around.  A sum that stays infinite must not trap, where the program did not. */
static tree difference(gimple_stmt_iterator *at, tree after, tree before)
{
	const tree type = TREE_TYPE(after);

	if (INTEGRAL_TYPE_P(type))
		return fold_convert(
			signed_type_for(type),
			operate(MINUS_EXPR, fold_convert(unsigned_type_for(type), after), before));

	const tree is_same = new_variable(boolean_type_node, NULL);

	assign_before(at, is_same, operate(EQ_EXPR, after, before));

	const tree later = zero_if(at, is_same, after);

	return operate(MINUS_EXPR, later, zero_if(at, is_same, before));
}

/* A variable that gathers what the loop adds to the cell SUM. */
static tree gather_terms(cursor &ahead, const loop_analysis &loop, size_t sum)
{
	const tree term = emit_value(ahead, build_zero_cst(double_type_node), "term");

	for (const size_t index : loop.flow.cells[sum].definitions) {
		gimple *update = loop.body.statements[index];
		const tree place = gimple_get_lhs(update);
		const tree before = new_variable(TREE_TYPE(place), "before");
		gimple_stmt_iterator at = gsi_for_stmt(update);

		assign_before(&at, before, place);
		gsi_next(&at);

		const tree added = difference(&at, place, before);

		assign_before(&at, term, operate(PLUS_EXPR, term, added));
	}
	return term;
}

static void note_terms(cursor &at, tree execution, const std::vector<tree> &terms)
{
	emit_call(at, runtime_function(RUNTIME_NOTE),
		  {execution, bits_of(terms.front()), bits_of(terms.back())});
}

static cursor emit_if_recording(edge where, tree execution, location_t location)
{
	cursor at = cursor_on_edge(where, location);

	return emit_if_seldom(at, operate(NE_EXPR, execution, null_pointer_node));
}

static void note_comparison(const candidate_test &test, tree execution)
{
	gimple_stmt_iterator at = gsi_for_stmt(test.statement);
	const tree cost = new_variable(uint64_type_node, "cost");
	const tree best = new_variable(uint64_type_node, "best");

	assign_before(&at, cost, bits_of(test.cost));
	assign_before(&at, best, bits_of(test.best));
	gsi_insert_before(
		&at, gimple_build_call(runtime_function(RUNTIME_NOTE), 3, execution, cost, best),
		GSI_SAME_STMT);
}

static tree begin_execution(cursor &ahead, const loop_analysis &loop)
{
	const tree recorder =
		new_static_array(uint64_type_node, sizeof(pf_recorder) / sizeof(uint64_t));
	const uint64_t flags = (loop.pattern.is_tallied ? PF_RECORD_TALLIED : 0) |
			       (loop.pattern.stores ? PF_RECORD_STORES : 0);

	return emit_call(ahead, runtime_function(RUNTIME_BEGIN),
			 {build_fold_addr_expr(recorder),
			  loop_label(*loop.where, !loop.counts.empty()),
			  constant(uint64_type_node, flags << 16 | loop.pattern.kind)});
}

void record_loop(const loop_analysis &loop)
{
	const loop_pattern &pattern = loop.pattern;

	if (pattern.kind == PF_NO_PATTERN)
		return;

	const location_t location = gimple_location(loop.body.marker);
	cursor ahead = cursor_on_edge(loop.body.entry, location);
	const tree execution = begin_execution(ahead, loop);
	std::vector<scaled_sum> varied;
	std::vector<tree> terms;

	for (const candidate_test &test : pattern.comparisons)
		note_comparison(test, execution);
	if (!pf_is_argmin(pattern.kind)) {
		cursor after_pass = emit_if_recording(loop.body.back, execution, location);

		varied.push_back(watch_sum(ahead, loop, pattern.sum));
		terms.push_back(gather_terms(ahead, loop, pattern.sum));
		if (pattern.kind == PF_SUM_DIVISION)
			terms.push_back(gather_terms(ahead, loop, pattern.divisor));
		note_terms(after_pass, execution, terms);
		for (const tree term : terms)
			emit_assign(after_pass, term, build_zero_cst(double_type_node));
	}
	for (size_t i = 0; i < loop.body.exits.size(); i++) {
		if (loop.body.exits[i].out->flags & EDGE_EH)
			continue;

		cursor at = emit_if_recording(loop.body.exits[i].out, execution, location);

		if (!terms.empty() && loop.exit_ends_iteration[i])
			note_terms(at, execution, terms);

		const tree factor = emit_call(at, runtime_function(RUNTIME_END), {execution});

		scale_sums(at, varied, fold_convert(uint64_type_node, factor),
			   constant(uint64_type_node, PF_VARY_UNIT));
	}
}
