/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the profiles in a directory, and takes each through the steps of merging. */
#include "profile/profile.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "profile/builds.h"
#include "profile/merge.h"
#include "profile/reconcile.h"
#include "profile/runs.h"
#include "profile/tree.h"

struct merger {
	struct pf_profile *profile;
	struct pf_merge_options options;
	struct pf_builds builds;
	struct pf_runs runs;
	struct pf_tree tree;
	struct pf_error *error;
};

static bool is_marker(const struct dirent *entry)
{
	return !fnmatch("*.running", entry->d_name, FNM_PERIOD);
}

static int is_ours(const struct dirent *entry)
{
	return !fnmatch("*.profile", entry->d_name, FNM_PERIOD) || is_marker(entry);
}

/* A process may die between writing its profile and removing its marker, which sorts next. */
static bool belongs_to(const struct dirent *marker, const struct dirent *previous)
{
	const size_t stem = strlen(marker->d_name) - strlen("running");

	return !strncmp(marker->d_name, previous->d_name, stem) &&
	       !strcmp(previous->d_name + stem, "profile");
}

static bool merge_file(struct merger *merger, struct pf_profile_file *file)
{
	struct pf_profile *const profile = merger->profile;

	if (file->format == 1 && file->is_timed && merger->options.clock == PF_CLOCK_CPU)
		return pf_fail(merger->error,
			       "%s: format 1 has no CPU times; use the wall clock, or rebuild "
			       "the program with this version's plugin",
			       file->path);
	if (!merger->options.allows_variants &&
	    !pf_builds_admit(&merger->builds, file, merger->error))
		return false;
	if (!merger->runs.count || file->written < profile->written)
		profile->written = file->written;
	profile->lacks_nesting |= file->format == 1 || file->process.unplaced;
	if ((file->format > 1 && !pf_reconcile(file, merger->runs.nanoseconds)) ||
	    !pf_tree_add_file(&merger->tree, file) || !pf_runs_add(&merger->runs, file))
		return pf_out_of_memory(merger->error);
	return true;
}

static bool read_file(struct merger *merger, const char *directory, const char *name)
{
	char *const path = pf_path_join(directory, name);
	struct pf_profile_file file;

	if (!path)
		return pf_out_of_memory(merger->error);

	const bool done = pf_profile_file_read(&file, path, merger->profile, merger->error) &&
			  merge_file(merger, &file);

	pf_profile_file_free(&file);
	free(path);
	return done;
}

static bool explain_absence(const struct merger *merger, const char *directory)
{
	if (merger->profile->unfinished)
		return pf_fail(
			merger->error,
			"%s holds no *.profile file, only *.running markers: the program was "
			"killed, crashed or left through _exit(), or is still running",
			directory);
	return pf_fail(merger->error,
		       "%s holds no *.profile file: no instrumented code ran.  The program was not "
		       "compiled with the plugin, or ended or was killed before its first loop, or "
		       "PERFORATE_OUT named another directory",
		       directory);
}

/* The plugin cannot see into other units, or through pointers; the tree shows what ran there. */
static void settle_argmins(struct pf_profile *profile)
{
	for (size_t i = 1; i < profile->context_count; i++) {
		const struct pf_profile_context *const context = &profile->contexts[i];
		struct pf_profile_loop *const outer = profile->contexts[context->parent].loop;

		if (outer && outer->pattern == PF_ARGMIN_CALL && context->has_run &&
		    pf_is_plain_sum(context->loop->pattern))
			outer->pattern = PF_ARGMIN_SUM;
	}
	for (size_t i = 0; i < profile->loop_count; i++)
		if (profile->loops[i]->pattern == PF_ARGMIN_CALL)
			profile->loops[i]->pattern = PF_NO_PATTERN;
}

static bool read_files(struct merger *merger, const char *directory, struct dirent *const *entries,
		       size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (is_marker(entries[i]))
			merger->profile->unfinished +=
				!i || !belongs_to(entries[i], entries[i - 1]);
		else if (!read_file(merger, directory, entries[i]->d_name))
			return false;
	}
	if (!merger->runs.count)
		return explain_absence(merger, directory);
	pf_runs_total(&merger->runs, merger->options.clock, merger->profile);
	if (!pf_tree_flatten(&merger->tree, merger->profile))
		return pf_out_of_memory(merger->error);
	settle_argmins(merger->profile);
	pf_profile_rank(merger->profile);
	return true;
}

bool pf_profile_read(struct pf_profile *profile, const char *directory,
		     struct pf_merge_options options, struct pf_error *error)
{
	struct merger merger = {.profile = profile, .options = options, .error = error};
	struct dirent **entries;
	const int count = scandir(directory, &entries, is_ours, alphasort);

	*profile = (struct pf_profile){0};
	if (count < 0)
		return pf_fail(error, "%s: %s", directory, strerror(errno));

	const bool done = read_files(&merger, directory, entries, (size_t)count);

	pf_tree_free(&merger.tree);
	pf_runs_free(&merger.runs);
	pf_builds_free(&merger.builds);
	if (!done)
		pf_profile_free(profile);
	for (int i = 0; i < count; i++)
		free(entries[i]);
	free(entries);
	return done;
}
