/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The shapes of the loops that knobs name, for a plan that is made without a profile. */
#ifndef PERFORATE_LISTING_H
#define PERFORATE_LISTING_H

/* Writes a line for each such loop: its knob, a tab and its shape. */
void list_shapes(const char *path);

#endif
