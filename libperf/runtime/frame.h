/* SPDX-License-Identifier: MIT */
/* A thread's stack of running loops. */
#ifndef PERFORATE_RUNTIME_FRAME_H
#define PERFORATE_RUNTIME_FRAME_H

#include "runtime/state.h"

static inline void pf_set_busy(struct thread *thread, uintptr_t position)
{
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	thread->busy = position;
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
}

/* Fails in a signal handler that interrupted a probe, but not once that has jumped away. */
static inline bool pf_claim(struct thread *thread, uintptr_t position)
{
	if (position < thread->busy)
		return false;
	pf_set_busy(thread, position);
	return true;
}

static inline struct frame *pf_push_frame(struct thread *thread, uint32_t below,
					  struct pf_slot *slot, uintptr_t position,
					  const void *call_site)
{
	const uint32_t depth = below + 1;
	struct frame *frame = &thread->frames[below] + 1;

	frame->slot = slot;
	frame->stack_position = position;
	frame->call_site = call_site;
	frame->earlier_iterations = slot->iterations;
	frame->entered_at = 0;
	frame->clock = UNTIMED;
	thread->depth = depth;
	slot->frame = (uint16_t)depth;
	return frame;
}

/* The depth of SLOT's frame, or 0.  A slot lies in a file, so its word alone is not trusted. */
static inline uint32_t pf_depth_of(const struct thread *thread, const struct pf_slot *slot)
{
	const uint32_t depth = slot->frame;

	return depth <= thread->depth && thread->frames[depth].slot == slot ? depth : 0;
}

/* Makes the entry call the runtime as it ends. */
static inline void pf_hold_open(struct frame *frame)
{
	frame->limit = frame->slot->limit;
	frame->slot->limit = -1;
}

/* These need the thread claimed, and its clock paused unless it counts statements. */

/* Ends the top frame's loop, or those above DEPTH, at the time that the clock shows. */
void pf_close_frame(struct thread *thread, uint64_t iterations);
void pf_close_frames(struct thread *thread, uint32_t depth);

/* Pushes a frame for an entry that starts now.  NULL in a recursion, or if there is no room. */
struct frame *pf_open_frame(struct thread *thread, struct pf_slot *slot, uintptr_t position,
			    const void *call_site);

void pf_take_back(struct advance *advance);

/* Readies the calling thread's running loops for a report. */
void pf_settle_frames(void);

#endif
