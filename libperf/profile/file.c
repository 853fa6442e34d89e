/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Parses the records of one *.profile file. */
#include "profile/file.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "profile/merge.h"
#include "runtime/knob.h"

enum {
	IMAGE_FORMAT = 3 /* the newest */
};

static const char signature[] = "perforate-profile";

static const char *const mode_names[] = {
	[PF_PROFILE_TIME] = "profile",
	[PF_PROFILE_COUNT] = "count",
	[PF_PROFILE_SWITCH] = "switch",
};

struct reader {
	struct pf_profile *profile;
	struct pf_profile_file *file;
	struct pf_error *error;
	unsigned line;
	char *rest; /* the fields of this line that have not been taken, or NULL */
	bool has_process;
	bool has_ended;
	size_t unit;   /* the copy before the present unit's first */
	size_t thread; /* the context of the present thread */
};

#define refuse(reader, ...)                                                                        \
	pf_fail_at((reader)->error, (reader)->file->path, (reader)->line, __VA_ARGS__)

static void unescape(char *text)
{
	static const char names[] = "\\trn", meanings[] = "\\\t\r\n";
	char *out = text;

	for (; *text; text++) {
		const char *const name = text[0] == '\\' && text[1] ? strchr(names, text[1]) : NULL;

		*out++ = name ? meanings[name - names] : *text;
		text += name != NULL;
	}
	*out = '\0';
}

static bool take_text(struct reader *reader, const char *name, const char **text)
{
	char *const field = strsep(&reader->rest, "\t");

	*text = field;
	if (!field)
		return refuse(reader, "the record ends before its %s", name);
	unescape(field);
	return true;
}

static bool take_number(struct reader *reader, const char *name, uint64_t *number)
{
	const char *text;

	if (!take_text(reader, name, &text))
		return false;
	errno = 0;
	*number = strtoull(text, NULL, 10);
	if (!*text || text[strspn(text, "0123456789")] || errno)
		return refuse(reader, "the %s must be a whole number below 2^64, not '%s'", name,
			      text);
	return true;
}

static bool take_cost(struct reader *reader, const char *name, double *cost)
{
	uint64_t number;

	if (!take_number(reader, name, &number))
		return false;
	*cost = reader->file->is_timed ? pf_file_nanoseconds(reader->file, number) : (double)number;
	return true;
}

static void read_note(struct pf_profile_loop *loop, const char *note)
{
	const size_t key = strlen("tag=");

	if (!strncmp(note, "tag=", key) && strlen(note + key) == PF_TAG_LENGTH &&
	    strspn(note + key, "0123456789abcdef") == PF_TAG_LENGTH)
		loop->tag = note + key;
	loop->needs_tag |= !strcmp(note, "namesake");
	for (unsigned i = 0; i < PF_NOTE_COUNT; i++)
		if (!strcmp(note, pf_note_names[i]))
			loop->notes |= 1u << i;
}

static bool take_notes(struct reader *reader, struct pf_profile_loop *loop,
		       struct pf_file_copy *copy)
{
	char *list = strsep(&reader->rest, "\t");

	if (!list)
		return refuse(reader, "the record ends before its notes");
	for (const char *note; (note = strsep(&list, ","));) {
		read_note(loop, note);
		copy->has_calls |= !strcmp(note, "calls");
	}
	return true;
}

static bool keep_copy(struct reader *reader, struct pf_file_copy copy)
{
	struct pf_profile_file *const file = reader->file;
	struct pf_file_copy *const copies =
		pf_array_grow(file->copies, file->copy_count, sizeof(*copies));

	if (!copies)
		return pf_out_of_memory(reader->error);
	file->copies = copies;
	copies[file->copy_count++] = copy;
	return true;
}

static bool keep_context(struct reader *reader, struct pf_file_context context)
{
	struct pf_profile_file *const file = reader->file;
	struct pf_file_context *const contexts =
		pf_array_grow(file->contexts, file->context_count, sizeof(*contexts));

	if (!contexts)
		return pf_out_of_memory(reader->error);
	file->contexts = contexts;
	contexts[file->context_count++] = context;
	return true;
}

