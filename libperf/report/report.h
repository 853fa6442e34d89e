/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A profile as the user asked to see it: what all the views share.  See doc/loop-profile.md. */
#ifndef PERFORATE_REPORT_REPORT_H
#define PERFORATE_REPORT_REPORT_H

#include <stdio.h>

#include "profile/profile.h"

/* The views for people leave out loops with less coverage, unless all are asked for. */
#define PF_SMALL_COVERAGE 0.005

struct pf_report_options {
	bool all;		  /* small loops, and those that never ran, too */
	bool outer;		  /* only loops that run inside no other */
	unsigned cores;		  /* for the speedups */
	unsigned top;		  /* how many loops count as the hottest */
	double region_seconds;	  /* the cost of starting a parallel region */
	const char *region_basis; /* "given", "measured" or "assumed" */
	const char *roots[2];	  /* spellings of the folder that paths are shown from, or NULL */
};

struct pf_loop_name {
	char *text;
	bool has_tag;
	bool file_has_namesake; /* in another folder */
};

struct pf_report {
	FILE *out;
	const struct pf_profile *profile;
	struct pf_report_options options;
	void (*warn)(const char *message);

	/* The rest is set by pf_report_prepare(). */
	struct pf_loop_name *names; /* by rank */
	size_t executed;
	size_t profiled;
	size_t top_count;
	size_t top_rank;     /* of the last of them */
	double top_coverage; /* of the hottest loops together; NAN if their nesting is unknown */
};

/* On success the caller owes a pf_report_free(). */
bool pf_report_prepare(struct pf_report *report, struct pf_error *error);
void pf_report_free(struct pf_report *report);

/* The views.  They return false if memory ran out. */
bool pf_report_text(const struct pf_report *report);
bool pf_report_tsv(const struct pf_report *report);
bool pf_report_csv(const struct pf_report *report);
bool pf_report_json(const struct pf_report *report);
bool pf_report_folded(const struct pf_report *report);
bool pf_report_source(const struct pf_report *report);

bool pf_report_is_timed(const struct pf_report *report);
bool pf_report_has_loop(const struct pf_report *report, const struct pf_profile_loop *loop);
bool pf_report_has_context(const struct pf_report *report,
			   const struct pf_profile_context *context);

/* PATH from the source root, if it lies below it. */
const char *pf_report_path(const struct pf_report *report, const char *path);

/* "file:line:column@function", and whatever more it takes to name no other loop */
const char *pf_report_name(const struct pf_report *report, const struct pf_profile_loop *loop);

double pf_report_amdahl(const struct pf_report *report, double coverage);

/* These are NAN where they have no meaning. */
double pf_report_parallel(const struct pf_report *report, const struct pf_profile_loop *loop);
double pf_mean_trips(const struct pf_profile_loop *loop);

#endif
