/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Whether a block meets its specification when it is perforated in a given way. */
#ifndef PERFORATE_NOISE_ASSESS_H
#define PERFORATE_NOISE_ASSESS_H

#include "noise/experiment.h"

enum pf_method {
	PF_BY_CHERNOFF, /* or whichever bound that holds for the inputs is tighter */
	PF_BY_NORMAL,
	PF_BY_CHEBYSHEV,
	PF_BY_HOEFFDING,
	PF_BY_SIMULATION,
	PF_METHOD_COUNT,
};

extern const char *const pf_method_names[PF_METHOD_COUNT];

struct pf_assessment {
	bool holds;
	bool departs;	       /* some noise is not known to be normal */
	struct pf_noise noise; /* of the first output */
	uint64_t iterations, kept, fewest_trips, most_trips;
	double closeness[PF_MOST_OUTPUTS]; /* each output's figure over its limit, unless simulated
					    */
	size_t outputs;
	uint64_t steps; /* what it cost */
};

/* From bound, if that is given. */
bool pf_method_read(enum pf_method *method, struct pf_parameters *parameters);

/* SIZE is the value of the model's unknown, if it has one. */
enum pf_outcome pf_assess(struct pf_assessment *assessment, const struct pf_model *model,
			  enum pf_method method, const struct pf_policy *policy, double size);

#endif
