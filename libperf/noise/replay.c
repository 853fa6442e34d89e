/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "noise/replay.h"

#include <math.h>
#include <stdlib.h>

#include "runtime/schedule.h"

/* Of the pairs of neighbouring candidates, those whose costs and sums must agree in order. */
#define LEAST_AGREEMENT 0.8

/* A 0, the cost and the best so far. */
#define COMPARISON_WORDS 3

struct total {
	double whole, kept;
	uint64_t n, m;
};

struct candidate {
	struct total sum;
	double cost, best;
};

/* Through the candidates of an argmin. */
struct cursor {
	size_t part, comparison; /* the next of each */
	size_t parts_each, left; /* of the present batch */
	size_t batch_end;
};

static void add_series(struct total *total, const struct pf_series *series,
		       const struct pf_knob *knob)
{
	for (size_t i = 0; i < series->count; i++) {
		const bool keeps = !knob || pf_keeps(knob->strategy, knob->rate, i, series->count);

		total->whole += pf_term(series, i);
		total->kept += keeps ? pf_term(series, i) : 0;
		total->m += keeps;
	}
	total->n += series->count;
}

/* Of an argmin: false at a comparison, and where the execution was cut short. */
static bool take_part(struct pf_series *series, const struct pf_execution *execution, size_t *at)
{
	const uint64_t count = *at < execution->length ? execution->words[*at].count : 0;

	if (!count || count >= execution->length - *at)
		return false;
	*series = (struct pf_series){execution->words + *at + 1, count, 1};
	*at += count + 1;
	return true;
}

static bool is_at_comparison(const struct pf_execution *execution, size_t at)
{
	return at + COMPARISON_WORDS <= execution->length && !execution->words[at].count;
}

bool pf_next_series(struct pf_series *series, const struct pf_execution *execution,
		    enum pf_pattern pattern, size_t *at)
{
	const size_t stride = pattern == PF_SUM_DIVISION ? 2 : 1;

	if (pattern != PF_ARGMIN_SUM) {
		*series = (struct pf_series){execution->words + stride - 1,
					     execution->length / stride, stride};
		return !(*at)++;
	}
	while (is_at_comparison(execution, *at))
		*at += COMPARISON_WORDS;
	return take_part(series, execution, at);
}

/*
 * Fast code works out several costs and then compares each, so the comparisons share the
 * sums before them.  If those do not divide evenly, the first has them all.
 */
static bool start_batch(struct cursor *at, const struct pf_execution *execution)
{
	size_t parts = 0, comparisons = 0;

	at->part = at->batch_end;
	for (struct pf_series part; take_part(&part, execution, &at->batch_end);)
		parts++;
	at->comparison = at->batch_end;
	for (; is_at_comparison(execution, at->batch_end); at->batch_end += COMPARISON_WORDS)
		comparisons++;
	if (!comparisons)
		return false;
	at->left = parts % comparisons ? 1 : comparisons;
	at->parts_each = parts / at->left;
	return true;
}

/* A comparison without any sum makes no candidate. */
static bool next_candidate(struct candidate *candidate, const struct pf_execution *execution,
			   const struct pf_knob *knob, struct cursor *at)
{
	do {
		struct pf_series part;

		if (!at->left && !start_batch(at, execution))
			return false;
		*candidate =
			(struct candidate){.cost = execution->words[at->comparison + 1].number,
					   .best = execution->words[at->comparison + 2].number};
		for (size_t i = 0; i < at->parts_each && take_part(&part, execution, &at->part);
		     i++)
			add_series(&candidate->sum, &part, knob);
		at->comparison += COMPARISON_WORDS;
		at->left--;
	} while (!candidate->sum.n || !isfinite(candidate->sum.whole));
	return true;
}

static int order(double a, double b)
{
	return (a > b) - (a < b);
}

