/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One total for many processes, and the clock that suits them.  Private to this folder. */
#ifndef PERFORATE_PROFILE_RUNS_H
#define PERFORATE_PROFILE_RUNS_H

#include "profile/file.h"

struct pf_runs {
	struct pf_run *lives;
	size_t count;
	double nanoseconds[PF_CLOCK_COUNT]; /* of the files that have been reconciled */
	uint64_t statements;
	bool has_threads;
	bool has_format_1;
};

/* Returns false if memory ran out. */
bool pf_runs_add(struct pf_runs *runs, const struct pf_profile_file *file);

/* Sets PROFILE's clock and totals. */
void pf_runs_total(struct pf_runs *runs, enum pf_clock clock, struct pf_profile *profile);

void pf_runs_free(struct pf_runs *runs);

#endif
