/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * One source file can be compiled several times into a program, and a process need not
 * load every copy.  So a file has a set of fingerprints for each source, and two files
 * are of different builds only if their sets have nothing in common.
 */
#include "profile/builds.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "profile/merge.h"

struct set {
	struct set *next; /* another for the same source */
	const char *path; /* of the first file that had it */
	size_t count;
	struct pf_file_unit units[]; /* sorted; then the text of PATH */
};

static int compare_units(const void *first, const void *second)
{
	const struct pf_file_unit *const a = first, *const b = second;

	return a->source != b->source ? strcmp(a->source, b->source)
				      : compare_numbers(a->fingerprint, b->fingerprint);
}

static int compare_sources(const void *first, const void *second)
{
	const struct set *const a = first, *const b = second;

	return strcmp(a->units[0].source, b->units[0].source);
}

static struct set *new_set(const struct pf_file_unit *units, size_t count, const char *path)
{
	struct set *const set = malloc(sizeof(*set) + count * sizeof(*units) + strlen(path) + 1);

	if (!set)
		return NULL;
	set->next = NULL;
	set->count = count;
	set->path = strcpy(mempcpy(set->units, units, count * sizeof(*units)), path);
	return set;
}

static size_t count_shared(const struct set *a, const struct set *b)
{
	size_t shared = 0;

	for (size_t i = 0, j = 0; i < a->count && j < b->count;) {
		const int order = compare_units(&a->units[i], &b->units[j]);

		shared += !order;
		i += order <= 0;
		j += order >= 0;
	}
	return shared;
}

/* Sets *IS_KEPT if BUILDS has taken SET over. */
static bool admit_set(struct pf_builds *builds, struct set *set, bool *is_kept,
		      struct pf_error *error)
{
	struct set **link = tsearch(set, &builds->sources, compare_sources);

	if (!link)
		return pf_out_of_memory(error);
	for (; *link && *link != set; link = &(*link)->next) {
		const size_t shared = count_shared(*link, set);

		if (!shared)
			return pf_fail(error,
				       "%s and %s are profiles of different builds of %s; remove "
				       "the older profiles, or give each build its own directory",
				       (*link)->path, set->path, set->units[0].source);
		if (shared == set->count && shared == (*link)->count)
			return true;
	}
	*link = set;
	*is_kept = true;
	return true;
}

bool pf_builds_admit(struct pf_builds *builds, struct pf_profile_file *file, struct pf_error *error)
{
	struct pf_file_unit *const units = file->units;
	bool done = true;

	if (file->format == 1 || !file->unit_count)
		return true;
	qsort(units, file->unit_count, sizeof(*units), compare_units);
	for (size_t first = 0, end = 0; done && first < file->unit_count; first = end) {
		while (end < file->unit_count && units[end].source == units[first].source)
			end++;

		struct set *const set = new_set(units + first, end - first, file->path);
		bool is_kept = false;

		done = set ? admit_set(builds, set, &is_kept, error) : pf_out_of_memory(error);
		if (!is_kept)
			free(set);
	}
	return done;
}

static void free_sets(void *first)
{
	for (struct set *set = first, *next; set; set = next) {
		next = set->next;
		free(set);
	}
}

void pf_builds_free(struct pf_builds *builds)
{
	tdestroy(builds->sources, free_sets);
}
