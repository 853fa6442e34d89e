/* SPDX-License-Identifier: MIT */
/*
 * The probes of a loop that makes calls.  It may recurse, or be left by longjmp or an
 * exception, so each entry goes on the thread's stack of frames.  So do those of all
 * loops in a count build, whose clock is the statement count.  plain.c has the others.
 */
#include "runtime/frame.h"
#include "runtime/gate.h"

/* In place of a depth, for an entry without a frame. */
enum {
	NO_DEPTH = DEEPEST_NESTING,
	REENTERED, /* that of an outer entry covers it */
};

/* These take an original slot, and return the depth to leave to. */
uint32_t pf_enter(struct pf_slot *original) PF_EXPORT("enter");
uint32_t pf_enter_watched(struct pf_slot *original) PF_EXPORT("enter_watched");
uint32_t pf_enter_counted(struct pf_slot *original) PF_EXPORT("enter_counted");
void pf_leave(struct pf_slot *original, uint32_t depth) PF_EXPORT("leave");
void pf_leave_watched(struct pf_slot *original, uint32_t depth) PF_EXPORT("leave_watched");

/* For exceptions and longjmp, which leave any number of loops. */
uint32_t pf_depth(void) PF_EXPORT("depth");
void pf_unwind(uint32_t depth) PF_EXPORT("unwind");

void pf_iterate(struct pf_slot *original) PF_EXPORT("iterate");
uint64_t *pf_statement_counter(void) PF_EXPORT("statement_counter");

__attribute__((noinline)) static uint32_t enter_slowly(struct pf_slot *original, uintptr_t position,
						       const void *call_site, bool is_timed)
{
	const uintptr_t offset = pf_own_offset();
	struct thread *thread = offset ? pf_copy_at(offset)->owner : NULL;
	struct pf_slot *slot = pf_slot_at(original, offset);

	if (!thread || !pf_claim(thread, position)) {
		slot->granted++;
		return NO_DEPTH;
	}
	if (is_timed)
		pf_pause_clock(thread, pf_process->frame_probe_ticks);

	const bool has_frame = pf_open_frame(thread, slot, position, call_site);
	const uint32_t depth = has_frame ? thread->depth - 1 : slot->frame ? REENTERED : NO_DEPTH;

	if (!has_frame || !is_timed)
		slot->granted++;
	if (has_frame && !is_timed)
		pf_start_count(thread);
	else if (has_frame && --slot->countdown < 0)
		pf_start_sample(thread);
	if (is_timed)
		pf_resume_clock(thread);
	pf_set_busy(thread, 0);
	return depth;
}

__attribute__((noinline)) static uint32_t reenter(struct pf_slot *original, uintptr_t position,
						  const void *call_site, uintptr_t offset)
{
	struct pf_slot *slot = pf_slot_at(original, offset);
	const struct thread *thread = pf_copy_at(offset)->owner;
	const uint32_t depth = pf_depth_of(thread, slot);

	if (!depth || thread->frames[depth].stack_position <= position)
		return enter_slowly(original, position, call_site, true);
	slot->granted++;
	return REENTERED;
}

__attribute__((always_inline)) static inline uint32_t
enter_at(struct pf_slot *original, uintptr_t position, const void *call_site, uintptr_t offset)
{
	struct pf_slot *slot = pf_slot_at(original, offset);

	if (SELDOM(slot->frame))
		return reenter(original, position, call_site, offset);
	if (SELDOM(slot->countdown <= 0))
		return enter_slowly(original, position, call_site, true);

	struct thread *thread = pf_copy_at(offset)->owner;
	const uint32_t depth = thread->depth;

	if (SELDOM(thread->busy || depth == DEEPEST_NESTING ||
		   thread->frames[depth].stack_position < position - STACK_SLACK))
		return enter_slowly(original, position, call_site, true);
	pf_set_busy(thread, position);
	slot->countdown--;
	pf_push_frame(thread, depth, slot, position, call_site);
	pf_set_busy(thread, 0);
	return depth;
}

__attribute__((noinline)) static uint32_t enter_anywhere(struct pf_slot *original,
							 uintptr_t position, const void *call_site)
{
	return enter_at(original, position, call_site, pf_known_offset());
}

uint32_t pf_enter(struct pf_slot *original)
{
	const intptr_t word = pf_gate.word;

	if (SELDOM(!word))
		return enter_anywhere(original, STACK_POSITION, __builtin_return_address(0));
	return enter_at(original, STACK_POSITION, __builtin_return_address(0),
			read_thread_word(word));
}

/* The frame that was pushed at DEPTH, if the clock is cheap enough to watch it. */
static struct frame *watchable_frame(struct thread *thread, uint32_t depth)
{
	if (!thread || thread->depth <= depth || pf_process->lacks_steady_counter)
		return NULL;
	return &thread->frames[depth + 1];
}

