/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Merges the profiles in a directory, and prints the result. */
#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
#include "report/parallel.h"
#include "report/escape.h"
#include "report/report.h"
#include "tool/commands.h"

enum {
	LARGEST_COUNT = 1000000,
	DEFAULT_TOP = 10,
};

/* A longer one has waited for a time slice, and says only that the machine is busy. */
#define LONGEST_REGION_SECONDS 5e-4

static const struct view {
	const char *name;
	bool (*print)(const struct pf_report *report);
	bool needs_region_cost;
	bool shows_nesting;
} views[] = {
	{"text", pf_report_text, true, true},	   {"tsv", pf_report_tsv, true, false},
	{"csv", pf_report_csv, true, false},	   {"json", pf_report_json, true, true},
	{"folded", pf_report_folded, false, true}, {"source", pf_report_source, false, false},
};

struct request {
	const struct view *view;
	struct pf_merge_options merging;
	struct pf_report_options options;
	bool only_checks; /* the options, before a script starts a long build */
};

static int usage(void)
{
	return complain(STATUS_USAGE,
			"usage: perforate-tool profile [--all] [--clock CLOCK] [--cores N] "
			"[--format FORMAT] [--outer] [--region-cost SECONDS] [--root DIR] "
			"[--top N] [--variants] PROFILE_DIR | --check");
}

/* Messages quote profiles and file names, so they may hold any byte. */
static void say(const char *prefix, const char *message)
{
	fprintf(stderr, "perforate: %s", prefix);
	pf_put_visible(stderr, message);
	fputc('\n', stderr);
}

static void warn(const char *message)
{
	say("warning: ", message);
}

static int fail(const struct pf_error *error)
{
	say("", error->message);
	return STATUS_FAILED;
}

static int set_format(struct request *request, const char *name)
{
	for (request->view = views; request->view < views + ARRAY_SIZE(views); request->view++)
		if (!strcmp(name, request->view->name))
			return STATUS_DONE;
	return complain(STATUS_USAGE,
			"--format must be text, tsv, csv, json, folded or source, not '%s'", name);
}

static int set_clock(struct request *request, const char *name)
{
	for (request->merging.clock = 0; request->merging.clock < PF_CLOCK_COUNT;
	     request->merging.clock++)
		if (!strcmp(name, pf_clock_names[request->merging.clock]))
			return STATUS_DONE;
	return complain(STATUS_USAGE, "--clock must be wall or cpu, not '%s'", name);
}

static int set_count(unsigned *count, const char *option, const char *text)
{
	const unsigned long number = strtoul(text, NULL, 10);

	if (text[strspn(text, "0123456789")] || number < 1 || number > LARGEST_COUNT)
		return complain(STATUS_USAGE, "%s must be a whole number from 1 to %d, not '%s'",
				option, LARGEST_COUNT, text);
	*count = (unsigned)number;
	return STATUS_DONE;
}

static int set_region_cost(double *seconds, const char *text)
{
	char *end;

	*seconds = strtod(text, &end);
	if (end == text || *end || !isfinite(*seconds) || signbit(*seconds))
		return complain(STATUS_USAGE,
				"--region-cost must be a number of seconds, such as 2e-6, not '%s'",
				text);
	return STATUS_DONE;
}

static int set_option(struct request *request, int option, const char *value)
{
	switch (option) {
	case 'a':
		request->options.all = true;
		return STATUS_DONE;
	case 'c':
		return set_count(&request->options.cores, "--cores", value);
	case 'f':
		return set_format(request, value);
	case 'g':
		request->options.region_basis = "given";
		return set_region_cost(&request->options.region_seconds, value);
	case 'k':
		return set_clock(request, value);
	case 'n':
		request->only_checks = true;
		return STATUS_DONE;
	case 'o':
		request->options.outer = true;
		return STATUS_DONE;
	case 'r':
		request->options.roots[0] = value;
		return STATUS_DONE;
	case 't':
		return set_count(&request->options.top, "--top", value);
	case 'v':
		request->merging.allows_variants = true;
		return STATUS_DONE;
	default:
		return usage();
	}
}

