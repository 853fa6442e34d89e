/* SPDX-License-Identifier: GPL-3.0-or-later */
/* perforate-tool mirror and remove: private copies of files and trees. */
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>

#include "measure/mirror.h"
#include "tool/commands.h"

#define MAX_NAMES 16

static const struct option options[] = {
	{"skip", required_argument, NULL, 's'},	     {"marker", required_argument, NULL, 'm'},
	{"max-bytes", required_argument, NULL, 'b'}, {"max-files", required_argument, NULL, 'f'},
	{"keep-links", no_argument, NULL, 'k'},	     {0},
};

static bool parse_count(uint64_t *count, const char *text)
{
	char extra;

	return sscanf(text, "%" SCNu64 "%c", count, &extra) == 1;
}

static bool parse_options(struct pf_mirror_options *settings, const char **skipped,
			  const char **markers, int argc, char **argv)
{
	bool valid = true;
	int option;

	while (valid && (option = getopt_long(argc, argv, "+", options, NULL)) != -1) {
		if (option == 's' && settings->skipped_count < MAX_NAMES)
			skipped[settings->skipped_count++] = optarg;
		else if (option == 'm' && settings->marker_count < MAX_NAMES)
			markers[settings->marker_count++] = optarg;
		else if (option == 'k')
			settings->keeps_links = true;
		else if (option == 'b')
			valid = parse_count(&settings->max_bytes, optarg);
		else
			valid = option == 'f' && parse_count(&settings->max_files, optarg);
	}
	return valid;
}

int cmd_mirror(int argc, char **argv)
{
	const char *skipped[MAX_NAMES], *markers[MAX_NAMES];
	struct pf_mirror_options settings = {.skipped_names = skipped, .markers = markers};
	struct pf_error error;

	if (!parse_options(&settings, skipped, markers, argc, argv) || argc == optind ||
	    (argc - optind) % 2)
		return complain(STATUS_USAGE,
				"usage: mirror [--skip NAME]... [--marker NAME]... "
				"[--max-bytes N] [--max-files N] [--keep-links] {SOURCE COPY}...");
	for (int i = optind; i < argc; i += 2)
		if (!pf_mirror(argv[i], argv[i + 1], &settings, &error))
			return complain(STATUS_FAILED, "%s", error.message);
	return STATUS_DONE;
}

int cmd_remove(int argc, char **argv)
{
	struct pf_error error;

	for (int i = 1; i < argc; i++)
		if (!pf_remove_tree(argv[i], &error))
			return complain(STATUS_FAILED, "%s", error.message);
	return STATUS_DONE;
}
