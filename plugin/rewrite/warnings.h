/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Some warnings judge code after optimisation.  Changed code is not what the user wrote. */
#ifndef PERFORATE_WARNINGS_H
#define PERFORATE_WARNINGS_H

#include "analysis/analysis.h"

/* Turns them off within LOOP, which is about to be changed. */
void silence_loop(const loop_analysis &loop);

/* Turns them off in the whole unit, for a build that changes all of it. */
void silence_unit();

#endif
