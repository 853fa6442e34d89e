/* SPDX-License-Identifier: GPL-3.0-or-later */
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/bytes.h"
#include "qos/signal-decoder.h"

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

bool pf_decoder_add_sample(struct pf_decoder *decoder, double sample)
{
	struct pf_numbers *const samples = &decoder->signal->samples;

	if (samples->count == MOST_SAMPLES)
		return pf_decoder_fail(decoder, decoder->at, "more than the limit of %zu samples",
				       MOST_SAMPLES);
	return pf_numbers_append(samples, sample) || pf_out_of_memory(decoder->error);
}

static bool decode(struct pf_signal *signal, const struct pf_bytes *bytes, unsigned formats,
		   struct pf_error *error)
{
	struct pf_decoder decoder = {(const unsigned char *)bytes->data, bytes->length, 0, signal,
				     error};

	if (!bytes->length)
		return pf_fail_at(error, signal->name, 0, "the file is empty");
	if (formats == PF_PNM || (formats & PF_PNM && *bytes->data == 'P'))
		return pf_decode_pnm(&decoder);
	if (formats == PF_WAV || *bytes->data == 'R')
		return pf_decode_wav(&decoder);
	return pf_decoder_fail(&decoder, 0, "neither a PNM image nor a WAV file");
}

bool pf_signal_read(struct pf_signal *signal, const char *path, unsigned formats,
		    struct pf_error *error)
{
	struct pf_bytes bytes;

	*signal = (struct pf_signal){.name = pf_input_name(path)};

	const bool done = pf_bytes_read(&bytes, path, PF_MOST_OUTPUT_BYTES, error) &&
			  decode(signal, &bytes, formats, error);

	free(bytes.data);
	return done;
}

void pf_signal_free(struct pf_signal *signal)
{
	pf_numbers_free(&signal->samples);
	free(signal->parts);
}
