/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Distributions fitted to data.  VALUES are sorted and finite, and there is at least one. */
#ifndef PERFORATE_NOISE_FIT_H
#define PERFORATE_NOISE_FIT_H

#include "base/error.h"
#include "noise/noise.h"
#include "qos/numbers.h"

/* Makes DATA fit to be such VALUES, or fails. */
bool pf_sort_sample(struct pf_numbers *data, struct pf_error *error);

/* The ceil(P * COUNT)-th smallest. */
double pf_quantile(const double *values, size_t count, double p);

/* Adds the sample's own figures. */
void pf_describe_sample(struct pf_quantities *quantities, const double *values, size_t count);

/* It holds 95% of them, since the whole range would let one outlier set every bound. */
void pf_usual_range(double range[2], const double *values, size_t count);

/* The Kolmogorov-Smirnov distance that chance exceeds once in twenty. */
double pf_chance_distance(size_t count);

/* Each adds its two parameters, then "ks", the fit's Kolmogorov-Smirnov distance from the data. */
bool pf_fit_normal(struct pf_quantities *quantities, const double *values, size_t count,
		   struct pf_error *error);
bool pf_fit_uniform(struct pf_quantities *quantities, const double *values, size_t count,
		    struct pf_error *error);
bool pf_fit_whole_range(struct pf_quantities *quantities, const double *values, size_t count,
			struct pf_error *error);
bool pf_fit_gamma(struct pf_quantities *quantities, const double *values, size_t count,
		  struct pf_error *error);

#endif
