/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "extract/text-numbers.h"

#include <stdlib.h>
#include <string.h>

#include "base/bytes.h"
#include "base/text-file.h"

/* The latest place of a label. */
struct sighting {
	unsigned line; /* 0 if there is none yet */
	bool has_number;
	double number;
};

struct scan {
	const struct pf_text_choice *choice;
	struct pf_numbers *numbers;
	struct sighting *sightings; /* one for each label */
	const char *name;
	unsigned line, chosen_line;
	struct pf_error *error;
};

/* The end of the next LABEL from TEXT on, or NULL.  "error" is not found in "max_error". */
static char *find_label(const char *line, char *text, const char *label)
{
	const size_t length = strlen(label);

	for (; (text = strstr(text, label)); text++) {
		char *const end = text + length;

		if (!(text > line && pf_is_word_character(text[-1]) &&
		      pf_is_word_character(*text)) &&
		    !(pf_is_word_character(end[-1]) && pf_is_word_character(*end)))
			return end;
	}
	return NULL;
}

static bool take_sighting(struct scan *scan, size_t index)
{
	const struct sighting *const sighting = &scan->sightings[index];

	if (!sighting->has_number)
		return pf_fail_at(scan->error, scan->name, sighting->line, "no number follows '%s'",
				  scan->choice->labels[index]);
	return pf_numbers_append(scan->numbers, sighting->number) || pf_out_of_memory(scan->error);
}

static bool scan_label(struct scan *scan, char *line, size_t index)
{
	struct sighting *const sighting = &scan->sightings[index];
	const char *const end = strchr(line, '\0');
	char *text = line;

	while (text && (text = find_label(line, text, scan->choice->labels[index]))) {
		text = pf_number_find(text, end, &sighting->number);
		sighting->has_number = text != NULL;
		sighting->line = scan->line;
		if (!scan->choice->last && !take_sighting(scan, index))
			return false;
	}
	return true;
}

static bool scan_whole_line(struct scan *scan, char *line)
{
	const struct pf_text_choice *const choice = scan->choice;
	double first;

	/* A last match that has lost its numbers must not be replaced by an earlier one. */
	if (choice->last && (choice->lines || pf_number_find(line, strchr(line, '\0'), &first)))
		pf_numbers_free(scan->numbers);
	return pf_numbers_scan(scan->numbers, line, strlen(line)) || pf_out_of_memory(scan->error);
}

static bool scan_line(struct scan *scan, char *line)
{
	const struct pf_text_choice *const choice = scan->choice;

	scan->line++;
	if (choice->lines && regexec(choice->lines, line, 0, NULL, 0))
		return true;
	scan->chosen_line = scan->line;
	if (!choice->label_count && !scan_whole_line(scan, line))
		return false;
	for (size_t i = 0; i < choice->label_count; i++)
		if (!scan_label(scan, line, i))
			return false;
	return pf_numbers_end_row(scan->numbers) || pf_out_of_memory(scan->error);
}

static bool finish(struct scan *scan)
{
	const struct pf_text_choice *const choice = scan->choice;

	if (!scan->chosen_line)
		return pf_fail_at(scan->error, scan->name, 0, "no line matches --line");
	for (size_t i = 0; i < choice->label_count; i++) {
		if (!scan->sightings[i].line)
			return pf_fail_at(scan->error, scan->name, 0, "no %s has '%s'",
					  choice->lines ? "matching line" : "line",
					  choice->labels[i]);
		if (choice->last && !take_sighting(scan, i))
			return false;
	}
	if (!scan->numbers->count && choice->lines)
		return pf_fail_at(scan->error, scan->name, scan->chosen_line,
				  "the line matches, but has no numbers");
	if (!scan->numbers->count)
		return pf_fail_at(scan->error, scan->name, 0, "there are no numbers");
	return pf_numbers_end_row(scan->numbers) || pf_out_of_memory(scan->error);
}

static bool scan_text(struct scan *scan, char *text)
{
	if (!*text)
		return pf_fail_at(scan->error, scan->name, 0, "the file is empty");
	while (text && *text)
		if (!scan_line(scan, strsep(&text, "\n")))
			return false;
	return finish(scan);
}

bool pf_text_numbers(struct pf_numbers *numbers, const char *path,
		     const struct pf_text_choice *choice, struct pf_error *error)
{
	struct scan scan = {
		.choice = choice,
		.numbers = numbers,
		.sightings = calloc(choice->label_count + 1, sizeof(*scan.sightings)),
		.name = pf_input_name(path),
		.error = error,
	};
	char *text = NULL;

	if (!scan.sightings)
		return pf_out_of_memory(error);

	const bool done = pf_text_file_read(&text, path, PF_MOST_OUTPUT_BYTES, error) &&
			  scan_text(&scan, text);

	free(scan.sightings);
	free(text);
	return done;
}
