/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Bounds on |D| that hold whatever the shape of its sources.  Where all of those are normal, they
 * are the normal formulas.
 */
#ifndef PERFORATE_NOISE_BOUNDS_H
#define PERFORATE_NOISE_BOUNDS_H

#include "noise/noise.h"

bool pf_is_normal(const struct pf_noise *noise);

/* Adds its moments, and each bound that holds; none is exceeded with a probability over EPS. */
void pf_noise_describe(struct pf_quantities *quantities, const struct pf_noise *noise, double eps);

/* Adds the bound "normal" where that has left it out, for a user who asks for it by name. */
void pf_assume_normal(struct pf_quantities *quantities, const struct pf_noise *noise, double eps);

/* On the mean of |D| to the power ORDER, and on its variance. */
double pf_bound_moment(const struct pf_noise *noise, double order);
double pf_bound_variance(const struct pf_noise *noise);

#endif
