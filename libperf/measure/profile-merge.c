/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Makes one loop of the copies in many units and runs, and one total of many processes. */
#include <math.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/path.h"
#include "measure/profile-file.h"

#define compare_numbers(a, b) (((a) > (b)) - ((a) < (b)))

const struct pf_profile_note pf_profile_notes[] = {
	{"counted", true}, {"strided", true}, {"sums", false},	  {"io", false},
	{"lock", false},   {"free", false},   {"library", false}, {0},
};

static void add_count(uint64_t *total, uint64_t count)
{
	if (__builtin_add_overflow(*total, count, total))
		*total = UINT64_MAX;
}

static int compare_strings(const void *a, const void *b)
{
	return strcmp(a, b);
}

/* Thousands of loops share a few file names, so each string is kept once. */
static const char *intern(struct pf_profile *profile, const char *string)
{
	char *const *const found = tfind(string, &profile->strings, compare_strings);

	if (found)
		return *found;

	char *const copy = strdup(string);

	if (copy && tsearch(copy, &profile->strings, compare_strings))
		return copy;
	free(copy);
	return NULL;
}

static void shorten_to_hold(char *root, const char *path)
{
	while (*root && strcmp(root, path) && !pf_path_below(root, path)) {
		char *const slash = strrchr(root, '/');

		*(slash ? slash : root) = '\0';
	}
}

const char *pf_profile_add_unit(struct pf_profile *profile, const char *directory,
				const char *source)
{
	if (!profile->root && !(profile->root = strdup(directory)))
		return NULL;
	shorten_to_hold(profile->root, directory);
	shorten_to_hold(profile->root, source);
	return intern(profile, source);
}

static int compare_places(const void *first, const void *second)
{
	const struct pf_profile_loop *const a = first, *const b = second;
	int order = strcmp(a->file, b->file);

	if (!order)
		order = compare_numbers(a->line, b->line);
	if (!order)
		order = compare_numbers(a->column, b->column);
	return order ? order : strcmp(a->function, b->function);
}

/* Returns the loop at the place of COPY; a new one has no figures yet. */
static struct pf_profile_loop *find_loop(struct pf_profile *profile,
					 const struct pf_profile_loop *copy)
{
	struct pf_profile_loop *const *const found =
		tfind(copy, &profile->loop_index, compare_places);

	if (found)
		return *found;

	struct pf_profile_loop **const loops =
		pf_array_grow(profile->loops, profile->loop_count, sizeof(*loops));

	if (!loops)
		return NULL;
	profile->loops = loops;

	struct pf_profile_loop *const loop = malloc(sizeof(*loop));

	if (!loop)
		return NULL;
	loops[profile->loop_count++] = loop;
	*loop = (struct pf_profile_loop){
		.file = intern(profile, copy->file),
		.line = copy->line,
		.column = copy->column,
		.function = intern(profile, copy->function),
		.depth = copy->depth,
		.parent = copy->parent,
		.shape = intern(profile, copy->shape),
		.refusal = "",
		.notes = copy->notes,
	};
	if (!loop->file || !loop->function || !loop->shape)
		return NULL;
	return tsearch(loop, &profile->loop_index, compare_places) ? loop : NULL;
}

static bool add_to_units(struct pf_profile_loop *loop, const char *unit)
{
	size_t low = 0, high = loop->unit_count;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;
		const int order = strcmp(unit, loop->units[middle]);

		if (!order)
			return true;
		if (order < 0)
			high = middle;
		else
			low = middle + 1;
	}

	const char **const units = pf_array_grow(loop->units, loop->unit_count, sizeof(*units));

	if (!units)
		return false;
	memmove(units + low + 1, units + low, (loop->unit_count - low) * sizeof(*units));
	units[low] = unit;
	loop->units = units;
	loop->unit_count++;
	return true;
}

static unsigned merge_notes(unsigned a, unsigned b)
{
	unsigned promises = 0;

	for (unsigned i = 0; pf_profile_notes[i].name; i++)
		promises |= (unsigned)pf_profile_notes[i].is_promise << i;
	return (a & b) | ((a | b) & ~promises);
}

const struct pf_profile_loop *pf_profile_add_loop(struct pf_profile *profile, const char *unit,
						  const struct pf_profile_loop *copy)
{
	struct pf_profile_loop *const loop = find_loop(profile, copy);

	if (!loop || !add_to_units(loop, unit))
		return NULL;
	/* A knob names every copy, so one that is refused spoils them all. */
	if (!*loop->refusal && !(loop->refusal = intern(profile, copy->refusal)))
		return NULL;
	loop->notes = merge_notes(loop->notes, copy->notes);
	add_count(&loop->entries, copy->entries);
	add_count(&loop->iterations, copy->iterations);

	/* A macro used in its own argument puts a copy inside another, whose cost includes it. */
	if (copy->parent != loop) {
		add_count(&loop->statements, copy->statements);
		loop->seconds += copy->seconds;
	}
	return loop;
}

static int compare_processes(const void *first, const void *second)
{
	const struct pf_profile_process *const a = first, *const b = second;

	return a->pid != b->pid ? compare_numbers(a->pid, b->pid)
				: compare_numbers(a->start, b->start);
}

/* A process leaves a file for each shared object, and process ids are reused. */
static void add_processes(struct pf_profile *profile, struct pf_profile_process *processes,
			  size_t count)
{
	qsort(processes, count, sizeof(*processes), compare_processes);
	for (size_t i = 0; i < count;) {
		const uint64_t pid = processes[i].pid, start = processes[i].start;
		uint64_t end = start;

		for (; i < count && processes[i].pid == pid && processes[i].start <= end; i++) {
			uint64_t own_end = processes[i].start;

			add_count(&own_end, processes[i].nanoseconds);
			if (end < own_end)
				end = own_end;
			add_count(&profile->statements, processes[i].statements);
		}
		profile->seconds += (double)(end - start) / 1e9;
	}
}

static int compare_ranks(const void *first, const void *second)
{
	const struct pf_profile_loop *const a = *(struct pf_profile_loop *const *)first;
	const struct pf_profile_loop *const b = *(struct pf_profile_loop *const *)second;
	int order = compare_numbers(b->statements, a->statements);

	if (!order)
		order = compare_numbers(b->seconds, a->seconds);
	if (!order)
		order = compare_numbers(b->iterations, a->iterations);
	return order ? order : compare_places(a, b);
}

void pf_profile_finish(struct pf_profile *profile, struct pf_profile_process *processes,
		       size_t count)
{
	add_processes(profile, processes, count);
	if (profile->loop_count)
		qsort(profile->loops, profile->loop_count, sizeof(*profile->loops), compare_ranks);
}

double pf_profile_coverage(const struct pf_profile *profile, const struct pf_profile_loop *loop)
{
	const bool is_timed = profile->mode == PF_PROFILE_TIME;
	const double part = is_timed ? loop->seconds : (double)loop->statements;
	const double whole = is_timed ? profile->seconds : (double)profile->statements;

	/* The threads of a loop may spend more time in it than the run took. */
	return whole > 0 ? fmin(part / whole, 1) : 0;
}

static void leave_alone(void *loop)
{
	(void)loop;
}

void pf_profile_free(struct pf_profile *profile)
{
	tdestroy(profile->loop_index, leave_alone);
	tdestroy(profile->strings, free);
	for (size_t i = 0; i < profile->loop_count; i++) {
		free(profile->loops[i]->units);
		free(profile->loops[i]);
	}
	free(profile->loops);
	free(profile->root);
	*profile = (struct pf_profile){0};
}
