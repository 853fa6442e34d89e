/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The profiles of any number of processes and runs, as one.  See doc/profiles.md. */
#ifndef PERFORATE_MEASURE_PROFILE_H
#define PERFORATE_MEASURE_PROFILE_H

#include <stdint.h>
#include <stdio.h>

#include "base/error.h"

enum pf_profile_mode {
	PF_PROFILE_NO_MODE, /* no unit has been read */
	PF_PROFILE_TIME,
	PF_PROFILE_COUNT,
	PF_PROFILE_SWITCH, /* no loops, only the total of statements */
};

struct pf_profile_loop {
	const char *file;
	uint64_t line;
	uint64_t column;
	const char *function;

	uint64_t depth;
	const struct pf_profile_loop *parent;
	const char *shape;
	const char *refusal; /* empty if it can be perforated */
	unsigned notes;	     /* bit N stands for pf_profile_notes[N] */
	const char **units;  /* their main source files, sorted */
	size_t unit_count;

	/* Callees are included.  Which of the last two is measured depends on the mode. */
	uint64_t entries;
	uint64_t iterations;
	uint64_t statements;
	double seconds;
};

struct pf_profile {
	enum pf_profile_mode mode;
	struct pf_profile_loop **loops; /* the costliest first */
	size_t loop_count;
	double seconds;
	uint64_t statements;
	char *root; /* the deepest folder that holds every unit; empty for "/" */

	void *loop_index; /* trees of <search.h> */
	void *strings;
};

struct pf_profile_note {
	const char *name;
	bool is_promise; /* it must hold for every copy of a loop, not just for one */
};

/* Ends with a NULL name. */
extern const struct pf_profile_note pf_profile_notes[];

/* Merges DIRECTORY's *.profile files.  On success the caller owes a pf_profile_free(). */
bool pf_profile_read(struct pf_profile *profile, const char *directory, struct pf_error *error);
void pf_profile_free(struct pf_profile *profile);

double pf_profile_coverage(const struct pf_profile *profile, const struct pf_profile_loop *loop);

struct pf_profile_view {
	bool as_tsv;
	bool all;	      /* loops that never ran, too */
	unsigned long cores;  /* for Amdahl's bound */
	const char *roots[2]; /* spellings of the folder that paths are shown from, or NULL */
};

void pf_profile_print(FILE *stream, const struct pf_profile *profile,
		      const struct pf_profile_view *view);

#endif
