/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Chooses a variant and a unit for each stage. */
#ifndef PERFORATE_PASSPORT_PLANNER_H
#define PERFORATE_PASSPORT_PLANNER_H

#include "passport/network.h"

#define CAL_MOST_CONFIGURATIONS 100000

enum cal_goal {
	CAL_ANY_GOAL, /* ranks what has no Time too, last */
	CAL_LEAST_LATENCY,
	CAL_MOST_THROUGHPUT,
	CAL_LEAST_OBJECTIVE,
};

/* The settings that a stage may have, in the order of declaration. */
struct cal_options {
	struct cal_setting *settings;
	size_t count;
};

/* Why configurations were discarded. */
struct cal_reason {
	cal_ref why;
	uint64_t count;
	struct cal_reason *next;
};

struct cal_plan {
	struct cal_setting *settings; /* if none survives, the nearest; NULL if all conflict */
	bool survives, is_heuristic;
	uint64_t tried;
	struct cal_reason *reasons;
	const struct cal_conflict *conflict;
};

/*
 * BOUND may be NULL; if not, all must be numbers.  With more than MOST configurations, the
 * result is heuristic.
 */
struct cal_plan cal_make_plan(struct cal_network *network, const struct cal_options *options,
			      enum cal_goal goal, cal_ref bound, uint64_t most);

#endif
