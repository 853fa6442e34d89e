/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Positions and the statements that need work are defined by each other: a
 * position's update must need no work, and the update of whatever accumulates
 * without being a position is work.  So they are found together, by starting
 * hopefully and repeating until nothing more turns out to need work.
 */
#include "analysis/position.h"
#include "analysis/effects.h"

namespace
{

struct judge {
	const loop_body &body;
	const loop_flow &flow;
	const concessions &allowed;
	position_study study;
	index_set anchored; /* of cells */
};

} // namespace

static const body_block &block_of(const judge &state, size_t statement)
{
	return state.body.blocks[state.body.block_of[statement]];
}

static bool is_pointer(const cell &place)
{
	return POINTER_TYPE_P(cell_type(place));
}

/*
 * In "for (i = 0; i < n; i++) if (match(i)) i += 3;" work moves the counter as
 * well.  It is still a position, anchored by the update that every pass makes.  So is
 * one that an unknown callee might move, as in "show(&k); k += 2;".
 */
static bool is_anchored(const judge &state, size_t index)
{
	const cell &place = state.flow.cells[index];
	const auto assignments = std::count_if(
		place.definitions.begin(), place.definitions.end(),
		[&](size_t update) { return is_gimple_assign(state.body.statements[update]); });

	if (!place.carried || place.definitions.size() < 2 ||
	    !(state.study.purpose.feeds_exit[index] || (place.lent && assignments == 1)))
		return false;
	for (const size_t update : place.definitions) {
		const ingredients data =
			find_ingredients(state.body, state.flow, {update}, index, false);

		if (block_of(state, update).on_spine && data.self && data.carried.empty() &&
		    (!data.moving_loads || is_pointer(place)) &&
		    std::none_of(data.statements.begin(), data.statements.end(),
				 [&](size_t one) { return state.flow.statements[one].is_work; }))
			return true;
	}
	return false;
}

/* An inner loop that adds up data is the outer loop's work, whoever reads the total. */
static bool is_inner_reduction(const judge &state, size_t statement)
{
	if (!block_of(state, statement).in_inner_loop)
		return false;
	for (const cell_definition &definition : state.flow.statements[statement].definitions) {
		const cell &place = state.flow.cells[definition.cell];

		if (place.definitions.size() < 2 || is_pointer(place) ||
		    state.study.purpose.feeds_address[definition.cell])
			continue;

		const ingredients data = find_ingredients(state.body, state.flow, {statement},
							  definition.cell, false);

		if (data.self && data.moving_loads)
			return true;
	}
	return false;
}

/* A handler within the loop would go on to do the rest of the pass. */
static bool throws_into_body(const judge &state, size_t statement)
{
	const gcall *call = dyn_cast<gcall *>(state.body.statements[statement]);
	const body_block &block = block_of(state, statement);

	if (statement + 1 != block.end_statement || (call && !call_effects(call).may_throw))
		return false;
	for (const edge next : block.block->succs)
		if ((next->flags & EDGE_EH) && state.body.block_index.count(next->dest))
			return true;
	return false;
}

static bool use_needs_work(const judge &state, const cell_use &use)
{
	const index_set &needs_work = state.study.needs_work;
	const auto is_worked = [&](size_t source) { return needs_work[source]; };

	if (state.anchored[use.cell])
		return !use.from_header &&
		       std::all_of(use.sources.begin(), use.sources.end(), is_worked);
	return std::any_of(use.sources.begin(), use.sources.end(), is_worked);
}

static bool depends_on_work(const judge &state, size_t statement)
{
	for (const cell_use &use : state.flow.statements[statement].uses)
		if (use_needs_work(state, use))
			return true;
	for (const size_t controller : block_of(state, statement).controllers)
		if (state.study.needs_work[last_statement(state.body, controller)])
			return true;
	return false;
}

