/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a program would gain if one of its loops were shared among threads. */
#ifndef PERFORATE_REPORT_PARALLEL_H
#define PERFORATE_REPORT_PARALLEL_H

#include <stdbool.h>

/* Stands in for a measurement where there is no libgomp. */
#define PF_ASSUMED_REGION_SECONDS 2e-6

/*
 * The whole program's speedup if each of the loop's ENTRIES started a parallel region,
 * at a cost of REGION_SECONDS, and dealt its iterations out to CORES threads.
 * LOOP_SECONDS and ITERATIONS are totals over all entries.  Below 1 is a loss.
 */
double pf_parallel_speedup(double total_seconds, double loop_seconds, double entries,
			   double iterations, unsigned cores, double region_seconds);

/*
 * Times an empty parallel region of CORES threads, or of as many as this process has
 * CPUs for.  Without libgomp, gives PF_ASSUMED_REGION_SECONDS and returns false.
 */
bool pf_measure_region_seconds(unsigned cores, double *seconds);

#endif