static int64_t glance_at_clock(const struct thread *thread)
{
	return (int64_t)glance_at_counter() - thread->clock.excluded;
}

uint32_t pf_enter_watched(struct pf_slot *original)
{
	const uint32_t depth =
		enter_anywhere(original, STACK_POSITION, __builtin_return_address(0));
	struct thread *thread = pf_own_thread();
	struct frame *frame = watchable_frame(thread, depth);

	if (frame)
		frame->entered_at = glance_at_clock(thread);
	return depth;
}

uint32_t pf_enter_counted(struct pf_slot *original)
{
	return enter_slowly(original, STACK_POSITION, __builtin_return_address(0), false);
}

__attribute__((noinline)) static void close_above(struct thread *thread, uint32_t depth,
						  uintptr_t position)
{
	if (thread->depth <= depth || !pf_claim(thread, position))
		return;

	const bool is_timed = thread->frames[thread->depth].clock != COUNTED;

	if (is_timed)
		pf_pause_clock(thread, pf_process->frame_probe_ticks);
	if (SELDOM(thread->depth > depth + 1))
		pf_look_for_switch(thread);
	pf_close_frames(thread, depth);
	if (is_timed)
		pf_resume_clock(thread);
	pf_set_busy(thread, 0);
}

__attribute__((noinline)) static void leave_slowly(struct pf_slot *original, uint32_t depth,
						   uintptr_t position)
{
	const uintptr_t offset = depth == NO_DEPTH ? 0 : pf_own_offset();

	if (!offset)
		return;

	struct thread *thread = pf_copy_at(offset)->owner;
	const uint32_t own = pf_depth_of(thread, pf_slot_at(original, offset));

	/* The frame was given up for dead, or is another thread's. */
	if (!own || (depth != REENTERED && own != depth + 1))
		pf_process->figures->has_switched = true;
	if (own && depth != REENTERED)
		close_above(thread, own - 1, position);
}

__attribute__((always_inline)) static inline void leave_at(struct pf_slot *original, uint32_t depth,
							   uintptr_t position, uintptr_t offset)
{
	struct pf_slot *slot = pf_slot_at(original, offset);

	if (SELDOM(slot->frame != depth + 1)) {
		if (depth != REENTERED || !slot->frame)
			leave_slowly(original, depth, position);
		return;
	}

	struct thread *thread = pf_copy_at(offset)->owner;
	const struct frame *frame = &thread->frames[depth] + 1;

	if (SELDOM(thread->busy || thread->depth != depth + 1)) {
		leave_slowly(original, depth, position);
		return;
	}
	pf_set_busy(thread, position);
	if (SELDOM(frame->clock != UNTIMED ||
		   (int64_t)(slot->iterations - frame->earlier_iterations) > slot->limit)) {
		leave_slowly(original, depth, position);
		return;
	}
	slot->frame = 0;
	thread->depth = depth;
	pf_set_busy(thread, 0);
}

__attribute__((noinline)) static void leave_anywhere(struct pf_slot *original, uint32_t depth,
						     uintptr_t position)
{
	leave_at(original, depth, position, pf_known_offset());
}

void pf_leave(struct pf_slot *original, uint32_t depth)
{
	const intptr_t word = pf_gate.word;

	if (SELDOM(!word))
		leave_anywhere(original, depth, STACK_POSITION);
	else
		leave_at(original, depth, STACK_POSITION, read_thread_word(word));
}

void pf_leave_watched(struct pf_slot *original, uint32_t depth)
{
	struct thread *thread = pf_own_thread();
	const struct frame *frame = watchable_frame(thread, depth);

	if (frame && glance_at_clock(thread) - frame->entered_at > pf_process->sample_interval)
		leave_slowly(original, depth, STACK_POSITION);
	else
		leave_anywhere(original, depth, STACK_POSITION);
}

uint32_t pf_depth(void)
{
	const struct thread *thread = pf_own_thread();

	return thread ? thread->depth : NO_DEPTH;
}

void pf_unwind(uint32_t depth)
{
	struct thread *thread = pf_own_thread();

	if (thread)
		close_above(thread, depth, STACK_POSITION);
}

/* For a loop that has no entry of its own. */
void pf_iterate(struct pf_slot *original)
{
	const uintptr_t offset = pf_own_offset();

	if (SELDOM(offset && !pf_process->ran_loops))
		pf_note_loops();
	pf_slot_at(original, offset)->iterations++;
}

__attribute__((noinline)) static uint64_t *find_statement_counter(void)
{
	static uint64_t unreported;
	const struct thread *thread = pf_own_thread();

	return thread ? &thread->figures->statements : &unreported;
}

/* Every function starts with this. */
uint64_t *pf_statement_counter(void)
{
	const intptr_t word = pf_gate.word;
	const uintptr_t offset = word ? read_thread_word(word) : 0;

	return offset ? &pf_copy_at(offset)->owner->figures->statements : find_statement_counter();
}
