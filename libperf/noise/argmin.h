/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A loop that picks the least of several sums, each of which is perforated.  The noise is
 * the whole sum of the one it picks, less the true least.
 */
#ifndef PERFORATE_NOISE_ARGMIN_H
#define PERFORATE_NOISE_ARGMIN_H

#include "noise/noise.h"
#include "noise/selection.h"

/*
 * Bounds the noise by U, how far the chosen sum's skipped part lies above the least such
 * part, where those are uniform over WIDTH.  CONSERVATIVE is the published variance.
 */
void pf_argmin_bound(struct pf_quantities *quantities, double candidates, double width,
		     bool conservative, double eps);

struct pf_argmin_simulation {
	struct pf_source term; /* uniform if it has bounds, and otherwise normal */
	struct pf_selection selection;
	uint64_t candidates, trials, seed;
};

/* The most trials that take a few seconds, up to a million. */
uint64_t pf_argmin_usual_trials(const struct pf_argmin_simulation *simulation);

bool pf_argmin_simulate(struct pf_quantities *quantities,
			const struct pf_argmin_simulation *simulation, double eps,
			struct pf_error *error);

#endif
