/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * D is the sum of c_i X_i, where c_i is an iteration's excess.  Each model rewrites that
 * as a sum over independent sources.
 */
#include "noise/sum.h"

#include <math.h>

/* How many of the first COUNT iterations run. */
static uint64_t runs_before(const struct pf_selection *selection, uint64_t count)
{
	const uint64_t skipped = selection->n - selection->m;

	switch (selection->kind) {
	case PF_RUN_LARGE:
		return (count + selection->k - 1) / selection->k;
	case PF_RUN_SMALL:
		return count - count / selection->k;
	case PF_RUN_LAST:
		return count > skipped ? count - skipped : 0;
	default:
		return count < selection->m ? count : selection->m;
	}
}

/* From counts, since a running sum of ten million excesses would drift. */
static double excess_between(const struct pf_selection *selection, uint64_t from, uint64_t to)
{
	return selection->weight *
		       (double)(runs_before(selection, to) - runs_before(selection, from)) -
	       (double)(to - from);
}

static bool is_unbiased(const struct pf_selection *selection)
{
	return selection->weight == (double)selection->n / (double)selection->m;
}

/* The total excess, which with weights of n/m is 0 and not a rounding error. */
static double total_excess(const struct pf_selection *selection)
{
	return is_unbiased(selection) ? 0 : excess_between(selection, 0, selection->n);
}

static struct pf_noise independent_noise(const struct pf_source *source,
					 const struct pf_selection *selection)
{
	struct pf_noise noise = PF_NO_NOISE;

	pf_noise_add(&noise, source, selection->weight - 1, (double)selection->m);
	pf_noise_add(&noise, source, -1, (double)(selection->n - selection->m));
	noise.mean = source->mean * total_excess(selection);
	return noise;
}

static struct pf_noise overlapping_noise(const struct pf_terms *terms,
					 const struct pf_selection *selection)
{
	const uint64_t n = selection->n, window = terms->window;
	struct pf_noise noise = PF_NO_NOISE;

	for (uint64_t end = 1; end < n + window; end++)
		pf_noise_add(&noise, &terms->source,
			     excess_between(selection, end > window ? end - window : 0,
					    end < n ? end : n),
			     1);
	noise.mean = terms->source.mean * (double)window * total_excess(selection);
	return noise;
}

static struct pf_noise walking_noise(const struct pf_terms *terms,
				     const struct pf_selection *selection)
{
	struct pf_noise noise = PF_NO_NOISE;

	for (uint64_t step = 0; step < selection->n; step++)
		pf_noise_add(&noise, &terms->source, excess_between(selection, step, selection->n),
			     1);
	pf_noise_shift(&noise, terms->start * total_excess(selection));
	return noise;
}

/* The covariances of each term with all before it follow from the last term's. */
static struct pf_noise autoregressive_noise(const struct pf_terms *terms,
					    const struct pf_selection *selection)
{
	long double squares = 0, moment = 0, earlier = 0;

	for (uint64_t i = 0; i < selection->n; i++) {
		const double excess = pf_selection_excess(selection, i);

		squares += excess * (excess + 2 * earlier);
		moment += excess * (long double)(i + 1);
		earlier = terms->correlation * (earlier + excess);
	}
	return (struct pf_noise){
		.mean = terms->source.mean * total_excess(selection) +
			terms->slope * (double)moment,
		.variance = terms->source.variance * fmax(0, (double)squares),
		.squared_widths = NAN,
		.least = NAN,
		.most = NAN,
		.is_near_normal = true,
	};
}

static struct pf_noise fixed_noise(const struct pf_terms *terms,
				   const struct pf_selection *selection)
{
	switch (terms->kind) {
	case PF_OVERLAPPING:
		return overlapping_noise(terms, selection);
	case PF_WALKING:
		return walking_noise(terms, selection);
	case PF_AUTOREGRESSIVE:
		return autoregressive_noise(terms, selection);
	case PF_INDEPENDENT:
		break;
	}
	return independent_noise(&terms->source, selection);
}

static struct pf_totals totals_of(const struct pf_terms *terms, uint64_t count)
{
	/* To count every term twice is to add the whole sum. */
	const struct pf_selection twice = {PF_RUN_FIRST, count, count, 0, 2};
	const struct pf_noise sum = fixed_noise(terms, &twice);
	const double n = (double)count;

	/* The most sources in a term, and their average number. */
	const double most = terms->kind == PF_WALKING	    ? n
			    : terms->kind == PF_OVERLAPPING ? (double)terms->window
							    : 1;
	const double average = terms->kind == PF_WALKING ? (n + 1) / 2 : most;

	return (struct pf_totals){
		.mean = sum.mean,
		.variance = sum.variance,
		.variances = n * average * terms->source.variance,
		.mean_spread = terms->slope * terms->slope * n * (n * n - 1) / 12,
		.width = most * (terms->source.high - terms->source.low),
		.unseen = sum.unseen,
	};
}

struct pf_noise pf_random_noise(const struct pf_totals *totals,
				const struct pf_selection *selection)
{
	const double n = (double)selection->n, m = (double)selection->m;
	const double scale = is_unbiased(selection) ? 1 : selection->weight * m / n;
	const double spread = totals->variances - totals->variance / n + totals->mean_spread;
	const double sampling = n > m ? n * (n - m) / m * fmax(0, spread) / (n - 1) : 0;
	const double worst = scale == 1 ? (n - m) * totals->width : NAN;
	struct pf_unseen unseen = totals->unseen;

	unseen.reach *= fmax(1, selection->weight - 1);
	unseen.mean_error *= scale - 1;
	return (struct pf_noise){
		.mean = (scale - 1) * totals->mean,
		.variance = scale * scale * sampling + (scale - 1) * (scale - 1) * totals->variance,
		.squared_widths = NAN,
		.least = -worst,
		.most = worst,
		.is_near_normal = n == m,
		.unseen = unseen,
	};
}

struct pf_noise pf_sum_noise(const struct pf_terms *terms, const struct pf_selection *selection)
{
	if (selection->kind != PF_RUN_RANDOM || terms->kind == PF_INDEPENDENT)
		return fixed_noise(terms, selection);

	const struct pf_totals totals = totals_of(terms, selection->n);

	return pf_random_noise(&totals, selection);
}
