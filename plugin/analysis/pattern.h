/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Recognises the loops whose noise can be predicted.  doc/analyse.md states the rules. */
#ifndef PERFORATE_PATTERN_H
#define PERFORATE_PATTERN_H

#include "analysis/body.h"
#include "analysis/variables.h"

#include "runtime/pattern.h"

/* Where an argmin holds a candidate against the best so far. */
struct candidate_test {
	gimple *statement;
	tree cost;
	tree best;
};

struct loop_pattern {
	pf_pattern kind;
	size_t sum;	 /* a cell */
	size_t divisor;	 /* likewise, of a sum-division */
	bool is_tallied; /* a mean over a count of the iterations that ran */
	bool stores;	 /* the loop also fills memory */
	std::vector<candidate_test> comparisons;
};

struct loop_analysis;

loop_pattern recognise_pattern(const loop_analysis &loop, const variable_table &variables);

/* argmin.cc: sets "kind" and "comparisons" if LOOP is one. */
void recognise_argmin(loop_pattern &pattern, const loop_analysis &loop);

#endif
