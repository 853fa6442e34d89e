/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The view for people: the loop nest as a tree, the hottest loops with their hints, a summary. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/array.h"
#include "report/escape.h"
#include "report/grid.h"

enum {
	PAGE_WIDTH = 100,
	INDENT = 2,
	DEEPEST_INDENTED = 12, /* below this level, a number stands for the indentation */
	SHORTEST_FUNCTION = 8, /* what is kept of its name, however little room there is */
	SHORT_TREE = 20,       /* a tree with no more rows is shown whole */
	ROWS_PER_HOT_LOOP = 3, /* a longer tree has at most so many, for each that --top asks for */
};

struct tree {
	struct pf_grid grid;
	double least_coverage; /* of a row that is shown */
	size_t levels;
	size_t shown;
	size_t hidden;
	bool has_parts;
	bool has_estimates;
	bool has_unknowns;
};

static struct pf_subject subject_of(const struct pf_profile_context *context)
{
	return (struct pf_subject){context->loop, context->cost, context->self};
}

static size_t rows_from(const struct pf_report *report, double cost)
{
	const struct pf_profile *const profile = report->profile;
	size_t rows = 0;

	for (size_t i = 1; i < profile->context_count; i++)
		rows += pf_report_has_context(report, &profile->contexts[i]) &&
			profile->contexts[i].cost >= cost;
	return rows;
}

/* The share of the total, from a few round ones, below which rows are left out. */
static double least_coverage(const struct pf_report *report)
{
	static const double shares[] = {PF_SMALL_COVERAGE, 0.01, 0.02, 0.03, 0.05};
	const size_t most = MAX(SHORT_TREE, ROWS_PER_HOT_LOOP * report->top_count);
	size_t i = 0;

	if (report->options.all || rows_from(report, -INFINITY) <= SHORT_TREE)
		return 0;
	while (i + 1 < ARRAY_SIZE(shares) &&
	       rows_from(report, shares[i] * report->profile->total) > most)
		i++;
	return shares[i];
}

static bool is_small(const struct tree *tree, const struct pf_profile_context *context)
{
	return tree->least_coverage > 0 && !context->loop->lacks_cost &&
	       context->cost < tree->least_coverage * tree->grid.report->profile->total;
}

static struct tree measure_tree(const struct pf_report *report)
{
	static const enum pf_figure figures[] = {
		PF_FIGURE_RANK,	   PF_FIGURE_COVERAGE,	 PF_FIGURE_COST,  PF_FIGURE_SELF,
		PF_FIGURE_ENTRIES, PF_FIGURE_ITERATIONS, PF_FIGURE_TRIPS,
	};
	struct tree tree = {
		.grid = pf_grid_start(report, figures, ARRAY_SIZE(figures)),
		.least_coverage = least_coverage(report),
	};

	for (size_t i = 1; i < report->profile->context_count; i++) {
		const struct pf_profile_context *const context = &report->profile->contexts[i];

		if (!pf_report_has_context(report, context))
			continue;
		if (is_small(&tree, context)) {
			tree.hidden++;
			continue;
		}
		tree.shown++;
		tree.levels = MAX(tree.levels, context->level);
		tree.has_parts |= context->cost < context->loop->cost;
		tree.has_estimates |= pf_loop_has_note(context->loop, PF_NOTE_ESTIMATED);
		tree.has_unknowns |= context->loop->lacks_cost;
		pf_grid_widen(&tree.grid, subject_of(context));
	}
	return tree;
}

/* A name that overflows ROOM loses its folders, and then the end of its function. */
static void put_short_name(const struct pf_report *report, const struct pf_profile_loop *loop,
			   int room)
{
	const char *name = pf_report_name(report, loop);
	const size_t tag = report->names[loop->rank].has_tag ? strlen(loop->tag) + 1 : 0;
	const char *const function = name + strlen(name) - tag - strlen(loop->function);
	const char *const slash = memrchr(name, '/', (size_t)(function - name));

	if (slash && (int)pf_visible_width(name) > room)
		name = slash + 1;

	const int position = (int)(pf_visible_width(name) - pf_visible_width(function));

	pf_put_cut(report->out, name, (size_t)MAX(room, position + SHORTEST_FUNCTION));
}

static void put_branch(const struct tree *tree, const struct pf_profile_context *context)
{
	const struct pf_report *const report = tree->grid.report;
	const int step = tree->levels > DEEPEST_INDENTED / INDENT ? 1 : INDENT;
	int room = PAGE_WIDTH - pf_grid_width(&tree->grid);

	pf_grid_put_row(&tree->grid, subject_of(context));
	room -= fprintf(report->out, "%*s", step * ((int)MIN(context->level, DEEPEST_INDENTED) - 1),
			"");
	if (context->level > DEEPEST_INDENTED)
		room -= fprintf(report->out, "[%zu] ", context->level);
	put_short_name(report, context->loop, room);
	fputc('\n', report->out);
}