static bool read_header(struct reader *reader)
{
	uint64_t *const format = &reader->file->format;

	if (!take_number(reader, "format", format))
		return false;
	if (*format == IMAGE_FORMAT)
		return refuse(reader, "format 3 is not text; the profile is truncated or damaged");
	if (*format < 1 || *format > IMAGE_FORMAT)
		return refuse(reader,
			      "format %" PRIu64 " needs another perforate; "
			      "version " PERFORATE_VERSION " reads up to format %d",
			      *format, IMAGE_FORMAT);
	/* Copies and contexts are numbered from 1. */
	return keep_copy(reader, (struct pf_file_copy){0}) &&
	       keep_context(reader, (struct pf_file_context){0});
}

static bool read_process(struct reader *reader)
{
	struct pf_file_process *const process = &reader->file->process;

	if (reader->has_process)
		return refuse(reader, "a second 'process' record");
	reader->has_process = true;
	if (!take_number(reader, "process id", &process->pid) ||
	    !take_number(reader, "ticks", &process->ticks) ||
	    !take_number(reader, "nanoseconds", &process->nanoseconds) ||
	    !take_number(reader, "statements", &process->statements))
		return false;
	if (reader->file->format == 1)
		return !reader->rest || take_number(reader, "start", &process->start);
	return take_number(reader, "start", &process->start) &&
	       take_number(reader, "CPU time", &process->cpu_nanoseconds) &&
	       take_number(reader, "probes' ticks", &process->probe_ticks) &&
	       take_number(reader, "threads", &process->threads) &&
	       take_number(reader, "unplaced samples", &process->unplaced);
}

static bool set_mode(struct reader *reader, const char *name)
{
	struct pf_profile *const profile = reader->profile;

	for (enum pf_profile_mode mode = PF_PROFILE_TIME; mode < ARRAY_SIZE(mode_names); mode++) {
		if (strcmp(name, mode_names[mode]))
			continue;
		if (profile->mode != PF_PROFILE_NO_MODE && profile->mode != mode)
			return refuse(reader,
				      "mode=%s cannot be merged with mode=%s; compile all of a "
				      "program in one mode, and give each build its own directory",
				      name, mode_names[profile->mode]);
		profile->mode = mode;
		reader->file->is_timed = mode == PF_PROFILE_TIME;
		return true;
	}
	return refuse(reader, "unknown mode '%s'", name);
}

static bool read_unit(struct reader *reader)
{
	struct pf_profile_file *const file = reader->file;
	const char *mode, *directory, *source;
	uint64_t fingerprint = 0;

	if (!reader->has_process)
		return refuse(reader, "a 'unit' record before the 'process' record");
	if (!take_text(reader, "mode", &mode) || !take_text(reader, "directory", &directory) ||
	    !take_text(reader, "source file", &source) || !set_mode(reader, mode) ||
	    (file->format > 1 && !take_number(reader, "fingerprint", &fingerprint)))
		return false;

	struct pf_file_unit *const units =
		pf_array_grow(file->units, file->unit_count, sizeof(*units));

	if (!units)
		return pf_out_of_memory(reader->error);
	file->units = units;
	source = pf_profile_add_unit(reader->profile, directory, source);
	if (!source)
		return pf_out_of_memory(reader->error);
	units[file->unit_count++] = (struct pf_file_unit){source, fingerprint};
	reader->unit = file->copy_count;
	return keep_copy(reader, (struct pf_file_copy){0});
}

/* Older profiles end before it. */
static enum pf_pattern take_pattern(struct reader *reader)
{
	const char *const name = strsep(&reader->rest, "\t");

	for (enum pf_pattern pattern = 0; name && pattern < PF_PATTERN_COUNT; pattern++)
		if (!strcmp(name, pf_pattern_name(pattern)))
			return pattern;
	return PF_NO_PATTERN;
}

