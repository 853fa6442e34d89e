/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/slice.h"
#include "analysis/effects.h"

static const char no_exit_left[] = "every exit depends on work that would be skipped";

void extend_slice(loop_slice &slice, const loop_body &body, const loop_flow &flow,
		  const index_list &roots)
{
	for (index_list pending = roots; !pending.empty();) {
		const size_t statement = pending.back();

		pending.pop_back();
		if (slice.statements[statement] || slice.study.needs_work[statement])
			continue;
		slice.statements[statement] = true;
		for (const size_t controller : body.blocks[body.block_of[statement]].controllers)
			pending.push_back(last_statement(body, controller));
		for (const cell_use &use : flow.statements[statement].uses) {
			pending.insert(pending.end(), use.sources.begin(), use.sources.end());
			for (const size_t other : flow.cells[use.cell].overlaps)
				if (use.from_header && slice.study.follows[other] &&
				    reads_cell(flow, use, other))
					for (const size_t update : flow.cells[other].definitions)
						pending.push_back(update);
		}
	}
}

bool is_tested(const loop_slice &slice, const loop_body &body, const body_exit &way_out)
{
	const gcall *call = dyn_cast<gcall *>(body.statements[way_out.statement]);

	return slice.statements[way_out.statement] && (!call || call_effects(call).may_throw);
}

bool is_skipped_effect(const loop_slice &slice, const loop_body &body, const loop_flow &flow,
		       size_t statement)
{
	if (slice.statements[statement] || is_idle(body.statements[statement]))
		return false;
	for (const cell_definition &definition : flow.statements[statement].definitions)
		if (!flow.cells[definition.cell].scoped)
			return true;
	return flow.statements[statement].is_work;
}

bool ends_iteration(const loop_slice &slice, const loop_body &body, const loop_flow &flow,
		    const body_exit &way_out)
{
	const index_set before = statements_before(body, way_out.statement);

	if (body.blocks[body.block_of[way_out.statement]].in_condition)
		return false;
	for (size_t i = 0; i < before.size(); i++)
		if (before[i] && is_skipped_effect(slice, body, flow, i))
			return true;
	return false;
}

/* As "it" is in "while (next(it)) sum += it->item", and "s" is not in "while (!done(s)) refine(s)".
 */
static bool is_only_read(const loop_flow &flow, size_t object, size_t call)
{
	const size_t base = flow.cells[object].where.base;

	for (const cell &place : flow.cells)
		if (place.in_memory && place.where.base == base && !place.definitions.empty())
			return false;
	for (size_t i = 0; i < flow.statements.size(); i++)
		for (const cell_use &use : flow.statements[i].uses)
			if (i != call && use.through_call &&
			    flow.cells[use.cell].where.base == base)
				return false;
	return true;
}

/* Whether CALL hands the rest of the pass something to work on, as a read does. */
static bool supplies_body(const loop_body &body, const loop_flow &flow, size_t statement,
			  const index_set &test)
{
	const gcall *call = dyn_cast<gcall *>(body.statements[statement]);
	std::set<size_t> supplied;

	if (!call)
		return false;
	if (call_effects(call).hazards & HAZARD_IO)
		return true;
	for (const cell_use &use : flow.statements[statement].uses)
		if (use.through_call && flow.cells[use.cell].lent &&
		    (flow.cells[use.cell].variable || is_only_read(flow, use.cell, statement)))
			supplied.insert(flow.cells[use.cell].where.base);
	for (size_t reader = 0; reader < test.size(); reader++) {
		if (test[reader])
			continue;
		for (const cell_use &use : flow.statements[reader].uses)
			if (flow.cells[use.cell].in_memory &&
			    supplied.count(flow.cells[use.cell].where.base))
				return true;

		const index_list inputs =
			find_ingredients(body, flow, {reader}, NO_INDEX, false).statements;

		if (flow.statements[reader].is_work || !flow.statements[reader].definitions.empty())
			if (std::count(inputs.begin(), inputs.end(), statement))
				return true;
	}
	return false;
}

/* Whether the outcome of TEST changes as skipped iterations go by. */
static bool follows_position(const position_study &study, const loop_body &body,
			     const loop_flow &flow, size_t test)
{
	loop_slice alone = {study, index_set(body.statements.size())};

	extend_slice(alone, body, flow, {test});
	for (size_t i = 0; i < body.statements.size(); i++) {
		if (!alone.statements[i])
			continue;
		for (const cell_use &use : flow.statements[i].uses)
			for (const size_t other : flow.cells[use.cell].overlaps)
				if (study.is_position[other] && use.from_header)
					return true;
		if (flow.statements[i].is_work && supplies_body(body, flow, i, alone.statements))
			return true;
	}
	return false;
}

/* "if (!image) break;" must stay in front of "row += image->stride". */
static bool protects_slice(const loop_slice &slice, const loop_body &body, size_t test)
{
	const index_set after = statements_after(body, test);

	for (size_t i = 0; i < after.size(); i++)
		if (after[i] && slice.statements[i] &&
		    (is_gimple_call(body.statements[i]) || gimple_could_trap_p(body.statements[i])))
			return true;
	return false;
}

