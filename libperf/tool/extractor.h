/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the commands behind scripts/helpers share.  doc/extractors.md describes them. */
#ifndef PERFORATE_TOOL_EXTRACTOR_H
#define PERFORATE_TOOL_EXTRACTOR_H

#include <getopt.h>

#include "qos/numbers.h"
#include "tool/commands.h"

struct extractor {
	const char *usage, *help;
	int least_files, most_files;
	const struct option *options; /* with --help as 'h'; NULL for that alone */
	/* Complains itself of a value that it refuses. */
	bool (*take_option)(void *settings, int option, const char *value);
	/* FILES end with a NULL.  Prints nothing if it fails. */
	bool (*run)(const void *settings, char **files, struct pf_error *error);
};

/* Returns the exit status. */
int run_extractor(const struct extractor *extractor, void *settings, int argc, char **argv);

/* NULL, which stands for standard input, if FILE is that or "-". */
const char *input_path(const char *file);

void print_row(const double *values, size_t count);
void print_rows(const struct pf_numbers *numbers);

#endif
