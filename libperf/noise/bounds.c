/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "noise/bounds.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_integration.h>
#include <gsl/gsl_sf_erf.h>
#include <math.h>

#include "base/array.h"

#define QUADRATURE_POINTS 200

/* Shevtsova's constant in the Berry-Esseen theorem, for terms that differ in distribution. */
#define BERRY_ESSEEN 0.56

/* Tangents to a normal tail are tried at these distances below its quantile, in deviations. */
#define FARTHEST_TANGENT 8.0
#define TANGENT_RATIO 0.8
#define TANGENTS 40

static bool has_normal_sources(const struct pf_noise *noise)
{
	return noise->variance == 0 || (noise->has_sources && noise->departure.variance == 0);
}

bool pf_is_normal(const struct pf_noise *noise)
{
	return has_normal_sources(noise) && noise->unseen.chance == 0;
}

/* The most that ln E exp(RATE * X) can be, where X has that VARIANCE and its tail that SCALE. */
static double log_generating(double variance, double scale, double rate)
{
	return scale * rate < 1 ? variance * rate * rate / (2 * (1 - scale * rate)) : INFINITY;
}

/*
 * Chernoff's bound, but for only the part of D that is not normal.  The normal part's tail
 * is log-concave, so it lies below the exponential that touches it at any X.
 */
static double tangent_bound(const struct pf_noise *noise, double scale, double eps)
{
	const double deviation = sqrt(fmax(0, noise->variance - noise->departure.variance));
	const double quantile = gsl_cdf_ugaussian_Qinv(eps);
	double least = INFINITY;

	for (int i = 0; deviation > 0 && i < TANGENTS; i++) {
		const double x = quantile - FARTHEST_TANGENT * pow(TANGENT_RATIO, i);
		const double rate = gsl_sf_hazard(x) / deviation;
		const double exponent = log(gsl_cdf_ugaussian_Q(x) / eps) +
					log_generating(noise->departure.variance, scale, rate);

		least = fmin(least, deviation * x + exponent / rate);
	}
	return least;
}

/* How far D may stray from its mean towards the side whose tail has that SCALE. */
static double one_sided_bound(const struct pf_noise *noise, double scale, double eps)
{
	const double v = noise->variance, rarity = -log(eps);
	const double left = eps - BERRY_ESSEEN * noise->departure.cubes / (v * sqrt(v));
	const double bernstein = sqrt(2 * v * rarity) + scale * rarity;
	const double berry_esseen = left > 0 ? gsl_cdf_ugaussian_Qinv(left) * sqrt(v) : INFINITY;

	return fmin(fmin(bernstein, berry_esseen), tangent_bound(noise, scale, eps));
}

static double normal_bound(const struct pf_noise *noise, double eps)
{
	return fabs(noise->mean) + gsl_cdf_ugaussian_Qinv(eps / 2) * sqrt(noise->variance);
}

static double chebyshev_bound(const struct pf_noise *noise, double eps)
{
	return fabs(noise->mean) + sqrt(noise->variance / eps);
}

static double hoeffding_bound(const struct pf_noise *noise, double eps)
{
	return fabs(noise->mean) + sqrt(noise->squared_widths * log(2 / eps) / 2);
}

static double tightest_bound(const struct pf_noise *noise, double eps)
{
	const double classic = fmin(fmin(chebyshev_bound(noise, eps), hoeffding_bound(noise, eps)),
				    fmax(noise->most, -noise->least));

	if (has_normal_sources(noise))
		return normal_bound(noise, eps);
	if (!noise->has_sources)
		return classic;

	const double above = one_sided_bound(noise, noise->departure.rise, eps / 2) + noise->mean;
	const double below = one_sided_bound(noise, noise->departure.fall, eps / 2) - noise->mean;

	return fmin(fmax(above, below), classic);
}

static double normal_moment(const struct pf_noise *noise, double order)
{
	if (order == 1)
		return pf_absolute_mean(noise);

	gsl_integration_fixed_workspace *const rule = gsl_integration_fixed_alloc(
		gsl_integration_fixed_hermite, QUADRATURE_POINTS, 0, 0.5, 0, 0);
	const double *const points = gsl_integration_fixed_nodes(rule);
	const double *const weights = gsl_integration_fixed_weights(rule);
	double sum = 0;

	for (size_t i = 0; i < QUADRATURE_POINTS; i++)
		sum += weights[i] *
		       pow(fabs(noise->mean + sqrt(noise->variance) * points[i]), order);
	gsl_integration_fixed_free(rule);
	return sum / sqrt(2 * M_PI);
}

/* How far E|D| can be from that of a normal D: the Berry-Esseen theorem in its L1 form. */
static double distance_from_normal(const struct pf_noise *noise)
{
	return noise->departure.cubes / noise->variance;
}

