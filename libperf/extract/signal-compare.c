/* SPDX-License-Identifier: GPL-3.0-or-later */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "extract/signal.h"

struct shape {
	char text[96];
};

/* Sums of squares, over COUNT samples. */
struct powers {
	long double original, error;
	size_t count;
};

/* They are apart so that an unchanged alpha cannot dilute the error of the colours. */
struct difference {
	struct powers content, alpha;
};

/* Walks along the parts of a signal. */
struct cursor {
	const struct pf_signal_part *part, *end;
	const double *samples;
};

/* The samples of a part.  Without any, it is all at full scale. */
struct plane {
	const double *samples;
	double peak;
};

/* All that must agree, in words. */
static struct shape shape_of(const struct pf_signal_part *part)
{
	static const char *const kinds[] = {
		[PF_BITMAP] = "bitmap", [PF_GREY] = "grey image", [PF_COLOUR] = "colour image"};
	struct shape shape;

	if (part->kind == PF_SOUND)
		snprintf(shape.text, sizeof(shape.text), "%zu %zu-channel frames at %zu Hz",
			 part->rows, part->channels, part->rate);
	else
		snprintf(shape.text, sizeof(shape.text), "a %zux%zu %s",
			 part->row_length / part->channels, part->rows, kinds[part->kind]);
	return shape;
}

static size_t count_images(const struct pf_signal *signal)
{
	size_t count = 0;

	for (size_t i = 0; i < signal->part_count; i++)
		count += signal->parts[i].kind != PF_ALPHA;
	return count;
}

static struct cursor start_of(const struct pf_signal *signal)
{
	return (struct cursor){signal->parts, signal->parts + signal->part_count,
			       signal->samples.values};
}

static struct plane take(struct cursor *cursor)
{
	const struct plane plane = {cursor->samples, cursor->part->peak};

	cursor->samples += cursor->part->rows * cursor->part->row_length;
	cursor->part++;
	return plane;
}

static struct plane take_alpha(struct cursor *cursor)
{
	return cursor->part < cursor->end && cursor->part->kind == PF_ALPHA ? take(cursor)
									    : (struct plane){0};
}

static void add_powers(struct powers *sums, struct plane original, struct plane other, size_t count)
{
	if (!original.samples && !other.samples)
		return;
	for (size_t i = 0; i < count; i++) {
		const long double o = original.samples ? original.samples[i] / original.peak : 1;
		const long double p = other.samples ? other.samples[i] / other.peak : 1;

		sums->original += o * o;
		sums->error += (o - p) * (o - p);
	}
	sums->count += count;
}

static bool measure(const struct pf_signal *original, const struct pf_signal *other,
		    struct difference *difference, struct pf_error *error)
{
	struct cursor o = start_of(original), p = start_of(other);

	*difference = (struct difference){0};
	while (o.part < o.end && p.part < p.end) {
		const struct shape wanted = shape_of(o.part), found = shape_of(p.part);
		const size_t count = o.part->rows * o.part->row_length;
		const size_t pixels = count / o.part->channels;
		const bool is_padded = o.part->kind == PF_SOUND && p.part->kind == PF_SOUND &&
				       p.part->rows > o.part->rows;

		if (strcmp(wanted.text, found.text))
			return pf_fail_at(error, other->name, 0, "%s instead of %s%s", found.text,
					  wanted.text,
					  is_padded ? "; after a codec, use signal-loss --align"
						    : "");
		add_powers(&difference->content, take(&o), take(&p), count);
		add_powers(&difference->alpha, take_alpha(&o), take_alpha(&p), pixels);
	}
	return (o.part == o.end && p.part == p.end) ||
	       pf_fail_at(error, other->name, 0, "the count of images is %zu instead of %zu",
			  count_images(other), count_images(original));
}

static double psnr_of(struct powers sums)
{
	if (sums.error == 0)
		return PF_MOST_PSNR;
	return (double)fminl(10 * log10l((long double)sums.count / sums.error), PF_MOST_PSNR);
}

/* As in distortion, what has no magnitude is either the same or wholly lost. */
static double loss_of(struct powers sums)
{
	if (sums.original == 0)
		return sums.error != 0;
	return (double)fminl(sqrtl(sums.error / sums.original), DBL_MAX);
}

bool pf_psnr(const struct pf_signal *original, const struct pf_signal *other, double *decibels,
	     struct pf_error *error)
{
	struct difference difference;

	if (!measure(original, other, &difference, error))
		return false;
	*decibels = fmin(psnr_of(difference.content), psnr_of(difference.alpha));
	return true;
}

bool pf_signal_loss(const struct pf_signal *original, const struct pf_signal *other, double *loss,
		    struct pf_error *error)
{
	struct difference difference;

	if (!measure(original, other, &difference, error))
		return false;
	*loss = fmax(loss_of(difference.content), loss_of(difference.alpha));
	return true;
}
