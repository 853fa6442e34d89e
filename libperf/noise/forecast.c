/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "noise/forecast.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "noise/argmin.h"
#include "noise/bounds.h"
#include "noise/fit.h"
#include "noise/sample.h"

/* A mean is missed beyond both chance and what taking a few terms as normal costs. */
#define STANDARD_ERRORS 3
#define NORMAL_SLACK 1.05

/* Of a result: less noise than this is rounding. */
#define ROUNDING 1e-9

/* The noise of fewer executions is too much a matter of luck to stand for a loop's. */
#define ENOUGH_EXECUTIONS 30

#define SIMULATED_TRIALS 20000

/* A simulation aims at this share of eps, since no sample could confirm a bound at eps itself. */
#define SIMULATED_SHARE 0.25

/* A quantile of recorded noise has no slack of its own, as formulas do, for other inputs. */
#define QUANTILE_MARGIN 1.25

/* A bound tells something while it is below this share of the result. */
#define TELLING_SHARE 0.5

struct moments {
	double count, mean, squares;
};

static void add_value(struct moments *moments, double value)
{
	const double distance = value - moments->mean;

	moments->mean += distance / ++moments->count;
	moments->squares += distance * (value - moments->mean);
}

static double variance_of(const struct moments *moments)
{
	return moments->squares / moments->count;
}

static double shown_noise(const struct pf_perforation *subject, const struct pf_outcome *outcome)
{
	return subject->sample->pattern == PF_SUM_DIVISION ? outcome->noise : fabs(outcome->noise);
}

static struct pf_selection selection_for(const struct pf_perforation *subject,
					 const struct pf_outcome *outcome)
{
	struct pf_selection selection = pf_select_as(subject->knob, outcome->n);

	if (selection.kind == PF_RUN_RANDOM)
		selection = pf_select(PF_RUN_RANDOM, outcome->n, outcome->m ?: 1);
	if (!pf_is_extrapolated(subject->sample, subject->knob))
		selection.weight = 1;
	return selection;
}

static struct pf_noise sum_noise(const struct pf_perforation *subject, enum pf_terms_kind kind,
				 const struct pf_outcome *outcome)
{
	const struct pf_terms terms = pf_fitted_terms(subject->fit, kind);
	const struct pf_selection selection = selection_for(subject, outcome);
	struct pf_noise noise = pf_sum_noise(&terms, &selection);

	if (subject->sample->pattern == PF_MEAN)
		pf_noise_scale(&noise, 1 / (double)outcome->n);
	return noise;
}

static struct pf_noise division_noise(const struct pf_perforation *subject,
				      const struct pf_outcome *outcome)
{
	const struct pf_selection selection = selection_for(subject, outcome);
	struct pf_error ignored;
	struct pf_noise noise;

	if (!pf_division_noise(&noise, &subject->fit->division, &selection, &ignored))
		noise.variance = INFINITY;
	noise.unseen = subject->fit->residuals;
	noise.unseen.chance *= (double)selection.n;
	noise.unseen.reach /= (double)selection.m * fabs(subject->fit->source.mean);
	noise.unseen.mean_error = 0;
	return noise;
}

static struct pf_forecast forecast(const struct pf_fitted_model *model,
				   const struct pf_outcome *outcome)
{
	if (model->kind != PF_MODEL_TERMS && model->kind != PF_MODEL_GAMMA)
		return model->constant;

	const bool is_signed = model->kind == PF_MODEL_GAMMA;
	const struct pf_noise noise = is_signed ? division_noise(model->subject, outcome)
						: sum_noise(model->subject, model->terms, outcome);
	const double size = pf_absolute_mean(&noise);
	struct pf_quantities bounds = {0};

	pf_noise_describe(&bounds, &noise, model->subject->eps);
	return (struct pf_forecast){size, is_signed ? noise.mean : size,
				    is_signed ? noise.variance : pf_absolute_variance(&noise),
				    pf_quantity(&bounds, model->bound)};
}

static double size_of(const struct pf_outcome *outcome)
{
	return fabs(outcome->noise) - ROUNDING * fabs(outcome->original);
}

/* The caller's to free; NULL if memory ran out. */
static double *sorted_sizes(const struct pf_outcomes *outcomes)
{
	double *const sizes = calloc(outcomes->count, sizeof(*sizes));

	for (size_t i = 0; sizes && i < outcomes->count; i++)
		sizes[i] = fabs(outcomes->items[i].noise);
	if (sizes)
		gsl_sort(sizes, 1, outcomes->count);
	return sizes;
}

