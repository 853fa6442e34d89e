/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * All that runs of a program produced, in one file that a store can keep:
 *
 *	run KIND
 *	file NAME_SIZE SIZE, and then the name and the bytes, on lines of their own
 *	same			for a file that is just like the first run's in this place
 */
#ifndef PERFORATE_JUDGE_BUNDLE_H
#define PERFORATE_JUDGE_BUNDLE_H

#include <stdio.h>

#include "base/bytes.h"

#define PF_MOST_BUNDLE_BYTES ((size_t)4 << 30)
#define PF_MOST_RUNS 8

#define PF_STDOUT "stdout"
#define PF_STDERR "stderr"

/* Both are terminated, and belong to the bundle.  Files that are the same share their data. */
struct pf_file {
	const char *name;
	struct pf_bytes bytes;
};

struct pf_run_output {
	bool is_hurried; /* its clocks ran PF_HURRY times too fast */
	struct pf_file *files;
	size_t count;
};

struct pf_bundle {
	struct pf_run_output runs[PF_MOST_RUNS];
	size_t run_count; /* at least 1 */
	struct pf_bytes storage;
};

/* The caller owes a pf_bundle_free() even after a failure. */
bool pf_bundle_read(struct pf_bundle *bundle, const char *path, struct pf_error *error);
void pf_bundle_free(struct pf_bundle *bundle);

void pf_bundle_write_run(FILE *stream, bool is_hurried);
void pf_bundle_write_file(FILE *stream, const struct pf_file *file);

/* Writes RUN to follow FIRST, which is NULL if RUN is the first. */
void pf_bundle_write_repeat(FILE *stream, const struct pf_run_output *run,
			    const struct pf_run_output *first);

bool pf_is_same_bytes(const struct pf_bytes *a, const struct pf_bytes *b);

#endif