/* Returns whether skipped iterations are left with an exit. */
static bool try_slice(loop_slice &slice, const loop_body &body, const loop_flow &flow,
		      const purposes &purpose, const concessions &allowed)
{
	index_list roots, other_tests;

	slice = {find_positions(body, flow, purpose, allowed), index_set(body.statements.size())};
	for (const body_exit &way_out : body.exits) {
		if ((way_out.out->flags & EDGE_EH) || slice.study.needs_work[way_out.statement])
			continue;
		if (classify_exit(way_out) != EXIT_ASSERTION &&
		    follows_position(slice.study, body, flow, way_out.statement))
			roots.push_back(way_out.statement);
		else
			other_tests.push_back(way_out.statement);
	}
	if (roots.empty())
		return false;
	for (size_t i = 0; i < flow.cells.size(); i++)
		if (slice.study.is_position[i])
			roots.insert(roots.end(), flow.cells[i].definitions.begin(),
				     flow.cells[i].definitions.end());
	for (size_t i = 0; i < body.statements.size(); i++)
		if (allowed.granted[i])
			roots.push_back(i);
	extend_slice(slice, body, flow, roots);
	for (size_t i = other_tests.size(); i-- > 0;)
		if (protects_slice(slice, body, other_tests[i]))
			extend_slice(slice, body, flow, {other_tests[i]});
	return true;
}

/* The whole test of "while (fgets(...))", if it has effects. */
static index_set grant_condition(const loop_body &body, const loop_flow &flow)
{
	index_set granted(body.statements.size());
	bool has_effects = false;

	for (size_t i = 0; i < granted.size(); i++) {
		granted[i] =
			body.blocks[body.block_of[i]].in_condition && !is_idle(body.statements[i]);
		has_effects |= granted[i] && flow.statements[i].is_work;
	}
	return has_effects ? granted : index_set();
}

/*
 * The one call behind TEST, if it looks like the loop's source of items: a read,
 * the first thing that a pass does, or the last and giving a pointer.
 */
static index_set grant_source(const loop_body &body, const loop_flow &flow, size_t test)
{
	const ingredients direct = find_ingredients(body, flow, {test}, NO_INDEX, true);
	index_list roots = {test}, work;

	for (const size_t carried : direct.carried)
		for (const size_t update : flow.cells[carried].definitions)
			roots.push_back(update);
	for (const size_t statement :
	     find_ingredients(body, flow, roots, NO_INDEX, true).statements)
		if (flow.statements[statement].is_work)
			work.push_back(statement);
	if (work.size() != 1 || !is_gimple_call(body.statements[work[0]]))
		return {};

	const tree result = gimple_call_lhs(body.statements[work[0]]);
	const auto has_work = [&](const index_set &range) {
		for (size_t i = 0; i < range.size(); i++)
			if (range[i] && flow.statements[i].is_work)
				return true;
		return false;
	};
	const bool is_first = work[0] < test && !has_work(statements_before(body, work[0]));
	const bool is_last = !has_work(statements_after(body, work[0]));
	const tree callee = gimple_call_fndecl(body.statements[work[0]]);
	const bool is_input = callee && (named_hazards(callee) & HAZARD_IO);
	index_set granted(body.statements.size());

	if (!result || FLOAT_TYPE_P(TREE_TYPE(result)) || AGGREGATE_TYPE_P(TREE_TYPE(result)) ||
	    !(is_input || is_first || (is_last && POINTER_TYPE_P(TREE_TYPE(result)))))
		return {};
	granted[work[0]] = true;
	return granted;
}

/* From the reading that skips the most as the source suggests, to the most generous. */
static std::vector<concessions> list_readings(const loop_body &body, const loop_flow &flow)
{
	const size_t most_sources = 4;
	const index_set condition = grant_condition(body, flow), nothing(body.statements.size());
	std::vector<concessions> readings;

	for (const bool promote : {false, true}) {
		if (!condition.empty())
			readings.push_back({condition, promote});
		readings.push_back({nothing, promote});
	}
	for (size_t i = 0, tried = 0; i < body.exits.size() && tried < most_sources; i++) {
		if (body.exits[i].out->flags & EDGE_EH)
			continue;

		const index_set source = grant_source(body, flow, body.exits[i].statement);

		if (!source.empty())
			readings.push_back({source, true});
		tried++;
	}
	return readings;
}

static bool skips_anything(const loop_slice &slice, const loop_body &body, const loop_flow &flow)
{
	for (size_t i = 0; i < body.statements.size(); i++)
		if (is_skipped_effect(slice, body, flow, i) ||
		    (!slice.statements[i] && is_gimple_call(body.statements[i]) &&
		     !is_idle(body.statements[i])))
			return true;
	for (const body_exit &way_out : body.exits)
		if (!slice.statements[way_out.statement] && classify_exit(way_out) == EXIT_GOES_ON)
			return true;
	return false;
}

/* A copy of such a call would need a way back to the setjmp. */
static bool may_longjmp(const loop_slice &slice, const loop_body &body)
{
	for (size_t i = 0; cfun->calls_setjmp && i < body.statements.size(); i++)
		if (slice.statements[i] && stmt_can_make_abnormal_goto(body.statements[i]))
			return true;
	return false;
}

const char *find_slice(loop_slice &slice, const loop_body &body, const loop_flow &flow,
		       const variable_table &variables)
{
	const purposes purpose = find_purposes(body, flow);
	const char *refusal = no_exit_left;

	if (std::all_of(body.exits.begin(), body.exits.end(),
			[](const body_exit &way_out) { return way_out.out->flags & EDGE_EH; }))
		return "it has no exit of its own";
	for (const concessions &reading : list_readings(body, flow)) {
		if (!try_slice(slice, body, flow, purpose, reading))
			continue;
		if (const char *danger = secure_exits(slice, body, flow, variables))
			return danger;
		if (may_longjmp(slice, body))
			return "skipped iterations would make a call, in a function that uses "
			       "setjmp";
		if (skips_anything(slice, body, flow))
			return NULL;
		refusal = "it does nothing but advance and test its position, so there is nothing "
			  "to skip";
	}
	return refusal;
}
