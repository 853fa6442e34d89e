/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A pair's two runs are neighbours in time, so their ratio cancels the slow
 * drift of a machine.  What remains has long tails, hence Yuen's method: a
 * trimmed mean of the logarithms, with its error from the winsorised variance.
 * Inputs are strata: that one gains more than another is no error of timing.
 */
#include "measure/speedup.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

#define CONFIDENCE 0.95
#define TRIM_ONE_IN 5 /* at each end */

struct totals {
	double inputs;
	double mean;
	double variance; /* of the mean */
	double freedom;
};

static int by_input(const void *left, const void *right)
{
	const struct pf_pair *a = left, *b = right;

	return (a->input > b->input) - (a->input < b->input);
}

static void add_input(struct totals *totals, double *logs, size_t count)
{
	size_t trimmed = count / TRIM_ONE_IN, kept = count - 2 * trimmed;

	gsl_sort(logs, 1, count);
	totals->mean += gsl_stats_mean(logs + trimmed, 1, kept);
	for (size_t i = 0; i < trimmed; i++) {
		logs[i] = logs[trimmed];
		logs[count - 1 - i] = logs[count - 1 - trimmed];
	}
	totals->variance += gsl_stats_tss(logs, 1, count) / (double)(kept * (kept - 1));
	totals->freedom += (double)(kept - 1);
	totals->inputs++;
}

static bool add_inputs(struct totals *totals, const struct pf_pair *pairs, size_t count,
		       double *logs, struct pf_error *error)
{
	size_t repeats = 0;

	for (size_t i = 0; i < count; i++) {
		double ratio = pairs[i].original_seconds / pairs[i].perforated_seconds;

		if (!(pairs[i].original_seconds > 0 && ratio > 0 && isfinite(ratio)))
			return pf_fail(error, "input %lu has a time that is not positive",
				       pairs[i].input);
		logs[repeats++] = log(ratio);
		if (i + 1 < count && pairs[i + 1].input == pairs[i].input)
			continue;
		if (repeats < 2)
			return pf_fail(error, "input %lu has only one pair of runs",
				       pairs[i].input);
		add_input(totals, logs, repeats);
		repeats = 0;
	}
	return true;
}

bool pf_speedup(struct pf_pair *pairs, size_t count, struct pf_speedup *speedup,
		struct pf_error *error)
{
	struct totals totals = {0};
	double *logs, mean, reach;
	bool added;

	if (!count)
		return pf_fail(error, "there are no pairs of runs");
	logs = calloc(count, sizeof(*logs));
	if (!logs)
		return pf_out_of_memory(error);
	qsort(pairs, count, sizeof(*pairs), by_input);
	added = add_inputs(&totals, pairs, count, logs, error);
	free(logs);
	if (!added)
		return false;

	mean = totals.mean / totals.inputs;
	reach = gsl_cdf_tdist_Pinv((1 + CONFIDENCE) / 2, totals.freedom) * sqrt(totals.variance) /
		totals.inputs;
	*speedup = (struct pf_speedup){exp(mean), exp(mean - reach), exp(mean + reach)};
	return true;
}
