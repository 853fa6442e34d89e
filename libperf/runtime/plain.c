/* SPDX-License-Identifier: MIT */
/*
 * The probes of a plain loop: one that makes no calls.  It counts its entries down inline,
 * and comes here only to be timed.  The loops around it in its own function are known from
 * the source, so if they are plain too, they get their frames only when it needs its own.
 */
#include "runtime/frame.h"
#include "runtime/trampoline.h"

/* A long entry checks in each time that it has grown by a part of itself, within these limits. */
enum {
	STRIDE_PART = 32,
	SHORTEST_STRIDE = 1 << 14,
	LONGEST_STRIDE = 1 << 22,
};

TRAMPOLINE("start", start_entry, FENCED);
TRAMPOLINE("stop", stop_entry, FENCED);
TRAMPOLINE("check_in", check_in, FENCED);
TRAMPOLINE("time_entry", time_entry, FENCED);

static bool is_original(const struct pf_slot *slot)
{
	return (uintptr_t)slot >= (uintptr_t)pf_slots_start &&
	       (uintptr_t)slot < (uintptr_t)pf_slots_end;
}

static bool keep_frame(uintptr_t offset, struct pf_slot *slot, uintptr_t position);

/* The plain loops around SLOT's get frames too. */
static struct frame *open_nest(uintptr_t offset, struct pf_slot *slot, uintptr_t position)
{
	const int64_t to_parent = pf_slot_at(slot, -offset)->to_parent;

	if (to_parent)
		keep_frame(offset, slot - to_parent, position);
	return pf_open_frame(pf_copy_at(offset)->owner, slot, position, NULL);
}

/* Gives an entry that began untimed a frame.  Returns whether that is a new one. */
static bool keep_frame(uintptr_t offset, struct pf_slot *slot, uintptr_t position)
{
	struct frame *frame = pf_depth_of(pf_copy_at(offset)->owner, slot)
				      ? NULL
				      : open_nest(offset, slot, position);

	if (frame)
		pf_hold_open(frame);
	return frame;
}

/* The probe has counted the entry down, in the original if the thread is new. */
static void start_entry(struct probe_call *call)
{
	const uintptr_t offset = pf_own_offset(), position = STACK_POSITION;

	if (!offset)
		return;

	struct thread *thread = pf_copy_at(offset)->owner;

	if (is_original(call->slot)) {
		call->slot = pf_slot_at(call->slot, offset);
		if (--call->slot->countdown >= 0)
			return;
	}
	if (!pf_claim(thread, position))
		return;
	pf_pause_clock(thread, pf_process->leaf_probe_ticks);
	if (open_nest(offset, call->slot, position))
		pf_start_sample(thread);
	pf_resume_clock(thread);
	pf_set_busy(thread, 0);
}

/* With the clock paused, or 0 if this call can do nothing. */
__attribute__((noinline)) static uintptr_t resume_entry(struct pf_slot *slot, uintptr_t position)
{
	const uintptr_t offset = is_original(slot) ? 0 : pf_own_offset();
	struct thread *thread = offset ? pf_copy_at(offset)->owner : NULL;

	/* A fiber that a signal handler has moved still holds a slot of another thread. */
	if (!thread || !is_original(pf_slot_at(slot, -offset)))
		return 0;

	/* A frame below the top is that of an entry which a signal handler has interrupted. */
	const uint32_t depth = pf_depth_of(thread, slot);

	if ((depth && depth < thread->depth) || !pf_claim(thread, position))
		return 0;
	pf_pause_clock(thread, pf_process->leaf_probe_ticks);
	return offset;
}

/* The probe goes on to add the entry's iterations. */
static void stop_entry(struct probe_call *call)
{
	struct pf_slot *slot = call->slot;
	const uintptr_t position = STACK_POSITION, offset = resume_entry(slot, position);

	if (is_original(slot))
		slot->limit = INT64_MAX;
	if (!offset)
		return;

	struct thread *thread = pf_copy_at(offset)->owner;
	struct advance advance = thread->advance;

	if (pf_depth_of(thread, slot) || open_nest(offset, slot, position))
		pf_close_frame(thread, call->iterations);
	pf_resume_clock(thread);

	/* The processor's speed changes, as does what shares it. */
	if (thread->clock.checked_at == thread->clock.now)
		pf_calibrate(thread);
	if (advance.slot == slot)
		pf_take_back(&advance);
	pf_set_busy(thread, 0);
}

/* Comes before a long copy, which the entry's iterations would not show.  Any loop may call it. */
__attribute__((cold)) static void time_entry(struct probe_call *call)
{
	const uintptr_t position = STACK_POSITION, offset = resume_entry(call->slot, position);

	if (!offset)
		return;

	struct thread *thread = pf_copy_at(offset)->owner;

	keep_frame(offset, call->slot, position);
	pf_time_frames(thread, thread->depth, thread->clock.now);
	pf_resume_clock(thread);
	pf_set_busy(thread, 0);
}

static void advance_counts(struct advance *advance, const struct probe_call *call)
{
	struct pf_slot *slot = call->slot, *member = slot + call->to_member;
	const uint64_t member_iterations = call->to_member ? call->member_iterations : 0;

	if (advance->slot != slot) {
		pf_take_back(advance);
		*advance = (struct advance){slot, member, 0, 0};
	}
	slot->iterations += call->iterations - advance->iterations;
	member->iterations += member_iterations - advance->member_iterations;
	advance->iterations = call->iterations;
	advance->member_iterations = member_iterations;
}

/* Puts the counts and the time of a long entry where they survive the process. */
__attribute__((cold)) static void check_in(struct probe_call *call)
{
	struct pf_slot *slot = call->slot;
	const uintptr_t position = STACK_POSITION, offset = resume_entry(slot, position);
	const uint64_t done = call->member_iterations, stride = done / STRIDE_PART;

	if (offset) {
		struct thread *thread = pf_copy_at(offset)->owner;

		if (keep_frame(offset, slot, position))
			pf_time_long_entry(thread, done);
		if (pf_depth_of(thread, slot))
			advance_counts(&thread->advance, call);
		pf_resume_clock(thread);
		pf_set_busy(thread, 0);
	}
	slot->horizon = (uint32_t)(done + (stride < SHORTEST_STRIDE  ? SHORTEST_STRIDE
					   : stride > LONGEST_STRIDE ? LONGEST_STRIDE
								     : stride));
}
