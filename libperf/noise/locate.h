/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Where the loop of a block is in the program. */
#ifndef PERFORATE_NOISE_LOCATE_H
#define PERFORATE_NOISE_LOCATE_H

#include "noise/model.h"

/* Finds the loop's text in the file at PATH, but for blanks, braces, comments and clauses. */
bool pf_locate_loop(struct pf_span *place, const struct pf_model *model, const char *path);

/* The column as the plugin counts it, in bytes. */
unsigned pf_byte_column(const char *text, size_t offset);

#endif