static bool read_loop(struct reader *reader)
{
	const struct pf_profile_file *const file = reader->file;
	struct pf_profile_loop loop = {.tag = ""};
	struct pf_file_copy copy = {0};
	uint64_t parent, weight = 0;

	if (!reader->unit)
		return refuse(reader, "a 'loop' record before the first 'unit' record");
	if (!take_number(reader, "entries", &loop.entries) ||
	    !take_number(reader, "iterations", &loop.iterations) ||
	    !take_cost(reader, "cost", &copy.cost) || !take_text(reader, "file", &loop.file) ||
	    !take_number(reader, "line", &loop.line) ||
	    !take_number(reader, "column", &loop.column) ||
	    !take_text(reader, "function", &loop.function) ||
	    !take_number(reader, "depth", &loop.depth) || !take_number(reader, "parent", &parent) ||
	    !take_text(reader, "shape", &loop.shape) || !take_notes(reader, &loop, &copy) ||
	    !take_text(reader, "refusal", &loop.refusal) ||
	    (file->format > 1 && !take_number(reader, "weight", &weight)))
		return false;
	if (parent >= file->copy_count - reader->unit)
		return refuse(reader, "the parent, %" PRIu64 ", is not an earlier loop of the unit",
			      parent);

	loop.pattern = take_pattern(reader);
	copy.parent = parent ? reader->unit + parent : 0;
	copy.work = (double)weight * (double)loop.iterations;
	copy.has_run = pf_loop_has_run(&loop);
	copy.is_member = parent && pf_loop_has_note(&loop, PF_NOTE_ESTIMATED);
	copy.is_parallel = pf_loop_has_note(&loop, PF_NOTE_PARALLEL);
	loop.parent = file->copies[copy.parent].loop;
	copy.loop = pf_profile_add_loop(reader->profile, file->units[file->unit_count - 1].source,
					&loop);
	if (!copy.loop)
		return pf_out_of_memory(reader->error);
	if (file->has_switched && copy.has_calls && copy.has_run) {
		copy.loop->lacks_cost = true;
		copy.cost = 0;
	}
	return keep_copy(reader, copy);
}

static enum pf_hint hint_called(const char *name)
{
	for (enum pf_hint hint = 0; hint < PF_HINT_COUNT; hint++)
		if (!strcmp(name, pf_hint_names[hint]))
			return hint;
	return PF_HINT_UNKNOWN;
}

static bool read_hint(struct reader *reader)
{
	const char *kind, *detail = "";
	uint64_t number;

	if (!take_number(reader, "loop", &number) || !take_text(reader, "kind", &kind) ||
	    (reader->rest && !take_text(reader, "detail", &detail)))
		return false;
	if (!number || number >= reader->file->copy_count - reader->unit)
		return refuse(reader, "the loop, %" PRIu64 ", is not an earlier loop of the unit",
			      number);

	struct pf_file_copy *const copy = &reader->file->copies[reader->unit + number];

	copy->has_hint = true;
	return pf_profile_add_hint(reader->profile, copy->loop, hint_called(kind), detail) ||
	       pf_out_of_memory(reader->error);
}

static bool read_thread(struct reader *reader)
{
	reader->thread = reader->file->context_count;
	reader->file->thread_count++;
	return keep_context(reader, (struct pf_file_context){0});
}

static bool read_switched(struct reader *reader)
{
	return reader->file->has_switched = reader->profile->has_switched = true;
}

/* Loops without calls cannot be suspended, so their costs are right, though not their places. */
static void drop_what_switches_spoil(const struct reader *reader, struct pf_file_context *context)
{
	const struct pf_profile_file *const file = reader->file;

	if (file->copies[context->copy].has_calls)
		*context =
			(struct pf_file_context){.parent = reader->thread, .copy = context->copy};
	else if (file->copies[file->contexts[context->parent].copy].has_calls)
		context->parent = reader->thread;
}

