/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The columns of the views for programs, whatever the syntax.  Private to this folder. */
#ifndef PERFORATE_REPORT_COLUMNS_H
#define PERFORATE_REPORT_COLUMNS_H

#include "report/report.h"

/* Scripts depend on this order: a new column goes last. */
enum pf_column {
	PF_COLUMN_LOOP,
	PF_COLUMN_FUNCTION,
	PF_COLUMN_DEPTH,
	PF_COLUMN_ENTRIES,
	PF_COLUMN_ITERATIONS,
	PF_COLUMN_SECONDS,
	PF_COLUMN_COVERAGE,
	PF_COLUMN_AMDAHL,
	PF_COLUMN_STATEMENTS,
	PF_COLUMN_ELIGIBLE,
	PF_COLUMN_NOTES,
	PF_COLUMN_SHAPE,
	PF_COLUMN_PARENT,
	PF_COLUMN_UNITS,
	PF_COLUMN_REASON,
	PF_COLUMN_RANK,
	PF_COLUMN_FILE,
	PF_COLUMN_LINE,
	PF_COLUMN_COLUMN,
	PF_COLUMN_TRIPS,
	PF_COLUMN_SELF_SECONDS,
	PF_COLUMN_SELF_STATEMENTS,
	PF_COLUMN_OUTER,
	PF_COLUMN_HINT,
	PF_COLUMN_HINT_DETAIL,
	PF_COLUMN_PARALLEL,
	PF_COLUMN_PATTERN,
	PF_COLUMN_COUNT,
};

extern const char *const pf_column_names[PF_COLUMN_COUNT];

enum pf_cell_kind {
	PF_CELL_MISSING,
	PF_CELL_TEXT,
	PF_CELL_COUNT,
	PF_CELL_REAL,
	PF_CELL_FLAG,
};

struct pf_cell {
	enum pf_cell_kind kind;
	const char *text;
	uint64_t count; /* or the flag */
	double real;
	int decimals;
};

/* An empty TEXT, or a REAL that is not finite, makes a missing cell. */
struct pf_cell pf_text_cell(const char *text);
struct pf_cell pf_real_cell(double real, int decimals);
struct pf_cell pf_count_cell(uint64_t count);

/* COST in one of the two units; missing if the profile has the other. */
struct pf_cell pf_seconds_cell(const struct pf_report *report, double cost);
struct pf_cell pf_statements_cell(const struct pf_report *report, double cost);

struct pf_row {
	struct pf_cell cells[PF_COLUMN_COUNT];
	char *notes; /* the texts that had to be put together */
	char *units;
	char *shape;
};

/* Returns false if memory ran out.  Either way the caller owes a pf_row_free(). */
bool pf_row_fill(struct pf_row *row, const struct pf_report *report,
		 const struct pf_profile_loop *loop);
void pf_row_free(struct pf_row *row);

/* How a format spells a cell. */
struct pf_spelling {
	const char *missing;
	const char *flags[2];
	void (*put_text)(FILE *out, const char *text);
};

void pf_put_cell(FILE *out, const struct pf_spelling *spelling, struct pf_cell cell);

#endif
