/* SPDX-License-Identifier: GPL-3.0-or-later */
/* perforate-tool csv-numbers: chosen columns of a table. */
#include <stdlib.h>
#include <string.h>

#include "extract/csv.h"
#include "tool/extractor.h"

struct settings {
	const char **columns;
	size_t count;
};

static bool take_option(void *data, int option, const char *value)
{
	struct settings *const settings = data;

	(void)option;
	if (!value[strspn(value, "0")]) {
		complain(STATUS_USAGE, "--column needs a name or a number from 1, not '%s'", value);
		return false;
	}
	settings->columns[settings->count++] = value;
	return true;
}

static bool run(const void *data, char **files, struct pf_error *error)
{
	const struct settings *const settings = data;
	struct pf_numbers numbers = {0};
	struct pf_csv csv;
	const bool done = pf_csv_read(&csv, input_path(*files), error) &&
			  pf_csv_numbers(&numbers, &csv, settings->columns, settings->count, error);

	if (done)
		print_rows(&numbers);
	pf_numbers_free(&numbers);
	pf_csv_free(&csv);
	return done;
}

static const struct option options[] = {
	{"column", required_argument, NULL, 'c'},
	{"help", no_argument, NULL, 'h'},
	{0},
};

static const struct extractor csv_numbers = {
	.usage = "csv-numbers [--column NAME|NUMBER]... [FILE]",
	.help = "Prints a row of numbers for each record of the table in FILE or standard input.\n"
		"Commas, semicolons or tabs separate its fields, and it may have a header.\n\n"
		"  --column NAME|NUMBER  this column, counted from 1, rather than all with "
		"numbers\n",
	.most_files = 1,
	.options = options,
	.take_option = take_option,
	.run = run,
};

int cmd_csv_numbers(int argc, char **argv)
{
	struct settings settings = {.columns = calloc((size_t)argc, sizeof(*settings.columns))};

	if (!settings.columns)
		return complain(STATUS_FAILED, "out of memory");

	const int status = run_extractor(&csv_numbers, &settings, argc, argv);

	free(settings.columns);
	return status;
}
