/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "noise/selection.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "runtime/schedule.h"

static const char *const kind_names[] = {
	[PF_RUN_LARGE] = "large", [PF_RUN_SMALL] = "small",   [PF_RUN_FIRST] = "first",
	[PF_RUN_LAST] = "last",	  [PF_RUN_RANDOM] = "random", [PF_RUN_ANY] = "any",
};

struct pf_selection pf_select(enum pf_selection_kind kind, uint64_t n, uint64_t m)
{
	return (struct pf_selection){kind, n, m, 0, (double)n / (double)m};
}

struct pf_selection pf_interleave(enum pf_selection_kind kind, uint64_t n, uint64_t k)
{
	struct pf_selection selection =
		pf_select(kind, n, kind == PF_RUN_LARGE ? (n + k - 1) / k : n - n / k);

	selection.k = k;
	return selection;
}

struct pf_selection pf_select_as(const struct pf_knob *knob, uint64_t n)
{
	if (knob->strategy == PF_MODULO)
		return pf_interleave(pf_modulo_keeps_one(knob->rate) ? PF_RUN_LARGE : PF_RUN_SMALL,
				     n, pf_modulo_period(knob->rate));
	return pf_select(knob->strategy == PF_TRUNCATE_END     ? PF_RUN_FIRST
			 : knob->strategy == PF_TRUNCATE_START ? PF_RUN_LAST
							       : PF_RUN_RANDOM,
			 n, n - pf_truncated(knob->rate, n));
}

const char *pf_judge_setting(const struct pf_knob *knob)
{
	return knob->kind == PF_SKIP && !knob->filling
		       ? NULL
		       : "only the error of skipped iterations can be predicted";
}

/* As in "modulo,1/2". */
static bool read_knob(struct pf_selection *selection, const char *strategy, uint64_t n,
		      struct pf_error *error)
{
	char text[128];
	struct pf_knob knob;

	snprintf(text, sizeof(text), "file:1,%s", strategy);

	const char *const fault = pf_knob_parse(&knob, pf_text_of(text)) ?: pf_judge_setting(&knob);

	if (fault)
		return pf_fail(error,
			       "strategy '%s' is not large:K, small:K, first, last, random or any; "
			       "and as the plugin's, %s",
			       strategy, fault);
	*selection = pf_select_as(&knob, n);
	return true;
}

/* PERIOD follows the name: ":K", or nothing if M is to imply it. */
static bool read_interleaving(struct pf_selection *selection, enum pf_selection_kind kind,
			      const char *period, uint64_t n, uint64_t m, struct pf_error *error)
{
	const uint64_t least = kind == PF_RUN_LARGE ? 1 : 2;
	uint64_t k = 0;
	char *end = NULL;

	if (*period)
		k = strtoull(period + 1, &end, 10);
	else if (m)
		k = kind == PF_RUN_LARGE ? (n + m - 1) / m : m < n ? n / (n - m) : n + 1;
	if (k < least || k > PF_MOST_ITERATIONS + 1 || (end && *end))
		return pf_fail(error,
			       "the strategy is %s:K, where K is a whole number from %" PRIu64,
			       kind_names[kind], least);
	*selection = pf_interleave(kind, n, k);
	return true;
}

static bool read_strategy(struct pf_selection *selection, const char *strategy, uint64_t n,
			  uint64_t m, struct pf_error *error)
{
	const size_t length = strcspn(strategy, ":");

	for (enum pf_selection_kind kind = 0; kind < ARRAY_SIZE(kind_names); kind++) {
		if (strncmp(strategy, kind_names[kind], length) || kind_names[kind][length])
			continue;
		if (kind == PF_RUN_LARGE || kind == PF_RUN_SMALL)
			return read_interleaving(selection, kind, strategy + length, n, m, error);
		if (strategy[length])
			break;
		if (!m)
			return pf_fail(error, "the strategy %s needs m, the iterations that run",
				       strategy);
		*selection = pf_select(kind, n, m);
		return true;
	}
	return read_knob(selection, strategy, n, error);
}

bool pf_selection_read_for(struct pf_selection *selection, struct pf_parameters *parameters,
			   uint64_t n)
{
	const char *const strategy = pf_parameter_text(parameters, "strategy") ?: "any";
	uint64_t m = 0;

	if (!pf_take_count(parameters, "m", PF_MOST_ITERATIONS, &m))
		return false;
	if (m > n)
		return pf_fail(parameters->error, "m=%" PRIu64 " is more than n=%" PRIu64, m, n);
	if (!read_strategy(selection, strategy, n, m, parameters->error))
		return false;
	return !m || m == selection->m ||
	       pf_fail(parameters->error,
		       "%s runs %" PRIu64 " of %" PRIu64 " iterations, and not m=%" PRIu64,
		       strategy, selection->m, n, m);
}

bool pf_selection_read(struct pf_selection *selection, struct pf_parameters *parameters)
{
	uint64_t n;

	return pf_need_count(parameters, "n", PF_MOST_ITERATIONS, &n) &&
	       pf_selection_read_for(selection, parameters, n);
}

bool pf_selection_read_weight(struct pf_selection *selection, struct pf_parameters *parameters)
{
	const char *const weight = pf_parameter_text(parameters, "weight");
	const double k = (double)selection->k;

	if (!weight || !strcmp(weight, "n/m"))
		return true;
	if (strcmp(weight, "k"))
		return pf_need_number(parameters, "weight", PF_NOT_NEGATIVE, &selection->weight);
	if (!selection->k)
		return pf_fail(parameters->error, "weight=k is only for large:K and small:K");
	selection->weight = selection->kind == PF_RUN_LARGE ? k : k / (k - 1);
	return true;
}
