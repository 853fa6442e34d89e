/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "noise/solve.h"

#include <inttypes.h>
#include <math.h>

/* A guard is tried at each size up to the first, and then at ever fewer up to the second. */
#define DENSE_SIZES 1000
#define LARGEST_SIZE 100000
#define SIZE_GROWTH 1.25

/* Over the last tenfold of sizes, a figure that gains more than this on its limit will reach it. */
#define MOST_GAIN 1.02
#define NEGLIGIBLE_CLOSENESS 1e-6

/* A block that takes more, for each unit of its size, is too slow to try at so many. */
#define MOST_STEPS_PER_UNIT 200

/* A loop of unknown size keeps at least one iteration in this many. */
#define MOST_GUARDED_PERIOD 64

/* The mildest perforation skips one in this many. */
#define MOST_SMALL_PERIOD 16

/* Steps that trying one period after another may take, and the largest that a knob can name. */
#define MOST_EFFORT 300000000
#define MOST_PERIOD 1000000

static bool try(struct pf_solution *solution, const struct pf_model *model, double size)
{
	return pf_assess(&solution->assessment, model, solution->method, &solution->policy, size) ==
	       PF_RAN;
}

static uint64_t size_below(uint64_t size)
{
	return size > DENSE_SIZES ? (uint64_t)fmax(DENSE_SIZES, (double)size / SIZE_GROWTH)
				  : size - 1;
}

static bool can_be_guarded(const struct pf_model *model, const struct pf_assessment *usual,
			   uint64_t size)
{
	const char *const name = model->symbols[model->size].name;

	for (const struct pf_node *step = model->loop->parts[2]; step; step = step->next)
		if (step->operation != '+' && step->operation != '-')
			return pf_spec_fail(model->spec, step->span,
					    "a guard needs a step by += or -=; give %s with --set",
					    name);
	return usual->steps / MOST_STEPS_PER_UNIT <= size ||
	       pf_spec_fail(model->spec, model->loop->span,
			    "this takes too long to try at every size; give %s with --set", name);
}

/* Clears FOUND if a size beyond those that are tried would fail. */
static bool check_trend(struct pf_solution *solution, const struct pf_model *model,
			uint64_t largest)
{
	struct pf_solution near = *solution, far = *solution;

	if (!try(&near, model, floor((double)largest / 10)) || !try(&far, model, (double)largest))
		return false;
	for (size_t i = 0; i < far.assessment.outputs; i++)
		solution->found &=
			far.assessment.closeness[i] <
			fmax(NEGLIGIBLE_CLOSENESS, MOST_GAIN * near.assessment.closeness[i]);
	return true;
}

/* Noise need not fall with the size, so this goes down from the largest until one fails. */
bool pf_find_guard(struct pf_solution *solution, const struct pf_model *model, uint64_t usual_size)
{
	struct pf_solution trial = *solution;
	const uint64_t largest = usual_size > LARGEST_SIZE ? usual_size : LARGEST_SIZE;
	uint64_t trips = UINT64_MAX;

	if (!try(solution, model, (double)usual_size) ||
	    !can_be_guarded(model, &solution->assessment, usual_size))
		return false;
	solution->found = solution->assessment.holds;
	if (solution->found && !check_trend(solution, model, largest))
		return false;
	for (uint64_t size = largest; solution->found && size; size = size_below(size)) {
		if (!try(&trial, model, (double)size))
			return false;
		if (trial.assessment.fewest_trips < trial.assessment.most_trips ||
		    trial.assessment.most_trips > trips)
			return pf_spec_fail(
				model->spec, model->loop->span,
				"a guard needs trips that grow with %s, and follow from it alone; "
				"give it with --set",
				model->symbols[model->size].name);

		/* Up to one iteration, perforation changes nothing. */
		if (!trial.assessment.holds && trial.assessment.most_trips > 1) {
			solution->guard = trips + (trips == trial.assessment.most_trips);
			solution->found = size < usual_size &&
					  solution->guard <= solution->assessment.most_trips;
			return true;
		}
		trips = trial.assessment.most_trips;
	}
	solution->guard = 0;
	return true;
}

static bool try_policy(struct pf_solution *solution, const struct pf_model *model,
		       const struct pf_goal *goal, struct pf_policy policy)
{
	solution->policy = policy;
	if (model->size != PF_NO_SYMBOL && goal->speedup == 0)
		return pf_find_guard(solution, model, goal->usual_size);
	if (!try(solution, model, (double)goal->usual_size))
		return false;
	solution->found = solution->assessment.holds;
	if (solution->method == PF_BY_SIMULATION)
		fprintf(goal->progress, "simulated %" PRIu64 " of %" PRIu64 " iterations%s: %s\n",
			solution->assessment.kept, solution->assessment.iterations,
			policy.extrapolates ? ", extrapolated" : "",
			solution->found ? "acceptable" : "too noisy");
	return true;
}

static bool has_sums(const struct pf_model *model)
{
	for (size_t i = 0; i < model->symbol_count; i++)
		if (model->symbols[i].is_sum)
			return true;
	return false;
}

