/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The differences of independent terms have an autocorrelation of -1/2 at lag 1, and those of
 * overlapping sums at the lag of their window; those of a walk have none.  Unlike the terms'
 * own, these need no mean, which may well differ from one execution to the next.
 */
#include "noise/term-fit.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

#include "noise/fit.h"
#include "noise/sample.h"

#define MOST_LAG 128

/* Halfway between none and -1/2. */
#define TELLING_CORRELATION (-0.25)

/* With fewer pairs, chance alone may reach that. */
#define LEAST_PAIRS 200

/* The lags are costly, and settle long before this many terms. */
#define ENOUGH_PAIRS 200000

/* No family passes a strict test on a million real terms, so a fit this close will do. */
#define CLOSE_ENOUGH 0.05

struct lags {
	double products[MOST_LAG + 1];
	double pairs[MOST_LAG + 1];
};

static double step_at(const struct pf_series *series, size_t index)
{
	return pf_term(series, index + 1) - pf_term(series, index);
}

static void add_lags(struct lags *lags, const struct pf_series *series)
{
	for (size_t lag = 0; lag <= MOST_LAG && lag + 1 < series->count; lag++) {
		if (lag && lags->pairs[lag] >= ENOUGH_PAIRS)
			continue;
		for (size_t i = 0; i + lag + 1 < series->count; i++)
			lags->products[lag] += step_at(series, i) * step_at(series, i + lag);
		lags->pairs[lag] += (double)(series->count - lag - 1);
	}
}

static double covariance_at(const struct lags *lags, size_t lag)
{
	return lags->pairs[lag] > 0 ? lags->products[lag] / lags->pairs[lag] : 0;
}

static void judge_lags(struct pf_term_fit *fit, const struct lags *lags)
{
	size_t best = 1;

	fit->step_variance = covariance_at(lags, 0);
	fit->autocorrelation = lags->pairs[0] > 0 && fit->source.variance > 0
				       ? fmax(-1, 1 - fit->step_variance / fit->source.variance / 2)
				       : NAN;
	for (size_t lag = 2; lag <= MOST_LAG && lags->pairs[lag] >= LEAST_PAIRS; lag++)
		if (covariance_at(lags, best) > TELLING_CORRELATION * fit->step_variance &&
		    covariance_at(lags, lag) < covariance_at(lags, best))
			best = lag;
	fit->window = best;
	if (lags->pairs[1] < LEAST_PAIRS)
		fit->suggested = PF_INDEPENDENT;
	else if (covariance_at(lags, best) > TELLING_CORRELATION * fit->step_variance)
		fit->suggested = PF_WALKING;
	else
		fit->suggested = best == 1 ? PF_INDEPENDENT : PF_OVERLAPPING;
}

static bool pool(struct pf_numbers *numbers, double value)
{
	return !isfinite(value) || pf_numbers_append(numbers, value);
}

static bool pool_terms(struct pf_numbers *terms, struct pf_numbers *steps, struct lags *lags,
		       const struct pf_sample *sample)
{
	for (size_t i = 0; i < sample->count; i++) {
		size_t at = 0;

		for (struct pf_series series;
		     pf_next_series(&series, &sample->executions[i], sample->pattern, &at);) {
			add_lags(lags, &series);
			for (size_t term = 0; term < series.count; term++)
				if (!pool(terms, pf_term(&series, term)) ||
				    (term && pf_is_plain_sum(sample->pattern) &&
				     !pool(steps, step_at(&series, term - 1))))
					return false;
		}
	}
	return true;
}

/* It frees the NUMBERS. */
static struct pf_source source_of(struct pf_numbers *numbers)
{
	struct pf_source source = {0};

	if (numbers->count) {
		gsl_sort(numbers->values, 1, numbers->count);
		source = pf_sample_source(numbers->values, numbers->count);
	}
	pf_numbers_free(numbers);
	return source;
}

