/* SPDX-License-Identifier: GPL-3.0-or-later */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "qos/signal.h"

struct shape {
	char text[96];
};

/* Mean squares. */
struct powers {
	long double original, error;
};

/* All that must agree, in words. */
static struct shape shape_of(const struct pf_signal_part *part)
{
	static const char *const kinds[] = {
		[PF_BITMAP] = "bitmap", [PF_GREY] = "grey image", [PF_COLOUR] = "colour image"};
	struct shape shape;

	if (part->kind == PF_SOUND)
		snprintf(shape.text, sizeof(shape.text), "%zu %zu-channel frames at %zu Hz",
			 part->rows, part->row_length, part->rate);
	else
		snprintf(shape.text, sizeof(shape.text), "a %zux%zu %s",
			 part->row_length / (part->kind == PF_COLOUR ? 3 : 1), part->rows,
			 kinds[part->kind]);
	return shape;
}

static bool check_shapes(const struct pf_signal *original, const struct pf_signal *other,
			 struct pf_error *error)
{
	for (size_t i = 0; i < original->part_count && i < other->part_count; i++) {
		const struct shape wanted = shape_of(&original->parts[i]);
		const struct shape found = shape_of(&other->parts[i]);

		if (strcmp(wanted.text, found.text))
			return pf_fail_at(error, other->name, 0, "%s instead of %s", found.text,
					  wanted.text);
	}
	return other->part_count == original->part_count ||
	       pf_fail_at(error, other->name, 0, "the count of images is %zu instead of %zu",
			  other->part_count, original->part_count);
}

static struct powers measure(const struct pf_signal *original, const struct pf_signal *other)
{
	struct powers sums = {0};
	size_t at = 0;

	for (size_t i = 0; i < original->part_count; i++) {
		const struct pf_signal_part *const part = &original->parts[i];

		for (const size_t end = at + part->rows * part->row_length; at < end; at++) {
			const long double o = original->samples.values[at] / part->peak;
			const long double p = other->samples.values[at] / other->parts[i].peak;

			sums.original += o * o;
			sums.error += (o - p) * (o - p);
		}
	}
	return (struct powers){sums.original / (long double)at, sums.error / (long double)at};
}

bool pf_psnr(const struct pf_signal *original, const struct pf_signal *other, double *decibels,
	     struct pf_error *error)
{
	if (!check_shapes(original, other, error))
		return false;

	const long double noise = measure(original, other).error;

	*decibels = noise > 0 ? (double)fminl(10 * log10l(1 / noise), PF_MOST_PSNR) : PF_MOST_PSNR;
	return true;
}

bool pf_signal_loss(const struct pf_signal *original, const struct pf_signal *other, double *loss,
		    struct pf_error *error)
{
	if (!check_shapes(original, other, error))
		return false;

	const struct powers powers = measure(original, other);

	/* As in distortion, what has no magnitude is either the same or wholly lost. */
	if (powers.original == 0)
		*loss = powers.error != 0;
	else
		*loss = (double)fminl(sqrtl(powers.error / powers.original), DBL_MAX);
	return true;
}
