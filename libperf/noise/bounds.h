/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Bounds on |D| that hold whatever the shape of its sources, for noise that pf_noise_add() has
 * built.  Where all the sources are normal, they are the normal formulas.
 */
#ifndef PERFORATE_NOISE_BOUNDS_H
#define PERFORATE_NOISE_BOUNDS_H

#include "noise/noise.h"

/* It is exceeded with a probability of at most EPS. */
double pf_bound_tail(const struct pf_noise *noise, double eps);

/* On the mean of |D| to the power ORDER, and on its variance. */
double pf_bound_moment(const struct pf_noise *noise, double order);
double pf_bound_variance(const struct pf_noise *noise);

#endif
