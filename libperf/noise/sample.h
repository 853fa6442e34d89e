/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a sample says of the distribution that it came from, whatever the shape of that. */
#ifndef PERFORATE_NOISE_SAMPLE_H
#define PERFORATE_NOISE_SAMPLE_H

#include "noise/noise.h"

/* Its own moments and whole range, and what it leaves unseen.  COUNT is at least 1. */
struct pf_source pf_sample_source(const double *sorted, size_t count);

/*
 * How many of COUNT values may exceed a bound, for them to show with 99% confidence that it is
 * exceeded with a probability below EPS.  It is -1 if they are too few to show that.
 */
long pf_tolerated(size_t count, double eps);

/* The least of them that is such a bound, or NAN. */
double pf_tolerance_bound(const double *sorted, size_t count, double eps);

#endif
