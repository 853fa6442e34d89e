/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A leaf and its members count in registers, which leaves them free to be vectorised:
 *
 *	if (--slot->countdown < 0) start_leaf(slot);
 *	for (...) { n++; entries++; for (...) { m++; ... } }
 *	slot->iterations += n; member->granted += entries; member->iterations += m;
 *	if (n + m > slot->limit) stop_leaf(slot, n + m);
 *
 * Any other loop has "depth = enter(slot)" ahead of it and "leave(depth)" at its exits.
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

static void insert_in_each_iteration(const probed_loop &loop, gimple *statement)
{
	gimple_set_location(statement, gimple_location(loop.marker));
	if (loop.iteration) {
		cursor at = cursor_for(loop, loop.iteration);

		emit(at, statement);
	} else {
		gimple_stmt_iterator at = gsi_for_stmt(loop.marker);

		gsi_insert_before(&at, statement, GSI_SAME_STMT);
	}
}

static tree count_iterations(const probed_loop &loop, cursor &ahead)
{
	const tree iterations = new_counter(ahead);

	insert_in_each_iteration(loop, build_increment(iterations));
	return iterations;
}

static member_counters count_member(const probed_loop &member, const probed_loop &leaf,
				    cursor &ahead)
{
	const tree entries = new_counter(ahead);
	cursor entry = cursor_for(member, member.entry);

	emit(entry, build_increment(entries));
	return {(member.row - leaf.row) * sizeof(pf_slot), entries,
		count_iterations(member, ahead)};
}

static void probe_leaf(const probed_loop &leaf, const std::vector<const probed_loop *> &members)
{
	cursor ahead = cursor_for(leaf, leaf.entry);
	const tree iterations = count_iterations(leaf, ahead);
	std::vector<member_counters> counters;

	for (const probed_loop *member : members)
		counters.push_back(count_member(*member, leaf, ahead));
	emit(ahead, build_leaf_start(emit_own_slot(ahead, row_slot(leaf.row))));

	for (const edge out : leaf.exits) {
		cursor at = cursor_for(leaf, out);
		const tree slot = emit_own_slot(at, row_slot(leaf.row));
		tree total = iterations;

		emit(at, build_addition(slot, ITERATIONS, iterations));
		for (const member_counters &member : counters) {
			emit(at, build_addition(slot, member.distance + offsetof(pf_slot, granted),
						member.entries));
			emit(at,
			     build_addition(slot, member.distance + ITERATIONS, member.iterations));
			total = operate(PLUS_EXPR, total, member.iterations);
		}
		emit(at, build_leaf_stop(slot, emit_value(at, total, PROBE_VARIABLE)));
	}
}

/* With calls, the count lives in memory, so it is right even if the loop reaches no exit. */
static void probe_framed_loop(const probed_loop &loop)
{
	const bool is_watched = loop.calls_library && options.mode != MODE_COUNT;
	const runtime_entry enter = options.mode == MODE_COUNT ? RUNTIME_ENTER_COUNTED
				    : is_watched	       ? RUNTIME_ENTER_WATCHED
							       : RUNTIME_ENTER;
	cursor ahead = cursor_for(loop, loop.entry);
	const tree depth = emit_call(ahead, runtime_function(enter), {row_slot(loop.row)});
	const tree iterations = loop.has_calls ? NULL_TREE : count_iterations(loop, ahead);

	if (!iterations)
		insert_in_each_iteration(loop,
					 build_addition(emit_own_slot(ahead, row_slot(loop.row)),
							ITERATIONS, constant(uint64_type_node, 1)));
	close_loops_at(loop.landings, ahead);
	for (const edge out : loop.exits) {
		cursor at = cursor_for(loop, out);

		if (iterations)
			emit(at, build_addition(emit_own_slot(at, row_slot(loop.row)), ITERATIONS,
						iterations));
		emit_call(at, runtime_function(is_watched ? RUNTIME_LEAVE_WATCHED : RUNTIME_LEAVE),
			  {depth});
	}
}

/* Asking for the depth gives a new thread its slots. */
static void probe_shapeless_loop(const probed_loop &loop)
{
	cursor at = cursor_for(loop, split_block(gimple_bb(loop.marker), loop.marker));

	emit_call(at, runtime_function(RUNTIME_DEPTH), {});
	emit(at, build_addition(emit_own_slot(at, row_slot(loop.row)), ITERATIONS,
				constant(uint64_type_node, 1)));
}

/* Outer loops come first: where loops share an exit, the probe added later runs sooner. */
void insert_probes(const probe_plan &plan)
{
	std::map<size_t, std::vector<const probed_loop *>> members;

	for (const probed_loop &loop : plan.loops) {
		size_t leaf = loop.parent;

		if (loop.kind != MEMBER)
			continue;
		while (plan.loops[leaf].kind == MEMBER)
			leaf = plan.loops[leaf].parent;
		members[leaf].push_back(&loop);
	}
	for (size_t i = 0; i < plan.loops.size(); i++)
		if (plan.loops[i].kind == FRAMED)
			probe_framed_loop(plan.loops[i]);
		else if (plan.loops[i].kind == LEAF)
			probe_leaf(plan.loops[i], members[i]);
		else if (plan.loops[i].kind == SHAPELESS)
			probe_shapeless_loop(plan.loops[i]);
	if (!plan.landings.empty()) {
		cursor entry = cursor_at_function_entry();

		close_loops_at(plan.landings, entry);
	}
}
