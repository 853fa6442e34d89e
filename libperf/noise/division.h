/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A loop whose result is one sum over another: of X, over that of Y. */
#ifndef PERFORATE_NOISE_DIVISION_H
#define PERFORATE_NOISE_DIVISION_H

#include "noise/noise.h"
#include "noise/selection.h"

/* Y has a gamma distribution, and given Y, X/Y has a variance of SPREAD/Y. */
struct pf_division {
	double shape, scale, spread;
};

bool pf_division_noise(struct pf_noise *noise, const struct pf_division *division,
		       const struct pf_selection *selection, struct pf_error *error);

/* Each range is its least and its most. */
double pf_division_worst(const double x[2], const double y[2],
			 const struct pf_selection *selection);

#endif
