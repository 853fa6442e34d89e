/* SPDX-License-Identifier: GPL-3.0-or-later */
/* perforate-tool thumbnail: a picture, or the difference of two, small and in a form for browsers.
 */
#include <math.h>
#include <stdint.h>
#include <stdio.h>

#include "extract/signal.h"
#include "tool/commands.h"

enum {
	LONGEST_SIDE = 360,
	DIFFERENCE_GAIN = 8,
	BMP_HEADER_BYTES = 54,
};

static void put_number(size_t value, unsigned bytes)
{
	for (unsigned i = 0; i < bytes; i++)
		putchar((int)(value >> 8 * i & UINT8_MAX));
}

/* For rows of 24-bit pixels, from the bottom up. */
static void put_header(size_t width, size_t height, size_t row_bytes)
{
	fputs("BM", stdout);
	put_number(BMP_HEADER_BYTES + row_bytes * height, 8);
	put_number(BMP_HEADER_BYTES, 4);
	put_number(BMP_HEADER_BYTES - 14, 4);
	put_number(width, 4);
	put_number(height, 4);
	put_number(1, 2);
	put_number(24, 2);
	for (unsigned i = 0; i < 6; i++)
		put_number(0, 4);
}

/* From 0 for black to 1. */
static double brightness(const struct pf_signal *picture, size_t x, size_t y, size_t colour)
{
	const struct pf_signal_part *const part = picture->parts;
	const double value = picture->samples.values[y * part->row_length + x * part->channels +
						     colour % part->channels];

	return part->kind == PF_BITMAP ? 1 - value : value / part->peak;
}

/* The mean of a square of SIDE pixels. */
static int shade(const struct pf_signal *picture, const struct pf_signal *other, size_t left,
		 size_t top, size_t side, size_t colour)
{
	const struct pf_signal_part *const part = picture->parts;
	double sum = 0, count = 0;

	for (size_t y = top; y < top + side && y < part->rows; y++) {
		for (size_t x = left; x < left + side && x < part->row_length / part->channels;
		     x++, count++) {
			const double own = brightness(picture, x, y, colour);

			sum += other ? DIFFERENCE_GAIN * fabs(own - brightness(other, x, y, colour))
				     : own;
		}
	}
	return (int)lround(UINT8_MAX * fmax(0, fmin(1, sum / count)));
}

static void put_picture(const struct pf_signal *picture, const struct pf_signal *other)
{
	const struct pf_signal_part *const part = picture->parts;
	const size_t columns = part->row_length / part->channels;
	const size_t side = ((columns > part->rows ? columns : part->rows) - 1) / LONGEST_SIDE + 1;
	const size_t width = (columns - 1) / side + 1, height = (part->rows - 1) / side + 1;
	const size_t padding = width % 4;

	put_header(width, height, 3 * width + padding);
	for (size_t y = height; y-- > 0;) {
		for (size_t x = 0; x < width; x++)
			for (size_t colour = 3; colour-- > 0;)
				putchar(shade(picture, other, x * side, y * side, side, colour));
		put_number(0, (unsigned)padding);
	}
}

static bool are_alike(const struct pf_signal_part *a, const struct pf_signal_part *b)
{
	return a->kind != PF_SOUND && b->kind != PF_SOUND && a->rows == b->rows &&
	       a->row_length / a->channels == b->row_length / b->channels;
}

int cmd_thumbnail(int argc, char **argv)
{
	struct pf_signal picture = {0}, other = {0};
	struct pf_error error;
	int status = STATUS_DONE;

	if (argc != 2 && argc != 3)
		return complain(STATUS_USAGE, "usage: perforate-tool thumbnail PICTURE [OTHER]");
	if (!pf_signal_read(&picture, argv[1], &error) ||
	    (argv[2] && !pf_signal_read(&other, argv[2], &error)))
		status = complain(STATUS_FAILED, "%s", error.message);
	else if (!are_alike(picture.parts, argv[2] ? other.parts : picture.parts))
		status = complain(STATUS_FAILED, "%s: a sound, or a picture of another size",
				  argv[argc - 1]);
	else
		put_picture(&picture, argv[2] ? &other : NULL);
	pf_signal_free(&picture);
	pf_signal_free(&other);
	return status;
}
