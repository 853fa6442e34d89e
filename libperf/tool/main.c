/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The one binary through which the scripts reach the library. */
#include <errno.h>
#include <gsl/gsl_errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "tool/commands.h"

static const struct command {
	const char *name;
	int (*run)(int argc, char **argv);
	const char *summary;
} commands[] = {
	{"analyse", cmd_analyse, "fit recorded terms, and print predicted beside observed noise"},
	{"app", cmd_app, "check an application file and print it as shell assignments"},
	{"await", cmd_await, "wait for a file from another node, while that node lives"},
	{"barrier", cmd_barrier, "print the best way that this system has to confine a run"},
	{"bias", cmd_bias, "print the bias of an output, and its loss once scaled"},
	{"bundle", cmd_bundle, "join what several runs of the original produced"},
	{"csv-numbers", cmd_csv_numbers, "print columns of a table"},
	{"distortion", cmd_distortion, "compare the numbers in two outputs"},
	{"file-size", cmd_file_size, "print the sizes of files"},
	{"gather", cmd_gather, "bundle all that a run produced"},
	{"growth", cmd_growth, "fit figures to sizes"},
	{"judge", cmd_judge, "compare all that two runs produced"},
	{"keep", cmd_keep, "add a finished measurement to a store"},
	{"loss", cmd_loss, "compare the lines of two outputs"},
	{"mirror", cmd_mirror, "make or repair a private copy of a file or tree"},
	{"numbers", cmd_numbers, "print the numbers in an output"},
	{"passport", cmd_passport, "check, evaluate or plan with passports"},
	{"plan", cmd_plan, "read or write a plan file"},
	{"pnm-pixels", cmd_pnm_pixels, "print the samples of pictures"},
	{"points", cmd_points, "make, pack, classify or summarise points in binary"},
	{"predict", cmd_predict, "print the noise of a perforated loop"},
	{"profile", cmd_profile, "merge and print the profiles in a directory"},
	{"psnr", cmd_psnr, "print the PSNR of two images or sounds"},
	{"raw-numbers", cmd_raw_numbers, "print binary numbers"},
	{"remove", cmd_remove, "remove private copies, whatever their modes"},
	{"run", cmd_run, "run a command under limits and print how it ended"},
	{"signal-loss", cmd_signal_loss, "print the relative RMS error of two images or sounds"},
	{"solve", cmd_solve, "turn specifications into a plan"},
	{"speedup", cmd_speedup, "turn pairs of times into a speedup and its interval"},
	{"stop", cmd_stop, "kill a process and its descendants, unless it ends in time"},
	{"text-numbers", cmd_text_numbers, "print chosen numbers of a text"},
	{"thumbnail", cmd_thumbnail, "print a picture, or the difference of two, as a small BMP"},
	{"wav-samples", cmd_wav_samples, "print the samples of a sound"},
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
		fprintf(stream, "  %-12s %s\n", commands[i].name, commands[i].summary);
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
	/* A series that does not converge then gives a NaN, and does not abort. */
	gsl_set_error_handler_off();

	const int status = dispatch(argc - 1, argv + 1);

	/* A full disk must not pass for a short result. */
	if (fflush(stdout) || ferror(stdout))
		return complain(STATUS_FAILED, "cannot write the output: %s", strerror(errno));
	return status;
}
