/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * perforate-tool run [OPTION...] COMMAND [ARGUMENT...]
 *
 * Prints "ENDING CODE SECONDS CPU_SECONDS MEMORY OUTPUT PROCESSES ASLEEP", of which
 * --limits takes the middle five.  The exit status is 0 however the command ended.
 */
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>

#include "measure/run.h"
#include "tool/commands.h"

static const char *const ending_names[] = {
	[PF_EXITED] = "exit",	       [PF_SIGNALLED] = "signal",
	[PF_OUT_OF_TIME] = "time",     [PF_OUT_OF_MEMORY] = "memory",
	[PF_OUT_OF_OUTPUT] = "output", [PF_OUT_OF_PROCESSES] = "processes",
	[PF_PAUSED] = "paused",
};

static const struct option options[] = {
	{"directory", required_argument, NULL, 'd'},
	{"sandbox", required_argument, NULL, 's'},
	{"stdin", required_argument, NULL, 'i'},
	{"stdout", required_argument, NULL, 'o'},
	{"stderr", required_argument, NULL, 'e'},
	{"owner", required_argument, NULL, 'p'},
	{"limits", required_argument, NULL, 'l'},
	{"end-if-paused", no_argument, NULL, 'z'},
	{0},
};

static bool parse_limits(struct pf_resources *limits, const char *text)
{
	char extra;

	return sscanf(text, "%lf %lf %" SCNu64 " %" SCNu64 " %" SCNu64 " %c", &limits->seconds,
		      &limits->cpu_seconds, &limits->memory_bytes, &limits->output_bytes,
		      &limits->processes, &extra) == 5;
}

static bool parse_option(struct pf_run *run, int option, const char *value)
{
	char extra;

	switch (option) {
	case 'd':
		run->directory = value;
		return true;
	case 's':
		run->sandbox = value;
		return true;
	case 'i':
		run->stdin_path = value;
		return true;
	case 'o':
		run->stdout_path = value;
		return true;
	case 'e':
		run->stderr_path = value;
		return true;
	case 'p':
		return sscanf(value, "%d%c", &run->owner, &extra) == 1;
	case 'l':
		return parse_limits(&run->limits, value);
	case 'z':
		run->ends_if_paused = true;
		return true;
	default:
		return false;
	}
}

static int usage(void)
{
	return complain(STATUS_USAGE,
			"usage: run [--directory DIR] [--sandbox DIR] [--stdin FILE] "
			"[--stdout FILE] [--stderr FILE] [--owner PID] [--end-if-paused] "
			"[--limits 'SECONDS CPU_SECONDS MEMORY OUTPUT PROCESSES'] COMMAND...");
}

int cmd_run(int argc, char **argv)
{
	struct pf_run_result result;
	struct pf_run run = {0};
	struct pf_error error;
	int option;

	while ((option = getopt_long(argc, argv, "+", options, NULL)) != -1)
		if (!parse_option(&run, option, optarg))
			return usage();
	if (optind == argc)
		return usage();
	run.argv = argv + optind;
	if (!pf_run(&run, &result, &error))
		return complain(STATUS_FAILED, "%s", error.message);
	printf("%s %d %.6f %.6f %" PRIu64 " %" PRIu64 " %" PRIu64 " %.1f\n",
	       ending_names[result.ending], result.code, result.used.seconds,
	       result.used.cpu_seconds, result.used.memory_bytes, result.used.output_bytes,
	       result.used.processes, result.asleep_seconds);
	return STATUS_DONE;
}
