/* SPDX-License-Identifier: MIT */
/*
 * What instrumented code and the runtime agree on.  Objects from different
 * releases may meet in one link, where only one copy of each name survives, so
 * any change here needs a new number in PF_SYMBOL.
 */
#ifndef PERFORATE_RUNTIME_ABI_H
#define PERFORATE_RUNTIME_ABI_H

#include <stdint.h>

#define PF_SYMBOL(name) "__perforate1_" name
#define PF_SLOT_SECTION "perforate1_slots"

/*
 * One loop's figures.  The linker gathers all slots into PF_SLOT_SECTION; each
 * thread works on a copy of that section, at the distance that the thread-local
 * "offset" gives.  The offset starts as zero and the originals' countdowns stay
 * zero, so a new thread's first probe calls the runtime, which makes the copy.
 */
struct pf_slot {
	uint64_t countdown; /* entries that may still pass untimed */
	uint64_t iterations;
	uint64_t granted;	 /* entries so far, plus the countdown */
	uint64_t nested_entries; /* made while the loop was already running */
	uint64_t cost;		 /* of the entries that the samples stand for */
	uint64_t sampled;	 /* how many entries that is */
	uint32_t weight;	 /* entries that the next sample stands for */
	uint32_t running;
};

/* One translation unit, registered by its constructor. */
struct pf_unit {
	struct pf_unit *next;
	struct pf_slot *slots;
	const char *records; /* the unit's line of the profile, then the text part of each loop's */
};

enum pf_switch_state {
	PF_SWITCH_UNRESOLVED,
	PF_SWITCH_OFF,
	PF_SWITCH_ON,
	PF_SWITCH_EXTRAPOLATING,
};

/* One loop's setting in a switch build. */
struct pf_switch {
	uint32_t state; /* enum pf_switch_state */
	uint32_t strategy;
	uint32_t skipped;
	uint32_t out_of;
};

/*
 * A switch's label is a series of strings, ended by an empty one.  Each starts
 * with a tag: first the function, then each FILE:LINE:COLUMN that names the loop.
 */
enum pf_label_tag {
	PF_LABEL_COUNTED = 'c', /* the function of a loop that has a trip count */
	PF_LABEL_WALKED = 'w',
	PF_LABEL_FIRST = '1', /* a place where the loop is the first of its line */
	PF_LABEL_LATER = '2',
};

#endif
