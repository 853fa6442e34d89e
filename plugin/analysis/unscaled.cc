/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Extrapolation scales all of a loop's sums, or the loop refuses it.  Scaling only "count"
 * here would ruin a mean that perforation alone leaves right:
 *
 *	for (i = 0; i < n; i++) {
 *		for (j = 0; j < 3; j++)
 *			sum[j] += point[i][j];
 *		count++;
 *	}
 */
#include "analysis/additions.h"
#include "analysis/effects.h"
#include "analysis/elements.h"

/* Sites keep their refusals until the end of the unit. */
static const char *refusal_at(const gimple *statement, const char *cause)
{
	static std::set<std::string> refusals;
	const int line = LOCATION_LINE(gimple_location(statement));
	const std::string place = line ? "line " + std::to_string(line) : "the body";

	return refusals.insert("extrapolate must scale every sum, and " + place + " " + cause)
		.first->c_str();
}

static bool is_assigned_by(const loop_analysis &loop, const addition &found)
{
	return found.target == gimple_get_lhs(loop.body.statements[found.statement]);
}

/* The cell that is added to, or NO_INDEX; and whether an earlier pass may have left its value. */
static std::pair<size_t, bool> find_cell(const loop_analysis &loop, const addition &found)
{
	const statement_flow &statement = loop.flow.statements[found.statement];

	if (is_assigned_by(loop, found)) {
		for (const cell_definition &definition : statement.definitions)
			if (definition.complete)
				return {definition.cell, loop.flow.cells[definition.cell].carried};
	} else {
		for (const cell_use &use : statement.uses)
			if (use.through_call && use.operand == found.target)
				return {use.cell, use.from_header};
	}
	return {NO_INDEX, true};
}

/* As "k" in "if (a[i] > 0) out[k++] = a[i]".  Scaled, it would point past the items. */
static bool is_index(const loop_analysis &loop, size_t index)
{
	const position_study &study = loop.slice.study;

	return loop.flow.cells[index].carried && study.purpose.feeds_address[index] &&
	       !study.is_position[index] && is_sum(loop.body, loop.flow, index);
}

static const char *describe_callee(unsigned kinds)
{
	if (kinds & PLAIN_SUM)
		return "calls a function that adds to one";
	if (kinds & UNSEEN_SUM)
		return "calls a function that may add to one, and whose body is not in this file";
	return "calls a function that counts the items it stores";
}

static const char *describe_variable(const loop_analysis &loop, size_t index)
{
	if (is_sum(loop.body, loop.flow, index))
		return "adds to one of a type that it cannot scale, such as a vector or a "
		       "bit-field";
	return "adds to one by way of a call, a copy or a fresh start";
}

/* NULL if FOUND is scaled, or needs no scaling. */
static const char *judge_addition(const loop_analysis &loop, const addition &found,
				  const index_set &is_own)
{
	/* Skipped iterations make it too. */
	if (loop.slice.statements[found.statement])
		return NULL;
	/* Where nothing is scaled, it agrees with the items. */
	if (found.kinds == ITEM_COUNT && loop.sums.empty())
		return NULL;

	const auto [index, is_carried] =
		found.target ? find_cell(loop, found) : std::pair{NO_INDEX, true};

	if (index == NO_INDEX)
		return describe_callee(found.kinds);

	const cell &place = loop.flow.cells[index];

	if (place.scoped || loop.slice.study.is_position[index] || (place.fixed && !is_carried) ||
	    is_own[index] || (place.in_memory && is_cleared_before(loop, index, found.statement)))
		return NULL;
	if (!is_assigned_by(loop, found))
		return describe_callee(found.kinds);
	if (!place.fixed)
		return "adds to an array element, or through a pointer that changes";
	return is_index(loop, index) || std::count(loop.sums.begin(), loop.sums.end(), index)
		       ? NULL
		       : describe_variable(loop, index);
}

/* Of the variables, only those that one pass leaves to the next can be sums. */
static index_set find_lasting_spots(const loop_flow &flow, const transfer_graph &graph)
{
	index_set lasts;

	for (const spot &place : graph.spots) {
		const storage &holder = graph.storages[place.storage];
		const auto found = flow.registers.find(holder.variable);

		lasts.push_back(holder.is_pointee || found == flow.registers.end() ||
				flow.cells[found->second].carried);
	}
	return lasts;
}