static void describe_terms(struct pf_term_fit *fit)
{
	const size_t count = fit->sorted.count;
	struct pf_quantities sample = {0};

	pf_describe_sample(&sample, fit->sorted.values, count);
	fit->source = pf_sample_source(fit->sorted.values, count);
	fit->skewness = pf_quantity(&sample, "skewness");
	fit->distance = pf_distribution_closest(&fit->closest, &fit->sorted);
	fit->fits = fit->distance <= fmax(CLOSE_ENOUGH, pf_chance_distance(count));
}

/* Each execution has its own ratio, about which the spread is taken. */
static bool fit_division(struct pf_term_fit *fit, const struct pf_sample *sample)
{
	struct pf_quantities gamma = {0};
	struct pf_numbers residuals = {0};
	struct pf_error ignored;
	double squares = 0, freedom = 0;
	bool done = true;

	fit->dividends[0] = INFINITY;
	fit->dividends[1] = -INFINITY;
	for (size_t i = 0; i < sample->count; i++) {
		const union pf_word *const words = sample->executions[i].words;
		const size_t length = sample->executions[i].length;
		double x = 0, y = 0;

		for (size_t at = 0; at < length; at += 2) {
			x += words[at].number;
			y += words[at + 1].number;
			fit->dividends[0] = fmin(fit->dividends[0], words[at].number);
			fit->dividends[1] = fmax(fit->dividends[1], words[at].number);
		}
		for (size_t at = 0; done && at < length; at += 2) {
			const double residual = words[at].number - x / y * words[at + 1].number;

			squares += residual * residual / words[at + 1].number;
			done = pool(&residuals, residual);
		}
		freedom += (double)length / 2 - 1;
	}
	if (freedom > 0 && pf_fit_gamma(&gamma, fit->sorted.values, fit->sorted.count, &ignored))
		fit->division =
			(struct pf_division){pf_quantity(&gamma, "alpha"),
					     pf_quantity(&gamma, "theta"), squares / freedom};
	fit->residuals = source_of(&residuals).unseen;
	return done;
}

bool pf_fit_terms(struct pf_term_fit *fit, const struct pf_sample *sample, struct pf_error *error)
{
	struct pf_numbers steps = {0};
	struct lags lags = {0};

	*fit = (struct pf_term_fit){0};

	const bool is_pooled = pool_terms(&fit->sorted, &steps, &lags, sample);

	fit->step = source_of(&steps);
	if (!is_pooled)
		return pf_out_of_memory(error);
	if (!pf_sort_sample(&fit->sorted, error))
		return false;
	describe_terms(fit);
	judge_lags(fit, &lags);
	return sample->pattern != PF_SUM_DIVISION || fit_division(fit, sample) ||
	       pf_out_of_memory(error);
}

/* Sources that are never seen alone are taken to have the tails of the steps that they make. */
static struct pf_source hidden_source(const struct pf_term_fit *fit, double mean, double variance)
{
	const struct pf_source *const step = &fit->step;
	const double reach = fmax(step->high, -step->low);
	struct pf_source source =
		pf_bounded_source(mean, variance, variance * reach, mean - reach, mean + reach);

	source.unseen = step->unseen;
	source.unseen.mean_error = 0;

	/* One odd term makes two steps of one size, which would pass for a tail that ends there. */
	source.unseen.index = fmax(step->unseen.index, fit->source.unseen.index);
	return source;
}

struct pf_terms pf_fitted_terms(const struct pf_term_fit *fit, enum pf_terms_kind kind)
{
	struct pf_terms terms = {.kind = kind, .source = fit->source, .window = fit->window};

	if (kind == PF_OVERLAPPING)
		terms.source = hidden_source(fit, fit->source.mean / (double)fit->window,
					     fit->step_variance / 2);
	if (kind == PF_WALKING) {
		terms.source = hidden_source(fit, 0, fit->step_variance);
		terms.start = fit->source.mean;
	}
	return terms;
}