static void spread_work(judge &state)
{
	for (bool changed = true; changed;) {
		changed = false;
		for (size_t i = 0; i < state.body.statements.size(); i++) {
			if (state.study.needs_work[i] || !depends_on_work(state, i))
				continue;
			state.study.needs_work[i] = true;
			changed = true;
		}
	}
}

/* The updates that a skipped iteration could make; none if they would not be the whole story. */
static index_list workless_updates(const judge &state, size_t index)
{
	index_list workless, overriding;

	for (const size_t update : state.flow.cells[index].definitions) {
		if (!state.study.needs_work[update])
			workless.push_back(update);
		else if (!state.anchored[index])
			return {};
		else if (!find_ingredients(state.body, state.flow, {update}, index, false).self)
			overriding.push_back(update);
	}
	return on_every_path(state.body, overriding) ? index_list() : workless;
}

static bool all_are_positions(const judge &state, const index_list &cells)
{
	return std::all_of(cells.begin(), cells.end(),
			   [&](size_t index) { return state.study.is_position[index]; });
}

static bool is_granted(const judge &state, const index_list &statements)
{
	return std::any_of(statements.begin(), statements.end(),
			   [&](size_t statement) { return state.allowed.granted[statement]; });
}

static bool work_follows(const judge &state, const index_list &updates)
{
	const index_set after = statements_after(state.body, updates.back());

	for (size_t i = 0; i < after.size(); i++)
		if (after[i] && state.flow.statements[i].is_work && !state.allowed.granted[i])
			return true;
	return false;
}

/* "left -= size" beside "cursor += size" takes nothing that skipped iterations do not compute
 * anyway. */
static bool rides_on_position(const judge &state, const recurrence &found)
{
	index_list updates;

	for (size_t i = 0; i < state.flow.cells.size(); i++)
		if (state.study.is_position[i])
			for (const size_t update : state.flow.cells[i].definitions)
				updates.push_back(update);

	const index_list known =
		find_ingredients(state.body, state.flow, updates, NO_INDEX, true).statements;

	for (const size_t statement : found.data.statements) {
		bool costly = is_gimple_call(state.body.statements[statement]);

		for (const cell_use &use : state.flow.statements[statement].uses)
			costly |= !state.flow.cells[use.cell].fixed;
		if (costly && !std::count(known.begin(), known.end(), statement))
			return false;
	}
	return true;
}

static bool can_be_promoted(const judge &state, const recurrence &found, const index_list &updates)
{
	if (!state.allowed.promote || !state.study.purpose.feeds_exit[found.cell] ||
	    FLOAT_TYPE_P(cell_type(state.flow.cells[found.cell])))
		return false;
	return rides_on_position(state, found) ||
	       (!found.data.moving_loads && !work_follows(state, updates));
}

/* The names by which the standard library moves an iterator or a view along. */
static bool moves_along(const gimple *statement)
{
	const gcall *call = dyn_cast<const gcall *>(statement);

	for (const char *name :
	     {"operator+=", "operator-=", "advance", "subspan", "substr", "remove_prefix"})
		if (call && strcmp(callee_name(call), name) == 0)
			return true;
	return false;
}

static bool is_stepped_object(const judge &state, const recurrence &found,
			      const index_list &updates)
{
	const index_list &steps = found.data.statements;

	if (is_step_operator(state.body.statements[updates[0]]))
		return true;
	if (found.data.moving_loads || !found.data.carried.empty() || !found.read_by_others)
		return false;
	return state.study.purpose.feeds_exit[found.cell] ||
	       std::any_of(steps.begin(), steps.end(),
			   [&](size_t step) { return moves_along(state.body.statements[step]); });
}

