/* SPDX-License-Identifier: MIT */
/* Gives each thread its own figures, without a word from pthreads. */
#include "runtime/frame.h"

#include <errno.h>

static bool is_alive(long id)
{
	return SYSCALL(tgkill, pf_process->id, id, 0) != -ESRCH;
}

bool pf_thread_may_live(const struct thread *thread)
{
	return (thread->is_pinned && thread->depth) || is_alive(thread->id);
}

static struct thread *create_thread(void)
{
	struct thread *thread = map_memory(sizeof(*thread));

	if (!thread)
		return NULL;
	thread->number = pf_process->threads_made++;
	thread->figures = pf_new_chunk((struct pf_chunk){.size = sizeof(*thread->figures),
							 .kind = PF_CHUNK_THREAD,
							 .thread = thread->number});
	if (!thread->figures) {
		unmap_memory(thread, sizeof(*thread));
		return NULL;
	}
	thread->frames[0].stack_position = UINTPTR_MAX;
	thread->next = pf_process->threads;
	pf_process->threads = thread;
	return thread;
}

/* Taking over a finished thread's figures keeps memory from growing with the run. */
static struct thread *finished_thread(void)
{
	struct thread *thread = pf_process->threads;

	while (thread && (thread->is_pinned || is_alive(thread->id)))
		thread = thread->next;
	return thread;
}

COLD struct thread *pf_identify_thread(void)
{
	const long id = SYSCALL(gettid, 0);
	/* A child of vfork runs on the memory of its parent's thread, and counts as that thread. */
	const bool is_borrowed = SYSCALL(getpid, 0) != pf_process->id;
	struct thread *thread = pf_process->threads;

	while (thread && thread->pointer != thread_pointer())
		thread = thread->next;
	if (thread && (thread->id == id || thread->is_pinned || is_borrowed))
		return thread;
	if (!thread && !(thread = finished_thread()) && !(thread = create_thread()))
		return NULL;
	pf_close_frames(thread, 0);
	thread->busy = 0;
	thread->id = id;
	thread->pointer = thread_pointer();
	thread->is_pinned = is_borrowed;
	pf_process->figures->threads_seen++;
	pf_start_thread_clock(thread);
	return thread;
}

COLD struct pf_slots_chunk *pf_copy_for(struct thread *thread, uint32_t module)
{
	const struct pf_module_chunk *table = pf_find_chunk(PF_CHUNK_MODULE, module, 0);
	struct pf_slots_chunk *copy = pf_find_chunk(PF_CHUNK_SLOTS, module, thread->number);

	if (copy)
		return copy;
	copy = pf_new_chunk((struct pf_chunk){
		.size = sizeof(*copy) + table->slot_count * sizeof(struct pf_slot),
		.kind = PF_CHUNK_SLOTS,
		.module = module,
		.thread = thread->number,
	});
	if (copy)
		copy->owner = thread;
	return copy;
}
