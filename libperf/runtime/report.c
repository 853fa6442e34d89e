/* SPDX-License-Identifier: MIT */
/*
 * The process's file in PERFORATE_OUT.  It is an image while the process runs, and stays one
 * unless the process gets the chance to replace it with text, which is smaller.
 */
#include "runtime/output.h"
#include "runtime/state.h"

#include <errno.h>
#include <fcntl.h>

COLD void pf_prepare_report(void)
{
	pf_process->standard_error = pf_identify_file(STDERR_FILENO);
	pf_process->directory_given = pf_name_output_directory(&pf_process->directory);
}

COLD void pf_warn_of_error(long error)
{
	if (__atomic_exchange_n(&pf_process->has_warned, true, __ATOMIC_RELAXED) ||
	    !pf_takes_warning(STDERR_FILENO, pf_process->standard_error))
		return;
	pf_put_warning("cannot write a profile in ", pf_text_of(pf_process->directory.buffer),
		       pf_describe_error(error));
}

/* A child may be inside a loop from its birth. */
static bool has_open_loops(void)
{
	return pf_process->threads && pf_process->threads->depth;
}

/* Build tools and configure probes should leave no litter. */
static bool is_wanted(void)
{
	return pf_process->directory_given || pf_process->ran_loops || has_open_loops();
}

/* Root may give up its rights before its first loop. */
COLD bool pf_needs_file_at_once(void)
{
	return is_wanted() || SYSCALL(geteuid, 0) == 0;
}

COLD void pf_note_loops(void)
{
	const struct lock lock = pf_lock();

	pf_start_mapping();
	pf_process->ran_loops = true;
	if (pf_process->error)
		pf_warn_of_error(pf_process->error);
	pf_unlock(lock);
}

/* Returns whether the name fits. */
COLD static bool name_file(struct writer *path, const char *extension)
{
	pf_start_writer(path, -1);
	pf_put_string(path, pf_process->directory.buffer);
	pf_put_number(path, '/', (uint64_t)pf_process->id);
	pf_put_number(path, '-', pf_process->figures->start.nanoseconds);
	pf_put_string(path, extension);
	return !path->error && !pf_process->directory.error;
}

COLD long pf_create_partial(long mode)
{
	if (!name_file(&pf_process->partial, ".partial") ||
	    !name_file(&pf_process->path, ".profile"))
		return -ENAMETOOLONG;

	/* A process that ran no loop may remove the directory that this one has just made. */
	for (int tries = 4;; tries--) {
		const long file = SYSCALL(openat, AT_FDCWD, (long)pf_process->partial.buffer,
					  O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);

		if (file != -ENOENT || !tries)
			return file;
		pf_make_parents(pf_process->path.buffer);
		pf_process->made_directory = true;
	}
}

/* A reader never sees half a profile: it gets its name only when it is whole. */
COLD long pf_publish_partial(long error)
{
	const long partial = (long)pf_process->partial.buffer;

	if (!error)
		error = SYSCALL(renameat, AT_FDCWD, partial, AT_FDCWD,
				(long)pf_process->path.buffer);
	if (error)
		SYSCALL(unlinkat, AT_FDCWD, partial, 0);
	return error;
}

static void put_text(void *writer, const char *text, size_t length)
{
	pf_put_text(writer, (struct pf_text){text, length});
}

static long write_text(void)
{
	struct writer *output = &pf_process->output;
	const struct pf_sink sink = {put_text, output};
	const struct pf_image image = {pf_process->chunks, pf_process->chunk_count};
	const long file = pf_create_partial(0666);

	if (file < 0)
		return file;
	pf_start_writer(output, file);
	pf_put_records(&sink, &image);
	pf_flush_writer(output);

	const long closed = SYSCALL(close, file);

	return pf_publish_partial(output->error ? output->error : closed);
}

/* The image is as good as the text, so a failure matters only if the image lacks something. */
static void replace_with_text(void)
{
	const struct held_signals held = pf_hold_write_signals();
	long error = pf_process->error;

	if (pf_retire_file() && (error = write_text()))
		pf_reinstate_file();
	pf_drop_write_signals(held);
	if (error && (pf_process->error || !pf_process->is_mapping))
		pf_warn_of_error(error);
}

/* If a loop runs after all, pf_note_loops() makes another. */
static void discard_file(void)
{
	if (!pf_process->is_mapping || !pf_process->header || !pf_retire_file())
		return;
	if (SYSCALL(unlinkat, AT_FDCWD, (long)pf_process->path.buffer, 0)) {
		pf_reinstate_file();
		return;
	}
	if (pf_process->made_directory)
		SYSCALL(unlinkat, AT_FDCWD, (long)pf_process->directory.buffer, AT_REMOVEDIR);
	pf_process->is_mapping = false;
	pf_process->chunks_in_file = 0;
}

COLD void pf_end_report(bool is_certain)
{
	const struct lock lock = pf_lock();
	struct pf_moment *end = &pf_process->figures->end;

	/* A child of vfork ends on the memory of a parent that goes on. */
	if (SYSCALL(getpid, 0) == pf_process->id) {
		pf_read_moment(end);
		for (struct thread *thread = pf_process->threads; thread; thread = thread->next)
			if (pf_thread_may_live(thread))
				thread->figures->now = end->ticks - thread->clock.excluded;
		if (!is_wanted())
			discard_file();
		else if (is_certain)
			replace_with_text();
	}
	pf_unlock(lock);
}
