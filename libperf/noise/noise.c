/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "noise/noise.h"

#include <assert.h>
#include <gsl/gsl_cdf.h>
#include <math.h>
#include <string.h>

struct pf_source pf_uniform_source(double low, double high)
{
	const double width = high - low, variance = width * width / 12;

	return (struct pf_source){
		(low + high) / 2, variance, low, high, {variance, pow(width, 3) / 32, 0, 0}};
}

struct pf_source pf_unbounded_source(double mean, double variance)
{
	return (struct pf_source){mean, variance, NAN, NAN, PF_NO_DEPARTURE};
}

static struct pf_departure scaled_departure(const struct pf_departure *one, double factor)
{
	const double size = fabs(factor);

	return (struct pf_departure){size * size * one->variance, size * size * size * one->cubes,
				     size * (factor > 0 ? one->rise : one->fall),
				     size * (factor > 0 ? one->fall : one->rise)};
}

void pf_noise_add(struct pf_noise *noise, const struct pf_source *source, double coefficient,
		  double count)
{
	if (coefficient == 0 || count == 0)
		return;

	const double width = coefficient * (source->high - source->low);
	const struct pf_departure added = scaled_departure(&source->departure, coefficient);

	noise->mean += count * coefficient * source->mean;
	noise->variance += count * coefficient * coefficient * source->variance;
	noise->squared_widths += count * width * width;
	noise->least += count * coefficient * (coefficient > 0 ? source->low : source->high);
	noise->most += count * coefficient * (coefficient > 0 ? source->high : source->low);
	noise->departure.variance += count * added.variance;
	noise->departure.cubes += count * added.cubes;
	noise->departure.rise = fmax(noise->departure.rise, added.rise);
	noise->departure.fall = fmax(noise->departure.fall, added.fall);
}

void pf_noise_shift(struct pf_noise *noise, double constant)
{
	noise->mean += constant;
	noise->least += constant;
	noise->most += constant;
}

void pf_noise_scale(struct pf_noise *noise, double factor)
{
	noise->mean *= factor;
	noise->variance *= factor * factor;
	noise->squared_widths *= factor * factor;
	noise->least *= factor;
	noise->most *= factor;
	noise->departure = scaled_departure(&noise->departure, factor);
}

double pf_absolute_mean(const struct pf_noise *noise)
{
	const double e = noise->mean, v = noise->variance;

	if (!noise->is_normal || v == 0)
		return sqrt(v + e * e);
	return sqrt(2 * v / M_PI) * exp(-e * e / (2 * v)) + e * erf(e / sqrt(2 * v));
}

double pf_absolute_variance(const struct pf_noise *noise)
{
	const double e = fabs(noise->mean), absolute = pf_absolute_mean(noise);

	return fmax(0, noise->variance - (noise->is_normal ? (absolute - e) * (absolute + e) : 0));
}

void pf_quantity_add(struct pf_quantities *quantities, const char *name, double value)
{
	if (isnan(value))
		return;
	assert(quantities->count < PF_MOST_QUANTITIES);
	quantities->items[quantities->count].name = name;
	quantities->items[quantities->count++].value = value;
}

double pf_quantity(const struct pf_quantities *quantities, const char *name)
{
	for (size_t i = 0; i < quantities->count; i++)
		if (!strcmp(quantities->items[i].name, name))
			return quantities->items[i].value;
	return NAN;
}

void pf_noise_describe(struct pf_quantities *quantities, const struct pf_noise *noise, double eps)
{
	const double e = noise->mean, v = noise->variance, widths = noise->squared_widths;

	pf_quantity_add(quantities, "mean", e);
	pf_quantity_add(quantities, "var", v);
	pf_quantity_add(quantities, "sd", sqrt(v));
	pf_quantity_add(quantities, "rms", sqrt(v + e * e));
	if (noise->is_normal) {
		pf_quantity_add(quantities, "abs_mean", pf_absolute_mean(noise));
		pf_quantity_add(quantities, "abs_var", pf_absolute_variance(noise));
		pf_quantity_add(quantities, "abs_sd", sqrt(pf_absolute_variance(noise)));
		pf_quantity_add(quantities, "normal",
				fabs(e) + gsl_cdf_ugaussian_Qinv(eps / 2) * sqrt(v));
	}
	pf_quantity_add(quantities, "markov", pf_absolute_mean(noise) / eps);
	pf_quantity_add(quantities, "chebyshev", fabs(e) + sqrt(v / eps));
	pf_quantity_add(quantities, "chebyshev1", e + sqrt(v * (1 / eps - 1)));
	pf_quantity_add(quantities, "hoeffding", fabs(e) + sqrt(widths * log(2 / eps) / 2));
	pf_quantity_add(quantities, "hoeffding1", e + sqrt(widths * log(1 / eps) / 2));
	pf_quantity_add(quantities, "worst", fmax(noise->most, -noise->least));
}
