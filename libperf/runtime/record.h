/* SPDX-License-Identifier: MIT */
/* What a record build, its runtime and the reader of its files agree on.  See doc/analyse.md. */
#ifndef PERFORATE_RUNTIME_RECORD_H
#define PERFORATE_RUNTIME_RECORD_H

#include <stdint.h>

#include "runtime/pattern.h"

#define PF_RECORD_MAGIC "perfterm"
#define PF_RECORD_FORMAT 1

/* Of one execution.  A longer one is cut short. */
#define PF_MOST_RECORDED_WORDS (UINT32_C(1) << 20)

/* A varied result is scaled by a number of these. */
#define PF_VARY_UNIT 1000

enum pf_record_flag {
	PF_RECORD_TALLIED = 1, /* a mean over a count of the iterations that ran */
	PF_RECORD_STORES = 2,  /* the loop also fills memory */
	PF_RECORD_CUT = 4,     /* it was too long to be recorded whole */
};

/* One loop's state in a record build. */
struct pf_recorder {
	uint64_t state;
	uint64_t executions;
	uint64_t recorded;
	uint64_t recorded_words;
};

/*
 * One execution, in a file.  The loop's label follows, and then the words.  Terms and costs
 * are the bits of doubles.
 *
 *	sum, mean	a term for each iteration
 *	sum-division	X and Y for each iteration
 *	argmin		COUNT and that many terms, for each sum that ran inside it;
 *			0, the cost and the best so far, for each comparison
 */
struct pf_record {
	char magic[8];
	uint32_t format;
	uint16_t pattern;
	uint16_t flags;
	uint32_t label_bytes; /* a multiple of 8 */
	uint32_t words;

	/*
	 * It was recorded because its draw was at most the threshold, which falls as the run
	 * goes on.  Those within the least threshold are thus a uniform sample.
	 */
	uint32_t draw;
	uint32_t threshold;

	uint64_t iterations; /* all of them, though it was cut short */
};

#endif
