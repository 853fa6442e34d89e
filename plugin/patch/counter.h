/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What is known of a loop's plain counter, and of its trips. */
#ifndef PERFORATE_PATCH_COUNTER_H
#define PERFORATE_PATCH_COUNTER_H

#include "patch/loop.h"

const char ADDS_OR_LOOSER[] = "+ - << >> < > <= >= == != & ^ | && || ? , =";

/* counter.cc */

/* -1 if it is no plain number. */
long literal(const passage &code, span tokens);
long amount_of(const passage &code, const step &one);
tree counter_type(const written_loop &loop);
bool counts_up_from_zero(const written_loop &loop);

/* trips.cc */
bool has_plain_count(const written_loop &loop);

/* Whether the start may be worked out once more, ahead of the head, which then stays whole. */
bool has_repeatable_start(const written_loop &loop);

/* Its bound is then its trip count, if that is not negative. */
bool only_sets_zero(const written_loop &loop);

#endif
