/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The source files, the hottest first, with each loop's figures in the margin. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/array.h"
#include "base/text-file.h"
#include "report/escape.h"
#include "report/grid.h"
#include "profile/merge.h"

/* The loops of one file, in the order of its lines. */
struct listing {
	const char *path;
	const struct pf_profile_loop **loops;
	size_t count;
	const struct pf_profile_loop *hottest;
};

static void warn(const struct pf_report *report, const char *path, const char *cause)
{
	struct pf_error warning;

	pf_fail(&warning, "%s: %s", path, cause);
	report->warn(warning.message);
}

/* The text of PATH, or NULL after a warning. */
static char *read_source(const struct pf_report *report, const char *path, time_t *modified)
{
	struct pf_error error;
	struct stat status;
	char *text = NULL;

	if (stat(path, &status))
		warn(report, path, strerror(errno));
	else if (!S_ISREG(status.st_mode))
		warn(report, path, "not a regular file");
	else if (!pf_text_file_read(&text, path, (size_t)status.st_size, &error))
		report->warn(error.message);
	else
		*modified = status.st_mtime;
	return text;
}

static void put_line(const struct pf_grid *grid, const struct pf_profile_loop *loop,
		     uint64_t number, const char *text)
{
	FILE *const out = grid->report->out;

	if (loop)
		pf_grid_put_row(grid, pf_whole_loop(loop));
	else
		fprintf(out, "%*s", pf_grid_width(grid), "");
	fprintf(out, "%5" PRIu64 " |%s", number, *text ? " " : "");
	pf_put_source_line(out, text);
	fputc('\n', out);
}

/* For a loop whose line is missing, or has been shown beside another loop. */
static void put_by_name(const struct pf_grid *grid, const struct pf_profile_loop *loop)
{
	FILE *const out = grid->report->out;

	pf_grid_put_row(grid, pf_whole_loop(loop));
	fputs("      > ", out);
	pf_put_visible(out, pf_report_name(grid->report, loop));
	fputc('\n', out);
}

/* Returns whether every loop found a line with something on it. */
static bool put_lines(const struct pf_grid *grid, const struct listing *listing, char *text)
{
	const struct pf_profile_loop *const *loop = listing->loops;
	const struct pf_profile_loop *const *const end = loop + listing->count;
	bool fits = true;

	for (uint64_t number = 1; text && *text; number++) {
		const char *const line = strsep(&text, "\n");
		const bool has_loop = loop < end && (*loop)->line <= number;

		fits &= !has_loop || line[strspn(line, " \t")];
		put_line(grid, has_loop ? *loop++ : NULL, number, line);
		while (loop < end && (*loop)->line <= number)
			put_by_name(grid, *loop++);
	}
	fits &= loop == end;
	while (loop < end)
		put_by_name(grid, *loop++);
	return fits;
}

static void put_listing(const struct pf_report *report, const struct listing *listing)
{
	static const enum pf_figure figures[] = {
		PF_FIGURE_COVERAGE, PF_FIGURE_COST, PF_FIGURE_ENTRIES,
		PF_FIGURE_TRIPS,    PF_FIGURE_HINT,
	};
	struct pf_grid grid = pf_grid_start(report, figures, ARRAY_SIZE(figures));
	time_t modified = 0;
	char *const text = read_source(report, listing->path, &modified);

	for (size_t i = 0; i < listing->count; i++)
		pf_grid_widen(&grid, pf_whole_loop(listing->loops[i]));
	pf_grid_put_headings(&grid);
	fputs(" line | ", report->out);
	pf_put_visible(report->out, pf_report_path(report, listing->path));
	fputs(text ? "\n" : " (cannot be read)\n", report->out);

	const bool fits = put_lines(&grid, listing, text);

	if (text && (!fits || modified > report->profile->written))
		warn(report, listing->path,
		     "changed since it was profiled; the figures may stand beside the wrong lines");
	free(text);
}

static int compare_loops(const void *a, const void *b)
{
	return pf_compare_places(*(struct pf_profile_loop *const *)a,
				 *(struct pf_profile_loop *const *)b);
}

static int compare_listings(const void *first, const void *second)
{
	const struct listing *const a = first, *const b = second;

	return compare_numbers(a->hottest->rank, b->hottest->rank);
}

/* Fills LISTINGS, which point into LOOPS, and returns their number. */
static size_t group_by_file(const struct pf_report *report, const struct pf_profile_loop **loops,
			    struct listing *listings)
{
	size_t loop_count = 0, count = 0;

	for (size_t i = 0; i < report->profile->loop_count; i++)
		if (pf_report_has_loop(report, report->profile->loops[i]))
			loops[loop_count++] = report->profile->loops[i];
	qsort(loops, loop_count, sizeof(*loops), compare_loops);
	for (size_t i = 0; i < loop_count; i++) {
		if (!i || strcmp(loops[i]->file, loops[i - 1]->file))
			listings[count++] =
				(struct listing){loops[i]->file, loops + i, 0, loops[i]};

		struct listing *const listing = &listings[count - 1];

		listing->count++;
		if (loops[i]->rank < listing->hottest->rank)
			listing->hottest = loops[i];
	}
	qsort(listings, count, sizeof(*listings), compare_listings);
	return count;
}

static void put_listings(const struct pf_report *report, const struct listing *listings,
			 size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const double cost = listings[i].hottest->cost;

		fputs(i ? "\n" : "", report->out);
		if (i && !report->options.all &&
		    pf_profile_coverage(report->profile, cost) < PF_SMALL_COVERAGE) {
			fprintf(report->out, "%zu more with no loop of %.1f%%; --all shows them\n",
				count - i, 100 * PF_SMALL_COVERAGE);
			return;
		}
		put_listing(report, &listings[i]);
	}
}

bool pf_report_source(const struct pf_report *report)
{
	const size_t most = report->profile->loop_count + 1;
	const struct pf_profile_loop **const loops = calloc(most, sizeof(*loops));
	struct listing *const listings = calloc(most, sizeof(*listings));
	const bool done = loops && listings;

	if (done)
		put_listings(report, listings, group_by_file(report, loops, listings));
	free(loops);
	free(listings);
	return done;
}
