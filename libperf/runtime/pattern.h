/* SPDX-License-Identifier: MIT */
/* What a loop computes, where that is something whose noise can be predicted. */
#ifndef PERFORATE_RUNTIME_PATTERN_H
#define PERFORATE_RUNTIME_PATTERN_H

#include <stdbool.h>

/* Recordings hold these numbers. */
enum pf_pattern {
	PF_NO_PATTERN,
	PF_SUM,
	PF_MEAN,
	PF_SUM_DIVISION,
	PF_ARGMIN_SUM,
	PF_ARGMIN_CALL, /* the least of what calls return; only a run shows if those are sums */
	PF_PATTERN_COUNT,
};

static inline const char *pf_pattern_name(enum pf_pattern pattern)
{
	static const char *const names[] = {"",		  "sum",	"mean", "sum-division",
					    "argmin-sum", "argmin-call"};

	return names[pattern];
}

static inline bool pf_is_plain_sum(enum pf_pattern pattern)
{
	return pattern == PF_SUM || pattern == PF_MEAN;
}

static inline bool pf_is_argmin(enum pf_pattern pattern)
{
	return pattern == PF_ARGMIN_SUM || pattern == PF_ARGMIN_CALL;
}

#endif
