/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * BMP and Radiance HDR, through stb_image.  It takes what is missing from a file for
 * zeros, and does not tell where an image ends, so both are learnt from its reads.
 */
#include <stb/stb_image.h>
#include <stdlib.h>
#include <string.h>

#include "extract/signal-decoder.h"

/* Enough to tell the format, which the library does within its first read. */
#define FIRST_READ 24

struct source {
	struct pf_decoder *decoder;
	const char *buffer; /* the library's own, which its first read fills */
	bool is_cut;
};

/* The buffer is refilled byte by byte, so that nothing is read before it is needed. */
static int read_bytes(void *context, char *buffer, int size)
{
	struct source *const source = context;
	const size_t wanted = !source->buffer		 ? FIRST_READ
			      : buffer == source->buffer ? 1
							 : (size_t)size;
	const size_t count = pf_decoder_read(source->decoder, buffer, wanted);

	if (!source->buffer) {
		source->buffer = buffer;
		return (int)count;
	}
	/* Zeros would be runs of no length in an HDR, which it reads for ever. */
	memset(buffer + count, 1, wanted - count);
	source->is_cut |= count < wanted;
	return (int)wanted;
}

static void skip_bytes(void *context, int count)
{
	struct source *const source = context;

	source->decoder->at += (size_t)count;
}

static int is_at_end(void *context)
{
	const struct source *const source = context;

	return source->decoder->at >= source->decoder->length;
}

static const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, is_at_end};

static bool read_header(struct pf_decoder decoder, struct pf_picture *picture)
{
	struct source source = {.decoder = &decoder};
	int width, height, channels;

	if (!stbi_info_from_callbacks(&callbacks, &source, &width, &height, &channels))
		return pf_decoder_fail(&decoder, decoder.at,
				       "the header is damaged, or the image is compressed");
	/* A BMP whose top row comes first has a negative height. */
	picture->width = (size_t)width;
	picture->height = (size_t)labs(height);
	picture->channels = (size_t)channels;
	return pf_decoder_check_size(&decoder, picture);
}

static bool decode(struct pf_decoder *decoder, struct pf_picture picture)
{
	struct source source = {.decoder = decoder};
	int width, height, channels;
	bool done;

	if (!read_header(*decoder, &picture))
		return false;
	if (picture.depth == PF_FLOATS)
		picture.pixels = stbi_loadf_from_callbacks(&callbacks, &source, &width, &height,
							   &channels, (int)picture.channels);
	else
		picture.pixels = stbi_load_from_callbacks(&callbacks, &source, &width, &height,
							  &channels, (int)picture.channels);
	if (source.is_cut)
		done = pf_decoder_fail(decoder, decoder->length, "the file ends within the image");
	else if (!picture.pixels)
		done = pf_decoder_fail(decoder, decoder->at, "%s", stbi_failure_reason());
	else
		done = pf_decoder_add_picture(decoder, &picture);
	stbi_image_free(picture.pixels);
	return done;
}

bool pf_decode_bmp(struct pf_decoder *decoder)
{
	return decode(decoder, (struct pf_picture){.depth = PF_8_BITS});
}

bool pf_decode_hdr(struct pf_decoder *decoder)
{
	return decode(decoder, (struct pf_picture){.depth = PF_FLOATS});
}
