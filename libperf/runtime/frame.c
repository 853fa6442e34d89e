/* SPDX-License-Identifier: MIT */
#include "runtime/frame.h"

#include <signal.h>

/* The iterations at which a long entry first checks in, are the slot's limit within these. */
enum {
	NEAREST_HORIZON = 1 << 14,
	FARTHEST_HORIZON = 1 << 24,
};

static void set_horizon(struct pf_slot *slot, int64_t iterations)
{
	slot->horizon = iterations < NEAREST_HORIZON	? NEAREST_HORIZON
			: iterations > FARTHEST_HORIZON ? FARTHEST_HORIZON
							: (uint32_t)iterations;
}

__attribute__((noinline)) void pf_close_frame(struct thread *thread, uint64_t iterations)
{
	const struct frame *frame = &thread->frames[thread->depth];
	struct pf_slot *slot = frame->slot;

	pf_end_entry(thread, iterations);
	if (slot->limit < 0)
		slot->limit = frame->limit > 0 ? frame->limit : 0;
	set_horizon(slot, slot->limit);
	/* An entry that never reaches its exit keeps what it has counted. */
	if (thread->advance.slot == slot)
		thread->advance.slot = NULL;
	slot->frame = 0;
	thread->depth--;
}

__attribute__((noinline)) void pf_close_frames(struct thread *thread, uint32_t depth)
{
	while (thread->depth > depth)
		pf_close_frame(thread, pf_iterations_of(&thread->frames[thread->depth]));
}

COLD void pf_take_back(struct advance *advance)
{
	if (!advance->slot)
		return;
	advance->slot->iterations -= advance->iterations;
	advance->member->iterations -= advance->member_iterations;
	advance->slot = NULL;
}

/* A signal handler's own stack may lie above that of the loops which it interrupts. */
static bool is_interrupted(const struct frame *frame)
{
	stack_t stack;

	stack.ss_flags = 0;
	SYSCALL(sigaltstack, 0, (long)&stack);
	return (stack.ss_flags & SS_ONSTACK) &&
	       frame->stack_position - (uintptr_t)stack.ss_sp > stack.ss_size;
}

/* Closes the frames above DEPTH, which seem to have been left for code without probes. */
COLD static void abandon_frames(struct thread *thread, uint32_t depth)
{
	const struct frame *outermost = &thread->frames[depth + 1];

	if (is_interrupted(outermost))
		return;
	pf_look_for_switch(thread);
	pf_take_back(&thread->advance);
	if (outermost->call_site)
		pf_note_milestone(&thread->abandoned, outermost->slot);
	pf_close_frames(thread, depth);
}

/* Loops that are deeper in the machine's stack than a new one are over, as is its own last entry.
 */
__attribute__((noinline)) struct frame *pf_open_frame(struct thread *thread, struct pf_slot *slot,
						      uintptr_t position, const void *call_site)
{
	const uint32_t own = pf_depth_of(thread, slot);
	const struct frame *last = &thread->frames[own];
	uint32_t depth = thread->depth;

	if (SELDOM(!pf_process->ran_loops))
		pf_note_loops();
	while (thread->frames[depth].stack_position < position - STACK_SLACK)
		depth--;
	if (own && own <= depth && last->stack_position <= position && last->call_site == call_site)
		depth = own - 1;
	if (SELDOM(depth < thread->depth))
		abandon_frames(thread, depth);
	if (pf_depth_of(thread, slot) || thread->depth == DEEPEST_NESTING)
		return NULL;
	set_horizon(slot, slot->limit);
	return pf_push_frame(thread, thread->depth, slot, position, call_site);
}

COLD void pf_settle_frames(void)
{
	const uintptr_t offset = pf_known_offset();
	struct thread *thread = offset ? pf_copy_at(offset)->owner : NULL;

	if (!thread || !pf_claim(thread, STACK_POSITION))
		return;
	pf_look_for_switch(thread);
	pf_pause_clock(thread, pf_process->frame_probe_ticks);
	pf_time_long_frames(thread);
	pf_resume_clock(thread);
	pf_set_busy(thread, 0);
}
