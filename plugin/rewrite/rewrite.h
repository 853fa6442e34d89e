/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The ways of changing a loop, and what they share. */
#ifndef PERFORATE_REWRITE_H
#define PERFORATE_REWRITE_H

#include "analysis/analysis.h"
#include "emit/emit.h"
#include "options.h"

const char UNSCALABLE_SHARED_WORK[] = "the sums of an OpenMP loop cannot be extrapolated";

/* rewrite.cc: NULL, or why KNOB cannot be applied to LOOP. */
const char *judge_knob(const loop_analysis &loop, const pf_knob &knob);

/* What a switch build has code for, of enum pf_ability. */
unsigned abilities_of(const loop_analysis &loop);

/* In whichever way suits it.  Without a KNOB, the choice is made at run time. */
void rewrite_loop(const loop_analysis &loop, const pf_knob *knob);

/* levels.cc: gives each PLANNED loop, outer ones first, a version for each knob that a level has.
 */
void rewrite_for_levels(const std::vector<const loop_analysis *> &planned);

/* record.cc: if it has a pattern. */
void record_loop(const loop_analysis &loop);

/* stride.cc: whether KNOB can step over skipped iterations, at no cost. */
bool can_stride(const loop_analysis &loop, const pf_knob &knob);
void stride_loop(const loop_analysis &loop, const pf_knob &knob);

/* guard.cc: for any loop.  Without a KNOB, the choice is made at run time. */
void guard_loop(const loop_analysis &loop, const pf_knob *knob);

/* cap.cc: ITERATIONS is a uint64_t, and 0 for no cap. */
void cap_loop(const loop_analysis &loop, cursor &ahead, tree iterations);

/* skeleton.cc */
struct skeleton {
	basic_block first;
	cursor last; /* still leads to the loop's header */
	std::vector<std::pair<size_t, edge>>
		exits; /* with the index of the exit that each copies */
};

/* Gets the place of each statement of a block, copied or not, to add code ahead of it. */
typedef std::function<void(cursor &at, size_t statement)> skeleton_hook;

/* A copy of the loop's body that has only STATEMENTS, which are its slice or more. */
skeleton build_skeleton(const loop_analysis &loop, const index_set &statements,
			const skeleton_hook &hook = {});

/* Appends a copy of a statement of the slice. */
gimple *copy_statement(cursor &at, gimple *original);

/* trips.cc */
struct passes {
	tree any;  /* whether the test lets the first pass through */
	tree last; /* if so, the number of the last pass that it lets through; unsigned */
};

passes emit_passes(cursor &at, const counted_exit &count);

/* The number of iterations, as a uint64_t. */
tree emit_trips(cursor &at, const loop_analysis &loop);

/* schedule.cc */
struct schedule {
	const pf_knob *knob; /* NULL in a switch build */
	tree setting;	     /* there: the address of the loop's pf_switch, */
	tree state;	     /* its state, */
	tree cap;	     /* its cap, */
	tree is_off;	     /* whether it has no knob at all, */
	tree decisions;	     /* and what is left of the last pf_decide() */
	tree trips;	     /* a uint64_t, or NULL */
	tree truncated;	     /* how many of those a truncating knob skips */
};

/* The address of the text by which a runtime knows the loop. */
tree loop_label(const site &where, bool counted, const char *unscalable = NULL);

/*
 * Goes ahead of the loop.  TRIPS may be NULL, as may UNSCALABLE, the refusal to extrapolate.
 * ABILITIES are of enum pf_ability.
 */
schedule start_schedule(cursor &at, const site &where, const pf_knob *knob, tree trips,
			const char *unscalable, unsigned abilities);

/* Whether ITERATION, a uint64_t, is to be skipped. */
tree emit_skips(cursor &at, const schedule &plan, tree iteration);

/* How many of TRIPS iterations truncation skips. */
tree emit_truncated(cursor &at, pf_rate rate, tree trips);

/* extrapolate.cc */
struct scaled_sum {
	tree reference;
	tree initial;
	tree address; /* NULL, or where the loop turned out to keep it */
};

/* Notes the value of each sum before the loop adds to it. */
std::vector<scaled_sum> watch_sums(cursor &at, const loop_analysis &loop);
scaled_sum watch_sum(cursor &at, const loop_analysis &loop, size_t cell_index);

/* Scales what has been added since by ITERATIONS over KEPT. */
void scale_sums(cursor &at, const std::vector<scaled_sum> &sums, tree iterations, tree kept);

#endif