bool pf_compare(struct pf_comparison *comparison, const struct pf_fitted_model *model,
		const struct pf_outcomes *outcomes, struct pf_error *error)
{
	const size_t count = outcomes->count;
	const double share = 1 / (double)count, eps = model->subject->eps;
	struct moments original = {0}, observed = {0}, predicted = {0};
	double variance = 0, bound = 0, shortfall = 0;
	long beyond = 0;
	double *const sizes = sorted_sizes(outcomes);

	if (!sizes)
		return pf_out_of_memory(error);
	for (const struct pf_outcome *one = outcomes->items; one < outcomes->items + count; one++) {
		const struct pf_forecast expected = forecast(model, one);
		const double size = size_of(one);

		add_value(&original, one->original);
		add_value(&observed, shown_noise(model->subject, one));
		add_value(&predicted, expected.mean);
		variance += share * expected.variance;
		bound += share * expected.bound;
		shortfall += share * (size - NORMAL_SLACK * expected.size);
		beyond += size > expected.bound;
	}
	*comparison = (struct pf_comparison){
		.original = original.mean,
		.original_sd = sqrt(variance_of(&original)),
		.predicted = predicted.mean,
		.predicted_sd = sqrt(variance + variance_of(&predicted)),
		.bound = bound,
		.observed = observed.mean,
		.observed_sd = sqrt(variance_of(&observed)),
		.p95 = pf_quantile(sizes, count, 0.95),
		.p99 = pf_quantile(sizes, count, 0.99),
		.tail = pf_quantile(sizes, count, 1 - eps),
		.most = sizes[count - 1],
		.beyond = beyond,
		.misses_mean = shortfall > STANDARD_ERRORS * sqrt(variance * share),
		.misses_bound = (double)beyond > eps * (double)count,
	};
	free(sizes);
	return true;
}

static struct pf_outcome average_outcome(const struct pf_outcomes *outcomes, double *candidates)
{
	const double share = 1 / (double)outcomes->count;
	double n = 0, m = 0;

	*candidates = 0;
	for (size_t i = 0; i < outcomes->count; i++) {
		n += share * (double)outcomes->items[i].n;
		m += share * (double)outcomes->items[i].m;
		*candidates += share * (double)outcomes->items[i].candidates;
	}
	return (struct pf_outcome){.n = (uint64_t)round(n), .m = (uint64_t)fmax(1, round(m))};
}

static struct pf_fitted_model argmin_model(const struct pf_perforation *subject,
					   struct pf_outcomes *outcomes)
{
	struct pf_numbers *const parts = &outcomes->skipped;
	struct pf_quantities bound = {0};
	double range[2], candidates;

	gsl_sort(parts->values, 1, parts->count);
	pf_usual_range(range, parts->values, parts->count);
	average_outcome(outcomes, &candidates);
	pf_argmin_bound(&bound, candidates, range[1] - range[0], false, subject->eps);
	return (struct pf_fitted_model){
		.subject = subject,
		.kind = PF_MODEL_UNIFORM_PARTS,
		.bound = "chebyshev1",
		.width = range[1] - range[0],
		.constant = {pf_quantity(&bound, "u_mean"), pf_quantity(&bound, "u_mean"),
			     pf_quantity(&bound, "u_var"), pf_quantity(&bound, "chebyshev1")},
	};
}

struct pf_fitted_model pf_suggested_model(const struct pf_perforation *subject,
					  struct pf_outcomes *outcomes)
{
	const bool is_division = subject->sample->pattern == PF_SUM_DIVISION;

	if (subject->sample->pattern == PF_ARGMIN_SUM)
		return argmin_model(subject, outcomes);
	return (struct pf_fitted_model){
		.subject = subject,
		.kind = is_division ? PF_MODEL_GAMMA : PF_MODEL_TERMS,
		.terms = subject->fit->suggested,
		.bound = is_division ? "chebyshev" : "chernoff",
	};
}

double pf_if_confirmed(double bound, const struct pf_outcomes *outcomes, double eps)
{
	long beyond = 0;

	for (size_t i = 0; i < outcomes->count; i++)
		beyond += size_of(&outcomes->items[i]) > bound;
	return beyond <= pf_tolerated(outcomes->count, eps) ? bound : NAN;
}

