/* SPDX-License-Identifier: GPL-3.0-or-later */
/* perforate-tool text-numbers: chosen numbers of a log or a report. */
#include <stdlib.h>

#include "extract/text-numbers.h"
#include "tool/extractor.h"

struct settings {
	struct pf_text_choice choice;
	const char **labels;
	regex_t pattern;
};

static bool take_pattern(struct settings *settings, const char *text)
{
	char cause[128];

	if (settings->choice.lines) {
		complain(STATUS_USAGE, "give --line once; 'A|B' matches either");
		return false;
	}

	const int fault = regcomp(&settings->pattern, text, REG_EXTENDED | REG_NOSUB);

	if (fault) {
		regerror(fault, &settings->pattern, cause, sizeof(cause));
		complain(STATUS_USAGE, "--line '%s': %s", text, cause);
		return false;
	}
	settings->choice.lines = &settings->pattern;
	return true;
}

static bool take_option(void *data, int option, const char *value)
{
	struct settings *const settings = data;

	if (option == 'l')
		return take_pattern(settings, value);
	if (option == 'a' && !*value) {
		complain(STATUS_USAGE, "--after needs a label");
		return false;
	}
	if (option == 'a')
		settings->labels[settings->choice.label_count++] = value;
	else
		settings->choice.last = true;
	return true;
}

static bool run(const void *data, char **files, struct pf_error *error)
{
	const struct settings *const settings = data;
	struct pf_numbers numbers = {0};
	const bool done = pf_text_numbers(&numbers, input_path(*files), &settings->choice, error);

	if (done)
		print_rows(&numbers);
	pf_numbers_free(&numbers);
	return done;
}

static const struct option options[] = {
	{"line", required_argument, NULL, 'l'},
	{"after", required_argument, NULL, 'a'},
	{"last", no_argument, NULL, 'z'},
	{"help", no_argument, NULL, 'h'},
	{0},
};

static const struct extractor text_numbers = {
	.usage = "text-numbers [--line REGEX] [--after TEXT]... [--last] [FILE]",
	.help = "Prints the numbers in FILE or standard input, a row for each line.\n\n"
		"  --line REGEX  only from the lines that match, as for grep -E\n"
		"  --after TEXT  only the first number after each TEXT, on its line\n"
		"  --last        only the last line, or the last number for each TEXT\n",
	.most_files = 1,
	.options = options,
	.take_option = take_option,
	.run = run,
};

int cmd_text_numbers(int argc, char **argv)
{
	struct settings settings = {.labels = calloc((size_t)argc, sizeof(*settings.labels))};

	if (!settings.labels)
		return complain(STATUS_FAILED, "out of memory");
	settings.choice.labels = settings.labels;

	const int status = run_extractor(&text_numbers, &settings, argc, argv);

	if (settings.choice.lines)
		regfree(&settings.pattern);
	free(settings.labels);
	return status;
}
