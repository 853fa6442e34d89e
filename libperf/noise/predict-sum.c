/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The patterns sum and mean. */
#include <math.h>
#include <string.h>

#include "noise/covariance.h"
#include "noise/predict.h"

/* Trying every period of correlated terms takes time quadratic in n. */
#define MOST_SEARCHED_TERMS 20000

struct sum {
	const struct pf_prediction *prediction;
	struct pf_terms terms;
	struct pf_dense_terms dense; /* if it has means, in place of those */
	bool best_weights;
};

static bool read_walk(struct pf_terms *terms, struct pf_parameters *parameters, bool is_uniform)
{
	double step;

	if (!pf_need_number(parameters, is_uniform ? "d" : "sigma", PF_NOT_NEGATIVE, &step))
		return false;
	terms->kind = PF_WALKING;
	terms->source =
		is_uniform ? pf_uniform_source(-step, step) : pf_normal_source(0, step * step);
	return pf_take_number(parameters, "x0", PF_ANY_NUMBER, &terms->start);
}

static bool read_general(struct sum *sum, struct pf_parameters *parameters)
{
	const char *const covariances = pf_parameter_text(parameters, "covariances");
	const char *const means = pf_parameter_text(parameters, "means");
	struct pf_terms *const terms = &sum->terms;
	uint64_t n;

	terms->kind = PF_AUTOREGRESSIVE;
	if (!(covariances ? pf_take_number(parameters, "mu", PF_ANY_NUMBER, &terms->source.mean)
			  : pf_read_term(&terms->source, parameters, false) &&
				    pf_take_number(parameters, "rho", PF_ANY_NUMBER,
						   &terms->correlation)) ||
	    !pf_take_number(parameters, "slope", PF_ANY_NUMBER, &terms->slope))
		return false;
	if (fabs(terms->correlation) > 1)
		return pf_fail(parameters->error, "rho must be from -1 to 1, not %g",
			       terms->correlation);
	if (!covariances && !means && !sum->best_weights)
		return true;
	if (!pf_need_count(parameters, "n", PF_MOST_ITERATIONS, &n) ||
	    !pf_dense_allocate(&sum->dense, n, parameters->error))
		return false;
	pf_dense_fill(&sum->dense, terms);
	return (!means || pf_dense_read_means(&sum->dense, means, parameters->error)) &&
	       (!covariances ||
		pf_dense_read_covariances(&sum->dense, covariances, parameters->error));
}

static bool read_terms(struct sum *sum)
{
	struct pf_parameters *const parameters = sum->prediction->parameters;
	const char *const model = sum->prediction->model;
	const bool is_uniform = strstr(model, "uniform");

	sum->best_weights = !strcmp(pf_parameter_text(parameters, "weight") ?: "", "best");
	if (!strcmp(model, "general"))
		return read_general(sum, parameters);
	if (sum->best_weights)
		return pf_fail(parameters->error, "weight=best is only for the model general");
	if (!strncmp(model, "walk", 4))
		return read_walk(&sum->terms, parameters, is_uniform);
	if (strcmp(model, "overlap"))
		return pf_read_term(&sum->terms.source, parameters, is_uniform);
	sum->terms.kind = PF_OVERLAPPING;
	return pf_need_count(parameters, "w", PF_MOST_ITERATIONS, &sum->terms.window) &&
	       pf_read_term(&sum->terms.source, parameters,
			    !pf_parameter_text(parameters, "sigma"));
}

static bool describe(struct pf_quantities *quantities, const struct sum *sum,
		     struct pf_selection selection)
{
	struct pf_parameters *const parameters = sum->prediction->parameters;
	struct pf_noise noise;

	if (selection.kind == PF_RUN_ANY && sum->terms.kind != PF_INDEPENDENT)
		return pf_fail(parameters->error,
			       "under the model %s the strategy matters; give one",
			       sum->prediction->model);
	if (!sum->best_weights && !pf_selection_read_weight(&selection, parameters))
		return false;
	if (!sum->dense.means)
		noise = pf_sum_noise(&sum->terms, &selection);
	else if (!pf_dense_noise(&noise, &sum->dense, &selection, sum->best_weights,
				 parameters->error))
		return false;
	if (!strcmp(sum->prediction->pattern, "mean"))
		pf_noise_scale(&noise, 1 / (double)selection.n);
	pf_quantity_add(quantities, "m", (double)selection.m);
	pf_describe_as_asked(quantities, &noise, sum->prediction);
	return true;
}

/* The next smaller period that gives independent terms another noise, by running more of them. */
static uint64_t period_below(const struct sum *sum, uint64_t n, uint64_t k)
{
	if (sum->terms.kind != PF_INDEPENDENT ||
	    pf_parameter_text(sum->prediction->parameters, "weight"))
		return k - 1;
	return (n - 1) / ((n + k - 1) / k);
}

/* The noise of correlated terms is not monotone in the period, so there is no bisecting. */
static bool find_largest_period(const struct sum *sum, double limit)
{
	struct pf_parameters *const parameters = sum->prediction->parameters;
	const char *const bound = pf_parameter_text(parameters, "bound") ?: "chernoff";
	uint64_t n, k;

	if (!pf_need_count(parameters, "n", PF_MOST_ITERATIONS, &n))
		return false;
	if (strcmp(pf_parameter_text(parameters, "strategy") ?: "large", "large"))
		return pf_fail(parameters->error,
			       "with B, the strategy is large, whose period is sought");
	if (sum->terms.kind != PF_INDEPENDENT && (n > MOST_SEARCHED_TERMS || sum->dense.means))
		return pf_fail(
			parameters->error,
			"with B and correlated terms, n may be at most %d, and there is no matrix",
			MOST_SEARCHED_TERMS);
	for (k = n; k > 1; k = period_below(sum, n, k)) {
		struct pf_quantities trial = {0};

		if (!describe(&trial, sum, pf_interleave(PF_RUN_LARGE, n, k)))
			return false;
		if (isnan(pf_quantity(&trial, bound)))
			return pf_fail(parameters->error, "this model has no bound '%s'", bound);
		if (pf_quantity(&trial, bound) < limit)
			break;
	}
	pf_quantity_add(sum->prediction->quantities, "max_k", (double)k);
	return describe(sum->prediction->quantities, sum, pf_interleave(PF_RUN_LARGE, n, k));
}

static bool predict(const struct sum *sum)
{
	struct pf_parameters *const parameters = sum->prediction->parameters;
	struct pf_selection selection;
	double limit = NAN;

	if (!pf_take_number(parameters, "B", PF_POSITIVE, &limit))
		return false;
	if (!isnan(limit))
		return find_largest_period(sum, limit);
	return pf_selection_read(&selection, parameters) &&
	       describe(sum->prediction->quantities, sum, selection);
}

bool pf_predict_sum(const struct pf_prediction *prediction)
{
	struct sum sum = {.prediction = prediction};
	const bool done = read_terms(&sum) && predict(&sum);

	pf_dense_free(&sum.dense);
	return done;
}
