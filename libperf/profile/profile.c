/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the profiles in a directory, and takes each through the steps of merging. */
#include "profile/profile.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/path.h"
#include "profile/builds.h"
#include "profile/image-file.h"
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

/* A released runtime left one for each process that had not written its profile. */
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
	profile->lacks_nesting |= file->format == 1 || file->process.unplaced;
	if ((file->format > 1 && !pf_reconcile(file, merger->runs.nanoseconds)) ||
	    !pf_tree_add_file(&merger->tree, file) || !pf_runs_add(&merger->runs, file))
		return pf_out_of_memory(merger->error);
	return true;
}

/* Returns whether it did anything: many a child only goes on to another program. */
static bool note_unfinished(struct pf_profile *profile, const struct pf_profile_file *file)
{
	bool has_run = false;

	for (size_t i = 0; i < file->copy_count; i++)
		if (file->copies[i].has_run)
			has_run = file->copies[i].loop->is_in_unfinished_run = true;
	profile->unfinished += has_run;
	return has_run || file->process.statements;
}

static bool read_process(struct merger *merger, FILE *text, const char *path, bool has_ended)
{
	struct pf_profile_file file;
	bool done = pf_profile_file_read(&file, text, path, merger->profile, merger->error);

	if (done && (has_ended || note_unfinished(merger->profile, &file)))
		done = merge_file(merger, &file);
	pf_profile_file_free(&file);
	return done;
}

static bool read_next_of_image(struct merger *merger, struct pf_image_file *image)
{
	char *text = NULL;
	size_t size;
	FILE *stream = open_memstream(&text, &size);
	bool has_ended;

	if (!stream)
		return pf_out_of_memory(merger->error);

	bool done = pf_image_file_put_next(image, stream, &has_ended, merger->error);

	if (fclose(stream) || (done && !(stream = fmemopen(text, size, "r")))) {
		done = pf_out_of_memory(merger->error);
	} else if (done) {
		done = read_process(merger, stream, image->path, has_ended);
		fclose(stream);
	}
	free(text);
	return done;
}

static bool read_image(struct merger *merger, FILE *stream, const char *path)
{
	struct pf_image_file image;
	bool done = pf_image_file_read(&image, stream, path, merger->error);

	merger->profile->incomplete += image.is_incomplete;
	while (done && image.next < image.chunk_count)
		done = read_next_of_image(merger, &image);
	pf_image_file_free(&image);
	return done;
}

static bool read_path(struct merger *merger, const char *path)
{
	struct pf_profile *const profile = merger->profile;
	struct stat status;

	/* A process that ran no loop removes its file as it ends. */
	if (lstat(path, &status) && errno == ENOENT)
		return true;
	if (stat(path, &status))
		return pf_fail(merger->error, "%s: %s", path, strerror(errno));
	if (!S_ISREG(status.st_mode))
		return pf_fail(merger->error, "%s: not a regular file", path);
	if (!merger->runs.count || status.st_mtime < profile->written)
		profile->written = status.st_mtime;

	FILE *const stream = fopen(path, "re");

	if (!stream)
		return pf_fail(merger->error, "%s: %s", path, strerror(errno));

	const bool done = pf_is_image(stream) ? read_image(merger, stream, path)
					      : read_process(merger, stream, path, true);

	fclose(stream);
	return done;
}

static bool read_file(struct merger *merger, const char *directory, const char *name)
{
	char *const path = pf_path_join(directory, name);
	const bool done = path ? read_path(merger, path) : pf_out_of_memory(merger->error);

	free(path);
	return done;
}

static bool explain_absence(const struct merger *merger, const char *directory)
{
	if (merger->profile->incomplete)
		return pf_fail(merger->error,
			       "%s holds no figures: the program was killed, or still runs, and "
			       "could not write its profile",
			       directory);
	return pf_fail(merger->error,
		       "%s holds no profile: no instrumented code ran.  The program was not "
		       "compiled with the plugin, or ended or was killed before its first loop, or "
		       "PERFORATE_OUT named another directory",
		       directory);
}

/* Such a loop has been in its first entry ever since the clock was last read. */
static void find_untimed_loops(struct pf_profile *profile)
{
	for (size_t i = 0; i < profile->loop_count; i++) {
		struct pf_profile_loop *const loop = profile->loops[i];

		loop->lacks_cost |= loop->is_in_unfinished_run && loop->cost <= 0;
	}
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
			merger->profile->incomplete +=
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
	find_untimed_loops(merger->profile);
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
