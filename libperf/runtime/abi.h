/* SPDX-License-Identifier: MIT */
/*
 * What instrumented code and the runtime agree on.  Objects from different
 * releases may meet in one link, where only one copy of each name survives, so
 * any change here needs a new number in PF_SYMBOL.
 */
#ifndef PERFORATE_RUNTIME_ABI_H
#define PERFORATE_RUNTIME_ABI_H

#include <stdint.h>

#define PF_SYMBOL(name) "__perforate4_" name
#define PF_SLOT_SECTION "perforate4_slots"

/* In a build with levels: a uint32_t with bit L - 1 set at level L, and the int that counts them.
 */
#define PF_LEVEL_BIT_SYMBOL "__perforate_level_bit"
#define PF_LEVEL_COUNT_SYMBOL PF_SYMBOL("level_count")
#define PF_MOST_LEVELS 31

/*
 * One loop's figures.  The linker gathers all slots into PF_SLOT_SECTION; each
 * thread works on a copy of that section, at a distance called its offset.  The
 * offset starts as zero and no original's countdown is ever positive, so a new
 * thread's first probe calls the runtime, which makes the copy.
 */
struct pf_slot {
	/* These four are a part of the profile's format; see image.h. */
	int64_t granted;   /* entries so far, plus the countdown */
	int64_t countdown; /* entries that may still pass untimed */
	uint64_t iterations;
	union {
		int64_t cost;
		/* In an original: how many slots back a plain loop around it is, or 0. */
		int64_t to_parent;
	};

	int64_t limit;	  /* an entry with more iterations than this calls the runtime as it ends */
	uint32_t horizon; /* and so does one that passes this many, at once */

	uint32_t sampled_at;	  /* in coarse ticks */
	uint32_t mean_ticks;	  /* of recent samples */
	uint32_t mean_iterations; /* in sixteenths */
	uint16_t deviation;	  /* from the mean ticks, in 256ths of them */
	uint16_t rehearsals;	  /* samples to take before the one that counts */
	uint16_t weight;	  /* entries that the next sample stands for */
	uint16_t frame;		  /* its depth in the thread's stack, or 0 if it is not running */
};

/* The words that a fiber lends the runtime, for the loops in which it is suspended. */
#define PF_PARKING_WORDS 49

/* Takes the place of a slot, ahead of those of one translation unit. */
struct pf_unit {
	/* The unit's line of the profile, the text part of each loop's, then whole lines. */
	const char *records;
	uint64_t loops;
};

enum pf_switch_state {
	PF_SWITCH_UNRESOLVED,
	PF_SWITCH_OFF,
	PF_SWITCH_ON,
	PF_SWITCH_EXTRAPOLATING,
	PF_SWITCH_HOLDING,
	PF_SWITCH_INTERPOLATING,
};

/* What a loop of a switch build has code for.  These are bits. */
enum pf_ability {
	PF_CAN_SKIP = 1,
	PF_CAN_CAP = 2,
	PF_CAN_FILL = 4,
};

/* One loop's setting in a switch build. */
struct pf_switch {
	uint64_t state; /* an enum pf_switch_state, and in the upper half any cap */
	uint32_t strategy : 2;
	uint32_t min_trips : 30;
	uint32_t skipped;
	uint32_t out_of;
};

/*
 * One call's setting.  A constant has just such a state: the complement of its bits.  Both are 0
 * until they are resolved.
 */
struct pf_call {
	uint64_t state; /* the period; in the upper half the scaled argument, and the top bit */

	/* For a survey, in which the period is 0. */
	uint64_t calls;
	uint64_t statements;
	uint64_t hazards;
	const char *row;
	struct pf_call *next;
};

/*
 * A switch's label is a series of strings, ended by an empty one.  Each starts
 * with a tag: first the function, then each FILE:LINE:COLUMN that names the loop,
 * and last the digits that tell it from its namesakes.
 */
enum pf_label_tag {
	PF_LABEL_COUNTED = 'c', /* the function of a loop that has a trip count */
	PF_LABEL_WALKED = 'w',
	PF_LABEL_INTEGER = 'i',	   /* in place of a function, for a constant that is one */
	PF_LABEL_TOKEN = 't',	   /* and for any other site that is no loop */
	PF_LABEL_UNSCALABLE = '!', /* next after the function: why extrapolate is refused */
	PF_LABEL_FIRST = '1',	   /* a place where the loop is the first of its line */
	PF_LABEL_LATER = '2',
	PF_LABEL_NAMESAKE = '~',
};

#endif
