/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The samples of pictures and sound, and how far two sets of them differ. */
#ifndef PERFORATE_EXTRACT_SIGNAL_H
#define PERFORATE_EXTRACT_SIGNAL_H

#include "base/bytes.h"
#include "qos/numbers.h"

/* The PSNR of equal signals, in decibels, and the most of any. */
#define PF_MOST_PSNR 200

/* An image, the opacity of the image before it, or a sound, whose rows are its frames. */
struct pf_signal_part {
	enum pf_signal_kind {
		PF_BITMAP,
		PF_GREY,
		PF_COLOUR,
		PF_ALPHA,
		PF_SOUND
	} kind;
	size_t rows, row_length; /* in samples; neither is 0 */
	size_t channels;	 /* the samples in a pixel or a frame */
	size_t rate;		 /* of a sound's frames */
	double peak;		 /* the value of full scale */
};

struct pf_signal {
	const char *name;
	struct pf_numbers samples; /* finite, of all parts, and without row ends */
	struct pf_signal_part *parts;
	size_t part_count;
};

/* Whether BYTES start as a picture or sound that can be decoded, unless it is damaged. */
bool pf_is_signal(const struct pf_bytes *bytes);

/*
 * Decode BYTES, which messages call NAME; and read PATH, or stdin if that is NULL.
 * The caller owes a pf_signal_free() even after a failure.
 */
bool pf_signal_decode(struct pf_signal *signal, const char *name, const struct pf_bytes *bytes,
		      struct pf_error *error);
bool pf_signal_read(struct pf_signal *signal, const char *path, struct pf_error *error);
void pf_signal_free(struct pf_signal *signal);

/* The longest delay of a codec, in frames. */
#define PF_MOST_DELAY 8192

/*
 * Gives the sound OTHER the start and the length of ORIGINAL: a codec's delay and padding go, and
 * what is missing at the end becomes silence.
 */
bool pf_signal_align(const struct pf_signal *original, struct pf_signal *other,
		     struct pf_error *error);

/*
 * Both fail if the dimensions differ.  Samples count as fractions of their own full
 * scale.  The figure is the worse of the colours' and the alpha's; an image without
 * alpha is opaque.
 */
bool pf_psnr(const struct pf_signal *original, const struct pf_signal *other, double *decibels,
	     struct pf_error *error);
bool pf_signal_loss(const struct pf_signal *original, const struct pf_signal *other, double *loss,
		    struct pf_error *error);

#endif
