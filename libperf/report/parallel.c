/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/parallel.h"

#include <dlfcn.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <time.h>

#define MOST_REGIONS 2000
#define LONGEST_SECONDS 0.05 /* reached only if the threads have to wait for CPUs */

/* What GCC calls for "#pragma omp parallel", and omp_get_num_procs. */
typedef void run_region_fn(void (*body)(void *), void *data, unsigned threads, unsigned flags);
typedef int count_cpus_fn(void);

double pf_parallel_speedup(double total_seconds, double loop_seconds, double entries,
			   double iterations, unsigned cores, double region_seconds)
{
	double trips, busiest_share;

	if (!(total_seconds > 0 && entries > 0) || !cores)
		return 1;

	/* Sampling can put a loop above its program, and a mean trip count can be below 1. */
	loop_seconds = fmin(loop_seconds, total_seconds);
	trips = fmax(iterations / entries, 1);
	busiest_share = ceil(trips / cores) / trips;
	return total_seconds / (total_seconds - loop_seconds + loop_seconds * busiest_share +
				entries * region_seconds);
}

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void do_nothing(void *data)
{
	(void)data;
}

/* Other work on the machine only ever adds time, hence the lower quartile. */
static double time_regions(run_region_fn *run_region, unsigned threads)
{
	double times[MOST_REGIONS], start, last;
	size_t count = 0;

	/* The first region creates the threads, which a program pays for only once. */
	run_region(do_nothing, NULL, threads, 0);
	start = last = now();
	do {
		double before = last;

		run_region(do_nothing, NULL, threads, 0);
		last = now();
		times[count++] = last - before;
	} while (count < MOST_REGIONS && last - start < LONGEST_SECONDS);
	gsl_sort(times, 1, count);
	return times[count / 4];
}

bool pf_measure_region_seconds(unsigned cores, double *seconds)
{
	/* Never closed, since its threads outlive the regions. */
	void *libgomp = dlopen("libgomp.so.1", RTLD_NOW);
	run_region_fn *run_region = libgomp ? dlsym(libgomp, "GOMP_parallel") : NULL;
	count_cpus_fn *count_cpus = libgomp ? dlsym(libgomp, "omp_get_num_procs") : NULL;
	unsigned cpus;

	if (!run_region || !count_cpus) {
		*seconds = PF_ASSUMED_REGION_SECONDS;
		return false;
	}
	/* With more threads than CPUs, this would time the scheduler. */
	cpus = (unsigned)count_cpus();
	*seconds = time_regions(run_region, cores && cores < cpus ? cores : cpus);
	return true;
}