static int parse_options(struct request *request, int argc, char **argv)
{
	static const struct option options[] = {
		{"all", no_argument, NULL, 'a'},
		{"check", no_argument, NULL, 'n'},
		{"clock", required_argument, NULL, 'k'},
		{"cores", required_argument, NULL, 'c'},
		{"format", required_argument, NULL, 'f'},
		{"outer", no_argument, NULL, 'o'},
		{"region-cost", required_argument, NULL, 'g'},
		{"root", required_argument, NULL, 'r'},
		{"top", required_argument, NULL, 't'},
		{"variants", no_argument, NULL, 'v'},
		{0},
	};
	int status = STATUS_DONE, option;

	opterr = 0;
	while (!status && (option = getopt_long(argc, argv, "", options, NULL)) != -1)
		status = set_option(request, option, optarg);
	return status || argc - optind == !request->only_checks ? status : usage();
}

static void warn_of_gaps(const struct pf_report *report, const struct view *view)
{
	const struct pf_profile *const profile = report->profile;

	if (profile->unfinished)
		complain(STATUS_DONE,
			 "warning: %zu of the processes still run, or were killed or ended "
			 "abruptly; their times stop where they last read the clock",
			 profile->unfinished);
	if (profile->incomplete)
		complain(STATUS_DONE,
			 "warning: figures are missing: %zu of the processes could not write all "
			 "of their profile, and were killed or still run",
			 profile->incomplete);
	if (profile->has_switched)
		warn("the program switched stacks in code that has no probes, as fibers do, so the "
		     "cost of loops that make calls is unknown");
	if (!report->executed && profile->mode != PF_PROFILE_SWITCH)
		warn(profile->loop_count
			     ? "no instrumented loop ran"
			     : "the code that was compiled with the plugin has no loops");
	if (report->executed && profile->lacks_nesting &&
	    (view->shows_nesting || report->options.outer))
		warn("the profile is in format 1, or its context tree was full: a loop may be "
		     "shown as outermost though it ran inside another");
}

/* Counts must give the same report every time, and the search asks for many: no measuring. */
static void settle_region_cost(struct pf_report *report, const struct view *view)
{
	struct pf_report_options *const options = &report->options;
	double seconds;

	if (options->region_basis)
		return;
	if (view->needs_region_cost && pf_report_is_timed(report) && report->executed &&
	    pf_measure_region_seconds(options->cores, &seconds) &&
	    seconds < LONGEST_REGION_SECONDS) {
		options->region_seconds = seconds;
		options->region_basis = "measured";
	} else {
		options->region_seconds = PF_ASSUMED_REGION_SECONDS;
		options->region_basis = "assumed";
	}
}

static bool print_report(struct pf_report *report, const struct view *view, struct pf_error *error)
{
	if (!pf_report_prepare(report, error))
		return false;
	settle_region_cost(report, view);
	warn_of_gaps(report, view);

	const bool done = view->print(report) || pf_out_of_memory(error);

	pf_report_free(report);
	return done;
}

static int print_profile(const char *directory, const struct request *request)
{
	struct pf_profile profile;
	struct pf_error error;

	if (!pf_profile_read(&profile, directory, request->merging, &error))
		return fail(&error);

	struct pf_report report = {
		.out = stdout, .profile = &profile, .options = request->options, .warn = warn};
	const char **const roots = report.options.roots;

	/* The compiler may have reached the root through a symbolic link, or not. */
	char *const resolved = roots[0] ? realpath(roots[0], NULL) : NULL;

	roots[1] = roots[0] ? resolved : profile.root;

	const bool done = print_report(&report, request->view, &error);

	free(resolved);
	pf_profile_free(&profile);
	return done ? STATUS_DONE : fail(&error);
}

int cmd_profile(int argc, char **argv)
{
	const long online = sysconf(_SC_NPROCESSORS_ONLN);
	struct request request = {
		.view = views,
		.merging.clock = PF_CLOCK_ANY,
		.options.cores = online > 0 ? (unsigned)online : 1,
		.options.top = DEFAULT_TOP,
	};
	const int status = parse_options(&request, argc, argv);
	struct stat directory;

	if (status || request.only_checks)
		return status;
	if (stat(argv[optind], &directory) || !S_ISDIR(directory.st_mode))
		return complain(STATUS_USAGE, "%s: there is no such directory", argv[optind]);
	return print_profile(argv[optind], &request);
}
