/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "noise/noise.h"

#include <assert.h>
#include <math.h>
#include <string.h>

struct pf_source pf_uniform_source(double low, double high)
{
	const double width = high - low, variance = width * width / 12;

	return (struct pf_source){(low + high) / 2, variance, low, high,
				  .departure = {variance, pow(width, 3) / 32, 0, 0}};
}

struct pf_source pf_normal_source(double mean, double variance)
{
	return (struct pf_source){mean, variance, NAN, NAN, .departure = PF_NO_DEPARTURE};
}

/* By Bernstein, the scale of a bounded tail is a third of its length. */
struct pf_source pf_bounded_source(double mean, double variance, double cubes, double low,
				   double high)
{
	return (struct pf_source){
		mean, variance, low, high,
		.departure = {variance, cubes, (high - mean) / 3, (mean - low) / 3}};
}

static void add_unseen(struct pf_unseen *sum, const struct pf_unseen *one, double coefficient,
		       double count)
{
	sum->chance += count * one->chance;
	sum->reach = fmax(sum->reach, fabs(coefficient) * one->reach);
	sum->index = fmax(sum->index, one->index);
	sum->variance_error = fmax(sum->variance_error, one->variance_error);
	sum->mean_error += count * coefficient * one->mean_error;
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
	if (source->unseen.chance > 0)
		add_unseen(&noise->unseen, &source->unseen, coefficient, count);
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
	noise->unseen.reach *= factor;
	noise->unseen.mean_error *= factor;
}

double pf_absolute_mean(const struct pf_noise *noise)
{
	const double e = noise->mean, v = noise->variance;

	if (!noise->is_near_normal || v == 0)
		return sqrt(v + e * e);
	return sqrt(2 * v / M_PI) * exp(-e * e / (2 * v)) + e * erf(e / sqrt(2 * v));
}

double pf_absolute_variance(const struct pf_noise *noise)
{
	const double e = fabs(noise->mean), absolute = pf_absolute_mean(noise);

	return fmax(0, noise->variance -
			       (noise->is_near_normal ? (absolute - e) * (absolute + e) : 0));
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