static bool read_context(struct reader *reader)
{
	const struct pf_profile_file *const file = reader->file;
	struct pf_file_context context = {0};
	uint64_t parent, copy, blocked, preempted;

	if (!reader->thread)
		return refuse(reader, "a 'context' record before the first 'thread' record");
	if (!take_number(reader, "parent", &parent) || !take_number(reader, "loop", &copy) ||
	    !take_cost(reader, "measured cost", &context.measured) ||
	    !take_cost(reader, "extrapolated cost", &context.extrapolated) ||
	    !take_number(reader, "time blocked", &blocked) ||
	    !take_number(reader, "time preempted", &preempted))
		return false;
	if (parent >= file->context_count - reader->thread)
		return refuse(reader,
			      "the parent, %" PRIu64 ", is not an earlier context of the thread",
			      parent);
	if (copy >= file->copy_count || !file->copies[copy].loop)
		return refuse(reader, "record %" PRIu64 " is not a loop", copy);
	context.parent = reader->thread + parent;
	context.copy = copy;
	if (file->is_timed) {
		context.blocked = (double)blocked;
		context.preempted = (double)preempted;
	}
	if (file->has_switched)
		drop_what_switches_spoil(reader, &context);
	return keep_context(reader, context);
}

static bool read_end(struct reader *reader)
{
	const struct pf_profile_file *const file = reader->file;

	/* A copy without a hint casts doubt only if it ran: GCC discards many unanalysed. */
	for (size_t i = 0; i < file->copy_count; i++) {
		const struct pf_file_copy *const copy = &file->copies[i];

		if (copy->has_run && !copy->has_hint &&
		    !pf_profile_add_hint(reader->profile, copy->loop, PF_HINT_UNKNOWN, ""))
			return pf_out_of_memory(reader->error);
	}
	reader->has_ended = true;
	return reader->has_process || refuse(reader, "there is no 'process' record");
}

static bool read_record(struct reader *reader, char *line)
{
	static const struct {
		const char *kind;
		bool (*read)(struct reader *reader);
	} records[] = {
		{"loop", read_loop},	     {"context", read_context}, {"hint", read_hint},
		{"unit", read_unit},	     {"thread", read_thread},	{"process", read_process},
		{"switched", read_switched}, {"end", read_end},
	};

	line[strcspn(line, "\r\n")] = '\0';
	reader->rest = line;

	const char *const kind = strsep(&reader->rest, "\t");

	if (reader->line == 1)
		return strcmp(kind, signature) ? refuse(reader, "not a profile of perforate's")
					       : read_header(reader);
	if (reader->has_ended && *kind)
		return refuse(reader, "a record after 'end'; keep each profile in its own file");
	for (size_t i = 0; i < ARRAY_SIZE(records); i++)
		if (!strcmp(kind, records[i].kind))
			return records[i].read(reader);
	return true;
}

static bool read_stream(struct reader *reader, FILE *stream)
{
	char *line = NULL;
	size_t size = 0;
	bool done = true;

	for (ssize_t length; done && (length = getline(&line, &size, stream)) >= 0;) {
		reader->line++;
		if (strlen(line) != (size_t)length)
			done = refuse(reader, "a NUL byte; the file is damaged");
		/* Of a line that was cut short, all there is to say is that no 'end' follows. */
		else if (line[length - 1] == '\n' || !strcmp(line, "end"))
			done = read_record(reader, line);
	}
	free(line);
	if (!done)
		return false;
	if (ferror(stream))
		return pf_fail(reader->error, "%s: %s", reader->file->path, strerror(errno));
	return reader->has_ended ||
	       refuse(reader, "the profile is truncated: it has no 'end' record");
}

bool pf_profile_file_read(struct pf_profile_file *file, FILE *stream, const char *path,
			  struct pf_profile *profile, struct pf_error *error)
{
	struct reader reader = {.profile = profile, .file = file, .error = error};

	*file = (struct pf_profile_file){.path = path};
	return read_stream(&reader, stream);
}

void pf_profile_file_free(struct pf_profile_file *file)
{
	free(file->units);
	free(file->copies);
	free(file->contexts);
}

double pf_file_nanoseconds(const struct pf_profile_file *file, uint64_t ticks)
{
	const struct pf_file_process *const process = &file->process;

	if (!process->ticks)
		return 0;
	return round((double)ticks / (double)process->ticks * (double)process->nanoseconds);
}
