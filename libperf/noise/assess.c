/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "noise/assess.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "noise/bounds.h"
#include "noise/evaluate.h"
#include "noise/slices.h"

/* A run that needs a longer tape than the first is tried in slices.  The second is about 5 GB. */
#define SHORT_TAPE 500000
#define LONGEST_TAPE 150000000

/* A simulation has at least this many trials, and enough to see its rarest event this often. */
#define LEAST_TRIALS 2000
#define RARE_EVENTS 50
#define MOST_TRIALS 10000000
#define MOST_SIMULATED_STEPS 200000000

/* A simulated figure must be below its limit with this confidence. */
#define CONFIDENCE 0.95

/* A simulated mean that rests on fewer trials than this has a tail that was not seen. */
#define LEAST_EFFECTIVE_TRIALS 10

const char *const pf_method_names[] = {
	[PF_BY_CHERNOFF] = "chernoff",	  [PF_BY_NORMAL] = "normal",
	[PF_BY_CHEBYSHEV] = "chebyshev",  [PF_BY_HOEFFDING] = "hoeffding",
	[PF_BY_SIMULATION] = "simulated",
};

bool pf_method_read(enum pf_method *method, struct pf_parameters *parameters)
{
	const char *const name = pf_parameter_text(parameters, "bound");

	for (*method = 0; *method < PF_METHOD_COUNT; ++*method)
		if (!name || !strcmp(name, pf_method_names[*method]))
			return true;
	return pf_fail(
		parameters->error,
		"the bound must be chernoff, normal, chebyshev, hoeffding or simulated, not '%s'",
		name);
}

static bool is_relative(const struct pf_node *output)
{
	return output->parts[0]->name;
}

/* The power of the noise whose mean an output limits. */
static double order_of(const struct pf_node *output)
{
	return output->parts[2] ? output->parts[2]->number : 1;
}

/* The figure that an output limits. */
static double predict(const struct pf_node *output, struct pf_noise noise, enum pf_method method)
{
	struct pf_quantities bounds = {0};

	if (method == PF_BY_NORMAL)
		noise.departure = PF_NO_DEPARTURE;
	if (pf_node_is_named(output, "var"))
		return pf_bound_variance(&noise);
	if (!pf_node_is_named(output, "P"))
		return pf_bound_moment(&noise, order_of(output));
	if (method == PF_BY_NORMAL)
		pf_assume_normal(&bounds, &noise, output->parts[2]->number);
	pf_noise_describe(&bounds, &noise, output->parts[2]->number);
	return pf_quantity(&bounds, pf_method_names[method]);
}

static void judge(struct pf_assessment *assessment, struct pf_experiment *experiment,
		  enum pf_method method, const struct pf_node *output, struct pf_noise noise)
{
	if (is_relative(output))
		pf_experiment_stop(experiment, PF_NOT_LINEAR, output, "rel() is not linear");
	if (method == PF_BY_HOEFFDING && pf_node_is_named(output, "P") &&
	    isnan(noise.squared_widths))
		pf_experiment_stop(experiment, PF_FAULTY, output,
				   "Hoeffding's bound needs inputs that have a range");
	if (output == experiment->model->block->parts[1])
		assessment->noise = noise;

	const double figure = predict(output, noise, method);
	const double limit = pf_experiment_limit(experiment, output);

	assessment->holds &= figure < limit;
	assessment->departs |= !pf_is_normal(&noise);
	assessment->closeness[assessment->outputs++] = figure / limit;
}

/* Outputs that follow each other mostly limit one noise, which is then found once. */
static bool calculate_in_slices(struct pf_assessment *assessment, struct pf_experiment *experiment,
				enum pf_method method, const struct pf_policy *policy, double size)
{
	size_t known = PF_NO_SYMBOL;
	struct pf_noise noise = PF_NO_NOISE;

	for (const struct pf_node *output = experiment->model->block->parts[1]; output;
	     output = output->next) {
		if (pf_meaning(experiment->model, output) != known &&
		    !pf_noise_by_slices(&noise, experiment, output, policy, size))
			return false;
		known = pf_meaning(experiment->model, output);
		judge(assessment, experiment, method, output, noise);
	}
	return experiment->outcome == PF_RAN;
}

static void calculate(struct pf_assessment *assessment, struct pf_experiment *experiment,
		      enum pf_method method, const struct pf_policy *policy, double size)
{
	experiment->tape.most = SHORT_TAPE;
	pf_experiment_run(experiment, policy, size);

	const bool is_long = experiment->tape.is_full;

	if (is_long && calculate_in_slices(assessment, experiment, method, policy, size))
		return;
	*assessment = (struct pf_assessment){.holds = true};
	experiment->tape.most = LONGEST_TAPE;
	if (is_long)
		pf_experiment_run(experiment, policy, size);
	for (const struct pf_node *output = experiment->model->block->parts[1];
	     output && experiment->outcome == PF_RAN; output = output->next) {
		struct pf_noise noise;

		if (!pf_tape_noise(&experiment->tape, pf_experiment_noise(experiment, output),
				   &noise))
			pf_experiment_stop(experiment, PF_FAULTY, output, "out of memory");
		judge(assessment, experiment, method, output, noise);
	}
}

