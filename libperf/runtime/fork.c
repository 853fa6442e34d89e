/* SPDX-License-Identifier: MIT */
/*
 * A child is born with its parent's chunks mapped.  It swaps them for empty ones at the same
 * addresses, which its running loops hold in registers.  That happens as it first takes the
 * lock: in the C library's fork handler, or else at its first probe, which finds the gate shut.
 */
#include "runtime/frame.h"

#include <signal.h>

enum {
	LOCK_PAUSE_NANOSECONDS = 20000
};

static void empty_chunk(struct pf_chunk *chunk)
{
	const struct pf_chunk description = *chunk;
	struct pf_slots_chunk *copy = description.kind == PF_CHUNK_SLOTS ? (void *)chunk : NULL;
	struct thread *const owner = copy ? copy->owner : NULL;

	SYSCALL(mmap, (long)chunk, (long)description.size, PROT_READ | PROT_WRITE,
		MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
	*chunk = description;
	if (copy)
		copy->owner = owner;
}

static bool has_thread(uint32_t number)
{
	const struct thread *thread = pf_process->threads;

	while (thread && thread->number != number)
		thread = thread->next;
	return thread;
}

static void restart_chunks(void)
{
	size_t kept = 0;

	for (size_t i = 0; i < pf_process->chunk_count; i++) {
		struct pf_chunk *chunk = pf_process->chunks[i];

		if (chunk->kind == PF_CHUNK_CONTEXTS) {
			unmap_memory(chunk, chunk->size);
			continue;
		}
		/* A fiber that another thread left suspended may still count in that thread's. */
		if (chunk->kind != PF_CHUNK_MODULE)
			empty_chunk(chunk);
		if (chunk->kind <= PF_CHUNK_MODULE || has_thread(chunk->thread))
			pf_process->chunks[kept++] = chunk;
	}
	pf_process->chunk_count = kept;
	pf_process->chunks_in_file = 0;
}

/* The parent has counted these entries; the child counts what it does within them. */
static void restart_frames(struct thread *thread)
{
	const uint32_t depth = thread->depth;

	for (uint32_t i = 1; i <= depth; i++) {
		struct frame *frame = &thread->frames[i];

		frame->slot->frame = (uint16_t)i;
		frame->slot->granted = frame->slot->countdown = -1;
		frame->earlier_iterations = 0;
		frame->entered_at = 0;
		thread->depth = i;
		if (frame->clock == COUNTED) {
			pf_start_count(thread);
		} else {
			frame->clock = UNTIMED;
			pf_time_frames(thread, i, thread->clock.now);
		}
	}
}

static void restart_thread(struct thread *thread)
{
	thread->id = pf_process->id;
	thread->advance.slot = NULL;
	thread->abandoned.slot = NULL;
	thread->clock.excluded = 0;
	pf_process->figures->threads_seen = 1;
	pf_start_thread_clock(thread);
	pf_clear_contexts(&thread->contexts);
	restart_frames(thread);
}

/* Only the thread that forked lives on.  A later one cannot tell which that is, and keeps all. */
static void drop_other_threads(void)
{
	const bool is_first = SYSCALL(gettid, 0) == pf_process->id;

	for (struct thread **link = &pf_process->threads; *link;)
		if (is_first && (*link)->pointer != thread_pointer())
			*link = (*link)->next;
		else
			link = &(*link)->next;
}

COLD static void restart_in_child(void)
{
	struct process *process = pf_process;

	process->is_current = true;
	process->id = SYSCALL(getpid, 0);
	process->ran_loops = process->is_mapping = process->made_directory = false;
	process->error = 0;
	drop_other_threads();
	restart_chunks();
	process->figures->id = (uint64_t)process->id;
	pf_read_moment(&process->figures->start);
	for (struct thread *thread = process->threads; thread; thread = thread->next)
		restart_thread(thread);
}

COLD struct lock pf_lock(void)
{
	/* A handler could jump away with the lock.  But a fault that is blocked is fatal. */
	const uint64_t blocked = ~(SIGNAL_BIT(SIGSEGV) | SIGNAL_BIT(SIGBUS) | SIGNAL_BIT(SIGSYS));
	const struct timespec pause = {0, LOCK_PAUSE_NANOSECONDS};
	const long id = SYSCALL(gettid, 0);
	struct lock lock = {0, __atomic_load_n(&pf_process->lock_holder, __ATOMIC_RELAXED) != id};

	SYSCALL(rt_sigprocmask, SIG_BLOCK, (long)&blocked, (long)&lock.signal_mask,
		sizeof(blocked));
	for (long holder = 0;
	     lock.is_outermost &&
	     !__atomic_compare_exchange_n(&pf_process->lock_holder, &holder, id, false,
					  __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
	     holder = 0)
		SYSCALL(nanosleep, (long)&pause);
	if (!pf_process->is_current)
		restart_in_child();
	return lock;
}

COLD void pf_unlock(struct lock lock)
{
	if (lock.is_outermost)
		__atomic_store_n(&pf_process->lock_holder, 0, __ATOMIC_RELEASE);
	SYSCALL(rt_sigprocmask, SIG_SETMASK, (long)&lock.signal_mask, 0, sizeof(lock.signal_mask));
}
