/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The exit by which a capped loop leaves.  It is taken just after its own test has let the loop
 * go on, so all that the code behind it needs is in place.
 */
#include "analysis/analysis.h"
#include "analysis/effects.h"

static edge other_way(const_edge way)
{
	return EDGE_SUCC(way->src, EDGE_SUCC(way->src, 0) == way);
}

static bool ends_in_test(basic_block block)
{
	return safe_dyn_cast<gcond *>(gsi_stmt(gsi_last_bb(block))) != NULL;
}

/* The ways on from the test of WAY_OUT, of which "a || b" has two.  None if a pass can avoid all.
 */
static std::vector<staying_branch> find_ways_on(const loop_body &body, const body_exit &way_out)
{
	std::vector<staying_branch> ways;
	edge way = other_way(way_out.out);
	const basic_block onward = way->dest;

	for (;;) {
		const size_t block = body.block_index.at(way->src);

		if (way->dest != onward || body.blocks[block].in_inner_loop)
			return {};
		ways.push_back({block, way->flags & (EDGE_TRUE_VALUE | EDGE_FALSE_VALUE)});
		if (body.blocks[block].on_spine)
			return ways;
		if (!single_pred_p(way->src) || !ends_in_test(single_pred(way->src)))
			return {};
		way = other_way(single_pred_edge(way->src));
	}
}

static bool is_own_condition(const loop_analysis &loop, const body_exit &way_out)
{
	const loop_body &body = loop.body;
	const location_t location = gimple_location(body.statements[way_out.statement]);

	if (lang_GNU_Fortran())
		return fortran_keyword_position(position_of(location), false).line ==
		       loop.where->places[0].line;
	return body.blocks[body.block_of[way_out.statement]].in_condition;
}

static bool comes_before_work(const loop_analysis &loop, const body_exit &way_out)
{
	const index_set before = statements_before(loop.body, way_out.statement);
	const loop_slice nothing = {{}, index_set(before.size())};

	for (size_t i = 0; i < before.size(); i++)
		if (before[i] && is_skipped_effect(nothing, loop.body, loop.flow, i))
			return false;
	return true;
}

/* GNU Fortran tests a DO with a step at the end of its body. */
static bool follows_body(const loop_analysis &loop, const body_exit &way_out)
{
	const index_set before = statements_before(loop.body, way_out.statement);

	for (size_t i = 0; lang_GNU_Fortran() && i < before.size(); i++) {
		const gimple *statement = loop.body.statements[i];

		if (before[i] && !is_idle(statement) && gimple_has_location(statement) &&
		    fortran_keyword_position(position_of(gimple_location(statement)), false).line >
			    loop.where->places[0].line)
			return true;
	}
	return false;
}

/* The end of the loop's own condition; else a test at its top; else the last. */
loop_cap find_cap(const loop_analysis &loop)
{
	loop_cap cap = {
		"no exit that goes on with the program is tested in every pass", 0, {}, false};
	bool has_own = false;

	for (size_t i = 0; i < loop.body.exits.size(); i++) {
		const body_exit &way_out = loop.body.exits[i];

		if (!ends_in_test(way_out.out->src) || classify_exit(way_out) != EXIT_GOES_ON)
			continue;

		const std::vector<staying_branch> ways = find_ways_on(loop.body, way_out);
		const bool is_own = is_own_condition(loop, way_out);

		if (ways.empty() || (!is_own && (has_own || cap.leads)))
			continue;
		cap = {NULL, i, ways,
		       is_own ? !follows_body(loop, way_out) : comes_before_work(loop, way_out)};
		has_own = is_own;
	}
	return cap;
}

bool has_open_end(const loop_analysis &loop)
{
	const auto goes_on = [](const body_exit &way_out) {
		return classify_exit(way_out) == EXIT_GOES_ON;
	};

	return loop.counts.empty() ||
	       std::count_if(loop.body.exits.begin(), loop.body.exits.end(), goes_on) > 1;
}
