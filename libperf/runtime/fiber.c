/* SPDX-License-Identifier: MIT */
/*
 * Fibers take turns on a thread's one stack of frames.  Where the plugin sees the switch, a fiber
 * takes its frames along, and puts them back on whichever thread resumes it.  Any other switch
 * mixes up the times of loops that make calls, and all that can be done is to notice it.
 */
#include "runtime/frame.h"

enum {
	MOST_PARKED = 16,
	/* A loop that catches a jump in code without probes may go on a little before that shows.
	 */
	PASSES_AFTER_JUMP = 2,
	SMALLEST_STACK = 4096,
};

struct parking {
	uint32_t depth;
	uint32_t counts_statements;
	struct parked_frame {
		struct pf_slot *slot;
		uintptr_t stack_position;
		const void *call_site;
	} frames[MOST_PARKED];
};

_Static_assert(sizeof(struct parking) == PF_PARKING_WORDS * sizeof(void *), "see abi.h");

/* These come before and after a call that switches stacks. */
void pf_suspend(struct parking *parking) PF_EXPORT("suspend");
void pf_resume(const struct parking *parking) PF_EXPORT("resume");

void pf_note_milestone(struct milestone *milestone, const struct pf_slot *slot)
{
	milestone->slot = slot;
	if (!slot)
		return;
	milestone->entries = slot->granted - slot->countdown;
	milestone->iterations = slot->iterations;
}

/* Those of the entry that was running then; 0 if there has been another. */
static uint64_t passes_since(const struct milestone *milestone)
{
	const struct pf_slot *slot = milestone->slot;

	return slot && slot->granted - slot->countdown == milestone->entries
		       ? slot->iterations - milestone->iterations
		       : 0;
}

/* On one stack, a loop cannot go on after its end, nor while one within it runs. */
COLD void pf_look_for_switch(const struct thread *thread)
{
	bool has_switched = passes_since(&thread->abandoned);

	for (uint32_t i = 2; i <= thread->depth; i++) {
		const struct frame *frame = &thread->frames[i];

		has_switched |= frame->clock != UNTIMED && frame->call_site &&
				frame[-1].stack_position - frame->stack_position > SMALLEST_STACK &&
				passes_since(&frame->outer) > PASSES_AFTER_JUMP;
	}
	if (has_switched)
		pf_process->figures->has_switched = true;
}

/* With its clock paused, or NULL. */
COLD static struct thread *begin_switch(uintptr_t position)
{
	struct thread *thread = pf_own_thread();

	if (!thread || !pf_claim(thread, position))
		return NULL;
	pf_pause_clock(thread, pf_process->frame_probe_ticks);
	return thread;
}

/* A sample must not stand for the part of an entry that follows, since that is always timed. */
COLD static void close_all_frames(struct thread *thread)
{
	pf_time_frames(thread, thread->depth, thread->clock.now);
	pf_take_back(&thread->advance);
	pf_close_frames(thread, 0);
}

__attribute__((cold)) void pf_suspend(struct parking *parking)
{
	struct thread *thread = begin_switch(STACK_POSITION);

	parking->depth = 0;
	if (!thread)
		return;
	if (thread->depth > MOST_PARKED)
		pf_process->figures->has_switched = true;
	parking->counts_statements = thread->frames[1].clock == COUNTED;
	while (parking->depth < thread->depth && parking->depth < MOST_PARKED) {
		const struct frame *frame = &thread->frames[parking->depth + 1];

		parking->frames[parking->depth++] =
			(struct parked_frame){frame->slot, frame->stack_position, frame->call_site};
	}
	close_all_frames(thread);
	pf_resume_clock(thread);
	pf_set_busy(thread, 0);
}

/* THREAD's copy of a slot that may be another's, or NULL. */
static struct pf_slot *carry_over(struct thread *thread, struct pf_slot *slot)
{
	const struct pf_slots_chunk *old = pf_copy_holding(slot);

	if (!old || old->chunk.kind != PF_CHUNK_SLOTS)
		return NULL;
	if (old->owner == thread)
		return slot;

	const struct lock lock = pf_lock();
	struct pf_slots_chunk *copy = pf_copy_for(thread, old->chunk.module);

	pf_share_chunks();
	pf_unlock(lock);
	return copy ? &copy->slots[slot - old->slots] : NULL;
}

__attribute__((cold)) void pf_resume(const struct parking *parking)
{
	struct thread *thread = begin_switch(STACK_POSITION);

	if (!thread)
		return;
	close_all_frames(thread);
	for (uint32_t i = 0; i < parking->depth && i < MOST_PARKED; i++) {
		const struct parked_frame *parked = &parking->frames[i];
		struct pf_slot *slot = carry_over(thread, parked->slot);

		if (!slot)
			break;

		struct frame *frame =
			pf_push_frame(thread, i, slot, parked->stack_position, parked->call_site);

		if (!parked->call_site)
			pf_hold_open(frame);
		if (parking->counts_statements)
			pf_start_count(thread);
	}
	pf_time_frames(thread, thread->depth, thread->clock.now);
	pf_resume_clock(thread);
	pf_set_busy(thread, 0);
}
