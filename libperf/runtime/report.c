/* SPDX-License-Identifier: MIT */
/* Writes the profile when the process ends, or its shared object is unloaded. */
#include "runtime/host.h"
#include "runtime/probe.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/limits.h>
#include <time.h>

void pf_register(struct pf_unit *unit) PF_EXPORT("register");

/* What pthread_atfork calls.  Unlike that, it is in every glibc program that can fork. */
extern int register_fork_handlers(void (*prepare)(void), void (*parent)(void), void (*child)(void),
				  void *object) __asm__("__register_atfork") __attribute__((weak));
extern void *this_object __asm__("__dso_handle") __attribute__((weak, visibility("hidden")));

/* Text that goes to a file or, without one, stays in the buffer. */
struct writer {
	long descriptor;
	long error; /* the first, as a negated errno value */
	size_t length;
	char buffer[PATH_MAX];
};

static struct {
	struct pf_unit *units;
	uint64_t start_ticks;
	uint64_t start_nanoseconds;
	bool directory_given;
	struct writer directory;
} run;

static void flush_writer(struct writer *writer)
{
	for (size_t done = 0; done < writer->length && !writer->error;) {
		const long written =
			SYSCALL(write, writer->descriptor, (long)(writer->buffer + done),
				(long)(writer->length - done));

		if (written >= 0)
			done += (size_t)written;
		else if (written != -EINTR)
			writer->error = written == -EBADF ? -ENAMETOOLONG : written;
	}
	writer->length = 0;
}

static void put_char(struct writer *writer, char c)
{
	if (writer->length == sizeof(writer->buffer) - 1)
		flush_writer(writer);
	writer->buffer[writer->length++] = c;
	writer->buffer[writer->length] = '\0';
}

static void put_string(struct writer *writer, const char *string)
{
	while (*string)
		put_char(writer, *string++);
}

static void put_number(struct writer *writer, char separator, uint64_t number)
{
	uint64_t unit = 1;

	put_char(writer, separator);
	while (number / unit >= 10)
		unit *= 10;
	for (; unit; unit /= 10)
		put_char(writer, (char)('0' + number / unit % 10));
}

/* Copies one line, and returns the start of the next. */
static const char *put_line(struct writer *writer, const char *text)
{
	do
		put_char(writer, *text);
	while (*text++ != '\n');
	return text;
}

static void start_writer(struct writer *writer, long descriptor)
{
	writer->descriptor = descriptor;
	writer->error = 0;
	writer->length = 0;
}

