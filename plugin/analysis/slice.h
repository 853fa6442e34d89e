/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The slice is what a skipped iteration still runs: the updates of the positions,
 * the exits that depend only on them, and whatever those need.
 */
#ifndef PERFORATE_SLICE_H
#define PERFORATE_SLICE_H

#include "analysis/position.h"

struct loop_slice {
	position_study study;
	index_set statements;
};

/* Returns NULL, or why the loop cannot be perforated. */
const char *find_slice(loop_slice &slice, const loop_body &body, const loop_flow &flow,
		       const variable_table &variables);

/* Adds ROOTS, and all that they need, to SLICE. */
void extend_slice(loop_slice &slice, const loop_body &body, const loop_flow &flow,
		  const index_list &roots);

/* Whether skipped iterations can leave by WAY_OUT. */
bool is_tested(const loop_slice &slice, const loop_body &body, const body_exit &way_out);

/* Whether STATEMENT is left out of skipped iterations, and that shows outside the pass. */
bool is_skipped_effect(const loop_slice &slice, const loop_body &body, const loop_flow &flow,
		       size_t statement);

/* Whether a pass that leaves by WAY_OUT counts as an iteration. */
bool ends_iteration(const loop_slice &slice, const loop_body &body, const loop_flow &flow,
		    const body_exit &way_out);

/* exit.cc */
enum exit_kind {
	EXIT_GOES_ON,
	EXIT_STOPS,	/* throws, or ends the program */
	EXIT_ASSERTION, /* reports a bug */
};

exit_kind classify_exit(const body_exit &way_out);

/* Completes SLICE with what the code behind its exits needs.  Returns NULL, or a refusal. */
const char *secure_exits(loop_slice &slice, const loop_body &body, const loop_flow &flow,
			 const variable_table &variables);

#endif
