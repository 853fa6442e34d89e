/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The profile's "hint" records, which say whether each loop could run in parallel. */
#ifndef PERFORATE_HINTS_H
#define PERFORATE_HINTS_H

#include "gcc-compat.h"

/* Asks for a hint on LOOP, of the current function, which has ROW in the unit's table. */
void expect_hint(class loop *loop, size_t row);

/* Whether the current function has loops that wait for their hints. */
bool awaits_hints();

/* Judges them.  The function must be in SSA form. */
void find_hints();

/* Adds the hints found so far to the unit's records. */
void record_hints();

#endif
