/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "noise/predict.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "noise/argmin.h"
#include "noise/bounds.h"
#include "noise/division.h"
#include "noise/fit.h"

#define USUAL_EPS 0.01
#define MOST_CANDIDATES 1000000
#define MOST_TRIALS 100000000

/* Where the model has no use for them, they may still be given. */
static void ignore_selection(struct pf_parameters *parameters)
{
	pf_parameter_text(parameters, "strategy");
	pf_parameter_text(parameters, "n");
	pf_parameter_text(parameters, "m");
}

/* The share P of the candidates may be a group that lies wholly below the rest. */
static bool add_argmin_bound(const struct pf_prediction *prediction, double width)
{
	struct pf_parameters *const parameters = prediction->parameters;
	const char *const variance = pf_parameter_text(parameters, "variance") ?: "exact";
	double candidates, share = 1;

	if (!pf_need_number(parameters, "L", PF_POSITIVE, &candidates) ||
	    !pf_take_number(parameters, "p", PF_POSITIVE, &share))
		return false;
	if (share > 1 || share * candidates < 1)
		return pf_fail(parameters->error, "L and p*L must be 1 or more, and p at most 1");
	if (strcmp(variance, "exact") && strcmp(variance, "conservative"))
		return pf_fail(parameters->error,
			       "variance must be exact or conservative, not '%s'", variance);
	pf_argmin_bound(prediction->quantities, share * candidates, width,
			!strcmp(variance, "conservative"), prediction->eps);
	return true;
}

static bool bound_argmin(const struct pf_prediction *prediction)
{
	double width;

	ignore_selection(prediction->parameters);
	return pf_need_number(prediction->parameters, "w", PF_NOT_NEGATIVE, &width) &&
	       add_argmin_bound(prediction, width);
}

bool pf_read_term(struct pf_source *term, struct pf_parameters *parameters, bool is_uniform)
{
	double range[2], mean = 0, deviation;

	if (is_uniform) {
		if (!pf_need_range(parameters, "a", "b", range))
			return false;
		*term = pf_uniform_source(range[0], range[1]);
		return true;
	}
	if (!pf_take_number(parameters, "mu", PF_ANY_NUMBER, &mean) ||
	    !pf_need_number(parameters, "sigma", PF_NOT_NEGATIVE, &deviation))
		return false;
	*term = pf_normal_source(mean, deviation * deviation);
	return true;
}

void pf_describe_as_asked(struct pf_quantities *quantities, const struct pf_noise *noise,
			  const struct pf_prediction *prediction)
{
	pf_noise_describe(quantities, noise, prediction->eps);
	if (pf_parameter_is(prediction->parameters, "bound", "normal"))
		pf_assume_normal(quantities, noise, prediction->eps);
}

static bool simulate_argmin(const struct pf_prediction *prediction)
{
	struct pf_parameters *const parameters = prediction->parameters;
	const bool is_uniform = !strcmp(prediction->model, "iid-uniform");
	struct pf_argmin_simulation simulation = {.seed = 1};

	if (!pf_read_term(&simulation.term, parameters, is_uniform) ||
	    !pf_selection_read(&simulation.selection, parameters) ||
	    !pf_need_count(parameters, "L", MOST_CANDIDATES, &simulation.candidates))
		return false;
	simulation.trials = pf_argmin_usual_trials(&simulation);
	if (!pf_take_count(parameters, "trials", MOST_TRIALS, &simulation.trials) ||
	    !pf_take_count(parameters, "seed", UINT32_MAX, &simulation.seed))
		return false;

	const double worst = (double)(simulation.selection.n - simulation.selection.m) *
			     (simulation.term.high - simulation.term.low);

	pf_quantity_add(prediction->quantities, "m", (double)simulation.selection.m);
	pf_quantity_add(prediction->quantities, "worst", worst);
	return (!is_uniform || add_argmin_bound(prediction, worst)) &&
	       pf_argmin_simulate(prediction->quantities, &simulation, prediction->eps,
				  parameters->error);
}

static bool predict_division(const struct pf_prediction *prediction)
{
	struct pf_parameters *const parameters = prediction->parameters;
	struct pf_selection selection;
	struct pf_division division;
	struct pf_noise noise;

	if (!pf_selection_read(&selection, parameters) ||
	    !pf_need_number(parameters, "alpha", PF_POSITIVE, &division.shape) ||
	    !pf_need_number(parameters, "theta", PF_POSITIVE, &division.scale) ||
	    !pf_need_number(parameters, "sigma_z2", PF_NOT_NEGATIVE, &division.spread) ||
	    !pf_division_noise(&noise, &division, &selection, parameters->error))
		return false;
	pf_quantity_add(prediction->quantities, "m", (double)selection.m);
	pf_describe_as_asked(prediction->quantities, &noise, prediction);
	return true;
}

