/* SPDX-License-Identifier: GPL-3.0-or-later */
/* All that is known about one loop.  Finding it out changes nothing. */
#ifndef PERFORATE_ANALYSIS_H
#define PERFORATE_ANALYSIS_H

#include "analysis/pattern.h"
#include "source/site.h"
#include "analysis/slice.h"

/* How often an exit's test lets the loop go on: it does while low < high, or <=, or !=. */
struct counted_exit {
	size_t exit;
	tree_code relation;
	tree low; /* in the first pass, as expressions to evaluate ahead of the loop */
	tree high;
	tree closing;	   /* how much nearer they come in each pass; unsigned */
	bool wraps_down;   /* "for (unsigned i = n - 1; i < n; i--)" */
	bool exact;	   /* else a counter may wrap around first, and the loop go on */
	bool wraps_soon;   /* so soon that a real program may rely on it */
	bool is_iteration; /* the pass that leaves counts as one */
};

/* A position that moves by the same amount in every pass. */
struct linear_position {
	tree reference;
	tree step; /* unsigned, to evaluate ahead of the loop */
	bool wraps;
};

struct loop_analysis {
	site *where;
	const char *refusal;
	unsigned hazards;
	loop_body body;
	loop_flow flow;
	loop_slice slice;
	std::vector<counted_exit> counts;     /* empty if there is no trip count on entry */
	std::vector<linear_position> strides; /* empty unless the loop can be strided */
	index_list sums;		      /* the cells that extrapolation scales */
	const char *unscalable; /* why it cannot be extrapolated, or NULL; if so, it has no sums */
	index_set exit_ends_iteration;
	loop_pattern pattern;
};

void analyse_loop(loop_analysis &loop, class loop *natural, gimple *marker,
		  const variable_table &variables);

/* unscaled.cc: NULL, or why scaling its "sums" would leave another as it is. */
const char *judge_extrapolation(const loop_analysis &loop, const variable_table &variables);

/* count.cc: sets "counts" and "strides". */
void count_loop(loop_analysis &loop, const variable_table &variables);

#endif
