/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * perforate-tool analyse [--eps E] [--held-out DIR] [--histograms FILE] [--most N] SETTINGS DIR
 * <LOOPS perforate-tool analyse --list DIR
 *
 * Fits each loop to the terms in DIR, and prints a row of TSV for each of the blank-separated
 * SETTINGS, such as "modulo,1/2,extrapolate".  doc/analyse.md describes the columns.
 */
#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "noise/forecast-table.h"
#include "noise/selection.h"
#include "tool/commands.h"

struct job {
	double eps;
	const char *settings;
	long loops_left; /* to print */
	struct pf_recording fitted, held_out;
	FILE *histograms;
	struct pf_error error;
};

/* The knob points into a buffer that the next call reuses. */
static bool parse_setting(struct pf_knob *knob, struct pf_text setting, struct pf_error *error)
{
	static char text[128];

	snprintf(text, sizeof(text), "file:1,%.*s", (int)setting.length, setting.start);

	const char *const fault = pf_knob_parse(knob, pf_text_of(text)) ?: pf_judge_setting(knob);

	return !fault ||
	       pf_fail(error, "cannot use '%.*s': %s", (int)setting.length, setting.start, fault);
}

static struct pf_text next_word(const char **cursor)
{
	const char *const start = *cursor + strspn(*cursor, " ");

	*cursor = start + strcspn(start, " ");
	return (struct pf_text){start, (size_t)(*cursor - start)};
}

static bool print_settings(struct job *job, const char *loop, const struct pf_sample *sample,
			   const struct pf_term_fit *fit, const struct pf_sample *unseen)
{
	const char *cursor = job->settings;

	for (struct pf_text setting; (setting = next_word(&cursor)).length;) {
		struct pf_knob knob;
		const struct pf_perforation subject = {sample, fit, &knob, job->eps};

		if (!parse_setting(&knob, setting, &job->error) ||
		    !pf_print_forecast(stdout, loop, &subject, unseen, &job->error))
			return false;
	}
	return true;
}

/* An offset that is added and taken off again looks like a sum, too. */
static bool has_any_term(const struct pf_sample *sample)
{
	for (size_t i = 0; i < sample->count; i++)
		for (size_t word = 0; word < sample->executions[i].length; word++)
			if (sample->executions[i].words[word].number != 0)
				return true;
	return false;
}

static bool is_usable(const struct pf_sample *sample)
{
	return sample->pattern == PF_ARGMIN_SUM ? pf_argmin_orientation(sample)
						: has_any_term(sample);
}

/* A loop without usable terms gets no rows. */
static bool analyse_loop(struct job *job, const char *loop)
{
	struct pf_sample sample = {0}, unseen = {0};
	struct pf_term_fit fit = {0};
	struct pf_knob knob;
	const char *const fault = pf_knob_parse(&knob, pf_text_of(loop));
	bool done = (!fault || pf_fail(&job->error, "malformed loop '%s': %s", loop, fault)) &&
		    pf_sample_take(&sample, &job->fitted, &knob, &job->error) &&
		    pf_sample_take(&unseen, &job->held_out, &knob, &job->error);

	if (done && is_usable(&sample)) {
		const bool has_unseen = unseen.pattern == sample.pattern && is_usable(&unseen);

		job->loops_left--;
		done = pf_fit_terms(&fit, &sample, &job->error) &&
		       print_settings(job, loop, &sample, &fit, has_unseen ? &unseen : NULL);
		if (done && job->histograms)
			pf_print_histogram(job->histograms, loop, &fit);
	}
	pf_numbers_free(&fit.sorted);
	free(sample.executions);
	free(unseen.executions);
	return done;
}

static bool analyse_loops(struct job *job)
{
	char *line = NULL;
	size_t size = 0;
	bool done = true;

	pf_print_forecast_header(stdout);
	if (job->histograms)
		pf_print_histogram_header(job->histograms);
	while (done && getline(&line, &size, stdin) > 0) {
		line[strcspn(line, "\n")] = '\0';
		done = !*line || !job->loops_left || analyse_loop(job, line);
	}
	free(line);
	return done;
}

static void list_loops(const struct pf_recording *recording)
{
	for (size_t i = 0; i < recording->count; i++)
		if (!i || strcmp(recording->files[i].loop, recording->files[i - 1].loop))
			puts(recording->files[i].loop);
}

static bool check_settings(struct job *job)
{
	const char *cursor = job->settings;
	struct pf_knob knob;

	for (struct pf_text setting; (setting = next_word(&cursor)).length;)
		if (!parse_setting(&knob, setting, &job->error))
			return false;
	return true;
}

int cmd_analyse(int argc, char **argv)
{
	static const struct option options[] = {
		{"eps", required_argument, NULL, 'e'},
		{"held-out", required_argument, NULL, 'o'},
		{"histograms", required_argument, NULL, 'h'},
		{"list", no_argument, NULL, 'l'},
		{"most", required_argument, NULL, 'm'},
		{0},
	};
	struct job job = {.eps = 0.01, .loops_left = LONG_MAX};
	const char *held_out = NULL, *histograms = NULL;
	bool lists = false;
	char *end;

	for (int option; (option = getopt_long(argc, argv, "+", options, NULL)) != -1;) {
		if (option == '?')
			return STATUS_USAGE;
		if (option == 'e' &&
		    (!((job.eps = strtod(optarg, &end)) > 0 && job.eps < 1) || *end))
			return complain(STATUS_USAGE,
					"eps must be a number between 0 and 1, not '%s'", optarg);
		held_out = option == 'o' ? optarg : held_out;
		histograms = option == 'h' ? optarg : histograms;
		job.loops_left = option == 'm' ? atol(optarg) : job.loops_left;
		lists |= option == 'l';
	}
	if (argc - optind != (lists ? 1 : 2))
		return complain(STATUS_USAGE, "usage: analyse [OPTION...] SETTINGS DIR <LOOPS");
	job.settings = lists ? "" : argv[optind];
	if (!check_settings(&job))
		return complain(STATUS_USAGE, "%s", job.error.message);
	if (histograms && !(job.histograms = fopen(histograms, "w")))
		return complain(STATUS_FAILED, "cannot write %s: %s", histograms, strerror(errno));

	bool done = pf_recording_read(&job.fitted, argv[argc - 1], &job.error) &&
		    (!held_out || pf_recording_read(&job.held_out, held_out, &job.error)) &&
		    (lists || analyse_loops(&job));

	if (done && lists)
		list_loops(&job.fitted);
	if (job.histograms && fclose(job.histograms) && done)
		done = pf_fail(&job.error, "cannot write %s: %s", histograms, strerror(errno));
	pf_recording_free(&job.fitted);
	pf_recording_free(&job.held_out);
	return done ? STATUS_DONE : complain(STATUS_FAILED, "%s", job.error.message);
}
