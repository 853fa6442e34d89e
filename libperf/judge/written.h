/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the files that a run wrote, by comparing its folders with what they were copied from. */
#ifndef PERFORATE_JUDGE_WRITTEN_H
#define PERFORATE_JUDGE_WRITTEN_H

#include <stddef.h>

#include "base/error.h"

#define PF_MOST_WRITTEN_FILES 100000

struct pf_written_file {
	char *name; /* as the user knows it */
	char *path;
	char *before; /* the file as it was, or NULL if it is new */
};

struct pf_written {
	struct pf_written_file *files;
	size_t count;
};

/*
 * Appends the regular files at or below NOW that differ in size or time from those in the same
 * place of BEFORE, which may be NULL.  NOW may be missing.  Their names start with PREFIX.
 */
bool pf_written_find(struct pf_written *written, const char *prefix, const char *now,
		     const char *before, struct pf_error *error);
void pf_written_free(struct pf_written *written);

#endif
