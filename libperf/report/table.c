/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A row for each loop, as TSV or CSV. */
#include <inttypes.h>
#include <math.h>

#include "report/columns.h"
#include "report/escape.h"

struct dialect {
	struct pf_spelling spelling;
	char separator;
	const char *line_end;
};

static const struct dialect tsv = {{"-", {"no", "yes"}, pf_put_tsv_field}, '\t', "\n"};
static const struct dialect csv = {{"", {"no", "yes"}, pf_put_csv_field}, ',', "\r\n"};

static void put_row(FILE *out, const struct dialect *dialect, const struct pf_cell *cells)
{
	for (enum pf_column column = 0; column < PF_COLUMN_COUNT; column++) {
		if (column)
			fputc_unlocked(dialect->separator, out);
		pf_put_cell(out, &dialect->spelling, cells[column]);
	}
	fputs(dialect->line_end, out);
}

static bool put_table(const struct pf_report *report, const struct dialect *dialect)
{
	const struct pf_profile *const profile = report->profile;
	struct pf_row row;
	bool done = true;

	for (enum pf_column column = 0; column < PF_COLUMN_COUNT; column++)
		row.cells[column] = pf_text_cell(pf_column_names[column]);
	put_row(report->out, dialect, row.cells);
	for (size_t i = 0; done && i < profile->loop_count; i++) {
		if (!pf_report_has_loop(report, pf_profile_next_loop(profile, i)))
			continue;
		done = pf_row_fill(&row, report, profile->loops[i]);
		if (done)
			put_row(report->out, dialect, row.cells);
		pf_row_free(&row);
	}
	return done;
}

bool pf_report_tsv(const struct pf_report *report)
{
	const struct pf_profile *const profile = report->profile;
	FILE *const out = report->out;

	if (!put_table(report, &tsv))
		return false;
	fprintf(out, "# loops: %zu found, %zu executed, %zu profiled\n", profile->loop_count,
		report->executed, report->profiled);
	fprintf(out, "# seconds: %.9f\n", profile->seconds);
	fprintf(out, "# statements: %" PRIu64 "\n", profile->statements);
	fprintf(out, "# cores: %u\n", report->options.cores);
	if (!isnan(report->top_coverage))
		fprintf(out, "# top: %zu loops, coverage %.6f, amdahl %.4f\n", report->top_count,
			report->top_coverage, pf_report_amdahl(report, report->top_coverage));
	if (pf_report_is_timed(report)) {
		fprintf(out, "# clock: %s\n", pf_clock_names[profile->clock]);
		fprintf(out, "# region cost: %.9f %s\n", report->options.region_seconds,
			report->options.region_basis);
	}
	return true;
}

/* CSV has no comments, so there is no summary. */
bool pf_report_csv(const struct pf_report *report)
{
	return put_table(report, &csv);
}
