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

/* The branch at the end of a block, by its EDGE_TRUE_VALUE or EDGE_FALSE_VALUE. */
struct staying_branch {
	size_t block;
	int flag;
};

struct loop_cap {
	const char *refusal = "it cannot be capped";
	size_t exit;
	std::vector<staying_branch> ways_on; /* each pass that goes on takes one of them */
	bool leads;			     /* the test comes before the pass's work */
};

/* An element that each pass stores, or a row that its inner loops do. */
struct filled_cell {
	index_list stores;
	size_t anchor;	   /* the statement ahead of which a skipped pass stores it */
	index_list in_arm; /* what computes its address between there and the first store */
	bool is_row;
};

struct loop_filling {
	const char *refusal = "it cannot hold";
	index_set statements; /* the slice, and what finds those addresses */
	std::vector<filled_cell> cells;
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
	loop_cap cap; /* which a loop may take in spite of a refusal */
	loop_filling filling;
};

void analyse_loop(loop_analysis &loop, class loop *natural, gimple *marker,
		  const variable_table &variables);

bool has_plain_address(tree reference);

/* cap.cc */
loop_cap find_cap(const loop_analysis &loop);

/* Whether its trips are not known on entry, so that a cap does what truncation cannot. */
bool has_open_end(const loop_analysis &loop);

/* filling.cc */
loop_filling find_filling(const loop_analysis &loop);

/* refining.cc: whether each pass works on the same data as the last, as a solver's do. */
bool refines_same_data(const loop_analysis &loop);

/* unscaled.cc: NULL, or why scaling its "sums" would leave another as it is. */
const char *judge_extrapolation(const loop_analysis &loop, const variable_table &variables);

/* count.cc: sets "counts" and "strides". */
void count_loop(loop_analysis &loop, const variable_table &variables);

#endif
