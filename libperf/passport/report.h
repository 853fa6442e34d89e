/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The subcommands of passport.sh, as far as they are questions about passports. */
#ifndef PERFORATE_PASSPORT_REPORT_H
#define PERFORATE_PASSPORT_REPORT_H

#include "passport/planner.h"

/* What the user has settled for one box. */
struct cal_pin {
	const char *box;
	const char *variant, *unit; /* one is NULL */
};

struct cal_request {
	const char *net;  /* NULL for the last */
	const char *node; /* if some units are on it, only those count; may be NULL */
	const struct cal_pin *pins;
	size_t pin_count;
	bool is_what_if;

	const char *role; /* to print; NULL for none */
	bool shows_details;

	const char *bound;
	enum cal_goal goal; /* CAL_ANY_GOAL leaves it to the passports */
	bool is_tsv;
	bool is_exact;
	FILE *script; /* gets the plan as cal_put_script() has it; may be NULL */
};

/* A plan that survives. */
struct cal_result {
	struct cal_network *network;
	const struct cal_request *request;
	struct cal_plan plan;
	struct cal_prediction prediction;
	cal_ref combination;
	FILE *out;
};

/* Each prints conflicts to ERRORS, and returns whether there were none. */
bool cal_report_check(const struct cal_program *program, const struct cal_request *request,
		      FILE *errors);
bool cal_report_evaluation(const struct cal_program *program, const struct cal_request *request,
			   FILE *out, FILE *errors);
bool cal_report_plan(const struct cal_program *program, const struct cal_request *request,
		     FILE *out, FILE *errors);

/* report-script.c */
void cal_put_script(const struct cal_result *result);

/* VALUE, which may be NULL, times FACTOR. */
void cal_put_decimal(FILE *out, cal_ref value, double factor, const char *unit);

/* request.c: the net that it means, or NULL if there is none. */
const struct cal_passport *cal_requested_net(const struct cal_program *program,
					     const struct cal_request *request);

/* For each stage.  Unless they are pinned, only WITH_OFFERS are variants other than Exact among
 * them. */
struct cal_options *cal_requested_options(struct cal_network *network,
					  const struct cal_request *request, bool with_offers);

void cal_warn_of_extrapolation(FILE *errors, const struct cal_network *network,
			       const struct cal_prediction *prediction);

#endif
