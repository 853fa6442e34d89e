/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "tool/extractor.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The message may quote whatever a perforated program wrote, and must stay one line. */
static int report(struct pf_error *error)
{
	for (char *c = error->message; *c; c++)
		if (iscntrl((unsigned char)*c))
			*c = '?';
	return complain(STATUS_FAILED, "%s", error->message);
}

int run_extractor(const struct extractor *extractor, void *settings, int argc, char **argv)
{
	static const struct option only_help[] = {{"help", no_argument, NULL, 'h'}, {0}};
	const struct option *const options = extractor->options ? extractor->options : only_help;
	struct pf_error error;
	int option;

	while ((option = getopt_long(argc, argv, "h", options, NULL)) != -1) {
		if (option == 'h') {
			printf("usage: %s\n\n%s", extractor->usage, extractor->help);
			return STATUS_DONE;
		}
		if (option == '?' || !extractor->take_option(settings, option, optarg))
			return STATUS_USAGE;
	}
	if (argc - optind < extractor->least_files || argc - optind > extractor->most_files)
		return complain(STATUS_USAGE, "usage: %s", extractor->usage);
	return extractor->run(settings, argv + optind, &error) ? STATUS_DONE : report(&error);
}

const char *input_path(const char *file)
{
	return file && strcmp(file, "-") ? file : NULL;
}

/* It reads back exactly, yet 0.1 stays 0.1.  Samples are mostly integers, which print faster. */
static void print_number(double value)
{
	char text[32];

	if (fabs(value) < 1e15 && value == trunc(value)) {
		printf("%lld", (long long)value);
		return;
	}
	for (int digits = 15; digits <= 17; digits++) {
		snprintf(text, sizeof(text), "%.*g", digits, value);
		if (strtod(text, NULL) == value)
			break;
	}
	fputs(text, stdout);
}

void print_row(const double *values, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		print_number(values[i]);
		putchar(i + 1 < count ? ' ' : '\n');
	}
}

void print_rows(const struct pf_numbers *numbers)
{
	for (size_t row = 0, start = 0; row < numbers->rows; start = numbers->row_ends[row++])
		print_row(numbers->values + start, numbers->row_ends[row] - start);
}