/*
 * Sets the BOUND of MODEL; to infinity unless the executions bear it out.  Where they are too few
 * to, only Chebyshev's will do, which has room for terms that are not quite as the model has them;
 * and only if a term beyond the recorded ones is itself rare.
 */
static bool test_model(double *bound, const struct pf_fitted_model *model,
		       const struct pf_outcomes *outcomes, struct pf_error *error)
{
	const long tolerated = pf_tolerated(outcomes->count, model->subject->eps);
	struct pf_comparison result;

	*bound = INFINITY;
	if (tolerated < 0 && (strcmp(model->bound, "chebyshev") ||
			      model->subject->fit->source.unseen.chance > model->subject->eps))
		return true;
	if (!pf_compare(&result, model, outcomes, error))
		return false;
	if ((!result.beyond || result.beyond <= tolerated) && !isnan(result.bound) &&
	    !(result.misses_mean && outcomes->count >= ENOUGH_EXECUTIONS))
		*bound = result.bound;
	return true;
}

static bool test_terms(double *bound, struct pf_fitted_model *model, enum pf_terms_kind kind,
		       const struct pf_outcomes *outcomes, struct pf_error *error)
{
	model->terms = kind;
	model->bound = "chernoff";
	if (!test_model(bound, model, outcomes, error))
		return false;
	if (isfinite(*bound))
		return true;
	model->bound = "chebyshev";
	return test_model(bound, model, outcomes, error);
}

static bool choose_terms(double *bound, struct pf_fitted_model *model,
			 const struct pf_outcomes *outcomes, struct pf_error *error)
{
	const struct pf_term_fit *const fit = model->subject->fit;

	if (!test_terms(bound, model, fit->suggested, outcomes, error))
		return false;
	if (isfinite(*bound))
		return true;
	for (enum pf_terms_kind kind = PF_INDEPENDENT; kind <= PF_WALKING; kind++) {
		struct pf_fitted_model other = *model;
		double other_bound;

		if (kind == fit->suggested || kind == PF_OVERLAPPING)
			continue;
		if (!test_terms(&other_bound, &other, kind, outcomes, error))
			return false;
		if (other_bound < *bound) {
			*bound = other_bound;
			*model = other;
		}
	}
	return true;
}

/* Too few executions have no quantile so far out, but some still show their moments and tail. */
static void bound_by_sizes(struct pf_fitted_model *model, const double *sizes, size_t count)
{
	const struct pf_source size = pf_sample_source(sizes, count);
	struct pf_noise noise = PF_NO_NOISE;
	struct pf_quantities bounds = {0};

	model->constant.size = size.mean;
	model->constant.bound =
		QUANTILE_MARGIN * pf_tolerance_bound(sizes, count, model->subject->eps);
	model->bound = "simulated";
	if (!isnan(model->constant.bound))
		return;
	pf_noise_add(&noise, &size, 1, 1);
	pf_noise_describe(&bounds, &noise, model->subject->eps);
	if (count >= ENOUGH_EXECUTIONS)
		model->constant.bound = pf_quantity(&bounds, "chebyshev");
	model->bound = isnan(model->constant.bound) ? "-" : "chebyshev";
}

static bool simulate_model(struct pf_fitted_model *model, const struct pf_outcomes *outcomes,
			   struct pf_error *error)
{
	double *const sizes = sorted_sizes(outcomes);
	struct moments seen = {0};

	if (!sizes)
		return pf_out_of_memory(error);
	for (size_t i = 0; i < outcomes->count; i++)
		add_value(&seen, shown_noise(model->subject, &outcomes->items[i]));
	model->kind = PF_MODEL_SIMULATED;
	model->constant = (struct pf_forecast){.mean = seen.mean, .variance = variance_of(&seen)};
	bound_by_sizes(model, sizes, outcomes->count);
	free(sizes);
	return true;
}

bool pf_choose_model(struct pf_fitted_model *model, const struct pf_outcomes *outcomes,
		     struct pf_error *error)
{
	struct pf_fitted_model simulated = *model;
	double bound;

	if (!(model->kind == PF_MODEL_TERMS ? choose_terms(&bound, model, outcomes, error)
					    : test_model(&bound, model, outcomes, error)) ||
	    !simulate_model(&simulated, outcomes, error))
		return false;
	if (!isfinite(bound) || (pf_whole_figures(&simulated, outcomes).tells &&
				 !pf_whole_figures(model, outcomes).tells))
		*model = simulated;
	return true;
}