static size_t trials_for(const struct pf_node *outputs)
{
	double trials = LEAST_TRIALS;

	for (; outputs; outputs = outputs->next)
		if (pf_node_is_named(outputs, "P"))
			trials = fmax(trials, RARE_EVENTS / outputs->parts[2]->number);
	return (size_t)fmin(trials, MOST_TRIALS);
}

/* The high end of the interval for the figure that an output limits; it overwrites NOISES. */
static bool is_clearly_met(const struct pf_node *output, double *noises, size_t trials,
			   double limit)
{
	const double count = (double)trials;
	double exceeded = 0;

	for (size_t i = 0; i < trials; i++) {
		noises[i] = fabs(noises[i]);
		exceeded += !(noises[i] <= limit);
	}
	if (pf_node_is_named(output, "P"))
		return exceeded < count &&
		       gsl_cdf_binomial_P((unsigned)exceeded, output->parts[2]->number,
					  (unsigned)trials) < 1 - CONFIDENCE;

	const bool is_variance = pf_node_is_named(output, "var");
	const double centre = is_variance ? gsl_stats_mean(noises, 1, trials) : 0;

	for (size_t i = 0; i < trials; i++)
		noises[i] = pow(fabs(noises[i] - centre), is_variance ? 2 : order_of(output));

	const double mean = gsl_stats_mean(noises, 1, trials);
	const double error = gsl_stats_sd(noises, 1, trials) / sqrt(count);

	return error * sqrt(LEAST_EFFECTIVE_TRIALS) <= mean &&
	       mean + gsl_cdf_ugaussian_Pinv(CONFIDENCE) * error < limit;
}

static double observed_noise(struct pf_experiment *experiment, const struct pf_node *output)
{
	const double noise = pf_experiment_noise(experiment, output).constant;
	const double original =
		experiment->memory[pf_meaning(experiment->model, output)].original.constant;

	return is_relative(output) && noise != 0 ? noise / fabs(original) : noise;
}

/* NOISES has TRIALS for each output. */
static void run_trials(struct pf_assessment *assessment, struct pf_experiment *experiment,
		       const struct pf_policy *policy, double size, double *noises, size_t trials)
{
	const struct pf_node *const outputs = experiment->model->block->parts[1];

	for (size_t trial = 0; trial < trials; trial++) {
		size_t place = trial;

		pf_experiment_run(experiment, policy, size);
		if (experiment->steps > MOST_SIMULATED_STEPS / trials)
			pf_experiment_stop(experiment, PF_FAULTY, experiment->model->loop,
					   "this is too long to simulate; try a smaller size");
		if (experiment->outcome != PF_RAN)
			return;
		assessment->steps += experiment->steps;
		for (const struct pf_node *output = outputs; output;
		     output = output->next, place += trials)
			noises[place] = observed_noise(experiment, output);
	}
	assessment->noise = (struct pf_noise){.mean = gsl_stats_mean(noises, 1, trials),
					      .variance = gsl_stats_variance(noises, 1, trials),
					      .squared_widths = NAN,
					      .least = NAN,
					      .most = NAN};
	for (const struct pf_node *output = outputs; output;
	     output = output->next, noises += trials)
		assessment->holds &= is_clearly_met(output, noises, trials,
						    pf_experiment_limit(experiment, output));
}

static void simulate(struct pf_assessment *assessment, struct pf_experiment *experiment,
		     const struct pf_policy *policy, double size)
{
	const struct pf_node *const outputs = experiment->model->block->parts[1];
	const size_t trials = trials_for(outputs);
	size_t count = 0;

	for (const struct pf_node *output = outputs; output; output = output->next)
		count++;

	double *const noises = calloc(count, trials * sizeof(*noises));
	gsl_rng *const random = gsl_rng_alloc(gsl_rng_taus2);

	experiment->random = random;
	if (noises)
		run_trials(assessment, experiment, policy, size, noises, trials);
	else
		pf_experiment_stop(experiment, PF_FAULTY, outputs, "out of memory");
	experiment->random = NULL;
	gsl_rng_free(random);
	free(noises);
}

enum pf_outcome pf_assess(struct pf_assessment *assessment, const struct pf_model *model,
			  enum pf_method method, const struct pf_policy *policy, double size)
{
	struct pf_experiment experiment;

	*assessment = (struct pf_assessment){.holds = true};
	if (!pf_experiment_begin(&experiment, model))
		return PF_FAULTY;
	if (method == PF_BY_SIMULATION)
		simulate(assessment, &experiment, policy, size);
	else
		calculate(assessment, &experiment, method, policy, size);
	assessment->steps += experiment.steps;
	assessment->iterations = experiment.iterations;
	assessment->kept = experiment.kept;
	assessment->fewest_trips = experiment.fewest_trips;
	assessment->most_trips = experiment.most_trips;
	pf_experiment_free(&experiment);
	return experiment.outcome;
}
