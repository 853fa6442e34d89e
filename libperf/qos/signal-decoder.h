/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * What the readers of PNM and WAV share.  The file may be any garbage, so memory
 * grows with the samples that are found, never with those that a header promises.
 */
#ifndef PERFORATE_QOS_SIGNAL_DECODER_H
#define PERFORATE_QOS_SIGNAL_DECODER_H

#include "qos/signal.h"

struct pf_decoder {
	const unsigned char *data;
	size_t length, at;
	struct pf_signal *signal;
	struct pf_error *error;
};

bool pf_decode_pnm(struct pf_decoder *decoder);
bool pf_decode_wav(struct pf_decoder *decoder);

bool pf_decoder_add_part(struct pf_decoder *decoder, const struct pf_signal_part *part);
bool pf_decoder_add_sample(struct pf_decoder *decoder, double sample);

/* Like pf_fail(), with "FILE: offset OFFSET: " in front. */
bool pf_decoder_fail(struct pf_decoder *decoder, size_t offset, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

#endif