static bool bound_division(const struct pf_prediction *prediction)
{
	struct pf_parameters *const parameters = prediction->parameters;
	struct pf_selection selection;
	double x[2], y[2];

	if (!pf_selection_read(&selection, parameters) || !pf_need_range(parameters, "a", "b", x) ||
	    !pf_need_range(parameters, "c", "d", y))
		return false;
	pf_quantity_add(prediction->quantities, "m", (double)selection.m);
	pf_quantity_add(prediction->quantities, "worst", pf_division_worst(x, y, &selection));
	return true;
}

static bool read_list(struct pf_numbers *data, const char *text, struct pf_error *error)
{
	for (char *end;; text = end + 1) {
		const double value = strtod(text, &end);

		if (end == text || (*end && *end != ','))
			return pf_fail(error,
				       "data must be numbers with commas between, not '%.20s'",
				       text);
		if (!pf_numbers_append(data, value))
			return pf_out_of_memory(error);
		if (!*end)
			return true;
	}
}

static bool read_data(struct pf_numbers *data, struct pf_parameters *parameters)
{
	const char *const list = pf_parameter_text(parameters, "data");
	const char *const path = pf_parameter_text(parameters, "file");

	if (!list == !path)
		return pf_fail(parameters->error, "give either data=NUMBER,NUMBER... or file=PATH");
	return (list ? read_list(data, list, parameters->error)
		     : pf_numbers_read(data, path, parameters->error)) &&
	       pf_sort_sample(data, parameters->error);
}

static bool fit(const struct pf_prediction *prediction)
{
	struct pf_quantities *const quantities = prediction->quantities;
	struct pf_error *const error = prediction->parameters->error;
	struct pf_numbers data = {0};
	bool done = read_data(&data, prediction->parameters);

	if (done && !strcmp(prediction->model, "normal"))
		done = pf_fit_normal(quantities, data.values, data.count, error);
	if (done && !strcmp(prediction->model, "uniform"))
		done = pf_fit_uniform(quantities, data.values, data.count, error);
	if (done && !strcmp(prediction->model, "gamma"))
		done = pf_fit_gamma(quantities, data.values, data.count, error);
	if (done)
		pf_describe_sample(quantities, data.values, data.count);
	pf_numbers_free(&data);
	return done;
}

#define SUM_MODELS "iid-normal iid-uniform overlap walk walk-uniform general"

static const struct predictor {
	const char *pattern, *models;
	bool (*predict)(const struct pf_prediction *prediction);
} predictors[] = {
	{"sum", SUM_MODELS, pf_predict_sum},
	{"mean", SUM_MODELS, pf_predict_sum},
	{"linear", "example file", pf_predict_linear},
	{"argmin-sum", "uniform-z", bound_argmin},
	{"argmin-sum", "iid-normal iid-uniform", simulate_argmin},
	{"sum-division", "gamma", predict_division},
	{"sum-division", "range", bound_division},
	{"fit", "sample normal uniform gamma", fit},
};

static bool has_word(const char *words, const char *word)
{
	for (size_t length; *words; words += length + strspn(words + length, " ")) {
		length = strcspn(words, " ");
		if (!strncmp(words, word, length) && !word[length])
			return true;
	}
	return false;
}

static const struct predictor *find_predictor(const char *pattern, const char *model,
					      struct pf_error *error)
{
	char models[256] = "", *end = models;

	for (size_t i = 0; pattern && i < ARRAY_SIZE(predictors); i++) {
		if (strcmp(predictors[i].pattern, pattern))
			continue;
		if (model && has_word(predictors[i].models, model))
			return &predictors[i];
		end = stpcpy(stpcpy(end, " "), predictors[i].models);
	}
	if (!*models)
		pf_fail(error,
			"pattern must be sum, mean, linear, argmin-sum, sum-division or fit");
	else if (!model)
		pf_fail(error, "model=... is missing; %s has:%s", pattern, models);
	else
		pf_fail(error, "the model '%s' does not apply to %s, which has:%s", model, pattern,
			models);
	return NULL;
}

bool pf_predict(struct pf_quantities *quantities, struct pf_parameters *parameters)
{
	struct pf_prediction prediction = {quantities, parameters,
					   pf_parameter_text(parameters, "pattern"),
					   pf_parameter_text(parameters, "model"), USUAL_EPS};
	const struct predictor *const predictor =
		find_predictor(prediction.pattern, prediction.model, parameters->error);

	return predictor && pf_take_number(parameters, "eps", PF_PROBABILITY, &prediction.eps) &&
	       predictor->predict(&prediction) &&
	       pf_parameters_all_used(parameters, "a key of this pattern and model");
}