/* With extrapolation first, until one is found. */
static bool try_period(struct pf_solution *solution, const struct pf_model *model,
		       const struct pf_goal *goal, enum pf_selection_kind kind, uint64_t k)
{
	for (int extrapolates = has_sums(model); extrapolates >= 0 && !solution->found;
	     extrapolates--)
		if (!try_policy(
			    solution, model, goal,
			    (struct pf_policy){.kind = kind, .k = k, .extrapolates = extrapolates}))
			return false;
	return true;
}

/* As many as there is time for, from the assessment of the whole loop. */
static uint64_t largest_period(const struct pf_assessment *whole)
{
	const double affordable = fmax(MOST_EFFORT / 4 / (double)whole->steps, MOST_SMALL_PERIOD);

	return (uint64_t)fmin(fmin((double)whole->most_trips, affordable), MOST_PERIOD);
}

/* The noise of correlated terms is not monotone in the period, so there is no bisecting. */
static bool find_fastest(struct pf_solution *solution, const struct pf_model *model,
			 const struct pf_goal *goal)
{
	const uint64_t trips = solution->assessment.most_trips;
	uint64_t k = largest_period(&solution->assessment);

	if (model->size != PF_NO_SYMBOL && k > MOST_GUARDED_PERIOD)
		k = MOST_GUARDED_PERIOD;
	for (; k >= 2; k--)
		if (!try_period(solution, model, goal, PF_RUN_LARGE, k))
			return false;
	for (k = 3; k <= MOST_SMALL_PERIOD && k <= trips; k++)
		if (!try_period(solution, model, goal, PF_RUN_SMALL, k))
			return false;
	return true;
}

static double mean_square(const struct pf_noise *noise)
{
	return noise->variance + noise->mean * noise->mean;
}

/* Keeps the policy as the BEST if it is fast enough, and clearly the quietest so far. */
static bool consider(struct pf_solution *best, const struct pf_model *model,
		     const struct pf_goal *goal, struct pf_policy policy)
{
	struct pf_solution trial = *best;

	for (int extrapolates = has_sums(model); extrapolates >= 0; extrapolates--) {
		policy.extrapolates = extrapolates;
		if (!try_policy(&trial, model, goal, policy))
			return false;
		trial.found = (double)trial.assessment.kept * goal->speedup <=
			      (double)trial.assessment.iterations;
		if (trial.found &&
		    (!best->found || mean_square(&trial.assessment.noise) <
					     mean_square(&best->assessment.noise) * (1 - 1e-9)))
			*best = trial;
	}
	return true;
}

static bool find_quietest(struct pf_solution *best, const struct pf_model *model,
			  const struct pf_goal *goal)
{
	const uint64_t trips = best->assessment.most_trips,
		       first = (uint64_t)fmax(2, goal->speedup);
	const uint64_t last = first + largest_period(&best->assessment);
	const uint64_t out_of = trips < MOST_PERIOD ? trips : MOST_PERIOD;
	const uint64_t kept = (uint64_t)((double)out_of / goal->speedup);
	bool done = true;

	for (uint64_t k = first; done && k <= last && k <= out_of; k++)
		done = consider(best, model, goal,
				(struct pf_policy){.kind = PF_RUN_LARGE, .k = k});
	for (uint64_t k = 3; done && k <= MOST_SMALL_PERIOD; k++)
		done = consider(best, model, goal,
				(struct pf_policy){.kind = PF_RUN_SMALL, .k = k});
	for (enum pf_selection_kind kind = PF_RUN_FIRST; done && kept && kind <= PF_RUN_LAST;
	     kind++)
		done = consider(best, model, goal,
				(struct pf_policy){
					.kind = kind, .skipped = out_of - kept, .out_of = out_of});
	return done;
}

/* A run that skips nothing shows how long the loop is, and whether formulas will do. */
static bool survey(struct pf_solution *solution, const struct pf_model *model,
		   const struct pf_goal *goal)
{
	const struct pf_policy whole = {.kind = PF_RUN_LARGE, .k = 1};
	const double size = (double)goal->usual_size;
	struct pf_error *const error = model->spec->error;
	enum pf_outcome outcome = PF_NOT_LINEAR;

	pf_fail(error, "%s", model->spec->path);
	if (goal->method != PF_BY_SIMULATION)
		outcome = pf_assess(&solution->assessment, model, goal->method, &whole, size);
	if (outcome != PF_NOT_LINEAR)
		return outcome == PF_RAN;
	if (model->size != PF_NO_SYMBOL && goal->speedup == 0) {
		const struct pf_error cause = *error;

		return pf_fail(error, "%s; a simulation needs --set %s=NUMBER", cause.message,
			       model->symbols[model->size].name);
	}
	solution->method = PF_BY_SIMULATION;
	return pf_assess(&solution->assessment, model, solution->method, &whole, size) == PF_RAN;
}

bool pf_solve(struct pf_solution *solution, const struct pf_model *model,
	      const struct pf_goal *goal)
{
	*solution = (struct pf_solution){.method = goal->method};
	if (!survey(solution, model, goal))
		return false;
	return goal->speedup > 0 ? find_quietest(solution, model, goal)
				 : find_fastest(solution, model, goal);
}
