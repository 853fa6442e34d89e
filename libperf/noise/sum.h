/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The noise of a sum whose terms follow a model.  Each takes time linear in n, or less. */
#ifndef PERFORATE_NOISE_SUM_H
#define PERFORATE_NOISE_SUM_H

#include "noise/noise.h"
#include "noise/selection.h"

enum pf_terms_kind {
	PF_INDEPENDENT,	   /* each is a source */
	PF_OVERLAPPING,	   /* each is the sum of WINDOW sources, and the next moves on by one */
	PF_WALKING,	   /* each is the one before and a source, from START */
	PF_AUTOREGRESSIVE, /* means that rise by SLOPE, and a CORRELATION to the power of the lag */
};

struct pf_terms {
	enum pf_terms_kind kind;
	struct pf_source source;
	uint64_t window;
	double start, slope, correlation;
};

/* PF_RUN_ANY is only for independent terms. */
struct pf_noise pf_sum_noise(const struct pf_terms *terms, const struct pf_selection *selection);

/* What averaging over all selections of m needs to know of the terms. */
struct pf_totals {
	double mean, variance; /* of their sum */
	double variances;      /* the sum of their own */
	double mean_spread; /* the sum of the squares of their means' distances from the average */
	double width;	    /* of the range that holds them all, or NAN */
	struct pf_unseen unseen; /* of their sum */
};

struct pf_noise pf_random_noise(const struct pf_totals *totals,
				const struct pf_selection *selection);

#endif
