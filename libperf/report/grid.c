/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/grid.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
	GAP = 2
};

struct text {
	char bytes[48];
};

#define set_text(text, ...) snprintf((text)->bytes, sizeof((text)->bytes), __VA_ARGS__)

static const char *heading(const struct pf_grid *grid, enum pf_figure figure)
{
	static const char *const headings[] = {"rank",	  "coverage",	"seconds", "self",
					       "entries", "iterations", "trips",   "depth",
					       "amdahl",  "parallel",	"hint"};

	if (figure == PF_FIGURE_COST && !pf_report_is_timed(grid->report))
		return "statements";
	return headings[figure];
}

static void set_real(struct text *text, double real, int decimals)
{
	if (isfinite(real))
		set_text(text, "%.*f", decimals, real);
	else
		set_text(text, "-");
}

/* Seconds get as many decimals as give the whole run four digits. */
static void set_cost(struct text *text, const struct pf_report *report, double cost)
{
	const double decimals = 3 - floor(log10(fmax(report->profile->seconds, 1e-6)));

	if (pf_report_is_timed(report))
		set_real(text, cost / 1e9, (int)fmax(decimals, 0));
	else
		set_real(text, cost, 0);
}

static bool is_about_cost(enum pf_figure figure)
{
	return figure == PF_FIGURE_COVERAGE || figure == PF_FIGURE_COST ||
	       figure == PF_FIGURE_SELF || figure == PF_FIGURE_AMDAHL ||
	       figure == PF_FIGURE_PARALLEL;
}

static struct text spell(const struct pf_report *report, enum pf_figure figure,
			 struct pf_subject subject)
{
	const struct pf_profile_loop *const loop = subject.loop;
	const double coverage = pf_profile_coverage(report->profile, subject.cost);
	struct text text = {""};

	if (loop->lacks_cost && is_about_cost(figure))
		return (struct text){"?"};
	switch (figure) {
	case PF_FIGURE_RANK:
		set_text(&text, "%zu%s", loop->rank, subject.cost < loop->cost ? "*" : "");
		break;
	case PF_FIGURE_COVERAGE:
		set_text(&text, "%s%.1f%%", pf_loop_has_note(loop, PF_NOTE_ESTIMATED) ? "~" : "",
			 100 * coverage);
		break;
	case PF_FIGURE_COST:
		set_cost(&text, report, subject.cost);
		break;
	case PF_FIGURE_SELF:
		set_cost(&text, report, subject.self);
		break;
	case PF_FIGURE_ENTRIES:
		set_text(&text, "%" PRIu64, loop->entries);
		break;
	case PF_FIGURE_ITERATIONS:
		set_text(&text, "%" PRIu64, loop->iterations);
		break;
	case PF_FIGURE_TRIPS:
		set_real(&text, pf_mean_trips(loop), pf_mean_trips(loop) < 100);
		break;
	case PF_FIGURE_DEPTH:
		set_text(&text, "%" PRIu64, loop->depth);
		break;
	case PF_FIGURE_AMDAHL:
		set_real(&text, pf_report_amdahl(report, coverage), 2);
		break;
	case PF_FIGURE_PARALLEL:
		set_real(&text, pf_report_parallel(report, loop), 2);
		break;
	case PF_FIGURE_HINT:
		set_text(&text, "%s", pf_hint_names[loop->hint]);
		break;
	case PF_FIGURE_COUNT:
		break;
	}
	return text;
}

struct pf_grid pf_grid_start(const struct pf_report *report, const enum pf_figure *figures,
			     size_t count)
{
	struct pf_grid grid = {.report = report};

	for (size_t i = 0; i < count; i++)
		if (figures[i] != PF_FIGURE_PARALLEL || pf_report_is_timed(report))
			grid.widths[figures[i]] = (int)strlen(heading(&grid, figures[i]));
	return grid;
}

void pf_grid_widen(struct pf_grid *grid, struct pf_subject subject)
{
	for (enum pf_figure figure = 0; figure < PF_FIGURE_COUNT; figure++) {
		if (!grid->widths[figure])
			continue;

		const int width = (int)strlen(spell(grid->report, figure, subject).bytes);

		if (grid->widths[figure] < width)
			grid->widths[figure] = width;
	}
}

static void put_cell(const struct pf_grid *grid, enum pf_figure figure, const char *text)
{
	const int width = grid->widths[figure];

	fprintf(grid->report->out, "%*s%*s", figure == PF_FIGURE_HINT ? -width : width, text, GAP,
		"");
}

void pf_grid_put_headings(const struct pf_grid *grid)
{
	for (enum pf_figure figure = 0; figure < PF_FIGURE_COUNT; figure++)
		if (grid->widths[figure])
			put_cell(grid, figure, heading(grid, figure));
}

void pf_grid_put_row(const struct pf_grid *grid, struct pf_subject subject)
{
	for (enum pf_figure figure = 0; figure < PF_FIGURE_COUNT; figure++)
		if (grid->widths[figure])
			put_cell(grid, figure, spell(grid->report, figure, subject).bytes);
}

int pf_grid_width(const struct pf_grid *grid)
{
	int width = 0;

	for (enum pf_figure figure = 0; figure < PF_FIGURE_COUNT; figure++)
		if (grid->widths[figure])
			width += grid->widths[figure] + GAP;
	return width;
}