/* A cell that every pass updates from its own value. */
static bool is_steady_position(const judge &state, const recurrence &found,
			       const index_list &updates)
{
	const cell &place = state.flow.cells[found.cell];
	const tree type = cell_type(place);
	const ingredients &data = found.data;

	if (!place.reference || AGGREGATE_TYPE_P(type))
		return is_stepped_object(state, found, updates);
	if (!found.read_by_others)
		return false;
	if (is_pointer(place) ||
	    (INTEGRAL_TYPE_P(type) && state.study.purpose.feeds_address[found.cell]))
		return true;
	if (data.moving_loads || !all_are_positions(state, data.carried))
		return false;
	if (found.passes_through_call)
		return false;
	if (state.study.purpose.feeds_exit[found.cell] && INTEGRAL_TYPE_P(type) &&
	    data.carried.empty())
		return true;

	/* Unlike "mask <<= 1", a random generator's state is part of the work. */
	return data.carried.empty() && !found.control.moving_loads &&
	       (data.operations <= 1 || data.only_counting);
}

static bool is_pure_arithmetic(const judge &state, const ingredients &found)
{
	return !found.moving_loads && !found.calls && all_are_positions(state, found.carried);
}

static bool is_position(const judge &state, const recurrence &found, const index_list &updates)
{
	const bool steady = on_every_path(state.body, updates);
	const bool only_of_positions =
		is_pure_arithmetic(state, found.data) && is_pure_arithmetic(state, found.control);

	/* "token = strtok(NULL, ...)" */
	if (is_granted(state, updates))
		return true;
	/* "previous = node" */
	if (!found.data.self && !found.control.self)
		return steady && only_of_positions && !found.data.carried.empty();
	if (steady && is_steady_position(state, found, updates))
		return true;
	/* "work(buffer, offset, size); offset += size; left -= size;" */
	if (steady && found.read_by_others && found.data.only_counting &&
	    !found.control.moving_loads && !state.study.purpose.feeds_exit[found.cell] &&
	    all_are_positions(state, found.data.carried) && rides_on_position(state, found))
		return true;
	/* "if (++x == width) x = 0, y++;" and an inner loop's "*out++" */
	if (!steady && found.read_by_others && only_of_positions &&
	    (found.data.carried.empty() || state.study.purpose.feeds_address[found.cell]) &&
	    (found.data.only_counting || found.data.operations <= 1))
		return true;
	return can_be_promoted(state, found, updates);
}

/* Returns whether more statements turned out to need work. */
static bool classify_cells(judge &state)
{
	const size_t count = state.flow.cells.size();
	std::vector<std::pair<recurrence, index_list>> undecided;
	bool changed = false;

	state.study.is_position.assign(count, false);
	state.study.follows.assign(count, false);
	for (size_t i = 0; i < count; i++) {
		const index_list updates =
			state.flow.cells[i].carried ? workless_updates(state, i) : index_list();

		if (!updates.empty())
			undecided.push_back(
				{study_recurrence(state.body, state.flow, i, updates), updates});
	}
	for (bool grew = true; grew;) {
		grew = false;
		for (const auto &[found, updates] : undecided)
			if (!state.study.is_position[found.cell] &&
			    is_position(state, found, updates))
				grew = state.study.is_position[found.cell] = true;
	}
	for (const auto &[found, updates] : undecided) {
		if (state.study.is_position[found.cell])
			continue;
		state.study.follows[found.cell] = !found.data.self && !found.control.self;
		for (const size_t update : updates)
			if (!state.study.follows[found.cell])
				changed = state.study.needs_work[update] = true;
	}
	return changed;
}

position_study find_positions(const loop_body &body, const loop_flow &flow, const purposes &purpose,
			      const concessions &allowed)
{
	judge state = {
		body, flow, allowed, {purpose, {}, {}, index_set(body.statements.size())}, {}};

	for (size_t i = 0; i < flow.cells.size(); i++)
		state.anchored.push_back(is_anchored(state, i));
	for (size_t i = 0; i < body.statements.size(); i++)
		state.study.needs_work[i] =
			!block_of(state, i).ordinary || throws_into_body(state, i) ||
			(!allowed.granted[i] &&
			 (flow.statements[i].is_work || is_inner_reduction(state, i)));
	do
		spread_work(state);
	while (classify_cells(state));
	return state.study;
}
