/* SPDX-License-Identifier: GPL-3.0-or-later */
/* RIFF WAVE files of integers or floats.  Numbers in them are little-endian. */
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "qos/signal-decoder.h"

enum encoding {
	INTEGERS = 1,
	FLOATS = 3,
	EXTENSIBLE = 0xfffe
};

enum {
	RIFF_HEADER_SIZE = 12,
	CHUNK_HEADER_SIZE = 8,
	FORMAT_SIZE = 16,
	EXTENSIBLE_FORMAT_SIZE = 40,
};

/* A writer that cannot seek back leaves a size near 2 or 4 GiB, or else 0. */
#define LEAST_STREAMED_SIZE 0x7f000000

struct format {
	size_t encoding, channels, rate, frame_size, bits;
};

static uint64_t integer_at(const struct pf_decoder *decoder, size_t offset, size_t size)
{
	uint64_t value = 0;

	while (size--)
		value = value << 8 | decoder->data[offset + size];
	return value;
}

static bool has_tag(const struct pf_decoder *decoder, size_t offset, const char *tag)
{
	return offset + 4 <= decoder->length && !memcmp(decoder->data + offset, tag, 4);
}

static bool check_size(struct pf_decoder *decoder, size_t size)
{
	const size_t left = decoder->length - decoder->at;

	return size <= left ||
	       pf_decoder_fail(decoder, decoder->at - CHUNK_HEADER_SIZE,
			       "the file ends after %zu of a chunk's %zu bytes", left, size);
}

static bool is_supported(const struct format *format)
{
	if (format->encoding == FLOATS)
		return format->bits == 32 || format->bits == 64;
	return format->encoding == INTEGERS && format->bits && format->bits <= 32 &&
	       format->bits % 8 == 0;
}

static bool read_format(struct pf_decoder *decoder, size_t size, struct format *format)
{
	const size_t at = decoder->at;

	if (size < FORMAT_SIZE)
		return pf_decoder_fail(decoder, at, "the format has only %zu bytes", size);
	*format = (struct format){
		.encoding = (size_t)integer_at(decoder, at, 2),
		.channels = (size_t)integer_at(decoder, at + 2, 2),
		.rate = (size_t)integer_at(decoder, at + 4, 4),
		.frame_size = (size_t)integer_at(decoder, at + 12, 2),
		.bits = (size_t)integer_at(decoder, at + 14, 2),
	};
	/* The true encoding is the first field of a GUID. */
	if (format->encoding == EXTENSIBLE && size >= EXTENSIBLE_FORMAT_SIZE)
		format->encoding = (size_t)integer_at(decoder, at + 24, 4);
	if (!is_supported(format))
		return pf_decoder_fail(
			decoder, at,
			"encoding %zu with %zu bits is neither PCM of 8, 16, 24 or 32 "
			"nor floats of 32 or 64",
			format->encoding, format->bits);
	if (!format->channels || format->frame_size != format->channels * format->bits / 8)
		return pf_decoder_fail(decoder, at,
				       "%zu channels of %zu bits do not make a frame of %zu bytes",
				       format->channels, format->bits, format->frame_size);
	return true;
}

static double peak_of(const struct format *format)
{
	return format->encoding == FLOATS ? 1 : (double)(UINT64_C(1) << (format->bits - 1));
}

static double sample_of(const struct format *format, uint64_t bits)
{
	const union {
		uint32_t bits;
		float value;
	} narrow = {(uint32_t)bits};
	const union {
		uint64_t bits;
		double value;
	} wide = {bits};
	const double value = (double)bits, peak = peak_of(format);

	if (format->encoding == FLOATS)
		return format->bits == 32 ? narrow.value : wide.value;
	/* Bytes are unsigned, with silence at 128; wider samples are in two's complement. */
	if (format->bits == 8)
		return value - peak;
	return value < peak ? value : value - 2 * peak;
}

/* How much of the file is samples, if their chunk claims SIZE. */
static size_t data_size(const struct pf_decoder *decoder, size_t size, const struct format *format)
{
	const bool finished = integer_at(decoder, 4, 4) + CHUNK_HEADER_SIZE == decoder->length;
	const size_t left = decoder->length - decoder->at;

	if (size ? size < LEAST_STREAMED_SIZE : finished)
		return size;

	const bool padded = left % 2 == 0 && left % format->frame_size == 1;

	return left - padded;
}

static bool read_samples(struct pf_decoder *decoder, size_t size, const struct format *format)
{
	const size_t end = decoder->at + size, width = format->bits / 8;
	const struct pf_signal_part part = {
		.kind = PF_SOUND,
		.rows = size / format->frame_size,
		.row_length = format->channels,
		.rate = format->rate,
		.peak = peak_of(format),
	};

	if (!check_size(decoder, size))
		return false;
	if (!size)
		return pf_decoder_fail(decoder, end, "there are no samples");
	if (size % format->frame_size)
		return pf_decoder_fail(decoder, end, "the samples end within a frame");
	for (; decoder->at < end; decoder->at += width) {
		const double sample = sample_of(format, integer_at(decoder, decoder->at, width));

		if (!isfinite(sample))
			return pf_decoder_fail(decoder, decoder->at, "a sample is NaN or infinite");
		if (!pf_decoder_add_sample(decoder, sample))
			return false;
	}
	return pf_decoder_add_part(decoder, &part);
}

bool pf_decode_wav(struct pf_decoder *decoder)
{
	struct format format = {0};

	if (!has_tag(decoder, 0, "RIFF") || !has_tag(decoder, 8, "WAVE"))
		return pf_decoder_fail(decoder, 0,
				       "not a WAV file, which starts with RIFF and WAVE");
	for (size_t chunk = RIFF_HEADER_SIZE; chunk + CHUNK_HEADER_SIZE <= decoder->length;) {
		const size_t size = (size_t)integer_at(decoder, chunk + 4, 4);

		decoder->at = chunk + CHUNK_HEADER_SIZE;
		if (has_tag(decoder, chunk, "data") && !format.frame_size)
			return pf_decoder_fail(decoder, chunk, "no format precedes the samples");
		if (has_tag(decoder, chunk, "data"))
			return read_samples(decoder, data_size(decoder, size, &format), &format);
		if (!check_size(decoder, size) ||
		    (has_tag(decoder, chunk, "fmt ") && !read_format(decoder, size, &format)))
			return false;
		chunk = decoder->at + size + size % 2;
	}
	return pf_decoder_fail(decoder, decoder->length, "the file ends before the samples");
}
