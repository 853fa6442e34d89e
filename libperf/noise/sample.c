/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "noise/sample.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

#define CONFIDENCE 0.99

/* An estimate is taken to be off by so many of its standard errors. */
#define STANDARD_ERRORS 2.5

/* Takes the value that lies farthest from CENTRE off an end of a sorted range. */
static double take_farthest(const double **first, const double **last, double centre)
{
	return centre - **first > **last - centre ? centre - *(*first)++ : *(*last)-- - centre;
}

/*
 * Hill's estimate, from the values farthest from the median: their distances are taken to go on as
 * a power of their rarity.  That overstates every tail that is lighter.
 */
static void extend_tail(struct pf_unseen *unseen, const double *sorted, size_t count)
{
	const double median = sorted[count / 2], *first = sorted, *last = sorted + count - 1;
	double differing = 0, logarithms = 0;

	for (size_t i = 0; i < count; i++)
		differing += sorted[i] != median;
	unseen->reach = fmax(median - *first, *last - median);
	unseen->index = INFINITY;
	if (differing < 2)
		return;

	const size_t taken = (size_t)sqrt(differing);

	for (size_t i = 0; i < taken; i++)
		logarithms += log(take_farthest(&first, &last, median));

	const double threshold = take_farthest(&first, &last, median);
	const double index = fmax(0, logarithms / (double)taken - log(threshold));

	/* The greatest value may have been small by luck. */
	unseen->reach = fmax(unseen->reach, threshold * pow((double)taken, index));
	unseen->index = index * (1 + STANDARD_ERRORS / sqrt((double)taken));
}

struct pf_source pf_sample_source(const double *sorted, size_t count)
{
	const double share = 1 / (double)count, low = sorted[0], high = sorted[count - 1];
	double mean = low, variance = 0, cubes = 0, kurtosis = 0;

	for (size_t i = 0; i < count; i++)
		mean += share * (sorted[i] - low);
	for (size_t i = 0; i < count; i++) {
		const double distance = fabs(sorted[i] - mean);

		variance += share * distance * distance;
		cubes += share * distance * distance * distance;
	}
	for (size_t i = 0; i < count && variance > 0; i++) {
		const double square = (sorted[i] - mean) * (sorted[i] - mean) / variance;

		kurtosis += share * square * square;
	}

	struct pf_source source = pf_bounded_source(mean, variance, cubes, low, high);

	source.unseen = (struct pf_unseen){
		.chance = fmin(1, 2 * share),
		.variance_error = STANDARD_ERRORS * sqrt(fmax(0, kurtosis - 1) * share),
		.mean_error = STANDARD_ERRORS * sqrt(variance * share),
	};
	extend_tail(&source.unseen, sorted, count);
	return source;
}

long pf_tolerated(size_t count, double eps)
{
	long few = -1, many = (long)count;

	while (many - few > 1) {
		const long middle = (few + many) / 2;

		if (gsl_cdf_binomial_P((unsigned)middle, eps, (unsigned)count) <= 1 - CONFIDENCE)
			few = middle;
		else
			many = middle;
	}
	return few;
}

double pf_tolerance_bound(const double *sorted, size_t count, double eps)
{
	const long tolerated = pf_tolerated(count, eps);

	return tolerated < 0 ? NAN : sorted[count - 1 - (size_t)tolerated];
}
