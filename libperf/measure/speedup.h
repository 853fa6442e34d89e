/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A speedup and its confidence interval, from interleaved pairs of runs. */
#ifndef PERFORATE_MEASURE_SPEEDUP_H
#define PERFORATE_MEASURE_SPEEDUP_H

#include <stddef.h>

#include "base/error.h"

struct pf_pair {
	unsigned long input; /* pairs of one input are repeats of one measurement */
	double original_seconds;
	double perforated_seconds;
};

struct pf_speedup {
	double value; /* the geometric mean over the inputs */
	double low;   /* its 95% interval */
	double high;
};

/* Needs positive times, and two pairs or more of each input.  Reorders PAIRS. */
bool pf_speedup(struct pf_pair *pairs, size_t count, struct pf_speedup *speedup,
		struct pf_error *error);

#endif
