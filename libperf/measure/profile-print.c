/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A profile as TSV for programs, and as an aligned table for people. */
#include <inttypes.h>
#include <string.h>

#include "base/array.h"
#include "base/path.h"
#include "measure/profile.h"

struct printer {
	FILE *out;
	const struct pf_profile *profile;
	const struct pf_profile_view *view;
};

/* The columns of the table for people that are as wide as their contents. */
enum figure {
	RANK,
	COVERAGE,
	COST,
	AMDAHL,
	ENTRIES,
	ITERATIONS,
	DEPTH,
	FIGURE_COUNT
};

struct row {
	char cells[FIGURE_COUNT][32];
};

static bool has_run(const struct pf_profile_loop *loop)
{
	return loop->entries || loop->iterations;
}

static bool is_shown(const struct printer *printer, const struct pf_profile_loop *loop)
{
	return printer->view->all || has_run(loop);
}

static bool is_timed(const struct printer *printer)
{
	return printer->profile->mode == PF_PROFILE_TIME;
}

static double amdahl(const struct printer *printer, const struct pf_profile_loop *loop)
{
	const double cores = (double)printer->view->cores;

	return cores / (1 + (cores - 1) * (1 - pf_profile_coverage(printer->profile, loop)));
}

static void put_text(const struct printer *printer, const char *text)
{
	static const char specials[] = "\\\t\r\n", names[] = "\\trn";

	if (!*text)
		fputc('-', printer->out);
	for (; *text; text++) {
		const char *const special = strchr(specials, *text);

		if (special)
			fputc('\\', printer->out);
		fputc(special ? names[special - specials] : *text, printer->out);
	}
}

static void put_path(const struct printer *printer, const char *path)
{
	const char *const *const roots = printer->view->roots;
	const char *relative = NULL;

	for (size_t i = 0; !relative && i < ARRAY_SIZE(printer->view->roots); i++)
		if (roots[i] && *roots[i])
			relative = pf_path_below(roots[i], path);
	/* A row must not pass for a comment. */
	if (relative && *relative == '#')
		fputs("./", printer->out);
	put_text(printer, relative ? relative : path);
}

static void put_name(const struct printer *printer, const struct pf_profile_loop *loop)
{
	put_path(printer, loop->file);
	fprintf(printer->out, ":%" PRIu64, loop->line);
	if (loop->column)
		fprintf(printer->out, ":%" PRIu64, loop->column);
	if (*loop->function) {
		fputc('@', printer->out);
		put_text(printer, loop->function);
	}
}

static void put_notes(const struct printer *printer, unsigned notes)
{
	const char *separator = "";

	if (!notes)
		fputc('-', printer->out);
	for (unsigned i = 0; pf_profile_notes[i].name; i++) {
		if (notes & 1u << i) {
			fprintf(printer->out, "%s%s", separator, pf_profile_notes[i].name);
			separator = ",";
		}
	}
}

static void print_loop_counts(const struct printer *printer, const char *prefix)
{
	const struct pf_profile *const profile = printer->profile;
	size_t executed = 0, profiled = 0;

	for (size_t i = 0; i < profile->loop_count; i++) {
		const struct pf_profile_loop *const loop = profile->loops[i];

		executed += has_run(loop);
		profiled += has_run(loop) && (loop->statements || loop->seconds > 0);
	}
	fprintf(printer->out, "%sloops: %zu found, %zu executed, %zu profiled\n", prefix,
		profile->loop_count, executed, profiled);
}

static void print_tsv_row(const struct printer *printer, const struct pf_profile_loop *loop)
{
	FILE *const out = printer->out;

	put_name(printer, loop);
	fputc('\t', out);
	put_text(printer, loop->function);
	fprintf(out, "\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\t", loop->depth, loop->entries,
		loop->iterations);
	if (is_timed(printer))
		fprintf(out, "%.9f", loop->seconds);
	else
		fputc('-', out);
	fprintf(out, "\t%.6f\t%.4f\t", pf_profile_coverage(printer->profile, loop),
		amdahl(printer, loop));
	if (is_timed(printer))
		fputc('-', out);
	else
		fprintf(out, "%" PRIu64, loop->statements);
	fputs(*loop->refusal ? "\tno\t" : "\tyes\t", out);
	put_notes(printer, loop->notes);
	fputc('\t', out);
	put_text(printer, loop->shape);
	fputc('\t', out);
	if (loop->parent)
		put_name(printer, loop->parent);
	else
		fputc('-', out);
	for (size_t i = 0; i < loop->unit_count; i++) {
		fputc(i ? '|' : '\t', out);
		put_path(printer, loop->units[i]);
	}
	fputc('\t', out);
	put_text(printer, loop->refusal);
	fputc('\n', out);
}

