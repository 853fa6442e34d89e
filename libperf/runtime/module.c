/* SPDX-License-Identifier: MIT */
/*
 * A module's life.  The first to be loaded makes the process's state, and later
 * ones find it through an ELF note, which works however they were linked and
 * opened.  The last to go ends the profile.
 */
#include "runtime/frame.h"

#include <elf.h>

#define NOTE_NAME PF_SYMBOL("")

/* The start of struct dl_phdr_info. */
struct loaded_object {
	Elf64_Addr base;
	const char *name;
	const Elf64_Phdr *segments;
	Elf64_Half segment_count;
};

struct note {
	Elf64_Nhdr header;
	char name[(sizeof(NOTE_NAME) + 3) / 4 * 4];
	int32_t distance; /* from here to the module's "published" */
};

struct survey {
	struct process *process;
	unsigned objects;
	bool is_shared_object;
};

extern int for_each_object(int (*visit)(const struct loaded_object *, size_t, void *),
			   void *data) __asm__("dl_iterate_phdr") __attribute__((weak));

/* What pthread_atfork calls.  Unlike that, it is in every glibc program that can fork. */
extern int register_fork_handlers(void (*prepare)(void), void (*parent)(void), void (*child)(void),
				  void *object) __asm__("__register_atfork") __attribute__((weak));
extern int register_quick_exit_handler(void (*handler)(void),
				       void *object) __asm__("__cxa_at_quick_exit")
	__attribute__((weak));
extern void *this_object __asm__("__dso_handle") __attribute__((weak, visibility("hidden")));

/* These come before a call that ends the program without destructors: one that may, or will. */
void pf_flush(void) PF_EXPORT("flush");
void pf_finish(void) PF_EXPORT("finish");

struct process *pf_process;
struct module *pf_module;

__attribute__((used)) static struct process *volatile published;

/* The section must exist, even if the linker drops every unit's part of it. */
__attribute__((used, section(PF_SLOT_SECTION),
	       aligned(sizeof(struct pf_slot)))) static struct pf_slot no_unit;

__asm__("\t.section .note.perforate\n"
	"\t.balign 4\n"
	"\t.long 2f - 1f, 4, 0\n"
	"\t1: .asciz \"" NOTE_NAME "\"\n"
	"\t2: .balign 4\n"
	"\t.long published - .\n"
	"\t.text\n");

static void search_notes(struct survey *survey, uintptr_t start, const Elf64_Phdr *segment)
{
	const uintptr_t end = start + segment->p_memsz, spare = segment->p_align == 8 ? 7 : 3;

	while (start + sizeof(struct note) <= end) {
		const struct note *note = (const struct note *)start;

		if (note->header.n_namesz == sizeof(NOTE_NAME) &&
		    is_same_string(note->name, NOTE_NAME)) {
			struct process *volatile *found =
				(struct process *volatile *)((intptr_t)&note->distance +
							     note->distance);

			if (*found)
				survey->process = *found;
			if (found == &published)
				survey->is_shared_object = survey->objects > 0;
		}
		start = (start + sizeof(note->header) + note->header.n_namesz + spare) & ~spare;
		start = (start + note->header.n_descsz + spare) & ~spare;
	}
}

COLD static int survey_object(const struct loaded_object *object, size_t size, void *data)
{
	struct survey *survey = data;

	(void)size;
	for (unsigned i = 0; i < object->segment_count; i++)
		if (object->segments[i].p_type == PT_NOTE)
			search_notes(survey, object->base + object->segments[i].p_vaddr,
				     &object->segments[i]);
	survey->objects++;
	return 0;
}

/* Each module has this handler, and the first to take the lock restarts the process. */
COLD static void greet_child(void)
{
	if (!published)
		return;
	pf_shut_gate();
	if (pf_process->id != SYSCALL(getpid, 0)) {
		pf_process->lock_holder = 0;
		pf_process->is_current = false;
	}

	const struct lock lock = pf_lock();

	if (pf_needs_file_at_once())
		pf_own_offset();
	pf_unlock(lock);
}

static struct process *create_process(void)
{
	if (!(pf_process = map_memory(sizeof(*pf_process))))
		return NULL;
	SYSCALL(madvise, (long)pf_process, LARGEST_PAGE, WIPE_ON_FORK);
	pf_process->is_current = true;
	pf_process->id = SYSCALL(getpid, 0);
	pf_prepare_report();
	pf_choose_clock();
	pf_process->figures = pf_new_chunk(
		(struct pf_chunk){.size = sizeof(*pf_process->figures), .kind = PF_CHUNK_PROCESS});
	if (!pf_process->figures)
		return NULL;
	pf_process->figures->id = (uint64_t)pf_process->id;
	pf_read_moment(&pf_process->figures->start);
	return pf_process;
}

static void register_handlers(void *object)
{
	if (register_fork_handlers)
		register_fork_handlers(NULL, NULL, greet_child, object);
	if (register_quick_exit_handler)
		register_quick_exit_handler(pf_finish, object);
}

/* Ahead of any constructor of the program's own. */
__attribute__((constructor(100), cold)) static void join_process(void)
{
	struct survey survey = {NULL, 0, false};

	if (!has_thread_pointer())
		return;
	if (for_each_object)
		for_each_object(survey_object, &survey);
	if (!(pf_process = survey.process ? survey.process : create_process()))
		return;
	pf_prepare_gate();

	const struct lock lock = pf_lock();

	if ((pf_module = pf_find_module())) {
		pf_module->is_loaded = true;
		pf_process->stays_mapped |= !survey.is_shared_object;
		published = pf_process;
		if (!survey.process && pf_needs_file_at_once())
			pf_own_offset();
		pf_adopt_early_figures();
	}
	pf_unlock(lock);
	register_handlers(&this_object ? this_object : NULL);
}

static bool is_last_module(void)
{
	for (const struct module *module = pf_process->modules; module; module = module->next)
		if (module->is_loaded)
			return false;
	return true;
}

/* A destructor cannot tell dlclose from exit, at which other threads may still run loops. */
static bool is_alone(void)
{
	for (const struct thread *thread = pf_process->threads; thread; thread = thread->next)
		if (thread->pointer != thread_pointer() &&
		    (thread->is_pinned || pf_thread_may_live(thread)))
			return false;
	return true;
}

static void release_process(void)
{
	for (size_t i = 0; i < pf_process->chunk_count; i++)
		unmap_memory(pf_process->chunks[i], pf_process->chunks[i]->size);
	for (struct module *module; (module = pf_process->modules);) {
		pf_process->modules = module->next;
		unmap_memory(module, sizeof(*module));
	}
	for (struct thread *thread; (thread = pf_process->threads);) {
		pf_process->threads = thread->next;
		pf_clear_contexts(&thread->contexts);
		unmap_memory(thread, sizeof(*thread));
	}
	pf_unmap_file();
	unmap_memory(pf_process, sizeof(*pf_process));
}

/* After any destructor of the program's own. */
__attribute__((destructor(100), cold)) static void leave_process(void)
{
	if (!published)
		return;
	pf_settle_frames();
	published = NULL;
	pf_module->is_loaded = false;
	if (!pf_process->stays_mapped && !pf_detach())
		pf_process->stays_mapped = true;
	if (!is_last_module())
		return;
	pf_end_report(true);
	if (!pf_process->stays_mapped && is_alone())
		release_process();
}

COLD static void foresee_end(bool is_certain)
{
	if (!published)
		return;
	pf_settle_frames();
	pf_end_report(is_certain);
}

void pf_flush(void)
{
	foresee_end(false);
}

void pf_finish(void)
{
	foresee_end(true);
}
