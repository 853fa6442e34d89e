/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "qos/distortion.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

bool pf_distortion_check(const struct pf_numbers *original, const struct pf_components *components,
			 struct pf_error *error)
{
	const struct pf_numbers *const weights = &components->weights;
	const size_t directions = components->directions.count;
	bool finite = false, weighted = !weights->count;

	if (!original->count)
		return pf_fail(error, "the output has no numbers");
	if (weights->count && weights->count != original->count)
		return pf_fail(error, "the output has %zu numbers, but there are %zu weights",
			       original->count, weights->count);
	if (directions > 1 && directions != original->count)
		return pf_fail(error, "the output has %zu numbers, but 'qos.better' has %zu words",
			       original->count, directions);
	for (size_t i = 0; i < weights->count; i++) {
		if (!(weights->values[i] >= 0 && isfinite(weights->values[i])))
			return pf_fail(error, "weight %zu is negative or not finite", i + 1);
		weighted |= weights->values[i] > 0;
	}
	if (!weighted)
		return pf_fail(error, "all the weights are 0");
	for (size_t i = 0; i < original->count; i++)
		finite |= isfinite(original->values[i]);
	return finite || pf_fail(error, "the output has no numbers but NaN or infinity");
}

bool pf_note_worst(struct pf_worst_item *worst, long double change, double original,
		   double perforated)
{
	const double finite = (double)fminl(change, DBL_MAX);

	if (!(finite > worst->change))
		return false;
	worst->change = finite;
	worst->original = original;
	worst->perforated = perforated;
	return true;
}

long double pf_absolute_change(long double original, long double perforated)
{
	if (isfinite(original))
		return fabsl(original - perforated);
	return pf_relative_change(original, perforated) > 0 ? DBL_MAX : 0;
}

long double pf_relative_change(long double original, long double perforated)
{
	if (isnan(original))
		return !isnan(perforated);
	if (original == 0 || isinf(original))
		return perforated != original;
	return fabsl((original - perforated) / original);
}

static bool is_better(const struct pf_numbers *directions, size_t index, double change)
{
	return directions->count && directions->values[index % directions->count] * change > 0;
}

bool pf_distortion(const struct pf_numbers *original, const struct pf_numbers *perforated,
		   const struct pf_components *components, double *loss,
		   struct pf_worst_item *worst, struct pf_error *fault)
{
	const struct pf_numbers *const weights = &components->weights;
	long double sum = 0, total_weight = 0;

	if (perforated->count != original->count)
		return pf_fail(fault, "%zu numbers instead of %zu", perforated->count,
			       original->count);
	for (size_t i = 0; i < original->count; i++) {
		double o = original->values[i], p = perforated->values[i];
		long double weight = weights->count ? weights->values[i] : 1;

		if (isfinite(o) && !isfinite(p))
			return pf_fail(fault, "number %zu is %s", i + 1,
				       isnan(p) ? "NaN" : "infinite");
		total_weight += weight;
		if (weight == 0 || is_better(&components->directions, i, p - o))
			continue;
		sum += weight * pf_relative_change(o, p);
		if (pf_note_worst(worst, pf_relative_change(o, p), o, p))
			snprintf(worst->name, sizeof(worst->name), "number %zu of %zu", i + 1,
				 original->count);
	}
	*loss = (double)fminl(sum / total_weight, DBL_MAX);
	return true;
}

double pf_bias(const struct pf_numbers *original, const struct pf_numbers *perforated,
	       const struct pf_numbers *weights)
{
	long double sum = 0, total_weight = 0;

	for (size_t i = 0; i < original->count; i++) {
		const long double o = original->values[i], p = perforated->values[i];
		const long double weight = weights->count ? weights->values[i] : 1;

		if (o != 0 && isfinite(o))
			sum += weight * (o - p) / o;
		total_weight += weight;
	}
	return (double)fmaxl(-DBL_MAX, fminl(sum / total_weight, DBL_MAX));
}
