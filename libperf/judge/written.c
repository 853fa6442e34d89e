/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "judge/written.h"

#include <errno.h>
#include <fts.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"

static int by_name(const FTSENT **a, const FTSENT **b)
{
	return strverscmp((*a)->fts_name, (*b)->fts_name);
}

static char *joined(const char *start, const char *end)
{
	char *text;

	return asprintf(&text, "%s%s", start, end) < 0 ? NULL : text;
}

/* "" and "/" name a relative and an absolute path, and "$OUTPUT/../output.png" is "$OUTPUT.png". */
static char *name_of(const char *prefix, const char *below)
{
	static const char output[] = "/output";

	if (!strcmp(prefix, "$OUTPUT/..") && !strncmp(below, output, strlen(output)))
		return joined("$OUTPUT", below + strlen(output));
	return joined(prefix, below + (*below && (!*prefix || !strcmp(prefix, "/"))));
}

static bool is_untouched(const struct stat *now, const struct stat *before)
{
	return now->st_size == before->st_size && now->st_mtim.tv_sec == before->st_mtim.tv_sec &&
	       now->st_mtim.tv_nsec == before->st_mtim.tv_nsec;
}

/* BELOW is the part of ENTRY's path that follows the top of the walk. */
static bool add_if_written(struct pf_written *written, const FTSENT *entry, const char *below,
			   const char *prefix, const char *before, struct pf_error *error)
{
	char *old = before ? joined(before, below) : NULL;
	struct stat status;
	const bool existed = old && !lstat(old, &status) && S_ISREG(status.st_mode);

	if (!existed || is_untouched(entry->fts_statp, &status)) {
		free(old);
		old = NULL;
		if (existed)
			return true;
	}

	/* An overlay's file hides the one that is really there. */
	if (!old && !strcmp(prefix, "/") && !access(below, F_OK))
		old = strdup(below);

	struct pf_written_file *const files =
		pf_array_grow(written->files, written->count, sizeof(*files));

	if (!files) {
		free(old);
		return pf_out_of_memory(error);
	}
	written->files = files;

	struct pf_written_file *const file = &files[written->count++];

	*file = (struct pf_written_file){name_of(prefix, below), strdup(entry->fts_path), old};
	if (written->count > PF_MOST_WRITTEN_FILES)
		return pf_fail(error, "the run wrote more than the limit of %d files",
			       PF_MOST_WRITTEN_FILES);
	return (file->name && file->path) || pf_out_of_memory(error);
}

bool pf_written_find(struct pf_written *written, const char *prefix, const char *now,
		     const char *before, struct pf_error *error)
{
	char *const tops[] = {strdup(now), NULL};
	FTS *const walk = *tops ? fts_open(tops, FTS_PHYSICAL | FTS_NOCHDIR, by_name) : NULL;
	bool done = walk || pf_fail(error, "cannot read %s: %s", now, strerror(errno));
	const FTSENT *entry;

	while (done && (entry = fts_read(walk)))
		if (entry->fts_info == FTS_F)
			done = add_if_written(written, entry, entry->fts_path + strlen(now), prefix,
					      before, error);
	if (walk)
		fts_close(walk);
	free(*tops);
	return done;
}

void pf_written_free(struct pf_written *written)
{
	for (size_t i = 0; i < written->count; i++) {
		free(written->files[i].name);
		free(written->files[i].path);
		free(written->files[i].before);
	}
	free(written->files);
}