static uint64_t read_nanoseconds(void)
{
	struct timespec now = {0, 0};

	SYSCALL(clock_gettime, CLOCK_MONOTONIC, (long)&now);
	return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

static void start_clock(void)
{
	run.start_nanoseconds = read_nanoseconds();
	run.start_ticks = read_ticks();
}

static void restart_in_child(void)
{
	pf_forget_figures();
	start_clock();
}

/* The path is made absolute now, since the host may change directory. */
static void choose_directory(struct writer *directory)
{
	const char *name = environment_value("PERFORATE_OUT=");

	run.directory_given = name && *name;
	if (!name || !*name)
		name = "perforate.out";
	start_writer(directory, -1);
	if (*name != '/' && SYSCALL(getcwd, (long)directory->buffer, PATH_MAX) > 0) {
		directory->length = pf_text_of(directory->buffer).length;
		put_char(directory, '/');
	}
	put_string(directory, name);
}

void pf_register(struct pf_unit *unit)
{
	if (!run.units) {
		choose_directory(&run.directory);
		if (register_fork_handlers)
			register_fork_handlers(NULL, NULL, restart_in_child,
					       &this_object ? this_object : NULL);
		start_clock();
	}
	unit->next = run.units;
	run.units = unit;
}

static void put_unit(struct writer *writer, const struct pf_unit *unit)
{
	const char *record = put_line(writer, unit->records);

	for (const struct pf_slot *slot = unit->slots; *record; slot++) {
		const struct pf_totals totals = pf_loop_totals(slot);

		put_string(writer, "loop");
		put_number(writer, '\t', totals.entries);
		put_number(writer, '\t', totals.iterations);
		put_number(writer, '\t', totals.cost);
		put_char(writer, '\t');
		record = put_line(writer, record);
	}
}

static long write_records(long descriptor, uint64_t ticks, uint64_t nanoseconds)
{
	struct writer writer;

	start_writer(&writer, descriptor);
	put_string(&writer, "perforate-profile\t1\nprocess");
	put_number(&writer, '\t', (uint64_t)SYSCALL(getpid, 0));
	put_number(&writer, '\t', ticks);
	put_number(&writer, '\t', nanoseconds);
	put_number(&writer, '\t', pf_total_statements());
	put_number(&writer, '\t', run.start_nanoseconds);
	put_char(&writer, '\n');
	for (const struct pf_unit *unit = run.units; unit; unit = unit->next)
		put_unit(&writer, unit);
	put_string(&writer, "end\n");
	flush_writer(&writer);
	return writer.error;
}

static void make_directories(char *path)
{
	for (char *end = path + 1; end[-1]; end++) {
		const char saved = *end;

		if (saved && saved != '/')
			continue;
		*end = '\0';
		SYSCALL(mkdirat, AT_FDCWD, (long)path, 0777);
		*end = saved;
	}
}

static void name_file(struct writer *path, const char *extension)
{
	start_writer(path, -1);
	put_string(path, run.directory.buffer);
	put_number(path, '/', (uint64_t)SYSCALL(getpid, 0));
	put_number(path, '-', run.start_nanoseconds);
	put_string(path, extension);
}

/* A reader never sees half a profile: it gets its name only when it is whole. */
static long write_profile(void)
{
	const uint64_t ticks = read_ticks() - run.start_ticks;
	const uint64_t nanoseconds = read_nanoseconds() - run.start_nanoseconds;
	struct writer partial, whole;

	name_file(&partial, ".partial");
	name_file(&whole, ".profile");
	if (run.directory.error || whole.error)
		return -ENAMETOOLONG;
	make_directories(run.directory.buffer);

	const long descriptor = SYSCALL(openat, AT_FDCWD, (long)partial.buffer,
					O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);

	if (descriptor < 0)
		return descriptor;

	const long written = write_records(descriptor, ticks, nanoseconds);
	const long closed = SYSCALL(close, descriptor);
	long error = written ? written : closed;

	if (!error)
		error = SYSCALL(renameat, AT_FDCWD, (long)partial.buffer, AT_FDCWD,
				(long)whole.buffer);
	if (error)
		SYSCALL(unlinkat, AT_FDCWD, (long)partial.buffer, 0);
	return error;
}

static const char *describe_error(long error)
{
	switch (-error) {
	case EACCES:
	case EPERM:
	case EROFS:
		return "permission denied";
	case ENOSPC:
	case EDQUOT:
		return "no space left";
	case ENAMETOOLONG:
		return "the path is too long";
	case ENOTDIR:
		return "not a directory";
	case ENOENT:
		return "the directory cannot be created";
	default:
		return "write error";
	}
}

static bool any_loop_ran(void)
{
	for (const struct pf_unit *unit = run.units; unit; unit = unit->next) {
		const struct pf_slot *slot = unit->slots;
		const char *text = unit->records;

		while (*text++ != '\n')
			;
		for (; *text; text++)
			if (*text == '\n' && pf_loop_totals(slot++).entries)
				return true;
	}
	return false;
}

/* The lowest priority that programs may use, so this runs after their own destructors. */
__attribute__((destructor(101))) static void report_at_exit(void)
{
	if (!run.units)
		return;
	pf_close_open_loops();

	/* Build tools and configure probes should leave no litter. */
	if (!run.directory_given && !any_loop_ran())
		return;

	const long error = write_profile();

	if (error)
		warn("cannot write a profile in ", pf_text_of(run.directory.buffer),
		     describe_error(error));
}
