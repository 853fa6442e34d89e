/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which fields of a table are its numbers. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "extract/csv.h"

struct selection {
	const struct pf_csv *csv;
	size_t first_record; /* 1 below a header */
	size_t *columns, count;
	bool guessed;
	char decimal_mark; /* the first that was met */
	struct pf_error *error;
};

enum content {
	WORDS,
	NUMBER,
	NUMBER_AND_MORE
};

static const struct pf_csv_field *field_at(const struct pf_csv *csv, size_t record, size_t column)
{
	return &csv->fields[record * csv->columns + column];
}

/* As in "$5", "(5)" and "5 ms", but not "x264". */
static bool has_digit_before_letters(const char *text)
{
	while (*text && !isalnum((unsigned char)*text))
		text++;
	return isdigit((unsigned char)*text);
}

static enum content parse(const struct pf_csv *csv, size_t record, size_t column, double *value)
{
	const char *const text = field_at(csv, record, column)->text;
	char copy[512] = ""; /* "%f" of the largest double fits */
	char *comma;

	strncat(copy, text, sizeof(copy) - 1);
	if (csv->separator == ';' && (comma = strchr(copy, ',')))
		*comma = '.';

	const size_t length = pf_number_parse(copy, value);

	if (length && !text[length])
		return NUMBER;
	return has_digit_before_letters(text) ? NUMBER_AND_MORE : WORDS;
}

static enum content content_of(const struct pf_csv *csv, size_t record, size_t column)
{
	double value;

	return parse(csv, record, column, &value);
}

/* A header has no number, or has something else above one, as in "id,2009,2010". */
static bool has_header(const struct pf_csv *csv)
{
	bool has_number = false;

	for (size_t column = 0; column < csv->columns; column++)
		if (content_of(csv, 0, column) == NUMBER)
			has_number = true;
		else if (csv->records > 1 && content_of(csv, 1, column) == NUMBER)
			return true;
	return !has_number;
}

/* How many columns have NAME, and the last PLACE of one. */
static size_t find_name(const struct pf_csv *csv, const char *name,
			int (*compare)(const char *, const char *), size_t *place)
{
	size_t found = 0;

	for (size_t column = 0; column < csv->columns; column++)
		if (!compare(csv->fields[column].text, name)) {
			*place = column;
			found++;
		}
	return found;
}

static bool choose_by_name(struct selection *selection, const char *name)
{
	const struct pf_csv *const csv = selection->csv;
	size_t *const place = &selection->columns[selection->count++];
	size_t found = find_name(csv, name, strcmp, place);

	if (!found)
		found = find_name(csv, name, strcasecmp, place);
	selection->first_record = 1;
	return found == 1 ||
	       pf_fail_at(selection->error, csv->name, csv->fields[0].line,
			  "%s column is called '%s'", found ? "more than one" : "no", name);
}

static bool choose(struct selection *selection, const char *choice)
{
	const struct pf_csv *const csv = selection->csv;

	if (choice[strspn(choice, "0123456789")])
		return choose_by_name(selection, choice);

	const size_t place = strtoul(choice, NULL, 10);

	if (!place || place > csv->columns)
		return pf_fail_at(selection->error, csv->name, csv->fields[0].line,
				  "there is no column %s among %zu", choice, csv->columns);
	selection->columns[selection->count++] = place - 1;
	return true;
}

/* A column such as "12 ms" is taken and then refused: to leave it out could hide a loss. */
static bool guess_columns(struct selection *selection)
{
	const struct pf_csv *const csv = selection->csv;

	for (size_t column = 0; column < csv->columns; column++) {
		size_t record = selection->first_record;

		while (record < csv->records && content_of(csv, record, column) == WORDS)
			record++;
		if (record < csv->records)
			selection->columns[selection->count++] = column;
	}
	selection->guessed = true;
	return selection->count || selection->first_record == csv->records ||
	       pf_fail_at(selection->error, csv->name, 0, "no column has numbers");
}

static bool take_field(struct selection *selection, size_t record, size_t column,
		       struct pf_numbers *numbers)
{
	const struct pf_csv *const csv = selection->csv;
	const struct pf_csv_field *const field = field_at(csv, record, column);
	const char *const mark = strpbrk(field->text, ".,");
	double value;

	if (parse(csv, record, column, &value) != NUMBER)
		return pf_fail_at(selection->error, csv->name, field->line,
				  "'%.40s' in column %zu is not a number%s", field->text,
				  column + 1, selection->guessed ? "; choose with --column" : "");
	if (mark && !selection->decimal_mark)
		selection->decimal_mark = *mark;
	/* Beside "0,5", the point of "1.234" may group thousands. */
	if (mark && *mark != selection->decimal_mark)
		return pf_fail_at(selection->error, csv->name, field->line,
				  "'%.40s' has a '%c', but earlier numbers have a decimal '%c'",
				  field->text, *mark, selection->decimal_mark);
	return pf_numbers_append(numbers, value) || pf_out_of_memory(selection->error);
}

static bool take_records(struct selection *selection, struct pf_numbers *numbers)
{
	const struct pf_csv *const csv = selection->csv;

	if (selection->first_record == csv->records)
		return pf_fail_at(selection->error, csv->name, csv->fields[0].line,
				  "no record follows the header");
	for (size_t record = selection->first_record; record < csv->records; record++) {
		for (size_t i = 0; i < selection->count; i++)
			if (!take_field(selection, record, selection->columns[i], numbers))
				return false;
		if (!pf_numbers_end_row(numbers))
			return pf_out_of_memory(selection->error);
	}
	return true;
}

bool pf_csv_numbers(struct pf_numbers *numbers, const struct pf_csv *csv,
		    const char *const *choices, size_t count, struct pf_error *error)
{
	struct selection selection = {
		.csv = csv,
		.first_record = has_header(csv),
		.columns = calloc(count ? count : csv->columns, sizeof(*selection.columns)),
		.error = error,
	};

	if (!selection.columns)
		return pf_out_of_memory(error);

	bool done = count || guess_columns(&selection);

	for (size_t i = 0; done && i < count; i++)
		done = choose(&selection, choices[i]);
	done = done && take_records(&selection, numbers);
	free(selection.columns);
	return done;
}
