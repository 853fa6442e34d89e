/* SPDX-License-Identifier: GPL-3.0-or-later */
/* OpenMP "for" loops, whose iterations are shared out among threads. */
#ifndef PERFORATE_OPENMP_H
#define PERFORATE_OPENMP_H

#include "options.h"
#include "source/site.h"

bool is_openmp_loop(const gimple *statement);
void mark_openmp_loop(gomp_for *loop, int site_index);

/* Without a KNOB, the choice is made at run time.  CONDITION, unless NULL, says when it applies. */
void guard_openmp_loop(const site &where, gimple *marker, const pf_knob *knob, tree condition);

#endif