double pf_worst_noise(const struct pf_perforation *subject, const struct pf_outcomes *outcomes)
{
	const struct pf_term_fit *const fit = subject->fit;
	const struct pf_outcome *longest = outcomes->items;

	for (size_t i = 1; i < outcomes->count; i++)
		if (outcomes->items[i].n > longest->n)
			longest = &outcomes->items[i];
	if (subject->sample->pattern == PF_ARGMIN_SUM)
		return (double)(longest->n - longest->m) * (fit->source.high - fit->source.low);
	if (subject->sample->pattern == PF_SUM_DIVISION) {
		const struct pf_selection selection = selection_for(subject, longest);
		const double divisors[] = {fit->source.low, fit->source.high};

		return pf_division_worst(fit->dividends, divisors, &selection);
	}

	const struct pf_noise noise = sum_noise(subject, PF_INDEPENDENT, longest);

	return fmax(noise.most, -noise.least);
}

static struct pf_outcome at_whole_length(const struct pf_perforation *subject,
					 struct pf_outcome outcome)
{
	const double factor = (double)outcome.iterations / (double)outcome.n;

	if (outcome.iterations <= outcome.n)
		return outcome;
	outcome.original *= subject->sample->pattern == PF_SUM ? factor : 1;
	outcome.m = (uint64_t)((double)outcome.m * factor);
	outcome.n = outcome.iterations;
	return outcome;
}

static bool is_cut_short(const struct pf_fitted_model *model)
{
	return model->subject->sample->flags & PF_RECORD_CUT;
}

static bool covers_whole_length(const struct pf_fitted_model *model)
{
	return !is_cut_short(model) || model->kind == PF_MODEL_GAMMA ||
	       (model->kind == PF_MODEL_TERMS && model->terms == PF_INDEPENDENT);
}

struct pf_whole_figures pf_whole_figures(const struct pf_fitted_model *model,
					 const struct pf_outcomes *outcomes)
{
	const double share = 1 / (double)outcomes->count;
	double original = 0, size = 0, bound = 0;

	for (size_t i = 0; i < outcomes->count; i++) {
		const struct pf_outcome one = at_whole_length(model->subject, outcomes->items[i]);

		original += share * one.original;
		size += share * fabs(one.original);
		bound += covers_whole_length(model) ? share * forecast(model, &one).bound : NAN;
	}
	return (struct pf_whole_figures){original, bound, bound < TELLING_SHARE * size};
}

double pf_relative_noise(const struct pf_fitted_model *suggested,
			 const struct pf_outcomes *outcomes)
{
	const bool by_model = outcomes->count < ENOUGH_EXECUTIONS || is_cut_short(suggested);
	double noise = 0, result = 0;

	if (!covers_whole_length(suggested))
		return NAN;
	for (size_t i = 0; i < outcomes->count; i++) {
		const struct pf_outcome one =
			at_whole_length(suggested->subject, outcomes->items[i]);
		const struct pf_forecast expected =
			by_model ? forecast(suggested, &one)
				 : (struct pf_forecast){.mean = one.noise};

		noise += expected.mean * expected.mean + expected.variance;
		result += one.original * one.original;
	}
	return sqrt(noise / result);
}

bool pf_simulated_bound(double *bound, const struct pf_perforation *subject,
			const struct pf_outcomes *outcomes, struct pf_error *error)
{
	double candidates;
	const struct pf_outcome usual = average_outcome(outcomes, &candidates);
	struct pf_argmin_simulation simulation = {
		.term = pf_uniform_source(subject->fit->source.low, subject->fit->source.high),
		.selection = pf_select(PF_RUN_ANY, usual.n, usual.m),
		.candidates = (uint64_t)round(candidates),
		.seed = 1,
	};
	struct pf_quantities simulated = {0};

	simulation.trials =
		(uint64_t)fmin(SIMULATED_TRIALS, (double)pf_argmin_usual_trials(&simulation));
	if (!pf_argmin_simulate(&simulated, &simulation, SIMULATED_SHARE * subject->eps, error))
		return false;
	*bound = pf_if_confirmed(pf_quantity(&simulated, "simulated"), outcomes, subject->eps);
	return true;
}
