/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * What the decoders of pictures and sound share.  The file may be any garbage, so
 * the size that a header promises is checked before memory is taken for it.
 *
 * Those in media/ make up perforate-media.so, so that the tool starts without their
 * libraries.  Of the tool's functions, they can call only pf_decoder_*().
 */
#ifndef PERFORATE_EXTRACT_SIGNAL_DECODER_H
#define PERFORATE_EXTRACT_SIGNAL_DECODER_H

#include "extract/signal.h"

struct pf_decoder {
	const unsigned char *data;
	size_t length, at;
	struct pf_signal *signal;
	struct pf_error *error;
};

/* Rows from the top, without padding.  The channels are grey or RGB, and then any alpha. */
struct pf_picture {
	size_t width, height, channels;
	enum {
		PF_8_BITS,
		PF_16_BITS, /* big-endian */
		PF_FLOATS
	} depth;
	void *pixels;
};

/* Adds the parts of the one file that starts at AT, and moves past it. */
typedef bool pf_decode_function(struct pf_decoder *decoder);

pf_decode_function pf_decode_pnm, pf_decode_png, pf_decode_jpeg, pf_decode_gif, pf_decode_bmp,
	pf_decode_hdr, pf_decode_sound;

bool pf_is_pnm(const struct pf_bytes *bytes);

/* Copies the next SIZE bytes, or those that are left; returns their count. */
size_t pf_decoder_read(struct pf_decoder *decoder, void *buffer, size_t size);

/* Fails if PICTURE, whose pixels are yet to come, is empty or would pass the limit on samples. */
bool pf_decoder_check_size(struct pf_decoder *decoder, const struct pf_picture *picture);

bool pf_decoder_add_picture(struct pf_decoder *decoder, const struct pf_picture *picture);
bool pf_decoder_add_part(struct pf_decoder *decoder, const struct pf_signal_part *part);
bool pf_decoder_add_sample(struct pf_decoder *decoder, double sample);

/* Like pf_fail(), with "FILE: offset OFFSET: " in front. */
bool pf_decoder_fail(struct pf_decoder *decoder, size_t offset, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

#endif