static void put_tree(const struct pf_report *report)
{
	const struct tree tree = measure_tree(report);
	FILE *const out = report->out;

	if (tree.shown) {
		pf_grid_put_headings(&tree.grid);
		fputs("loop\n", out);
	}
	for (size_t i = 1; i < report->profile->context_count; i++) {
		const struct pf_profile_context *const context = &report->profile->contexts[i];

		if (pf_report_has_context(report, context) && !is_small(&tree, context))
			put_branch(&tree, context);
	}
	if (tree.has_parts)
		fputs("* runs in other places too; its entries, iterations and trips are for all "
		      "of them\n",
		      out);
	if (tree.has_estimates)
		fputs("~ not timed itself; its share of the loop around it is estimated from "
		      "counts\n",
		      out);
	if (tree.has_unknowns)
		fputs("? could not be measured\n", out);
	if (tree.hidden)
		fprintf(out, "%zu more under %.1f%% each; --all shows them\n", tree.hidden,
			100 * tree.least_coverage);
	if (tree.shown || tree.hidden)
		fputc('\n', out);
}

/* Puts LABEL and TEXT under a loop's name, broken at spaces to fit the page. */
static bool put_remark(const struct pf_grid *grid, const char *label, const char *text)
{
	FILE *const out = grid->report->out;
	const int margin = pf_grid_width(grid) + INDENT;
	size_t column = 0;
	char *remark;

	if (!text || !*text)
		return true;
	if (asprintf(&remark, "%s%s", label, text) < 0)
		return false;
	for (char *rest = remark, *word; (word = strsep(&rest, " "));) {
		const size_t width = pf_visible_width(word);

		if (column && column + 1 + width <= PAGE_WIDTH) {
			fputc(' ', out);
			column += 1 + width;
		} else {
			fprintf(out, "%s%*s", column ? "\n" : "", margin, "");
			column = (size_t)margin + width;
		}
		pf_put_visible(out, word);
	}
	fputc('\n', out);
	free(remark);
	return true;
}

static bool is_hot(const struct pf_report *report, const struct pf_profile_loop *loop)
{
	return pf_report_has_loop(report, loop) &&
	       (report->options.all || loop->rank <= report->top_rank);
}

static bool put_hot_loops(const struct pf_report *report)
{
	static const enum pf_figure figures[] = {
		PF_FIGURE_RANK,	  PF_FIGURE_COVERAGE, PF_FIGURE_DEPTH,
		PF_FIGURE_AMDAHL, PF_FIGURE_PARALLEL, PF_FIGURE_HINT,
	};
	const struct pf_profile *const profile = report->profile;
	struct pf_grid grid = pf_grid_start(report, figures, ARRAY_SIZE(figures));
	bool has_rows = false;

	for (size_t i = 0; i < profile->loop_count; i++) {
		if (is_hot(report, profile->loops[i])) {
			pf_grid_widen(&grid, pf_whole_loop(profile->loops[i]));
			has_rows = true;
		}
	}
	if (!has_rows)
		return true;
	pf_grid_put_headings(&grid);
	fputs("loop\n", report->out);
	for (size_t i = 0; i < profile->loop_count; i++) {
		const struct pf_profile_loop *const loop = profile->loops[i];

		if (!is_hot(report, loop))
			continue;
		pf_grid_put_row(&grid, pf_whole_loop(loop));
		pf_put_visible(report->out, pf_report_name(report, loop));
		fputc('\n', report->out);
		if (!put_remark(&grid, "", loop->hint_detail) ||
		    !put_remark(&grid, "pattern: ", pf_pattern_name(loop->pattern)) ||
		    !put_remark(&grid, "cannot be perforated: ", loop->refusal))
			return false;
	}
	fputc('\n', report->out);
	return true;
}

static void put_summary(const struct pf_report *report)
{
	const struct pf_profile *const profile = report->profile;
	FILE *const out = report->out;

	fprintf(out, "loops: %zu found, %zu executed, %zu profiled\n", profile->loop_count,
		report->executed, report->profiled);
	if (pf_report_is_timed(report))
		fprintf(out, "seconds: %.6f\nclock: %s\n", profile->seconds,
			pf_clock_names[profile->clock]);
	else
		fprintf(out, "statements: %" PRIu64 "\n", profile->statements);
	if (!profile->lacks_nesting && !profile->has_switched)
		fprintf(out, "outside loops: %.1f%%\n",
			100 * pf_profile_coverage(profile, profile->contexts[0].self));
	fprintf(out, "cores for Amdahl's bound: %u\n", report->options.cores);
	if (report->top_count && !isnan(report->top_coverage))
		fprintf(out, "top %zu together: coverage %.1f%%, amdahl %.2f\n", report->top_count,
			100 * report->top_coverage, pf_report_amdahl(report, report->top_coverage));
	if (report->top_count && pf_report_is_timed(report))
		fprintf(out, "cost of a parallel region: %.2f microseconds, %s\n",
			1e6 * report->options.region_seconds, report->options.region_basis);
}

bool pf_report_text(const struct pf_report *report)
{
	put_tree(report);
	if (!put_hot_loops(report))
		return false;
	put_summary(report);
	return true;
}