static void print_tsv(const struct printer *printer)
{
	const struct pf_profile *const profile = printer->profile;

	fputs("loop\tfunction\tdepth\tentries\titerations\tseconds\tcoverage\tamdahl\tstatements\t"
	      "eligible\tnotes\tshape\tparent\tunits\treason\n",
	      printer->out);
	for (size_t i = 0; i < profile->loop_count; i++)
		if (is_shown(printer, profile->loops[i]))
			print_tsv_row(printer, profile->loops[i]);
	print_loop_counts(printer, "# ");
	fprintf(printer->out, "# seconds: %.9f\n# statements: %" PRIu64 "\n", profile->seconds,
		profile->statements);
}

#define set_cell(row, figure, ...)                                                                 \
	snprintf((row).cells[figure], sizeof((row).cells[0]), __VA_ARGS__)

static struct row heading_row(const struct printer *printer)
{
	struct row row = {{"rank", "coverage", "", "amdahl", "entries", "iterations", "depth"}};

	set_cell(row, COST, "%s", is_timed(printer) ? "seconds" : "statements");
	return row;
}

static struct row loop_row(const struct printer *printer, size_t rank,
			   const struct pf_profile_loop *loop)
{
	struct row row;

	set_cell(row, RANK, "%zu", rank);
	set_cell(row, COVERAGE, "%.1f%%", 100 * pf_profile_coverage(printer->profile, loop));
	if (is_timed(printer))
		set_cell(row, COST, "%.6f", loop->seconds);
	else
		set_cell(row, COST, "%" PRIu64, loop->statements);
	set_cell(row, AMDAHL, "%.2f", amdahl(printer, loop));
	set_cell(row, ENTRIES, "%" PRIu64, loop->entries);
	set_cell(row, ITERATIONS, "%" PRIu64, loop->iterations);
	set_cell(row, DEPTH, "%" PRIu64, loop->depth);
	return row;
}

static void widen(int *widths, const struct row *row)
{
	for (size_t i = 0; i < FIGURE_COUNT; i++)
		if (widths[i] < (int)strlen(row->cells[i]))
			widths[i] = (int)strlen(row->cells[i]);
}

static void put_row(const struct printer *printer, const int *widths, const struct row *row)
{
	for (size_t i = 0; i < FIGURE_COUNT; i++)
		fprintf(printer->out, "%*s  ", widths[i], row->cells[i]);
}

/* Names come last, so that a long or accented one disturbs no other column. */
static void print_table(const struct printer *printer)
{
	const struct pf_profile *const profile = printer->profile;
	const struct row heading = heading_row(printer);
	int widths[FIGURE_COUNT] = {0};
	size_t rank = 0;

	widen(widths, &heading);
	for (size_t i = 0; i < profile->loop_count; i++) {
		if (!is_shown(printer, profile->loops[i]))
			continue;

		const struct row row = loop_row(printer, ++rank, profile->loops[i]);

		widen(widths, &row);
	}
	if (!rank)
		return;

	put_row(printer, widths, &heading);
	fputs("loop\n", printer->out);
	rank = 0;
	for (size_t i = 0; i < profile->loop_count; i++) {
		const struct pf_profile_loop *const loop = profile->loops[i];

		if (!is_shown(printer, loop))
			continue;

		const struct row row = loop_row(printer, ++rank, loop);

		put_row(printer, widths, &row);
		put_name(printer, loop);
		if (*loop->refusal) {
			fputs("  (cannot be perforated: ", printer->out);
			put_text(printer, loop->refusal);
			fputc(')', printer->out);
		}
		fputc('\n', printer->out);
	}
	fputc('\n', printer->out);
}

static void print_text(const struct printer *printer)
{
	const struct pf_profile *const profile = printer->profile;

	print_table(printer);
	print_loop_counts(printer, "");
	fprintf(printer->out, "seconds: %.6f\n", profile->seconds);
	if (!is_timed(printer))
		fprintf(printer->out, "statements: %" PRIu64 "\n", profile->statements);
	fprintf(printer->out, "cores for Amdahl's bound: %lu\n", printer->view->cores);
}

void pf_profile_print(FILE *stream, const struct pf_profile *profile,
		      const struct pf_profile_view *view)
{
	const struct printer printer = {stream, profile, view};

	if (view->as_tsv)
		print_tsv(&printer);
	else
		print_text(&printer);
}
