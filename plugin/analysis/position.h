/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Positions are the cells that say where a loop is; they advance through skipped
 * iterations.  Everything else that a loop carries is a result of its work.
 */
#ifndef PERFORATE_POSITION_H
#define PERFORATE_POSITION_H

#include "analysis/recurrence.h"

/* How far to go for a loop that would otherwise be left without an exit. */
struct concessions {
	index_set granted; /* statements with effects that skipped iterations run all the same */
	bool promote;	   /* what an exit reads is a position if it possibly can be */
};

struct position_study {
	purposes purpose;
	index_set is_position; /* of cells */
	index_set follows;     /* of cells: carried, but computed afresh without any work */
	index_set needs_work;  /* of statements: its result depends on skipped work */
};

position_study find_positions(const loop_body &body, const loop_flow &flow, const purposes &purpose,
			      const concessions &allowed);

#endif
