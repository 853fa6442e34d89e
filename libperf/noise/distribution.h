/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The families of distributions that a specification can name, or have fitted. */
#ifndef PERFORATE_NOISE_DISTRIBUTION_H
#define PERFORATE_NOISE_DISTRIBUTION_H

#include <gsl/gsl_histogram.h>
#include <gsl/gsl_rng.h>

#include "base/error.h"
#include "noise/noise.h"
#include "qos/numbers.h"

enum pf_family {
	PF_NORMAL,  /* mean, variance */
	PF_UNIFORM, /* low, high */
	PF_GAMMA,   /* shape, scale */
	PF_HISTOGRAM,
	PF_BEST_FIT, /* until it is fitted */
};

struct pf_distribution {
	enum pf_family family;
	double parameters[2];
	gsl_histogram_pdf *histogram;
	struct pf_unseen unseen; /* if it was fitted */
};

/* NULL, or what is wrong with its parameters. */
const char *pf_distribution_fault(const struct pf_distribution *distribution);

struct pf_source pf_distribution_source(const struct pf_distribution *distribution);
double pf_distribution_draw(const struct pf_distribution *distribution, const gsl_rng *random);

/* Fits its family to the numbers in a file.  The best fit is a histogram if no other will do. */
bool pf_distribution_fit(struct pf_distribution *distribution, const char *path,
			 struct pf_error *error);

/*
 * The likeliest normal, uniform or gamma distribution, whichever lies closest to SORTED.
 * Returns its Kolmogorov-Smirnov distance, or NAN if the values are all the same.
 */
double pf_distribution_closest(struct pf_distribution *closest, const struct pf_numbers *sorted);

/* The share of it that lies below X; not for a histogram. */
double pf_distribution_below(const struct pf_distribution *distribution, double x);

/* With the root of the count as its number of bins; NULL if the values span no finite range. */
gsl_histogram *pf_histogram_of(const struct pf_numbers *sorted);

void pf_distribution_free(struct pf_distribution *distribution);

#endif
