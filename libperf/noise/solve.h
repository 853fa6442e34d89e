/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The best way to perforate a block. */
#ifndef PERFORATE_NOISE_SOLVE_H
#define PERFORATE_NOISE_SOLVE_H

#include <stdio.h>

#include "noise/assess.h"

struct pf_goal {
	enum pf_method method;
	double speedup;	     /* of the loop, for the least noise; or 0, for the fastest that is
				acceptable */
	FILE *progress;	     /* of simulations */
	uint64_t usual_size; /* where the size is not known: one that the guard must let through */
};

struct pf_solution {
	bool found;
	struct pf_policy policy;
	enum pf_method method; /* simulation, if the goal's would not do */
	struct pf_assessment assessment;
	uint64_t guard; /* the fewest trips at which the loop is perforated, or 0 */
};

/* Finding none is no failure. */
bool pf_solve(struct pf_solution *solution, const struct pf_model *model,
	      const struct pf_goal *goal);

/* Sets the guard for the solution's policy, and whether there is one.  The model has a size. */
bool pf_find_guard(struct pf_solution *solution, const struct pf_model *model, uint64_t usual_size);

#endif
