/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "noise/argmin.h"

#include <gsl/gsl_randist.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

#include "noise/fit.h"
#include "noise/sample.h"

/* A sum of more uniform terms is drawn as one normal number, whose quantiles are within 1%. */
#define MOST_DRAWN_TERMS 32

#define USUAL_TRIALS 1000000
#define USUAL_DRAWS 1000000000

void pf_argmin_bound(struct pf_quantities *quantities, double candidates, double width,
		     bool conservative, double eps)
{
	const double next = candidates + 1;
	const double mean = width * (0.5 - 1 / next);
	const double variance =
		width * width *
		fmax(0, 1.0 / 12 + (conservative ? candidates : -1) / (next * next * (next + 1)));

	pf_quantity_add(quantities, "u_mean", mean);
	pf_quantity_add(quantities, "u_var", variance);
	pf_quantity_add(quantities, "markov", mean / eps);
	pf_quantity_add(quantities, "chebyshev1", mean + sqrt(variance * (1 / eps - 1)));
}

static uint64_t draws_for(const struct pf_source *term, uint64_t count)
{
	return isnan(term->low) || count > MOST_DRAWN_TERMS ? 1 : count;
}

/* Less its mean, which all the candidates share. */
static double draw_sum(const gsl_rng *random, const struct pf_source *term, uint64_t count)
{
	double sum = 0;

	if (isnan(term->low) || count > MOST_DRAWN_TERMS)
		return gsl_ran_gaussian_ziggurat(random, sqrt((double)count * term->variance));
	for (uint64_t i = 0; i < count; i++)
		sum += gsl_rng_uniform(random) - 0.5;
	return sum * (term->high - term->low);
}

static double draw_noise(const gsl_rng *random, const struct pf_argmin_simulation *simulation)
{
	const uint64_t n = simulation->selection.n, m = simulation->selection.m;
	double least_part = INFINITY, least_whole = INFINITY, chosen = 0;

	for (uint64_t i = 0; i < simulation->candidates; i++) {
		const double part = draw_sum(random, &simulation->term, m);
		const double whole = part + draw_sum(random, &simulation->term, n - m);

		least_whole = fmin(least_whole, whole);
		if (part < least_part) {
			least_part = part;
			chosen = whole;
		}
	}
	return chosen - least_whole;
}

uint64_t pf_argmin_usual_trials(const struct pf_argmin_simulation *simulation)
{
	const uint64_t n = simulation->selection.n, m = simulation->selection.m;
	const uint64_t draws = simulation->candidates * (draws_for(&simulation->term, m) +
							 draws_for(&simulation->term, n - m));

	return USUAL_DRAWS / draws < USUAL_TRIALS ? USUAL_DRAWS / draws : USUAL_TRIALS;
}

bool pf_argmin_simulate(struct pf_quantities *quantities,
			const struct pf_argmin_simulation *simulation, double eps,
			struct pf_error *error)
{
	const size_t trials = simulation->trials;
	double *const noises = calloc(trials, sizeof(*noises));

	if (!noises)
		return pf_out_of_memory(error);

	gsl_rng *const random = gsl_rng_alloc(gsl_rng_taus2);

	gsl_rng_set(random, simulation->seed);
	for (size_t i = 0; i < trials; i++)
		noises[i] = draw_noise(random, simulation);
	gsl_rng_free(random);
	gsl_sort(noises, 1, trials);

	const double mean = gsl_stats_mean(noises, 1, trials);
	const double variance = gsl_stats_variance_with_fixed_mean(noises, 1, trials, mean);

	pf_quantity_add(quantities, "trials", (double)trials);
	pf_quantity_add(quantities, "mean", mean);
	pf_quantity_add(quantities, "var", variance);
	pf_quantity_add(quantities, "sd", sqrt(variance));
	pf_quantity_add(quantities, "abs_mean", mean);
	pf_quantity_add(quantities, "abs_var", variance);
	pf_quantity_add(quantities, "abs_sd", sqrt(variance));
	pf_quantity_add(quantities, "p95", pf_quantile(noises, trials, 0.95));
	pf_quantity_add(quantities, "p99", pf_quantile(noises, trials, 0.99));
	pf_quantity_add(quantities, "simulated", pf_tolerance_bound(noises, trials, eps));
	free(noises);
	return true;
}