/* From |x|^p <= (p / (e * rate))^p * exp(rate * |x|), which holds at any rate. */
static double exponential_moment(const struct pf_noise *noise, double scale, double order)
{
	const double rate = 1 / (scale + sqrt(noise->variance / order));
	const double generating = M_LN2 + log_generating(noise->variance, scale, rate);

	return pow(fabs(noise->mean) + order / rate * exp(generating / order - 1), order);
}

double pf_bound_moment(const struct pf_noise *noise, double order)
{
	const double mean_square = noise->variance + noise->mean * noise->mean;
	const double scale = fmax(noise->departure.rise, noise->departure.fall);
	const double even = 2 * ceil(order / 2);

	if (has_normal_sources(noise))
		return normal_moment(noise, order);
	if (order == 1)
		return fmin(sqrt(mean_square),
			    normal_moment(noise, 1) + distance_from_normal(noise));
	if (order <= 2)
		return pow(mean_square, order / 2);

	/* A uniform source has no even moment above a normal one's. */
	return scale == 0 ? pow(normal_moment(noise, even), order / even)
			  : exponential_moment(noise, scale, order);
}

double pf_bound_variance(const struct pf_noise *noise)
{
	if (has_normal_sources(noise))
		return pf_absolute_variance(noise);

	const double e = fabs(noise->mean);
	const double least = fmax(e, normal_moment(noise, 1) - distance_from_normal(noise));

	return fmax(0, noise->variance - (least - e) * (least + e));
}

static double markov_bound(const struct pf_noise *noise, double eps)
{
	return (noise->has_sources ? pf_bound_moment(noise, 1)
				   : hypot(noise->mean, sqrt(noise->variance))) /
	       eps;
}

static double chebyshev_upper_bound(const struct pf_noise *noise, double eps)
{
	return noise->mean + sqrt(noise->variance * (1 / eps - 1));
}

static double hoeffding_upper_bound(const struct pf_noise *noise, double eps)
{
	return noise->mean + sqrt(noise->squared_widths * log(1 / eps) / 2);
}

typedef double bound_function(const struct pf_noise *noise, double eps);

/*
 * Sources that were fitted to a sample also give values beyond its range.  Up to half of EPS is
 * set aside for those, and where they are commoner than that, the BOUND grows by their size.
 */
static double allow_for_unseen(bound_function *bound, const struct pf_noise *noise, double eps)
{
	const struct pf_unseen *const unseen = &noise->unseen;

	if (unseen->chance == 0)
		return bound(noise, eps);

	const double aside = fmin(unseen->chance, eps / 2);
	const double beyond = unseen->reach * (pow(unseen->chance / aside, unseen->index) - 1);
	const double spread = fmax(0, bound(noise, eps - aside) - fabs(noise->mean));
	const double widened = bound(noise, eps - aside) + fabs(unseen->mean_error) + beyond +
			       spread * (sqrt(1 + unseen->variance_error) - 1);

	return isfinite(widened) ? widened : NAN;
}

void pf_noise_describe(struct pf_quantities *quantities, const struct pf_noise *noise, double eps)
{
	static const struct {
		const char *name;
		bound_function *function;
	} bounds[] = {
		{"markov", markov_bound},
		{"chebyshev", chebyshev_bound},
		{"chebyshev1", chebyshev_upper_bound},
		{"hoeffding", hoeffding_bound},
		{"hoeffding1", hoeffding_upper_bound},
		{"chernoff", tightest_bound},
	};
	const double e = noise->mean, v = noise->variance;

	pf_quantity_add(quantities, "mean", e);
	pf_quantity_add(quantities, "var", v);
	pf_quantity_add(quantities, "sd", sqrt(v));
	pf_quantity_add(quantities, "rms", sqrt(v + e * e));
	if (noise->is_near_normal) {
		pf_quantity_add(quantities, "abs_mean", pf_absolute_mean(noise));
		pf_quantity_add(quantities, "abs_var", pf_absolute_variance(noise));
		pf_quantity_add(quantities, "abs_sd", sqrt(pf_absolute_variance(noise)));
	}
	if (pf_is_normal(noise))
		pf_quantity_add(quantities, "normal", normal_bound(noise, eps));
	else if (noise->is_near_normal)
		quantities->caveat = "abs_mean, abs_var and abs_sd are estimates that take the "
				     "noise to be normal; the bounds do not";
	for (size_t i = 0; i < ARRAY_SIZE(bounds); i++)
		pf_quantity_add(quantities, bounds[i].name,
				allow_for_unseen(bounds[i].function, noise, eps));
	pf_quantity_add(quantities, "worst", fmax(noise->most, -noise->least));
}

void pf_assume_normal(struct pf_quantities *quantities, const struct pf_noise *noise, double eps)
{
	if (pf_is_normal(noise))
		return;
	pf_quantity_add(quantities, "normal", normal_bound(noise, eps));
	quantities->caveat = "normal and abs_* take the noise to be normal, which this model does "
			     "not make it; chernoff is a bound that holds";
}
