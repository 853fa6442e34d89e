/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "probes.h"
#include "effects.h"
#include "emit.h"
#include "options.h"
#include "runtime.h"

static bool makes_real_call(const gimple *statement)
{
	const gcall *call = dyn_cast<const gcall *>(statement);

	if (!call || is_idle(call) || gimple_call_internal_p(call))
		return false;

	const effects &does = call_effects(call);

	if (gimple_call_builtin_p(call, BUILT_IN_NORMAL))
		return !(gimple_call_flags(call) & ECF_LEAF) || gimple_call_noreturn_p(call) ||
		       gimple_call_builtin_p(call, BUILT_IN_FORK);
	return does.opaque || does.has_loop || does.may_throw;
}

/* A Fortran DO has its test after the marker, so the marker runs once too often. */
static edge find_iteration_edge(class loop *loop, gimple *marker)
{
	const basic_block block = gimple_bb(marker);

	if (!lang_GNU_Fortran() || EDGE_COUNT(block->succs) != 2)
		return NULL;
	for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
		const gimple *statement = gsi_stmt(at);
		const tree target = gimple_get_lhs(statement);

		if (!is_idle(statement) && !is_ctrl_stmt(gsi_stmt(at)) &&
		    !(target && is_temporary(target)))
			return NULL;
	}
	for (unsigned i = 0; i < 2; i++)
		if (loop_exit_edge_p(loop, EDGE_SUCC(block, i)) &&
		    !(EDGE_SUCC(block, i)->flags & EDGE_EH))
			return EDGE_SUCC(block, 1 - i);
	return NULL;
}

probe_points find_probe_points(class loop *loop, gimple *marker)
{
	probe_points points = {
		marker, loop_preheader_edge(loop), find_iteration_edge(loop, marker), {}, false};
	basic_block *blocks = get_loop_body(loop);

	for (unsigned i = 0; i < loop->num_nodes; i++) {
		for (gimple_stmt_iterator at = gsi_start_bb(blocks[i]); !gsi_end_p(at);
		     gsi_next(&at))
			points.has_calls |= makes_real_call(gsi_stmt(at));
		for (const edge next : blocks[i]->succs) {
			if (flow_bb_inside_loop_p(loop, next->dest))
				continue;
			if (next->flags & EDGE_ABNORMAL)
				points.has_calls = true;
			else
				points.exits.push_back(next);
		}
	}
	free(blocks);
	return points;
}

/* The calling thread's copy of SLOT.  Through integers, since it is another object. */
static tree own_copy(tree slot)
{
	const tree original = fold_convert(uint64_type_node, slot);

	return fold_convert(ptr_type_node,
			    operate(PLUS_EXPR, runtime_variable(RUNTIME_OFFSET), original));
}

static tree figure(tree slot, size_t offset)
{
	return field_at(slot, offset, uint64_type_node);
}

static void count_iterations(const probe_points &points, tree counter)
{
	const tree more = operate(PLUS_EXPR, counter, 1);

	if (points.iteration) {
		cursor at = cursor_on_edge(points.iteration, gimple_location(points.marker));

		emit_assign(at, counter, more);
	} else {
		gimple_stmt_iterator at = gsi_for_stmt(points.marker);

		assign_before(&at, counter, more);
	}
}

/* The count lives in a register, which leaves the loop free to be vectorised. */
static void probe_leaf_loop(const probe_points &points, tree slot)
{
	const location_t location = gimple_location(points.marker);
	const tree zero = constant(uint64_type_node, 0);
	cursor ahead = cursor_on_edge(points.entry, location);
	const tree iterations = emit_value(ahead, zero, "iterations");
	const tree start = emit_value(ahead, zero, "start");
	const tree own = emit_value(ahead, own_copy(slot), "slot");
	const tree countdown = figure(own, offsetof(pf_slot, countdown));
	const tree total = figure(own, offsetof(pf_slot, iterations));
	const tree left = emit_value(ahead, countdown);
	cursor sample = emit_if_seldom(ahead, operate(EQ_EXPR, left, zero));

	emit_assign(sample, start,
		    emit_call(sample, runtime_function(RUNTIME_START_SAMPLE), {slot}));
	emit_assign(sample, own, own_copy(slot));
	emit_assign(sample, left, countdown);
	emit_assign(ahead, countdown, operate(MINUS_EXPR, left, 1));
	count_iterations(points, iterations);

	for (const edge out : points.exits) {
		cursor at = cursor_on_edge(out, location);

		emit_assign(at, total, operate(PLUS_EXPR, total, iterations));

		cursor sampled = emit_if_seldom(at, operate(NE_EXPR, start, zero));

		emit_call(sampled, runtime_function(RUNTIME_STOP_SAMPLE), {slot, start});
	}
}

/* The count lives in memory, so it is right even if the loop never reaches an exit. */
static void probe_calling_loop(const probe_points &points, tree slot)
{
	const location_t location = gimple_location(points.marker);
	const runtime_entry open =
		options.mode == MODE_COUNT ? RUNTIME_OPEN_COUNTED : RUNTIME_OPEN_TIMED;
	cursor ahead = cursor_on_edge(points.entry, location);
	const tree depth = emit_call(ahead, runtime_function(open), {slot});

	count_iterations(points, figure(own_copy(slot), offsetof(pf_slot, iterations)));
	for (const edge out : points.exits) {
		cursor at = cursor_on_edge(out, location);

		emit_call(at, runtime_function(RUNTIME_CLOSE), {depth});
	}
}

void probe_loop(const probe_points &points, tree slot)
{
	if (points.has_calls || options.mode == MODE_COUNT)
		probe_calling_loop(points, slot);
	else
		probe_leaf_loop(points, slot);
}

static void count_block(basic_block block, tree clock)
{
	gimple_stmt_iterator first = gsi_start_nondebug_after_labels_bb(block);
	uint64_t count = 0;

	for (gimple_stmt_iterator at = first; !gsi_end_p(at); gsi_next(&at))
		count += !is_idle(gsi_stmt(at));

	/* Nothing may come before a setjmp, or before a jump table's dispatcher, in its block. */
	if (count && !bb_has_abnormal_pred(block))
		assign_before(&first, clock, operate(PLUS_EXPR, clock, count));
}

void count_statements()
{
	const tree clock_slot = build_fold_addr_expr(runtime_variable(RUNTIME_CLOCK));
	const tree own = new_variable(ptr_type_node, "clock");
	basic_block block;

	FOR_EACH_BB_FN(block, cfun)
		count_block(block, figure(own, offsetof(pf_slot, cost)));

	cursor entry = cursor_on_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)),
				      DECL_SOURCE_LOCATION(current_function_decl));
	cursor first = emit_if_seldom(
		entry, operate(EQ_EXPR, runtime_variable(RUNTIME_OFFSET), uint64_t{0}));

	emit_call(first, runtime_function(RUNTIME_ATTACH), {});
	emit_assign(entry, own, own_copy(clock_slot));
}
