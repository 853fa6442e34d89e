/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * perforate-tool run [OPTION...] COMMAND [ARGUMENT...]
 *
 * Prints "ENDING CODE SECONDS CPU_SECONDS MEMORY OUTPUT PROCESSES ASLEEP CROWDED", of which
 * --limits takes five from SECONDS on.  The exit status is 0 however the command ended.
 *
 * perforate-tool barrier SCRATCH
 *
 * Prints the best --barrier that this system has.
 */
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/array.h"
#include "measure/run.h"
#include "tool/commands.h"

static const char *const ending_names[] = {
	[PF_EXITED] = "exit",	       [PF_SIGNALLED] = "signal",
	[PF_OUT_OF_TIME] = "time",     [PF_OUT_OF_MEMORY] = "memory",
	[PF_OUT_OF_OUTPUT] = "output", [PF_OUT_OF_PROCESSES] = "processes",
	[PF_PAUSED] = "paused",
};

static const char *const barrier_names[] = {
	[PF_NO_BARRIER] = "none",
	[PF_LANDLOCK] = "landlock",
	[PF_READ_ONLY_MOUNTS] = "read-only",
	[PF_OVERLAYS] = "overlays",
};

static const struct option options[] = {
	{"barrier", required_argument, NULL, 'b'}, {"writable", required_argument, NULL, 'w'},
	{"outside", required_argument, NULL, 'u'}, {"directory", required_argument, NULL, 'd'},
	{"sandbox", required_argument, NULL, 's'}, {"stdin", required_argument, NULL, 'i'},
	{"stdout", required_argument, NULL, 'o'},  {"stderr", required_argument, NULL, 'e'},
	{"owner", required_argument, NULL, 'p'},   {"limits", required_argument, NULL, 'l'},
	{"end-if-paused", no_argument, NULL, 'z'}, {0},
};

static bool parse_limits(struct pf_resources *limits, const char *text)
{
	char extra;

	return sscanf(text, "%lf %lf %" SCNu64 " %" SCNu64 " %" SCNu64 " %c", &limits->seconds,
		      &limits->cpu_seconds, &limits->memory_bytes, &limits->output_bytes,
		      &limits->processes, &extra) == 5;
}

static bool parse_barrier(enum pf_barrier *barrier, const char *name)
{
	for (*barrier = PF_NO_BARRIER; *barrier < ARRAY_SIZE(barrier_names); ++*barrier)
		if (!strcmp(name, barrier_names[*barrier]))
			return true;
	return false;
}

static bool parse_option(struct pf_run *run, int option, const char *value)
{
	struct pf_confinement *const confinement = &run->confinement;
	char extra;

	switch (option) {
	case 'b':
		return parse_barrier(&confinement->barrier, value);
	case 'w':
		if (confinement->writable_count == PF_MOST_WRITABLE)
			return false;
		confinement->writable[confinement->writable_count++] = value;
		return true;
	case 'u':
		confinement->outside = value;
		return true;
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
			"[--barrier KIND --directory DIR --outside DIR [--writable DIR]...] "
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
	if (optind == argc ||
	    (run.confinement.barrier && (!run.directory || !run.confinement.outside)))
		return usage();
	run.argv = argv + optind;
	if (!pf_run(&run, &result, &error))
		return complain(STATUS_FAILED, "%s", error.message);
	printf("%s %d %.6f %.6f %" PRIu64 " %" PRIu64 " %" PRIu64 " %.1f %.3f\n",
	       ending_names[result.ending], result.code, result.used.seconds,
	       result.used.cpu_seconds, result.used.memory_bytes, result.used.output_bytes,
	       result.used.processes, result.asleep_seconds, result.crowded_seconds);
	return STATUS_DONE;
}

int cmd_barrier(int argc, char **argv)
{
	if (argc != 2)
		return complain(STATUS_USAGE, "usage: barrier SCRATCH");
	puts(barrier_names[pf_best_barrier(argv[1])]);
	return STATUS_DONE;
}
