/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Merges the profiles in a directory, and prints the result. */
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "measure/profile.h"
#include "tool/commands.h"

enum {
	MOST_CORES = 1000000
};

static int usage(void)
{
	return complain(STATUS_USAGE, "usage: perforate-tool profile [--format text|tsv] "
				      "[--cores N] [--root DIR] [--all] PROFILE_DIR");
}

static int set_format(struct pf_profile_view *view, const char *format)
{
	view->as_tsv = !strcmp(format, "tsv");
	if (!view->as_tsv && strcmp(format, "text"))
		return complain(STATUS_USAGE, "--format must be text or tsv, not '%s'", format);
	return STATUS_DONE;
}

static int set_cores(struct pf_profile_view *view, const char *cores)
{
	view->cores = strtoul(cores, NULL, 10);
	if (cores[strspn(cores, "0123456789")] || view->cores < 1 || view->cores > MOST_CORES)
		return complain(STATUS_USAGE,
				"--cores must be a whole number from 1 to %d, not '%s'", MOST_CORES,
				cores);
	return STATUS_DONE;
}

static int parse_options(struct pf_profile_view *view, int argc, char **argv)
{
	static const struct option options[] = {
		{"all", no_argument, NULL, 'a'},
		{"cores", required_argument, NULL, 'c'},
		{"format", required_argument, NULL, 'f'},
		{"root", required_argument, NULL, 'r'},
		{0},
	};
	int status = STATUS_DONE, option;

	opterr = 0;
	while (!status && (option = getopt_long(argc, argv, "", options, NULL)) != -1) {
		if (option == 'a')
			view->all = true;
		else if (option == 'c')
			status = set_cores(view, optarg);
		else if (option == 'f')
			status = set_format(view, optarg);
		else if (option == 'r')
			view->roots[0] = optarg;
		else
			status = usage();
	}
	return status || optind == argc - 1 ? status : usage();
}

static int print_profile(const char *directory, struct pf_profile_view view)
{
	struct pf_profile profile;
	struct pf_error error;

	if (!pf_profile_read(&profile, directory, &error))
		return complain(STATUS_FAILED, "%s", error.message);

	/* The compiler may have reached the root through a symbolic link, or not. */
	char *const resolved = view.roots[0] ? realpath(view.roots[0], NULL) : NULL;

	view.roots[1] = view.roots[0] ? resolved : profile.root;
	pf_profile_print(stdout, &profile, &view);
	free(resolved);
	pf_profile_free(&profile);
	return STATUS_DONE;
}

int cmd_profile(int argc, char **argv)
{
	const long online = sysconf(_SC_NPROCESSORS_ONLN);
	struct pf_profile_view view = {.cores = online > 0 ? (unsigned long)online : 1};
	const int status = parse_options(&view, argc, argv);
	struct stat directory;

	if (status)
		return status;
	if (stat(argv[optind], &directory) || !S_ISDIR(directory.st_mode))
		return complain(STATUS_USAGE, "%s: there is no such directory", argv[optind]);
	return print_profile(argv[optind], view);
}
