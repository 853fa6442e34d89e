/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One *.profile file, and how its records enter a profile.  Private to profile*.c. */
#ifndef PERFORATE_MEASURE_PROFILE_FILE_H
#define PERFORATE_MEASURE_PROFILE_FILE_H

#include "measure/profile.h"

/* What one executable or shared object saw of the process that it was in. */
struct pf_profile_process {
	uint64_t pid;
	uint64_t ticks;
	uint64_t nanoseconds;
	uint64_t statements;
	uint64_t start; /* on the monotonic clock, in nanoseconds */
};

/* Adds the units and loops of PATH to PROFILE, which after a failure is only fit to be freed. */
bool pf_profile_read_file(struct pf_profile *profile, const char *path,
			  struct pf_profile_process *process, struct pf_error *error);

/* These return what the profile now holds, or NULL if memory ran out. */
const char *pf_profile_add_unit(struct pf_profile *profile, const char *directory,
				const char *source);
const struct pf_profile_loop *pf_profile_add_loop(struct pf_profile *profile, const char *unit,
						  const struct pf_profile_loop *copy);

/* Sets the totals, and ranks the loops.  It reorders PROCESSES. */
void pf_profile_finish(struct pf_profile *profile, struct pf_profile_process *processes,
		       size_t count);

#endif
