/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Figures in aligned columns, for the views that people read.  Private to this folder. */
#ifndef PERFORATE_REPORT_GRID_H
#define PERFORATE_REPORT_GRID_H

#include "report/report.h"

enum pf_figure {
	PF_FIGURE_RANK,
	PF_FIGURE_COVERAGE,
	PF_FIGURE_COST,
	PF_FIGURE_SELF,
	PF_FIGURE_ENTRIES,
	PF_FIGURE_ITERATIONS,
	PF_FIGURE_TRIPS,
	PF_FIGURE_DEPTH,
	PF_FIGURE_AMDAHL,
	PF_FIGURE_PARALLEL,
	PF_FIGURE_HINT,
	PF_FIGURE_COUNT,
};

/* What a row is about: a whole loop, or its costs in one context. */
struct pf_subject {
	const struct pf_profile_loop *loop;
	double cost;
	double self;
};

/* Names follow the figures, so that a long or accented one disturbs no column. */
struct pf_grid {
	const struct pf_report *report;
	int widths[PF_FIGURE_COUNT]; /* 0 for a figure that is not shown */
};

static inline struct pf_subject pf_whole_loop(const struct pf_profile_loop *loop)
{
	return (struct pf_subject){loop, loop->cost, loop->self};
}

/* A grid is as wide as its headings, and must be widened for each row before any is put. */
struct pf_grid pf_grid_start(const struct pf_report *report, const enum pf_figure *figures,
			     size_t count);
void pf_grid_widen(struct pf_grid *grid, struct pf_subject subject);

/* These leave the line open, at the column that the last gives. */
void pf_grid_put_headings(const struct pf_grid *grid);
void pf_grid_put_row(const struct pf_grid *grid, struct pf_subject subject);
int pf_grid_width(const struct pf_grid *grid);

#endif
