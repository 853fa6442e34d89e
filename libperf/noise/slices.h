/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The exact noise of a long loop, in memory that does not grow with its length. */
#ifndef PERFORATE_NOISE_SLICES_H
#define PERFORATE_NOISE_SLICES_H

#include "noise/experiment.h"

/*
 * False if the block does not allow that, or has a fault; a whole run tells which.  Otherwise
 * EXPERIMENT has the counts of such a run, and can give the limits of outputs.
 */
bool pf_noise_by_slices(struct pf_noise *noise, struct pf_experiment *experiment,
			const struct pf_node *output, const struct pf_policy *policy, double size);

#endif
