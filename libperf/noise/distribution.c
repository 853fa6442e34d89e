/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "noise/distribution.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <math.h>

#include "noise/fit.h"
#include "noise/sample.h"

typedef bool fitter(struct pf_quantities *, const double *, size_t, struct pf_error *);

/* A fit is rejected if it makes the data's least or greatest value rarer than this. */
#define RAREST_EXTREME 0.01

static fitter *const fits[] = {
	[PF_NORMAL] = pf_fit_normal, [PF_UNIFORM] = pf_fit_whole_range, [PF_GAMMA] = pf_fit_gamma};

const char *pf_distribution_fault(const struct pf_distribution *distribution)
{
	const double first = distribution->parameters[0], second = distribution->parameters[1];

	if (!isfinite(first) || !isfinite(second))
		return "a parameter is not finite";
	if (distribution->family == PF_NORMAL && second < 0)
		return "the variance is negative";
	if (distribution->family == PF_UNIFORM && first > second)
		return "the low end is above the high end";
	if (distribution->family == PF_GAMMA && (first <= 0 || second <= 0))
		return "the shape and the scale must be above 0";
	return NULL;
}

/* It is uniform within each bin. */
static struct pf_source histogram_source(const gsl_histogram_pdf *bins)
{
	const double low = bins->range[0], width = bins->range[1] - low;
	double mean = 0, squares = 0, cubes = 0;

	for (size_t i = 0; i < bins->n; i++) {
		const double middle = ((double)i + 0.5) * width;

		mean += (bins->sum[i + 1] - bins->sum[i]) * middle;
		squares += (bins->sum[i + 1] - bins->sum[i]) * middle * middle;
	}
	for (size_t i = 0; i < bins->n; i++)
		cubes += (bins->sum[i + 1] - bins->sum[i]) *
			 pow(fabs(((double)i + 0.5) * width - mean) + width / 2, 3);

	return pf_bounded_source(low + mean, squares - mean * mean + width * width / 12, cubes, low,
				 bins->range[bins->n]);
}

/* Its third absolute moment is at most the root of the second times the fourth. */
static struct pf_source gamma_source(double shape, double scale)
{
	const double variance = shape * scale * scale;
	const double cubes = variance * scale * sqrt(3 * (shape + 2));

	return (struct pf_source){shape * scale, variance, NAN, NAN,
				  .departure = {variance, cubes, scale, 0}};
}

static struct pf_source stated_source(const struct pf_distribution *distribution)
{
	const double first = distribution->parameters[0], second = distribution->parameters[1];

	switch (distribution->family) {
	case PF_NORMAL:
		return pf_normal_source(first, second);
	case PF_UNIFORM:
		return pf_uniform_source(first, second);
	case PF_GAMMA:
		return gamma_source(first, second);
	default:
		return histogram_source(distribution->histogram);
	}
}

struct pf_source pf_distribution_source(const struct pf_distribution *distribution)
{
	struct pf_source source = stated_source(distribution);

	source.unseen = distribution->unseen;
	return source;
}

double pf_distribution_draw(const struct pf_distribution *distribution, const gsl_rng *random)
{
	const double first = distribution->parameters[0], second = distribution->parameters[1];
	const gsl_histogram_pdf *const bins = distribution->histogram;

	switch (distribution->family) {
	case PF_NORMAL:
		return first + gsl_ran_gaussian_ziggurat(random, sqrt(second));
	case PF_UNIFORM:
		return gsl_ran_flat(random, first, second);
	case PF_GAMMA:
		return gsl_ran_gamma(random, first, second);
	default:
		/* Rounding leaves the last of the running sums near 1, and not at it. */
		return gsl_histogram_pdf_sample(bins, gsl_rng_uniform(random) *
							      fmin(1, bins->sum[bins->n]));
	}
}

double pf_distribution_below(const struct pf_distribution *distribution, double x)
{
	const double first = distribution->parameters[0], second = distribution->parameters[1];

	switch (distribution->family) {
	case PF_NORMAL:
		return gsl_cdf_gaussian_P(x - first, sqrt(second));
	case PF_UNIFORM:
		return gsl_cdf_flat_P(x, first, second);
	default:
		return gsl_cdf_gamma_P(x, first, second);
	}
}

