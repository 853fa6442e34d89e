/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "noise/fit.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sf_psi.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* Each halves an interval that starts as wide as its lower end. */
#define BISECTIONS 60

/* Beyond this shape a gamma distribution is normal, and GSL's series no longer converges. */
#define MOST_SHAPE 1e6

bool pf_sort_sample(struct pf_numbers *data, struct pf_error *error)
{
	if (!data->count)
		return pf_fail(error, "there are no numbers to fit");
	for (size_t i = 0; i < data->count; i++)
		if (!isfinite(data->values[i]))
			return pf_fail(error, "number %zu is not finite", i + 1);
	gsl_sort(data->values, 1, data->count);
	return true;
}

double pf_quantile(const double *values, size_t count, double p)
{
	/* 0.95 * 20 must not come to a little more than 19. */
	const double rank = ceil(p * (double)count * (1 - 1e-12));

	return values[rank < 1 ? 0 : (size_t)rank - 1];
}

static double deviation_of(const double *values, size_t count)
{
	return gsl_stats_sd_with_fixed_mean(values, 1, count, gsl_stats_mean(values, 1, count));
}

void pf_describe_sample(struct pf_quantities *quantities, const double *values, size_t count)
{
	const double mean = gsl_stats_mean(values, 1, count),
		     deviation = deviation_of(values, count);

	pf_quantity_add(quantities, "count", (double)count);
	pf_quantity_add(quantities, "mean", mean);
	pf_quantity_add(quantities, "var", deviation * deviation);
	pf_quantity_add(quantities, "sd", deviation);
	pf_quantity_add(quantities, "skewness",
			deviation > 0 ? gsl_stats_skew_m_sd(values, 1, count, mean, deviation) : 0);
	pf_quantity_add(quantities, "min", values[0]);
	pf_quantity_add(quantities, "p95", pf_quantile(values, count, 0.95));
	pf_quantity_add(quantities, "p99", pf_quantile(values, count, 0.99));
	pf_quantity_add(quantities, "max", values[count - 1]);
}

static double distance_from(const double *values, size_t count,
			    double (*share_below)(double x, double a, double b), double a, double b)
{
	double distance = 0;

	for (size_t i = 0; i < count; i++) {
		const double expected = share_below(values[i], a, b) * (double)count;

		distance = fmax(distance, fmax(expected - (double)i, (double)(i + 1) - expected));
	}
	return distance / (double)count;
}

static double normal_below(double x, double mean, double deviation)
{
	return gsl_cdf_gaussian_P(x - mean, deviation);
}

static bool need_variety(const double *values, size_t count, struct pf_error *error)
{
	return values[0] < values[count - 1] ||
	       pf_fail(error, "a distribution cannot be fitted to values that are all the same");
}

bool pf_fit_normal(struct pf_quantities *quantities, const double *values, size_t count,
		   struct pf_error *error)
{
	const double mean = gsl_stats_mean(values, 1, count),
		     deviation = deviation_of(values, count);

	if (!need_variety(values, count, error))
		return false;
	pf_quantity_add(quantities, "mu", mean);
	pf_quantity_add(quantities, "sigma", deviation);
	pf_quantity_add(quantities, "ks",
			distance_from(values, count, normal_below, mean, deviation));
	return true;
}

void pf_usual_range(double range[2], const double *values, size_t count)
{
	const bool has_negative = values[0] < 0;

	range[0] = has_negative ? pf_quantile(values, count, 0.025) : 0;
	range[1] = pf_quantile(values, count, has_negative ? 0.975 : 0.95);
}

double pf_chance_distance(size_t count)
{
	return 1.36 / sqrt((double)count);
}

static bool fit_range(struct pf_quantities *quantities, const double *values, size_t count,
		      const double range[2], struct pf_error *error)
{
	if (!need_variety(values, count, error))
		return false;
	pf_quantity_add(quantities, "a", range[0]);
	pf_quantity_add(quantities, "b", range[1]);
	pf_quantity_add(quantities, "ks",
			distance_from(values, count, gsl_cdf_flat_P, range[0], range[1]));
	return true;
}

bool pf_fit_uniform(struct pf_quantities *quantities, const double *values, size_t count,
		    struct pf_error *error)
{
	double range[2];

	pf_usual_range(range, values, count);
	return fit_range(quantities, values, count, range, error);
}

bool pf_fit_whole_range(struct pf_quantities *quantities, const double *values, size_t count,
			struct pf_error *error)
{
	return fit_range(quantities, values, count, (double[]){values[0], values[count - 1]},
			 error);
}

/* Solves log(shape) - digamma(shape) = GAP, whose left side falls. */
static double likeliest_shape(double gap)
{
	double low = 1 / (2 * gap), high = 1 / gap;

	for (int i = 0; i < BISECTIONS; i++) {
		const double middle = (low + high) / 2;

		if (log(middle) - gsl_sf_psi(middle) > gap)
			low = middle;
		else
			high = middle;
	}
	return (low + high) / 2;
}

bool pf_fit_gamma(struct pf_quantities *quantities, const double *values, size_t count,
		  struct pf_error *error)
{
	const double mean = gsl_stats_mean(values, 1, count);
	double gap = 0;

	if (values[0] <= 0)
		return pf_fail(error, "a gamma fit needs positive data, and one value is %g",
			       values[0]);
	for (size_t i = 0; i < count; i++)
		gap += (log(mean) - log(values[i])) / (double)count;
	if (!need_variety(values, count, error))
		return false;
	if (gap < 1 / (2 * MOST_SHAPE))
		return pf_fail(error,
			       "the values vary too little for a gamma fit; use a normal one");

	const double shape = likeliest_shape(gap);

	pf_quantity_add(quantities, "alpha", shape);
	pf_quantity_add(quantities, "theta", mean / shape);
	pf_quantity_add(quantities, "ks",
			distance_from(values, count, gsl_cdf_gamma_P, shape, mean / shape));
	return true;
}
