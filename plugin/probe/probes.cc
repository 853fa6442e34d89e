/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A leaf and its members count in registers, which leaves them free to be vectorised:
 *
 *	if (--slot->countdown < 0) start(slot);
 *	for (...) {
 *		if (m > slot->horizon) check_in(slot, n, m);	// if it may run for long
 *		n++; entries++;
 *		for (...) { m++; ... }
 *	}
 *	if (n + m > slot->limit) stop(slot, n + m);
 *	slot->iterations += n; member->granted += entries; member->iterations += m;
 *
 * A branch starts and stops in the same way, but counts each iteration in memory.  So does
 * a framed loop, which has "depth = enter(slot)" ahead of it and "leave(slot, depth)" at its exits.
 */
#include "probe/probes.h"
#include "analysis/effects.h"
#include "options.h"
#include "probe/probe-asm.h"
#include "emit/runtime.h"

const size_t ITERATIONS = offsetof(pf_slot, iterations);

namespace
{

struct member_counters {
	size_t index;
	size_t distance; /* of its slot from the leaf's */
	tree entries;
	tree iterations;
};

} // namespace

bool is_probe(const gimple *statement)
{
	return is_probe_asm(statement) || calls_runtime(statement);
}

static cursor cursor_for(const probed_loop &loop, edge where)
{
	return cursor_on_edge(where, gimple_location(loop.marker));
}

static tree new_counter(cursor &at)
{
	return emit_value(at, constant(uint64_type_node, 0), PROBE_VARIABLE);
}

static gimple *build_increment(tree counter)
{
	return gimple_build_assign(counter, PLUS_EXPR, counter, constant(uint64_type_node, 1));
}

static cursor cursor_in_each_iteration(const probed_loop &loop)
{
	return loop.iteration ? cursor_for(loop, loop.iteration) : cursor_ahead_of(loop.marker);
}

/*
 * Comes after the probes at the exits, so as to run before them.  GCC moves a test from the top
 * of a loop to its bottom, and would then copy the counter in each pass if that stayed on top.
 */
static void count_in_register(const probed_loop &loop, tree counter)
{
	const bool is_at_bottom = !loop.iteration && loop.late_exits.size() < loop.exits.size();
	cursor each = is_at_bottom ? cursor_for(loop, loop.back) : cursor_in_each_iteration(loop);

	emit(each, build_increment(counter));
	if (!is_at_bottom)
		return;
	for (const edge out : loop.late_exits) {
		cursor at = cursor_for(loop, out);

		emit(at, build_increment(counter));
	}
}

static void check_copies(const probed_loop &loop, own_slot slot)
{
	for (gimple *copy : loop.copies) {
		cursor at = cursor_ahead_of(copy);

		emit(at, build_copy_check(slot, size_of_copy(copy)));
	}
}

static void count_in_memory(cursor &at, own_slot slot)
{
	emit(at,
	     build_addition(slot.base, slot.distance + ITERATIONS, constant(uint64_type_node, 1)));
}

static void add_check_in(const probed_loop &leaf, own_slot slot, tree iterations,
			 const member_counters &pacer)
{
	cursor each = cursor_in_each_iteration(leaf);

	emit(each,
	     build_check_in(slot, iterations, pacer.distance / sizeof(pf_slot), pacer.iterations));
}

static void stop_leaf(const probed_loop &leaf, own_slot slot, tree iterations,
		      const std::vector<member_counters> &counters)
{
	for (const edge out : leaf.exits) {
		cursor at = cursor_for(leaf, out);
		tree total = iterations;

		for (const member_counters &member : counters)
			total = operate(PLUS_EXPR, total, member.iterations);
		emit(at, build_stop(slot, emit_value(at, total, PROBE_VARIABLE)));
		emit(at, build_addition(slot.base, slot.distance + ITERATIONS, iterations));
		for (const member_counters &member : counters) {
			const size_t distance = slot.distance + member.distance;

			emit(at, build_addition(slot.base, distance + offsetof(pf_slot, granted),
						member.entries));
			emit(at,
			     build_addition(slot.base, distance + ITERATIONS, member.iterations));
		}
	}
}

static void probe_leaf(const probe_plan &plan, size_t index, const index_list &members,
		       own_slot slot, cursor &ahead)
{
	const probed_loop &leaf = plan.loops[index];
	const tree iterations = new_counter(ahead);
	std::vector<member_counters> counters;

	for (const size_t member : members)
		counters.push_back({member, (plan.loops[member].row - leaf.row) * sizeof(pf_slot),
				    new_counter(ahead), new_counter(ahead)});
	stop_leaf(leaf, slot, iterations, counters);
	if (leaf.pacer == index)
		add_check_in(leaf, slot, iterations, {index, 0, NULL_TREE, iterations});
	for (const member_counters &member : counters) {
		const probed_loop &loop = plan.loops[member.index];
		cursor entry = cursor_for(loop, loop.entry);

		emit(entry, build_increment(member.entries));
		count_in_register(loop, member.iterations);
		if (leaf.pacer == member.index)
			add_check_in(leaf, slot, iterations, member);
	}
	count_in_register(leaf, iterations);
}

