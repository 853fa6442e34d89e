/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/path.h"
#include "report/parallel.h"
#include "report/names.h"

bool pf_report_is_timed(const struct pf_report *report)
{
	return report->profile->mode == PF_PROFILE_TIME;
}

bool pf_report_has_loop(const struct pf_report *report, const struct pf_profile_loop *loop)
{
	return (report->options.all || pf_loop_has_run(loop)) &&
	       (!report->options.outer || loop->is_outer);
}

bool pf_report_has_context(const struct pf_report *report, const struct pf_profile_context *context)
{
	return (report->options.all || context->has_run) &&
	       (!report->options.outer || context->level <= 1);
}

const char *pf_report_path(const struct pf_report *report, const char *path)
{
	for (size_t i = 0; i < ARRAY_SIZE(report->options.roots); i++) {
		const char *const root = report->options.roots[i];
		const char *const relative = root && *root ? pf_path_below(root, path) : NULL;

		if (relative)
			return relative;
	}
	/* A prefix map leaves such paths. */
	return strncmp(path, "./", 2) ? path : path + 2;
}

const char *pf_report_name(const struct pf_report *report, const struct pf_profile_loop *loop)
{
	return report->names[loop->rank].text;
}

double pf_report_amdahl(const struct pf_report *report, double coverage)
{
	const double cores = report->options.cores;

	return cores / (1 + (cores - 1) * (1 - coverage));
}

double pf_report_parallel(const struct pf_report *report, const struct pf_profile_loop *loop)
{
	const struct pf_profile *const profile = report->profile;

	if (!pf_report_is_timed(report) || !loop->entries || loop->lacks_cost ||
	    profile->seconds <= 0)
		return NAN;
	return pf_parallel_speedup(profile->seconds,
				   profile->seconds * pf_profile_coverage(profile, loop->cost),
				   (double)loop->entries, (double)loop->iterations,
				   report->options.cores, report->options.region_seconds);
}

double pf_mean_trips(const struct pf_profile_loop *loop)
{
	return loop->entries ? (double)loop->iterations / (double)loop->entries : NAN;
}

/* The cost of the hottest loops, each moment counted once. */
static double cost_together(const struct pf_report *report)
{
	const struct pf_profile *const profile = report->profile;
	double sum = 0;

	for (size_t i = 1; i < profile->context_count;) {
		const struct pf_profile_context *const context = &profile->contexts[i];
		const bool is_top = context->loop->rank <= report->top_rank &&
				    pf_report_has_loop(report, context->loop);

		sum += is_top ? context->cost : 0;
		i += is_top ? context->size : 1;
	}
	return sum;
}

static void summarise(struct pf_report *report)
{
	const struct pf_profile *const profile = report->profile;

	for (size_t i = 0; i < profile->loop_count; i++) {
		const struct pf_profile_loop *const loop = pf_profile_next_loop(profile, i);

		if (!pf_loop_has_run(loop))
			continue;
		report->executed++;
		report->profiled += loop->cost > 0;
		if (report->top_count < report->options.top && pf_report_has_loop(report, loop)) {
			report->top_count++;
			report->top_rank = loop->rank;
		}
	}
	report->top_coverage = profile->lacks_nesting && report->top_count > 1
				       ? NAN
				       : pf_profile_coverage(profile, cost_together(report));
}

bool pf_report_prepare(struct pf_report *report, struct pf_error *error)
{
	const struct pf_profile *const profile = report->profile;

	report->names = calloc(profile->loop_count + 1, sizeof(*report->names));
	if (!report->names)
		return pf_out_of_memory(error);
	if (!pf_name_loops(report)) {
		pf_report_free(report);
		return pf_out_of_memory(error);
	}
	summarise(report);
	return true;
}

void pf_report_free(struct pf_report *report)
{
	for (size_t rank = 1; rank <= report->profile->loop_count; rank++)
		free(report->names[rank].text);
	free(report->names);
}
