/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Makes one loop of the copies in many units and runs. */
#include "profile/merge.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/path.h"

const char *const pf_clock_names[] = {"wall", "cpu"};
const char *const pf_hint_names[] = {"independent", "reduction", "unknown", "dependent"};
const char *const pf_note_names[] = {"counted", "strided",   "sums",	 "io",	"lock", "free",
				     "library", "estimated", "parallel", "cap", "fills"};

static int compare_strings(const void *a, const void *b)
{
	return strcmp(a, b);
}

/* Thousands of loops share a few file names, so each string is kept once. */
const char *pf_profile_intern(struct pf_profile *profile, const char *string)
{
	return pf_set_add(&profile->strings, string, strlen(string) + 1, compare_strings);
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
	return pf_profile_intern(profile, source);
}

int pf_compare_places(const struct pf_profile_loop *a, const struct pf_profile_loop *b)
{
	int order = a->file == b->file ? 0 : strcmp(a->file, b->file);

	if (!order)
		order = compare_numbers(a->line, b->line);
	if (!order)
		order = compare_numbers(a->column, b->column);
	if (!order)
		order = strcmp(a->function, b->function);
	return order ? order : strcmp(a->tag, b->tag);
}

static int compare_loops(const void *a, const void *b)
{
	return pf_compare_places(a, b);
}

/* Returns the loop at the place of COPY; a new one has no figures yet. */
static struct pf_profile_loop *find_loop(struct pf_profile *profile,
					 const struct pf_profile_loop *copy)
{
	const struct pf_profile_loop key = {
		.file = pf_profile_intern(profile, copy->file),
		.line = copy->line,
		.column = copy->column,
		.function = pf_profile_intern(profile, copy->function),
		.tag = pf_profile_intern(profile, copy->tag),
		.depth = copy->depth,
		.parent = copy->parent,
		.shape = pf_profile_intern(profile, copy->shape),
		.refusal = "",
		.notes = copy->notes,
		.pattern = copy->pattern,
		.hint = PF_HINT_UNKNOWN,
	};

	if (!key.file || !key.function || !key.tag || !key.shape)
		return NULL;

	struct pf_profile_loop *const loop =
		pf_set_add(&profile->loop_set, &key, sizeof(key), compare_loops);

	if (profile->loop_set.count == profile->loop_count)
		return loop;

	struct pf_profile_loop **const loops =
		pf_array_grow(profile->loops, profile->loop_count, sizeof(*loops));

	if (!loops)
		return NULL;
	profile->loops = loops;
	loops[profile->loop_count++] = loop;
	return loop;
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
	/* These must hold for every copy of a loop, not just for one. */
	const unsigned promises = 1u << PF_NOTE_COUNTED | 1u << PF_NOTE_STRIDED |
				  1u << PF_NOTE_CAP | 1u << PF_NOTE_FILLS;

	return (a & b) | ((a | b) & ~promises);
}

/*
 * A copy's shape may end in a member, "-" and a hash, which differs where units give a macro
 * different meanings.  The loop gets them all, sorted, so the order of files does not decide.
 */
static const char *merge_shapes(struct pf_profile *profile, const char *shape, const char *copy)
{
	const char *const member = strchr(copy, '-'), *later = strchrnul(shape, '-');
	char *merged;

	if (!member || strstr(shape, member))
		return shape;
	while (*later && strcmp(later, member) < 0)
		later = strchrnul(later + 1, '-');
	if (asprintf(&merged, "%.*s%s%s", (int)(later - shape), shape, member, later) < 0)
		return NULL;
	shape = pf_profile_intern(profile, merged);
	free(merged);
	return shape;
}

struct pf_profile_loop *pf_profile_add_loop(struct pf_profile *profile, const char *unit,
					    const struct pf_profile_loop *copy)
{
	struct pf_profile_loop *const loop = find_loop(profile, copy);

	if (!loop || !add_to_units(loop, unit))
		return NULL;
	/* A knob names every copy, so one that is refused spoils them all. */
	if (!*loop->refusal && !(loop->refusal = pf_profile_intern(profile, copy->refusal)))
		return NULL;
	if (!(loop->shape = merge_shapes(profile, loop->shape, copy->shape)))
		return NULL;
	loop->needs_tag |= copy->needs_tag;
	loop->notes = merge_notes(loop->notes, copy->notes);
	/* Copies differ where one unit sees a callee's body; the order of files must not decide. */
	if (copy->pattern && (!loop->pattern || copy->pattern < loop->pattern))
		loop->pattern = copy->pattern;
	pf_add_count(&loop->entries, copy->entries);
	pf_add_count(&loop->iterations, copy->iterations);
	return loop;
}

bool pf_profile_add_hint(struct pf_profile *profile, struct pf_profile_loop *loop,
			 enum pf_hint hint, const char *detail)
{
	if (loop->hint_detail && hint < loop->hint)
		return true;
	/* Among equals, the choice must not depend on the order of the files. */
	if (loop->hint_detail && hint == loop->hint && strcmp(detail, loop->hint_detail) <= 0)
		return true;
	loop->hint = hint;
	loop->hint_detail = pf_profile_intern(profile, detail);
	return loop->hint_detail;
}

static int compare_ranks(const void *first, const void *second)
{
	const struct pf_profile_loop *const a = *(struct pf_profile_loop *const *)first;
	const struct pf_profile_loop *const b = *(struct pf_profile_loop *const *)second;
	int order = compare_numbers(b->cost, a->cost);

	if (!order)
		order = compare_numbers(b->iterations, a->iterations);
	return order ? order : pf_compare_places(a, b);
}

void pf_profile_rank(struct pf_profile *profile)
{
	if (profile->loop_count)
		qsort(profile->loops, profile->loop_count, sizeof(*profile->loops), compare_ranks);
	for (size_t i = 0; i < profile->loop_count; i++)
		profile->loops[i]->rank = i + 1;
}

/* In the order of rank, loops lie all over memory; a large profile would miss the cache on each. */
const struct pf_profile_loop *pf_profile_next_loop(const struct pf_profile *profile, size_t index)
{
	const size_t ahead = 8, cache_line = 64;

	if (index + 2 * ahead < profile->loop_count) {
		const char *const far = (const char *)profile->loops[index + 2 * ahead];
		const struct pf_profile_loop *const near = profile->loops[index + ahead];

		for (size_t offset = 0; offset < sizeof(*near) + cache_line; offset += cache_line)
			__builtin_prefetch(far + offset);
		__builtin_prefetch(near->function);
		__builtin_prefetch(near->shape);
		__builtin_prefetch(near->units);
		if (near->parent)
			__builtin_prefetch(&near->parent->rank);
	}
	return profile->loops[index];
}

double pf_known_cost(const struct pf_profile_loop *loop, double cost)
{
	return loop && loop->lacks_cost ? NAN : cost;
}

double pf_profile_coverage(const struct pf_profile *profile, double cost)
{
	if (isnan(cost))
		return cost;
	/* In format 1, the threads of a loop may spend more time in it than the run took. */
	return profile->total > 0 ? fmin(cost / profile->total, 1) : 0;
}

void pf_profile_free(struct pf_profile *profile)
{
	for (size_t i = 0; i < profile->loop_count; i++)
		free(profile->loops[i]->units);
	pf_set_free(&profile->loop_set);
	pf_set_free(&profile->strings);
	free(profile->loops);
	free(profile->contexts);
	free(profile->root);
	*profile = (struct pf_profile){0};
}