static void probe_branch(const probed_loop &loop, own_slot slot, cursor &ahead)
{
	const tree iterations = new_counter(ahead);
	cursor each = cursor_in_each_iteration(loop);

	count_in_memory(each, slot);
	for (const edge out : loop.exits) {
		cursor at = cursor_for(loop, out);

		emit(at, build_stop(slot, iterations));
	}
	count_in_register(loop, iterations);
}

/* SLOTS has those of the plain loops before it. */
static own_slot start_plain_loop(const probe_plan &plan, const probed_loop &loop,
				 const std::vector<own_slot> &slots, cursor &ahead)
{
	own_slot slot = {NULL_TREE, LONGEST_DISTANCE};

	if (loop.guide != NO_INDEX) {
		slot = slots[loop.guide];
		slot.distance += (loop.row - plan.loops[loop.guide].row) * sizeof(pf_slot);
	}
	if (slot.distance >= LONGEST_DISTANCE)
		slot = {emit_own_slot(ahead, row_slot(loop.row)), 0};
	if (loop.parent != NO_INDEX && plan.loops[loop.parent].kind == BRANCH)
		link_rows(loop.row, plan.loops[loop.parent].row);
	emit(ahead, build_start(slot));
	check_copies(loop, slot);
	return slot;
}

static void probe_framed_loop(const probed_loop &loop)
{
	const bool is_watched = loop.calls_library && options.mode != MODE_COUNT;
	const runtime_entry enter = options.mode == MODE_COUNT ? RUNTIME_ENTER_COUNTED
				    : is_watched	       ? RUNTIME_ENTER_WATCHED
							       : RUNTIME_ENTER;
	const runtime_entry leave = is_watched ? RUNTIME_LEAVE_WATCHED : RUNTIME_LEAVE;
	cursor ahead = cursor_for(loop, loop.entry), each = cursor_in_each_iteration(loop);
	const tree depth = emit_call(ahead, runtime_function(enter), {row_slot(loop.row)});
	own_slot slot = {emit_own_slot(ahead, row_slot(loop.row)), 0};

	if (options.mode != MODE_COUNT && !is_watched)
		check_copies(loop, slot);
	if (loop.has_calls && calls_may_move())
		slot.base = emit_own_slot(each, row_slot(loop.row));
	count_in_memory(each, slot);
	close_loops_at(loop.landings, ahead);
	for (const edge out : loop.exits) {
		const bool is_thrown = out->flags & EDGE_EH;
		cursor at = cursor_for(loop, out);

		if (is_thrown)
			emit_call(at, runtime_function(RUNTIME_UNWIND), {depth});
		else
			emit_call(at, runtime_function(leave), {row_slot(loop.row), depth});
	}
}

static void probe_shapeless_loop(const probed_loop &loop)
{
	cursor at = cursor_for(loop, split_block(gimple_bb(loop.marker), loop.marker));

	emit_call(at, runtime_function(RUNTIME_ITERATE), {row_slot(loop.row)});
}

static std::map<size_t, index_list> list_members(const probe_plan &plan)
{
	std::map<size_t, index_list> members;

	for (size_t i = 0; i < plan.loops.size(); i++) {
		size_t leaf = i;

		while (plan.loops[leaf].kind == MEMBER)
			leaf = plan.loops[leaf].parent;
		if (leaf != i)
			members[leaf].push_back(i);
	}
	return members;
}

/* Outer loops come first: where loops share an exit, the probe added later runs sooner. */
void insert_probes(const probe_plan &plan)
{
	std::map<size_t, index_list> members = list_members(plan);
	std::vector<own_slot> slots(plan.loops.size());

	for (size_t i = 0; i < plan.loops.size(); i++) {
		const probed_loop &loop = plan.loops[i];

		if (loop.kind == FRAMED)
			probe_framed_loop(loop);
		else if (loop.kind == SHAPELESS)
			probe_shapeless_loop(loop);
		if (loop.kind != BRANCH && loop.kind != LEAF)
			continue;

		cursor ahead = cursor_for(loop, loop.entry);

		slots[i] = start_plain_loop(plan, loop, slots, ahead);
		if (loop.kind == BRANCH)
			probe_branch(loop, slots[i], ahead);
		else
			probe_leaf(plan, i, members[i], slots[i], ahead);
	}
	if (!plan.landings.empty()) {
		cursor entry = cursor_at_function_entry();

		close_loops_at(plan.landings, entry);
	}
}