int pf_argmin_orientation(const struct pf_sample *sample)
{
	double pairs = 0, agreeing = 0, rises = 0;

	for (size_t i = 0; i < sample->count; i++) {
		struct candidate last, next;
		struct cursor at = {0};

		if (!next_candidate(&last, &sample->executions[i], NULL, &at))
			continue;
		for (; next_candidate(&next, &sample->executions[i], NULL, &at); last = next) {
			const int both =
				order(next.cost, last.cost) * order(next.sum.whole, last.sum.whole);

			pairs += both != 0;
			agreeing += both > 0;
			rises += order(next.best, last.best);
		}
	}
	if (fmax(agreeing, pairs - agreeing) <= LEAST_AGREEMENT * pairs)
		return 0;
	return (2 * agreeing > pairs) == (rises <= 0) ? 1 : -1;
}

bool pf_is_extrapolated(const struct pf_sample *sample, const struct pf_knob *knob)
{
	return knob->extrapolate || (sample->flags & PF_RECORD_TALLIED);
}

static struct pf_outcome replay_sum(const struct pf_sample *sample,
				    const struct pf_execution *execution,
				    const struct pf_knob *knob)
{
	struct total sum = {0};

	add_series(&sum, &(struct pf_series){execution->words, execution->length, 1}, knob);

	const double n = (double)sum.n, divisor = sample->pattern == PF_MEAN ? n : 1;
	const double weight = sum.m && pf_is_extrapolated(sample, knob) ? n / (double)sum.m : 1;

	return (struct pf_outcome){
		sum.whole / divisor,  (weight * sum.kept - sum.whole) / divisor, sum.n, sum.m, 1,
		execution->iterations};
}

/* Where nothing is left to divide by, the whole result is lost. */
static struct pf_outcome replay_division(const struct pf_execution *execution,
					 const struct pf_knob *knob)
{
	struct total x = {0}, y = {0};

	add_series(&x, &(struct pf_series){execution->words, execution->length / 2, 2}, knob);
	add_series(&y, &(struct pf_series){execution->words + 1, execution->length / 2, 2}, knob);

	const double original = x.whole / y.whole;

	return (struct pf_outcome){original, (y.kept != 0 ? x.kept / y.kept : 0) - original,
				   x.n,	     x.m,
				   1,	     execution->iterations};
}

static bool replay_argmin(struct pf_outcome *outcome, struct pf_numbers *skipped,
			  const struct pf_execution *execution, const struct pf_knob *knob,
			  int orientation)
{
	struct total least = {0}, chosen = {0};
	struct cursor at = {0};
	uint64_t count = 0;

	for (struct candidate next; next_candidate(&next, execution, knob, &at); count++) {
		if (!count || order(least.whole, next.sum.whole) == orientation)
			least = next.sum;
		if (!count || order(chosen.kept, next.sum.kept) == orientation)
			chosen = next.sum;
		if (!pf_numbers_append(skipped, next.sum.whole - next.sum.kept))
			return false;
	}
	*outcome = (struct pf_outcome){
		least.whole, fabs(chosen.whole - least.whole), chosen.n, chosen.m, count, chosen.n};
	return true;
}

bool pf_replay(struct pf_outcomes *outcomes, const struct pf_sample *sample,
	       const struct pf_knob *knob, struct pf_error *error)
{
	const int orientation =
		sample->pattern == PF_ARGMIN_SUM ? pf_argmin_orientation(sample) : 0;

	*outcomes =
		(struct pf_outcomes){.items = calloc(sample->count + 1, sizeof(*outcomes->items))};
	if (!outcomes->items)
		return pf_out_of_memory(error);
	for (size_t i = 0; i < sample->count; i++) {
		const struct pf_execution *const execution = &sample->executions[i];
		struct pf_outcome outcome = {0};

		if (pf_is_plain_sum(sample->pattern))
			outcome = replay_sum(sample, execution, knob);
		else if (sample->pattern == PF_SUM_DIVISION)
			outcome = replay_division(execution, knob);
		else if (orientation &&
			 !replay_argmin(&outcome, &outcomes->skipped, execution, knob, orientation))
			return pf_out_of_memory(error);
		if (outcome.n && isfinite(outcome.noise))
			outcomes->items[outcomes->count++] = outcome;
	}
	return true;
}

void pf_outcomes_free(struct pf_outcomes *outcomes)
{
	free(outcomes->items);
	pf_numbers_free(&outcomes->skipped);
}