static tree find_variable(tree *operand, int *, void *data)
{
	return *operand == static_cast<walk_stmt_info *>(data)->info ? *operand : NULL_TREE;
}

/* The first statement of BLOCK that has VARIABLE in it, or NULL. */
static gimple *find_mention(basic_block block, tree variable, bool tests_count)
{
	for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
		walk_stmt_info walk = {};

		walk.info = variable;
		if (!tests_count && is_a<gcond *>(gsi_stmt(at)))
			continue;
		if (!is_idle(gsi_stmt(at)) && walk_gimple_op(gsi_stmt(at), find_variable, &walk))
			return gsi_stmt(at);
	}
	return NULL;
}

static bool is_live_at(basic_block start, tree variable, bool tests_count)
{
	std::set<basic_block> seen = {start};

	for (std::vector<basic_block> pending = {start}; !pending.empty();) {
		const basic_block block = pending.back();
		const gimple *mention = find_mention(block, variable, tests_count);

		pending.pop_back();
		if (mention &&
		    !(gimple_assign_single_p(mention) && gimple_assign_lhs(mention) == variable))
			return true;
		for (const edge next : block->succs)
			if (!mention && seen.insert(next->dest).second)
				pending.push_back(next->dest);
	}
	return false;
}

/* Whether anything can read SUM after WAY_OUT or, if that is NULL, after the function. */
static bool survives(const cell &sum, const_edge way_out, const variable_table &variables,
		     bool tests_count)
{
	const auto facts = variables.find(sum.variable);

	if (facts == variables.end() || !auto_var_in_fn_p(sum.variable, current_function_decl))
		return true;
	return way_out &&
	       (facts->second.escapes || is_live_at(way_out->dest, sum.variable, tests_count));
}

/* Nothing is scaled on the way of an exception. */
static bool may_abandon_sums(const loop_analysis &loop, size_t statement,
			     const variable_table &variables)
{
	const gcall *call = dyn_cast<const gcall *>(loop.body.statements[statement]);
	const_edge way_out = NULL;

	if (!call || !summarise_call(call).throws)
		return false;
	for (const body_exit &one : loop.body.exits)
		if (one.statement == statement && (one.out->flags & EDGE_EH))
			way_out = one.out;
	/* The loop catches it. */
	if (!way_out && lookup_stmt_eh_lp(call) > 0)
		return false;
	return std::any_of(loop.sums.begin(), loop.sums.end(), [&](size_t sum) {
		return survives(loop.flow.cells[sum], way_out, variables, true);
	});
}

/* Unless it is only tested, as by an assertion, it may well be what a sum is divided by. */
static bool is_lasting_index(const loop_analysis &loop, size_t index,
			     const variable_table &variables)
{
	return is_index(loop, index) &&
	       std::any_of(
		       loop.body.exits.begin(), loop.body.exits.end(), [&](const body_exit &one) {
			       return survives(loop.flow.cells[index], one.out, variables, false);
		       });
}

const char *judge_extrapolation(const loop_analysis &loop, const variable_table &variables)
{
	const std::vector<gimple *> &statements = loop.body.statements;
	const transfer_graph graph = trace_transfers(statements);
	const index_set is_own = find_own_elements(loop);

	for (const addition &found : find_additions(graph, find_lasting_spots(loop.flow, graph)))
		if (const char *cause = judge_addition(loop, found, is_own))
			return refusal_at(statements[found.statement], cause);
	for (size_t i = 0; !loop.sums.empty() && i < loop.flow.cells.size(); i++)
		if (is_lasting_index(loop, i, variables))
			return refusal_at(statements[loop.flow.cells[i].definitions[0]],
					  "adds to one that is also an index");
	for (size_t i = 0; i < statements.size(); i++)
		if (may_abandon_sums(loop, i, variables))
			return refusal_at(statements[i],
					  "may throw an exception, which would leave "
					  "one unscaled");
	return NULL;
}
