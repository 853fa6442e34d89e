/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The summary, the loops and the context tree as JSON. */
#include <math.h>

#include "base/array.h"
#include "report/columns.h"
#include "report/escape.h"

enum {
	JSON_FORMAT = 1
};

struct member {
	const char *name;
	struct pf_cell value;
};

static const struct pf_spelling json = {"null", {"false", "true"}, pf_put_json_string};

static void put_object(FILE *out, const struct member *members, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		fprintf(out, "%s\"%s\": ", i ? ", " : "{", members[i].name);
		pf_put_cell(out, &json, members[i].value);
	}
	fputc('}', out);
}

static void put_summary(const struct pf_report *report)
{
	const struct pf_profile *const profile = report->profile;
	const bool is_timed = pf_report_is_timed(report);
	const struct member members[] = {
		{"found", pf_count_cell(profile->loop_count)},
		{"executed", pf_count_cell(report->executed)},
		{"profiled", pf_count_cell(report->profiled)},
		{"seconds", pf_seconds_cell(report, profile->total)},
		{"statements", pf_statements_cell(report, profile->total)},
		{"clock", pf_text_cell(is_timed ? pf_clock_names[profile->clock] : NULL)},
		{"cores", pf_count_cell(report->options.cores)},
		{"region_cost", pf_real_cell(is_timed ? report->options.region_seconds : NAN, 9)},
		{"region_basis", pf_text_cell(is_timed ? report->options.region_basis : NULL)},
		{"top", pf_count_cell(report->top_count)},
		{"top_coverage", pf_real_cell(report->top_coverage, 6)},
		{"top_amdahl", pf_real_cell(pf_report_amdahl(report, report->top_coverage), 4)},
		{"unfinished", pf_count_cell(profile->unfinished + profile->incomplete)},
	};

	put_object(report->out, members, ARRAY_SIZE(members));
}

static bool put_loop(const struct pf_report *report, const struct pf_profile_loop *loop)
{
	struct member members[PF_COLUMN_COUNT];
	struct pf_row row;
	const bool done = pf_row_fill(&row, report, loop);

	for (enum pf_column column = 0; column < PF_COLUMN_COUNT; column++)
		members[column] = (struct member){pf_column_names[column], row.cells[column]};
	put_object(report->out, members, ARRAY_SIZE(members));
	pf_row_free(&row);
	return done;
}

static void put_context(const struct pf_report *report, size_t index)
{
	const struct pf_profile_context *const context = &report->profile->contexts[index];
	const double cost = pf_known_cost(context->loop, context->cost);
	const double self = pf_known_cost(context->loop, context->self);
	const struct pf_cell missing = {.kind = PF_CELL_MISSING};
	const struct member members[] = {
		{"id", pf_count_cell(index)},
		{"parent", index ? pf_count_cell(context->parent) : missing},
		{"loop", index ? pf_text_cell(pf_report_name(report, context->loop)) : missing},
		{"coverage", pf_real_cell(pf_profile_coverage(report->profile, cost), 6)},
		{"seconds", pf_seconds_cell(report, cost)},
		{"self_seconds", pf_seconds_cell(report, self)},
		{"statements", pf_statements_cell(report, cost)},
		{"self_statements", pf_statements_cell(report, self)},
	};

	put_object(report->out, members, ARRAY_SIZE(members));
}

/* The tree is a flat list, since parsers limit how deep a document may nest. */
bool pf_report_json(const struct pf_report *report)
{
	const struct pf_profile *const profile = report->profile;
	FILE *const out = report->out;
	const char *separator = "";

	fprintf(out, "{\n  \"format\": %d,\n  \"summary\": ", JSON_FORMAT);
	put_summary(report);
	fputs(",\n  \"loops\": [", out);
	for (size_t i = 0; i < profile->loop_count; i++) {
		if (!pf_report_has_loop(report, pf_profile_next_loop(profile, i)))
			continue;
		fprintf(out, "%s\n    ", separator);
		separator = ",";
		if (!put_loop(report, profile->loops[i]))
			return false;
	}
	fputs("\n  ],\n  \"contexts\": [", out);
	for (size_t i = 0; i < profile->context_count; i++) {
		if (i && !pf_report_has_context(report, &profile->contexts[i]))
			continue;
		fputs(i ? ",\n    " : "\n    ", out);
		put_context(report, i);
	}
	fputs("\n  ]\n}\n", out);
	return true;
}
