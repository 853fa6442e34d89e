/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/columns.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const pf_column_names[] = {"loop",	       "function",
				       "depth",	       "entries",
				       "iterations",   "seconds",
				       "coverage",     "amdahl",
				       "statements",   "eligible",
				       "notes",	       "shape",
				       "parent",       "units",
				       "reason",       "rank",
				       "file",	       "line",
				       "column",       "trips",
				       "self_seconds", "self_statements",
				       "outer",	       "hint",
				       "hint_detail",  "parallel",
				       "pattern"};

struct pf_cell pf_text_cell(const char *text)
{
	return (struct pf_cell){.kind = text && *text ? PF_CELL_TEXT : PF_CELL_MISSING,
				.text = text};
}

struct pf_cell pf_real_cell(double real, int decimals)
{
	return (struct pf_cell){
		.kind = isfinite(real) ? PF_CELL_REAL : PF_CELL_MISSING,
		.real = real,
		.decimals = decimals,
	};
}

struct pf_cell pf_count_cell(uint64_t count)
{
	return (struct pf_cell){.kind = PF_CELL_COUNT, .count = count};
}

static struct pf_cell flag_cell(bool flag)
{
	return (struct pf_cell){.kind = PF_CELL_FLAG, .count = flag};
}

struct pf_cell pf_seconds_cell(const struct pf_report *report, double cost)
{
	return pf_real_cell(pf_report_is_timed(report) ? cost / 1e9 : NAN, 9);
}

struct pf_cell pf_statements_cell(const struct pf_report *report, double cost)
{
	return pf_real_cell(pf_report_is_timed(report) ? NAN : cost, 0);
}

static char *append(const char *text, char *end, const char *separator, const char *item)
{
	return stpcpy(stpcpy(end, end == text ? "" : separator), item);
}

static char *join_notes(const struct pf_profile_loop *loop)
{
	size_t size = 1;

	for (enum pf_note note = 0; note < PF_NOTE_COUNT; note++)
		size += strlen(pf_note_names[note]) + 1;

	char *const text = calloc(size, 1), *end = text;

	for (enum pf_note note = 0; text && note < PF_NOTE_COUNT; note++)
		if (pf_loop_has_note(loop, note))
			end = append(text, end, ",", pf_note_names[note]);
	return text;
}

static char *join_units(const struct pf_report *report, const struct pf_profile_loop *loop)
{
	size_t size = 1;

	for (size_t i = 0; i < loop->unit_count; i++)
		size += strlen(loop->units[i]) + 1;

	char *const text = calloc(size, 1), *end = text;

	for (size_t i = 0; text && i < loop->unit_count; i++)
		end = append(text, end, "|", pf_report_path(report, loop->units[i]));
	return text;
}

static char *mark_shape(const struct pf_report *report, const struct pf_profile_loop *loop)
{
	const bool is_marked = *loop->tag && report->names[loop->rank].file_has_namesake;
	char *const text = malloc(strlen(loop->shape) + sizeof("!"));

	if (text)
		strcpy(stpcpy(text, loop->shape), is_marked ? "!" : "");
	return text;
}

bool pf_row_fill(struct pf_row *row, const struct pf_report *report,
		 const struct pf_profile_loop *loop)
{
	const double cost = pf_known_cost(loop, loop->cost), self = pf_known_cost(loop, loop->self);
	const double coverage = pf_profile_coverage(report->profile, cost);
	struct pf_cell *const cells = row->cells;

	*row = (struct pf_row){.notes = join_notes(loop),
			       .units = join_units(report, loop),
			       .shape = mark_shape(report, loop)};
	if (!row->notes || !row->units || !row->shape)
		return false;
	cells[PF_COLUMN_LOOP] = pf_text_cell(pf_report_name(report, loop));
	cells[PF_COLUMN_FUNCTION] = pf_text_cell(loop->function);
	cells[PF_COLUMN_DEPTH] = pf_count_cell(loop->depth);
	cells[PF_COLUMN_ENTRIES] = pf_count_cell(loop->entries);
	cells[PF_COLUMN_ITERATIONS] = pf_count_cell(loop->iterations);
	cells[PF_COLUMN_SECONDS] = pf_seconds_cell(report, cost);
	cells[PF_COLUMN_COVERAGE] = pf_real_cell(coverage, 6);
	cells[PF_COLUMN_AMDAHL] = pf_real_cell(pf_report_amdahl(report, coverage), 4);
	cells[PF_COLUMN_STATEMENTS] = pf_statements_cell(report, cost);
	cells[PF_COLUMN_ELIGIBLE] = flag_cell(!*loop->refusal);
	cells[PF_COLUMN_NOTES] = pf_text_cell(row->notes);
	cells[PF_COLUMN_SHAPE] = pf_text_cell(row->shape);
	if (loop->parent)
		cells[PF_COLUMN_PARENT] = pf_text_cell(pf_report_name(report, loop->parent));
	cells[PF_COLUMN_UNITS] = pf_text_cell(row->units);
	cells[PF_COLUMN_REASON] = pf_text_cell(loop->refusal);
	cells[PF_COLUMN_RANK] = pf_count_cell(loop->rank);
	cells[PF_COLUMN_FILE] = pf_text_cell(pf_report_path(report, loop->file));
	cells[PF_COLUMN_LINE] = pf_count_cell(loop->line);
	if (loop->column)
		cells[PF_COLUMN_COLUMN] = pf_count_cell(loop->column);
	cells[PF_COLUMN_TRIPS] = pf_real_cell(pf_mean_trips(loop), 2);
	cells[PF_COLUMN_SELF_SECONDS] = pf_seconds_cell(report, self);
	cells[PF_COLUMN_SELF_STATEMENTS] = pf_statements_cell(report, self);
	cells[PF_COLUMN_OUTER] = flag_cell(loop->is_outer);
	cells[PF_COLUMN_HINT] = pf_text_cell(pf_hint_names[loop->hint]);
	cells[PF_COLUMN_HINT_DETAIL] = pf_text_cell(loop->hint_detail);
	cells[PF_COLUMN_PARALLEL] = pf_real_cell(pf_report_parallel(report, loop), 4);
	cells[PF_COLUMN_PATTERN] = pf_text_cell(pf_pattern_name(loop->pattern));
	return true;
}

void pf_row_free(struct pf_row *row)
{
	free(row->notes);
	free(row->units);
	free(row->shape);
}

/* Large tables spend most of their time in printf otherwise. */
static void put_count(FILE *out, uint64_t count)
{
	if (count >= 10)
		put_count(out, count / 10);
	fputc_unlocked('0' + (int)(count % 10), out);
}

void pf_put_cell(FILE *out, const struct pf_spelling *spelling, struct pf_cell cell)
{
	switch (cell.kind) {
	case PF_CELL_MISSING:
		fputs(spelling->missing, out);
		break;
	case PF_CELL_TEXT:
		spelling->put_text(out, cell.text);
		break;
	case PF_CELL_COUNT:
		put_count(out, cell.count);
		break;
	case PF_CELL_REAL:
		fprintf(out, "%.*f", cell.decimals, cell.real);
		break;
	case PF_CELL_FLAG:
		fputs(spelling->flags[cell.count], out);
		break;
	}
}
