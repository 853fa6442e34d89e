/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How the value of a carried cell comes about, and what it goes into. */
#ifndef PERFORATE_RECURRENCE_H
#define PERFORATE_RECURRENCE_H

#include "analysis/flow.h"

/* What goes into some statements, in one pass. */
struct ingredients {
	index_list statements;
	index_list carried; /* the other carried cells that they read */
	bool self;	    /* they read the cell in question */
	bool moving_loads;  /* they read memory whose address changes */
	bool calls;
	unsigned operations; /* copies and conversions aside */
	bool only_counting;  /* all those add, subtract or wrap around */
};

struct recurrence {
	size_t cell;
	ingredients data;
	ingredients control;	  /* of the branches that decide whether it is assigned */
	bool read_by_others;	  /* than its own updates */
	bool passes_through_call; /* as in "x = refine(x)" */
};

/* Which cells and statements have a say in an exit, or in an address. */
struct purposes {
	index_set feeds_exit;
	index_set feeds_address;
};

ingredients find_ingredients(const loop_body &body, const loop_flow &flow, const index_list &roots,
			     size_t cell, bool with_control);

/* Of CELL, counting only UPDATES among its definitions. */
recurrence study_recurrence(const loop_body &body, const loop_flow &flow, size_t cell,
			    const index_list &updates);

purposes find_purposes(const loop_body &body, const loop_flow &flow);

/* Whether every definition of CELL adds something to it. */
bool is_sum(const loop_body &body, const loop_flow &flow, size_t cell);

#endif
