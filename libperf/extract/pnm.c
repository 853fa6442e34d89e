/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Netpbm's bitmaps, grey and colour images: P1 to P3 in decimal, P4 to P6 in binary. */
#include <ctype.h>
#include <stdio.h>

#include "extract/signal-decoder.h"

#define MOST_SIDE 100000000
#define MOST_PEAK 65535

/* So many samples tell a picture from text. */
#define TELLING_SAMPLES 32

struct image {
	struct pf_signal_part part;
	size_t peak;
	bool binary;
};

static int peek(const struct pf_decoder *decoder)
{
	return decoder->at < decoder->length ? decoder->data[decoder->at] : EOF;
}

static void skip_comment(struct pf_decoder *decoder)
{
	if (peek(decoder) == '#')
		while (peek(decoder) != EOF && peek(decoder) != '\n' && peek(decoder) != '\r')
			decoder->at++;
}

static void skip_blanks(struct pf_decoder *decoder)
{
	for (skip_comment(decoder); isspace(peek(decoder)); skip_comment(decoder))
		decoder->at++;
}

static bool expected(struct pf_decoder *decoder, const char *what)
{
	if (peek(decoder) == EOF)
		return pf_decoder_fail(decoder, decoder->at, "the file ends before %s", what);
	return pf_decoder_fail(decoder, decoder->at, "expected %s", what);
}

static bool read_decimal(struct pf_decoder *decoder, const char *what, size_t least, size_t most,
			 size_t *value)
{
	skip_blanks(decoder);

	const size_t start = decoder->at;

	for (*value = 0; isdigit(peek(decoder)) && *value <= most; decoder->at++)
		*value = 10 * *value + (size_t)(peek(decoder) - '0');
	if (decoder->at == start)
		return expected(decoder, what);
	return (*value >= least && *value <= most) ||
	       pf_decoder_fail(decoder, start, "%s is not from %zu to %zu", what, least, most);
}

static bool read_magic(struct pf_decoder *decoder, struct image *image)
{
	static const enum pf_signal_kind kinds[] = {PF_BITMAP, PF_GREY, PF_COLOUR};
	const unsigned char *const magic = decoder->data + decoder->at;

	if (decoder->length - decoder->at < 2 || magic[0] != 'P' || magic[1] < '1' ||
	    magic[1] > '6')
		return pf_decoder_fail(decoder, decoder->at,
				       decoder->at ? "what follows the image is not another one"
						   : "not a PNM image, which starts with P1 to P6");
	image->part.kind = kinds[(magic[1] - '1') % 3];
	image->binary = magic[1] >= '4';
	decoder->at += 2;
	return true;
}

static bool read_header(struct pf_decoder *decoder, struct image *image)
{
	struct pf_signal_part *const part = &image->part;

	*image = (struct image){.peak = 1};
	if (!read_magic(decoder, image) ||
	    !read_decimal(decoder, "the width", 1, MOST_SIDE, &part->row_length) ||
	    !read_decimal(decoder, "the height", 1, MOST_SIDE, &part->rows) ||
	    (part->kind != PF_BITMAP &&
	     !read_decimal(decoder, "the maximum value", 1, MOST_PEAK, &image->peak)))
		return false;
	part->peak = (double)image->peak;
	part->channels = part->kind == PF_COLOUR ? 3 : 1;
	part->row_length *= part->channels;

	/* Only one blank, since the next byte may be a sample that looks like another. */
	skip_comment(decoder);
	if (!isspace(peek(decoder)))
		return expected(decoder, "the blank after the header");
	decoder->at++;
	return true;
}

/* A bitmap's digits need no blanks between them. */
static bool read_digit(struct pf_decoder *decoder, size_t *sample)
{
	skip_blanks(decoder);
	if (peek(decoder) != '0' && peek(decoder) != '1')
		return expected(decoder, "a 0 or 1");
	*sample = decoder->data[decoder->at++] == '1';
	return true;
}

/* Each row starts in a new byte, at its highest bit. */
static bool read_bit(struct pf_decoder *decoder, const struct image *image, size_t column,
		     size_t *sample)
{
	if (peek(decoder) == EOF)
		return expected(decoder, "the last sample");
	*sample = (size_t)decoder->data[decoder->at] >> (7 - column % 8) & 1;
	decoder->at += column % 8 == 7 || column + 1 == image->part.row_length;
	return true;
}

static bool read_binary(struct pf_decoder *decoder, const struct image *image, size_t *sample)
{
	const size_t start = decoder->at, end = start + (image->peak > 255 ? 2 : 1);

	for (*sample = 0; decoder->at < end; decoder->at++) {
		if (peek(decoder) == EOF)
			return expected(decoder, "the last sample");
		*sample = *sample << 8 | decoder->data[decoder->at];
	}
	return *sample <= image->peak ||
	       pf_decoder_fail(decoder, start, "a sample is not from 0 to %zu", image->peak);
}

static bool read_sample(struct pf_decoder *decoder, const struct image *image, size_t column,
			size_t *sample)
{
	if (image->part.kind == PF_BITMAP)
		return image->binary ? read_bit(decoder, image, column, sample)
				     : read_digit(decoder, sample);
	return image->binary ? read_binary(decoder, image, sample)
			     : read_decimal(decoder, "a sample", 0, image->peak, sample);
}

static bool read_image(struct pf_decoder *decoder)
{
	struct image image;
	size_t sample = 0;

	if (!read_header(decoder, &image))
		return false;
	for (size_t row = 0; row < image.part.rows; row++)
		for (size_t column = 0; column < image.part.row_length; column++)
			if (!read_sample(decoder, &image, column, &sample) ||
			    !pf_decoder_add_sample(decoder, (double)sample))
				return false;
	return pf_decoder_add_part(decoder, &image.part);
}

bool pf_decode_pnm(struct pf_decoder *decoder)
{
	do {
		if (!read_image(decoder))
			return false;
		skip_blanks(decoder);
	} while (peek(decoder) != EOF);
	return true;
}

/* Neither UTF-8 nor a terminal's colours have it. */
static bool is_binary(unsigned char byte)
{
	return byte >= 0xf8 || (iscntrl(byte) && !isspace(byte) && byte != '\033');
}

/* Whether what follows the header is more like samples than like further text. */
static bool has_raster(struct pf_decoder *decoder, struct image image)
{
	const size_t count = image.part.rows * image.part.row_length;
	size_t sample;

	for (size_t i = decoder->at; image.binary && i < decoder->length; i++)
		if (is_binary(decoder->data[i]))
			return true;
	for (size_t i = 0; i < count; i++) {
		if (!image.binary && i == TELLING_SAMPLES)
			return true;
		if (!read_sample(decoder, &image, i % image.part.row_length, &sample))
			return false;
	}
	skip_blanks(decoder);
	return peek(decoder) == EOF ||
	       (read_header(decoder, &image) && peek(decoder) != EOF && peek(decoder) != 'P');
}

/* A line such as "P2 10 20 30" is a header too, so there the samples must bear it out. */
bool pf_is_pnm(const struct pf_bytes *bytes)
{
	struct pf_signal nameless = {.name = ""};
	struct pf_error ignored;
	struct pf_decoder decoder = {(const unsigned char *)bytes->data, bytes->length, 0,
				     &nameless, &ignored};
	struct image image;

	return read_header(&decoder, &image) && !isdigit(decoder.data[2]) &&
	       (decoder.data[2] == '\n' || has_raster(&decoder, image));
}
