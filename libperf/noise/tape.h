/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Random values that are linear in independent sources.  The tape notes how each was made, and
 * one pass back over it finds every source's total coefficient, in time linear in its length.
 */
#ifndef PERFORATE_NOISE_TAPE_H
#define PERFORATE_NOISE_TAPE_H

#include <stdint.h>

#include "noise/noise.h"

/* CONSTANT + SCALE * an entry of the tape; entry 0 is none. */
struct pf_value {
	double constant, scale;
	uint32_t entry;
};

struct pf_tape {
	struct pf_tape_entry *entries;
	struct pf_source *sources;
	size_t count, source_count;
	size_t most;  /* of its entries */
	bool is_full; /* or out of memory; its values then mean nothing */
};

static inline struct pf_value pf_constant(double number)
{
	return (struct pf_value){number, 0, 0};
}

static inline struct pf_value pf_scaled(struct pf_value value, double factor)
{
	return (struct pf_value){value.constant * factor, value.scale * factor,
				 factor != 0 ? value.entry : 0};
}

/* SYMBOL and INDEX tell this draw from all others. */
struct pf_value pf_tape_draw(struct pf_tape *tape, const struct pf_source *source, size_t symbol,
			     size_t index);
struct pf_value pf_tape_add(struct pf_tape *tape, struct pf_value a, struct pf_value b);

struct pf_draw {
	struct pf_source source;
	size_t symbol, index;
	double coefficient;
};

/* Visits every draw, with its coefficient in VALUE.  Each is false if memory runs out. */
bool pf_tape_visit(const struct pf_tape *tape, struct pf_value value,
		   void (*visit)(void *context, struct pf_draw *draw), void *context);
bool pf_tape_noise(const struct pf_tape *tape, struct pf_value value, struct pf_noise *noise);

/* It is then empty, and can be used again. */
void pf_tape_free(struct pf_tape *tape);

#endif
