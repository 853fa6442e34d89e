/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "rewrite/rewrite.h"
#include "emit/runtime.h"
#include "rewrite/duplicate.h"
#include "rewrite/openmp.h"
#include "rewrite/warnings.h"

const char *judge_knob(const loop_analysis &loop, const pf_knob &knob)
{
	if (loop.where->is_shared_work && !loop.refusal && (knob.kind == PF_CAP || knob.filling))
		return "a loop that OpenMP shares among threads can only skip iterations";
	if (knob.kind == PF_CAP)
		return loop.cap.refusal;
	if (loop.refusal)
		return loop.refusal;
	if (knob.filling && loop.filling.refusal)
		return loop.filling.refusal;
	if (knob.min_trips && (loop.where->is_shared_work || loop.counts.empty()))
		return "min-trips needs a trip count on entry, and a loop that OpenMP does not "
		       "share";
	if (loop.where->is_shared_work)
		return knob.extrapolate ? UNSCALABLE_SHARED_WORK : NULL;
	if (knob.extrapolate && loop.unscalable)
		return loop.unscalable;
	if (pf_needs_trip_count(knob.strategy) && loop.counts.empty())
		return "truncation needs a trip count on entry, and it has none; use modulo or "
		       "random";
	return NULL;
}

unsigned abilities_of(const loop_analysis &loop)
{
	return (loop.refusal ? 0 : PF_CAN_SKIP) |
	       (switches(SWITCH_CAP) && !loop.cap.refusal ? PF_CAN_CAP : 0) |
	       (switches(SWITCH_HOLD) && !loop.filling.refusal ? PF_CAN_FILL : 0);
}

/* GCC cannot tell that a variable which skipped work would have set goes unread. */
static void silence_skipped_variables(const loop_analysis &loop)
{
	for (const cell &place : loop.flow.cells)
		if (place.variable && DECL_P(place.variable) && !place.definitions.empty())
			silence_uninitialized(place.variable);
}

/* A copy of a nest would lack the knobs of its inner loops. */
static bool can_stride_copy(const loop_analysis &loop, const pf_knob &knob)
{
	return can_stride(loop, knob) && !loop.body.loop->inner && !catches_exceptions(loop.body);
}

/* if (trips >= min_trips) a copy that strides; else the loop as it was. */
static void stride_copy(const loop_analysis &loop, const pf_knob &knob)
{
	cursor ahead = cursor_on_edge(loop.body.entry, gimple_location(loop.body.marker));
	const tree is_long = operate(GE_EXPR, emit_trips(ahead, loop), knob.min_trips);
	const duplicate copy = duplicate_body(loop.body);
	loop_analysis twin = loop;

	move_to_duplicate(twin.body, copy);
	stride_loop(twin, knob);
	emit_branch(ahead, is_long, copy.preheader);
}

static void only_cap(const loop_analysis &loop, const pf_knob *knob)
{
	cursor ahead = cursor_on_edge(loop.body.entry, gimple_location(loop.body.marker));

	cap_loop(loop, ahead,
		 knob ? constant(uint64_type_node, knob->count)
		      : start_schedule(ahead, *loop.where, NULL, NULL_TREE, NULL, PF_CAN_CAP).cap);
}

void rewrite_loop(const loop_analysis &loop, const pf_knob *knob)
{
	silence_skipped_variables(loop);
	if (follows_requests())
		silence_loop(loop);
	if (loop.where->is_shared_work)
		guard_openmp_loop(*loop.where, loop.body.marker, knob, NULL_TREE);
	else if (knob ? knob->kind == PF_CAP : loop.refusal != NULL)
		only_cap(loop, knob);
	else if (knob && !knob->min_trips && can_stride(loop, *knob))
		stride_loop(loop, *knob);
	else if (knob && can_stride_copy(loop, *knob))
		stride_copy(loop, *knob);
	else
		guard_loop(loop, knob);
}
