/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Elements that a loop adds to, and yet are no sums over its iterations. */
#ifndef PERFORATE_ELEMENTS_H
#define PERFORATE_ELEMENTS_H

#include "analysis/analysis.h"

/* The cells that are elsewhere in each pass, like "y[i]" and unlike "sum[j]" or "bins[a[i]]". */
index_set find_own_elements(const loop_analysis &loop);

/* Whether every pass zeroes the array of CELL before it comes to STATEMENT. */
bool is_cleared_before(const loop_analysis &loop, size_t cell, size_t statement);

#endif
