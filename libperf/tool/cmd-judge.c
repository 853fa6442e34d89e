/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * perforate-tool judge [OPTION...] ORIGINAL TRIAL
 *
 * Compares two bundles.  Prints "loss NUMBER" or "bad-output REASON", and then any of:
 *
 *	worst CHANGE DESCRIPTION
 *	lines FILE<TAB>FORM<TAB>PATTERN		where the loss or the fault is
 *	limit REASON
 *	unread FILE
 *	stderr changed
 *
 * Without TRIAL it says what it would judge.  Without either it only checks its options.
 */
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "judge/judge.h"
#include "tool/judgement.h"

/* Any other metric leaves us just the limits. */
static enum pf_measure measure_of(const char *metric)
{
	static const char *const names[] = {[PF_MEAN_CHANGE] = "quantities",
					    [PF_WORST_CHANGE] = "worst",
					    [PF_WORST_DISTANCE] = "absolute"};
	enum pf_measure measure = PF_MEAN_CHANGE;

	while (measure < ARRAY_SIZE(names) && strcmp(metric, names[measure]))
		measure++;
	return measure;
}

static bool parse_limits(struct pf_criteria *criteria, char *lines, struct pf_error *error)
{
	for (const char *text; (text = strtok_r(lines, "\n", &lines));) {
		if (criteria->limit_count == PF_MOST_LIMITS)
			return pf_fail(error, "there may be at most %d limits", PF_MOST_LIMITS);
		if (!pf_limit_parse(&criteria->limits[criteria->limit_count++], text, error))
			return false;
	}
	return true;
}

static bool parse_options(struct pf_criteria *criteria, int argc, char **argv,
			  struct pf_error *error)
{
	static const struct option options[] = {
		{"metric", required_argument, NULL, 'm'},
		{"better", required_argument, NULL, 'b'},
		{"limits", required_argument, NULL, 'l'},
		{0},
	};
	int option;

	pf_fail(error, "usage: judge [--metric NAME] [--better higher|lower] [--limits LINES] "
		       "[ORIGINAL [TRIAL]]");
	while ((option = getopt_long(argc, argv, "+", options, NULL)) != -1) {
		if (option == 'm')
			criteria->measure = measure_of(optarg);
		else if (option == 'b')
			criteria->better = !strcmp(optarg, "higher") - !strcmp(optarg, "lower");
		else if (option != 'l' || !parse_limits(criteria, optarg, error))
			return false;
	}
	return argc - optind <= 2;
}

static void print_judgement(const struct pf_judgement *judgement, enum pf_measure measure)
{
	const struct pf_culprit *const culprit = &judgement->culprit;

	if (judgement->is_bad)
		print_fault(judgement->fault.message);
	else if (measure != PF_LIMITS_ONLY)
		print_loss(judgement->loss, &judgement->worst);
	if (culprit->file)
		printf("lines %s\t%s\t%s\n", culprit->file,
		       *culprit->form.text ? culprit->form.text : "-",
		       *culprit->pattern.text ? culprit->pattern.text : "-");
	if (*judgement->broken_limit.message)
		printf("limit %s\n", judgement->broken_limit.message);
	if (judgement->unread)
		printf("unread %s\n", judgement->unread);
	if (judgement->changed_stderr)
		puts("stderr changed");
}

static bool judge(const struct pf_bundle *original, const char *path,
		  const struct pf_criteria *criteria, struct pf_error *error)
{
	struct pf_judgement judgement;
	struct pf_bundle trial;
	const bool done = pf_bundle_read(&trial, path, error) &&
			  pf_judge(&judgement, original, trial.runs, criteria, error);

	if (done)
		print_judgement(&judgement, criteria->measure);
	pf_bundle_free(&trial);
	return done;
}

int cmd_judge(int argc, char **argv)
{
	static struct pf_criteria criteria;
	struct pf_bundle original;
	struct pf_error error;

	if (!parse_options(&criteria, argc, argv, &error))
		return complain(STATUS_USAGE, "%s", error.message);
	if (optind == argc)
		return STATUS_DONE;

	const char *const trial = argv[optind + 1];
	const bool done = pf_bundle_read(&original, argv[optind], &error) &&
			  (trial ? judge(&original, trial, &criteria, &error)
				 : pf_describe_judging(stdout, &original, &criteria, &error));

	pf_bundle_free(&original);
	return done ? STATUS_DONE : complain(STATUS_FAILED, "%s", error.message);
}
