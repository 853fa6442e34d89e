/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The records of one process, as they were written.  Private to this folder. */
#ifndef PERFORATE_PROFILE_FILE_H
#define PERFORATE_PROFILE_FILE_H

#include <stdio.h>

#include "profile/profile.h"

struct pf_file_process {
	uint64_t pid;
	uint64_t ticks;
	uint64_t nanoseconds;
	uint64_t statements;
	uint64_t start; /* on the monotonic clock, in nanoseconds */

	/* From format 2 on. */
	uint64_t cpu_nanoseconds;
	uint64_t probe_ticks;
	uint64_t threads;
	uint64_t unplaced;
};

struct pf_file_unit {
	const char *source; /* interned */
	uint64_t fingerprint;
};

/* One unit's copy of a loop. */
struct pf_file_copy {
	struct pf_profile_loop *loop;
	size_t parent; /* among the copies, or 0 */
	double cost;
	double work; /* the statements of its own body, times its iterations */
	bool has_run;
	bool has_hint;
	bool is_member; /* it was not timed, and is owed a share of a loop around it */
	bool is_parallel;
	bool has_calls;
};

/* The first context is the process.  Its children are the threads, and theirs are loops. */
struct pf_file_context {
	size_t parent; /* an earlier context */
	size_t copy;   /* 0 for the process and its threads */
	double measured;
	double extrapolated;
	double blocked; /* this and the next are not inclusive */
	double preempted;

	double cost;		     /* once reconciled: inclusive */
	double self[PF_CLOCK_COUNT]; /* likewise: its own */
};

struct pf_profile_file {
	const char *path;
	uint64_t format;
	bool is_timed;
	bool has_switched; /* stacks unseen, which spoils the costs of loops that make calls */
	struct pf_file_process process;
	struct pf_file_unit *units;
	size_t unit_count;
	struct pf_file_copy *copies; /* by the numbers that contexts use; the gaps have no loop */
	size_t copy_count;
	struct pf_file_context *contexts;
	size_t context_count;
	size_t thread_count;
};

/*
 * Reads the text of PATH from STREAM, and adds its units and loops to PROFILE, which after
 * a failure is only fit to be freed.  Either way the caller owes a pf_profile_file_free().
 */
bool pf_profile_file_read(struct pf_profile_file *file, FILE *stream, const char *path,
			  struct pf_profile *profile, struct pf_error *error);
void pf_profile_file_free(struct pf_profile_file *file);

/* TICKS in whole nanoseconds.  Each file has its own rate: it may come from another machine. */
double pf_file_nanoseconds(const struct pf_profile_file *file, uint64_t ticks);

#endif
