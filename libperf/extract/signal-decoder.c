/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "extract/signal-decoder.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/array.h"

/* A gibibyte of doubles.  The limit on bytes would let a bitmap take sixteen. */
#define MOST_SAMPLES ((size_t)1 << 27)

bool pf_decoder_fail(struct pf_decoder *decoder, size_t offset, const char *format, ...)
{
	va_list arguments;
	char cause[256];

	va_start(arguments, format);
	vsnprintf(cause, sizeof(cause), format, arguments);
	va_end(arguments);
	return pf_fail(decoder->error, "%s: offset %zu: %s", decoder->signal->name, offset, cause);
}

bool pf_decoder_add_part(struct pf_decoder *decoder, const struct pf_signal_part *part)
{
	struct pf_signal *const signal = decoder->signal;
	struct pf_signal_part *const parts =
		pf_array_grow(signal->parts, signal->part_count, sizeof(*parts));

	if (!parts)
		return pf_out_of_memory(decoder->error);
	signal->parts = parts;
	parts[signal->part_count++] = *part;
	return true;
}

static bool too_large(struct pf_decoder *decoder)
{
	return pf_decoder_fail(decoder, decoder->at, "more than the limit of %zu samples",
			       MOST_SAMPLES);
}

bool pf_decoder_add_sample(struct pf_decoder *decoder, double sample)
{
	struct pf_numbers *const samples = &decoder->signal->samples;

	if (samples->count == MOST_SAMPLES)
		return too_large(decoder);
	if (!isfinite(sample))
		return pf_fail_at(decoder->error, decoder->signal->name, 0,
				  "sample %zu is NaN or infinite", samples->count + 1);
	return pf_numbers_append(samples, sample) || pf_out_of_memory(decoder->error);
}

size_t pf_decoder_read(struct pf_decoder *decoder, void *buffer, size_t size)
{
	if (decoder->at >= decoder->length)
		return 0;

	const size_t left = decoder->length - decoder->at, count = size < left ? size : left;

	memcpy(buffer, decoder->data + decoder->at, count);
	decoder->at += count;
	return count;
}

bool pf_decoder_check_size(struct pf_decoder *decoder, const struct pf_picture *picture)
{
	const size_t room = MOST_SAMPLES - decoder->signal->samples.count;

	if (!picture->width || !picture->height)
		return pf_decoder_fail(decoder, decoder->at, "the image has no pixels");
	return picture->width <= room / picture->channels / picture->height || too_large(decoder);
}

static double sample_at(const struct pf_picture *picture, size_t index)
{
	const unsigned char *const bytes = picture->pixels;
	const float *const floats = picture->pixels;

	if (picture->depth == PF_FLOATS)
		return floats[index];
	return picture->depth == PF_8_BITS ? bytes[index]
					   : bytes[2 * index] << 8 | bytes[2 * index + 1];
}

/* Makes a part of the channels that start at FIRST in each pixel. */
static bool add_channels(struct pf_decoder *decoder, const struct pf_picture *picture,
			 enum pf_signal_kind kind, size_t first)
{
	static const double peaks[] = {[PF_8_BITS] = 255, [PF_16_BITS] = 65535, [PF_FLOATS] = 1};
	const size_t channels = kind == PF_COLOUR ? 3 : 1;
	const size_t end = picture->width * picture->height * picture->channels;
	const struct pf_signal_part part = {
		.kind = kind,
		.rows = picture->height,
		.row_length = picture->width * channels,
		.channels = channels,
		.peak = peaks[picture->depth],
	};

	for (size_t pixel = first; pixel < end; pixel += picture->channels)
		for (size_t i = pixel; i < pixel + channels; i++)
			if (!pf_decoder_add_sample(decoder, sample_at(picture, i)))
				return false;
	return pf_decoder_add_part(decoder, &part);
}

bool pf_decoder_add_picture(struct pf_decoder *decoder, const struct pf_picture *picture)
{
	const bool has_alpha = picture->channels % 2 == 0;

	return add_channels(decoder, picture, picture->channels < 3 ? PF_GREY : PF_COLOUR, 0) &&
	       (!has_alpha || add_channels(decoder, picture, PF_ALPHA, picture->channels - 1));
}
