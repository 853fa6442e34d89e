/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a knob would have done to recorded executions, with the plugin's own schedule. */
#ifndef PERFORATE_NOISE_REPLAY_H
#define PERFORATE_NOISE_REPLAY_H

#include "noise/recording.h"
#include "qos/numbers.h"

struct pf_outcome {
	double original; /* of an argmin, the least sum */
	double noise;
	uint64_t n, m; /* of an argmin, those of the chosen sum */
	uint64_t candidates;
	uint64_t iterations; /* more than n if the execution was cut short */
};

struct pf_outcomes {
	struct pf_outcome *items;
	size_t count;
	struct pf_numbers skipped; /* of an argmin, that part of every sum */
};

/*
 * 1 if an argmin chooses the least of its sums and -1 if the greatest; 0 if the costs that it
 * compares do not follow them, so that it is no argmin-sum after all.
 */
int pf_argmin_orientation(const struct pf_sample *sample);

/* Whether the result is scaled by n/m. */
bool pf_is_extrapolated(const struct pf_sample *sample, const struct pf_knob *knob);

/* The caller owes a pf_outcomes_free(), even after a failure. */
bool pf_replay(struct pf_outcomes *outcomes, const struct pf_sample *sample,
	       const struct pf_knob *knob, struct pf_error *error);
void pf_outcomes_free(struct pf_outcomes *outcomes);

/* The terms of one sum, each STRIDE words after the last. */
struct pf_series {
	const union pf_word *first;
	size_t count, stride;
};

/* Each sum of EXECUTION in turn, from *AT = 0; of a sum-division, the divisor. */
bool pf_next_series(struct pf_series *series, const struct pf_execution *execution,
		    enum pf_pattern pattern, size_t *at);

static inline double pf_term(const struct pf_series *series, size_t index)
{
	return series->first[index * series->stride].number;
}

#endif
