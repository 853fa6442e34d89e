/* SPDX-License-Identifier: MIT */
/* The files in PERFORATE_OUT: a marker while the process runs, and then its profile. */
#include "runtime/host.h"
#include "runtime/output.h"
#include "runtime/state.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

COLD void pf_prepare_report(void)
{
	pf_process->standard_error = pf_identify_file(STDERR_FILENO);
	pf_process->directory_given = pf_name_output_directory(&pf_process->directory);
}

COLD void pf_warn(const char *opening, const char *subject, const char *cause)
{
	if (__atomic_exchange_n(&pf_process->has_warned, true, __ATOMIC_RELAXED) ||
	    !pf_takes_warning(STDERR_FILENO, pf_process->standard_error))
		return;
	pf_put_warning(opening, pf_text_of(subject), cause);
}

/* Returns whether the name fits. */
COLD static bool name_file(struct writer *path, const char *extension)
{
	pf_start_writer(path, -1);
	pf_put_string(path, pf_process->directory.buffer);
	pf_put_number(path, '/', (uint64_t)pf_process->id);
	pf_put_number(path, '-', pf_process->start_nanoseconds);
	pf_put_string(path, extension);
	return !path->error && !pf_process->directory.error;
}

/* A child that shares or copies our memory without our knowing has nothing of its own to say. */
static bool is_known_process(void)
{
	return SYSCALL(getpid, 0) == pf_process->id;
}

/* This needs no descriptor, which another thread of the host might miss. */
COLD void pf_mark_running(void)
{
	struct writer *marker = &pf_process->marker;

	if (!is_known_process() ||
	    __atomic_exchange_n(&pf_process->ran_loops, true, __ATOMIC_RELAXED) ||
	    !name_file(marker, ".running"))
		return;
	pf_make_parents(marker->buffer);
	SYSCALL(mknodat, AT_FDCWD, (long)marker->buffer, S_IFREG | 0666, 0);
}

/* A reader never sees half a profile: it gets its name only when it is whole. */
static long write_profile(void)
{
	struct writer *output = &pf_process->output;
	const long partial = (long)pf_process->partial.buffer,
		   whole = (long)pf_process->path.buffer;

	if (!name_file(&pf_process->partial, ".partial") ||
	    !name_file(&pf_process->path, ".profile"))
		return -ENAMETOOLONG;
	pf_make_parents(pf_process->path.buffer);

	const long descriptor =
		SYSCALL(openat, AT_FDCWD, partial, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);

	if (descriptor < 0)
		return descriptor;
	pf_start_writer(output, descriptor);
	pf_put_records(output);
	pf_flush_writer(output);

	const long closed = SYSCALL(close, descriptor);
	long error = output->error ? output->error : closed;

	if (!error)
		error = SYSCALL(renameat, AT_FDCWD, partial, AT_FDCWD, whole);
	if (error)
		SYSCALL(unlinkat, AT_FDCWD, partial, 0);
	return error;
}

static bool has_open_loops(void)
{
	return pf_process->threads && pf_process->threads->depth;
}

COLD void pf_write_report(void)
{
	/* Build tools and configure probes should leave no litter. */
	if (!pf_process->directory_given && !pf_process->ran_loops && !has_open_loops())
		return;
	if (!is_known_process() ||
	    __atomic_exchange_n(&pf_process->is_writing, true, __ATOMIC_ACQUIRE))
		return;

	const struct held_signals held = pf_hold_write_signals();
	const long error = write_profile();

	pf_drop_write_signals(held);
	if (name_file(&pf_process->path, ".running"))
		SYSCALL(unlinkat, AT_FDCWD, (long)pf_process->path.buffer, 0);
	if (error)
		pf_warn("cannot write a profile in ", pf_process->directory.buffer,
			pf_describe_error(error));
	__atomic_store_n(&pf_process->is_writing, false, __ATOMIC_RELEASE);
}
