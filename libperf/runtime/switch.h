/* SPDX-License-Identifier: MIT */
/* What the parts of a switch build's runtime share. */
#ifndef PERFORATE_RUNTIME_SWITCH_H
#define PERFORATE_RUNTIME_SWITCH_H

#include "runtime/knob.h"

struct pf_knob_cursor {
	const char *rest; /* of PERFORATE_LOOPS; NULL at the start */
	struct pf_text text;
	struct pf_knob knob;
};

/* Moves on to the next knob that names the site with LABEL. */
bool pf_next_knob_for(const char *label, struct pf_knob_cursor *at);

void pf_ignore_knob(struct pf_text text, const char *cause);

/* decimal.c: the bits of the nearest double. */
uint64_t pf_decimal_bits(struct pf_decimal value);

#endif
