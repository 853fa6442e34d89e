/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The one binary through which the scripts reach the library. */
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "tool/commands.h"

static const struct command {
	const char *name;
	int (*run)(int argc, char **argv);
	const char *summary;
} commands[] = {
	{"app", cmd_app, "check an application file and print it as shell assignments"},
	{"bias", cmd_bias, "print the bias of an output, and its loss once scaled"},
	{"distortion", cmd_distortion, "compare the numbers in two outputs"},
	{"knob", cmd_knob, "check knobs and print their parts"},
	{"loss", cmd_loss, "compare the lines of two outputs"},
	{"mirror", cmd_mirror, "make or repair a private copy of a file or tree"},
	{"numbers", cmd_numbers, "print the numbers in an output"},
	{"plan", cmd_plan, "read or write a plan file"},
	{"profile", cmd_profile, "merge and print the profiles in a directory"},
	{"remove", cmd_remove, "remove private copies, whatever their modes"},
	{"run", cmd_run, "run a command under limits and print how it ended"},
	{"speedup", cmd_speedup, "turn pairs of times into a speedup and its interval"},
};

#define COMMAND_COUNT (sizeof(commands) / sizeof(commands[0]))

int complain(enum exit_status status, const char *format, ...)
{
	va_list arguments;

	fputs("perforate: ", stderr);
	va_start(arguments, format);
	vfprintf(stderr, format, arguments);
	va_end(arguments);
	fputc('\n', stderr);
	return (int)status;
}

static int usage(FILE *stream, enum exit_status status)
{
	fputs("usage: perforate-tool COMMAND [ARGUMENT...]\n\n", stream);
	for (size_t i = 0; i < COMMAND_COUNT; i++)
		fprintf(stream, "  %-10s %s\n", commands[i].name, commands[i].summary);
	return (int)status;
}

static int dispatch(int argc, char **argv)
{
	if (argc < 1)
		return usage(stderr, STATUS_USAGE);
	if (!strcmp(argv[0], "--help"))
		return usage(stdout, STATUS_DONE);
	if (!strcmp(argv[0], "--version")) {
		puts("perforate " PERFORATE_VERSION);
		return STATUS_DONE;
	}
	for (size_t i = 0; i < COMMAND_COUNT; i++)
		if (!strcmp(argv[0], commands[i].name))
			return commands[i].run(argc, argv);
	return complain(STATUS_USAGE, "unknown command '%s'; try perforate-tool --help", argv[0]);
}

int main(int argc, char **argv)
{
	int status = dispatch(argc - 1, argv + 1);

	/* A full disk must not pass for a short result. */
	if (fflush(stdout) || ferror(stdout))
		return complain(STATUS_FAILED, "cannot write the output: %s", strerror(errno));
	return status;
}