gsl_histogram *pf_histogram_of(const struct pf_numbers *sorted)
{
	const double low = sorted->values[0], high = sorted->values[sorted->count - 1];
	const size_t count = (size_t)ceil(sqrt((double)sorted->count));

	if (!(low < high) || !isfinite(high - low))
		return NULL;

	gsl_histogram *const bins = gsl_histogram_alloc(count);

	gsl_histogram_set_ranges_uniform(bins, low, high);
	for (size_t i = 0; i < sorted->count; i++)
		bins->bin[(size_t)fmin((sorted->values[i] - low) / (high - low) * (double)count,
				       (double)count - 1)]++;
	return bins;
}

static bool fit_histogram(struct pf_distribution *distribution, const struct pf_numbers *data,
			  struct pf_error *error)
{
	gsl_histogram *const bins = pf_histogram_of(data);

	if (!bins)
		return pf_fail(error, "a histogram needs values that differ by a finite amount");
	*distribution = (struct pf_distribution){PF_HISTOGRAM,
						 .histogram = gsl_histogram_pdf_alloc(bins->n)};
	gsl_histogram_pdf_init(distribution->histogram, bins);
	gsl_histogram_free(bins);
	return true;
}

/* Also gives its DISTANCE from the data. */
static bool fit_family(struct pf_distribution *distribution, double *distance,
		       const struct pf_numbers *data, struct pf_error *error)
{
	struct pf_quantities fit = {0};

	if (!fits[distribution->family](&fit, data->values, data->count, error))
		return false;
	distribution->parameters[0] = fit.items[0].value;
	distribution->parameters[1] = fit.items[1].value;
	if (distribution->family == PF_NORMAL)
		distribution->parameters[1] *= distribution->parameters[1];
	*distance = pf_quantity(&fit, "ks");
	return true;
}

double pf_distribution_closest(struct pf_distribution *closest, const struct pf_numbers *sorted)
{
	double least = NAN, distance;
	struct pf_error ignored;

	for (enum pf_family family = PF_NORMAL; family < PF_HISTOGRAM; family++) {
		struct pf_distribution candidate = {.family = family};

		if (fit_family(&candidate, &distance, sorted, &ignored) && !isnan(distance) &&
		    !(distance >= least)) {
			least = distance;
			*closest = candidate;
		}
	}
	return least;
}

/* The Kolmogorov-Smirnov test is blind to a few values far out, which decide the noise. */
static bool explains_extremes(const struct pf_distribution *fit, const struct pf_numbers *sorted)
{
	const double least = RAREST_EXTREME / (double)sorted->count;

	return fit->family == PF_UNIFORM ||
	       (pf_distribution_below(fit, sorted->values[0]) > least &&
		pf_distribution_below(fit, sorted->values[sorted->count - 1]) < 1 - least);
}

static bool fit_data(struct pf_distribution *distribution, const struct pf_numbers *data,
		     struct pf_error *error)
{
	double distance;

	switch (distribution->family) {
	case PF_BEST_FIT:
		return (pf_distribution_closest(distribution, data) <
				pf_chance_distance(data->count) &&
			explains_extremes(distribution, data)) ||
		       fit_histogram(distribution, data, error);
	case PF_HISTOGRAM:
		return fit_histogram(distribution, data, error);
	default:
		return fit_family(distribution, &distance, data, error);
	}
}

bool pf_distribution_fit(struct pf_distribution *distribution, const char *path,
			 struct pf_error *error)
{
	struct pf_numbers data = {0};
	const bool done = pf_numbers_read(&data, path, error) &&
			  ((pf_sort_sample(&data, error) && fit_data(distribution, &data, error)) ||
			   pf_fail_at(error, path, 0, "%s", error->message));

	if (done)
		distribution->unseen = pf_sample_source(data.values, data.count).unseen;
	pf_numbers_free(&data);
	return done;
}

void pf_distribution_free(struct pf_distribution *distribution)
{
	if (distribution->histogram)
		gsl_histogram_pdf_free(distribution->histogram);
}
