/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "qos/numbers.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/array.h"

static const char digits[] = "0123456789";

bool pf_is_word_character(char c)
{
	return isalnum((unsigned char)c) || c == '_';
}

static size_t word_length(const char *text)
{
	size_t length = 0;

	while (pf_is_word_character(text[length]))
		length++;
	return length;
}

static size_t sign_length(const char *text)
{
	return *text == '+' || *text == '-';
}

static size_t non_finite_length(const char *text)
{
	static const char *const names[] = {"nan", "inf", "infinity"};
	size_t length = word_length(text);

	for (size_t i = 0; i < sizeof(names) / sizeof(names[0]); i++)
		if (length == strlen(names[i]) && !strncasecmp(text, names[i], length))
			return length;
	return 0;
}

/* Also respells a Fortran exponent for strtod(). */
static size_t decimal_length(char *text)
{
	size_t whole = strspn(text, digits), length = whole, exponent;

	if (text[0] == '0' && tolower((unsigned char)text[1]) == 'x' &&
	    isxdigit((unsigned char)text[2]))
		return 0;
	if (text[length] == '.')
		length += 1 + strspn(text + length + 1, digits);
	if (!whole && length < 2)
		return 0;
	if (!text[length] || !strchr("eEdD", text[length]))
		return length;
	exponent = length + 1 + sign_length(text + length + 1);
	if (!isdigit((unsigned char)text[exponent]))
		return length;
	text[length] = 'e';
	return exponent + strspn(text + exponent, digits);
}

/* The length of the number at TEXT, or 0. */
static size_t number_length(char *text)
{
	size_t sign = sign_length(text);
	size_t length = isalpha((unsigned char)text[sign]) ? non_finite_length(text + sign)
							   : decimal_length(text + sign);

	return length ? sign + length : 0;
}

static double convert(char *text, size_t length)
{
	char next = text[length];
	double value;

	text[length] = '\0';
	value = strtod(text, NULL);
	text[length] = next;
	return value;
}

/* The length of the absolute path at TEXT, or 0.  The slash of "3/4" and "3 /4" starts none. */
static size_t path_length(const char *line, const char *text)
{
	if (*text != '/' || (text > line && !strchr(" \t\"'(=:", text[-1])) ||
	    !isalpha((unsigned char)text[1]))
		return 0;
	return strcspn(text, " \t\n");
}

/* The end of the first number from TEXT to END, or NULL. */
static char *find_number(const char *line, char *text, const char *end, double *value)
{
	while (text < end) {
		size_t length = number_length(text);

		if (length) {
			*value = convert(text, length);
			return text + length;
		}
		length = word_length(text);
		if (!length)
			length = path_length(line, text);
		text += length ? length : 1;
	}
	return NULL;
}

char *pf_number_find(char *text, const char *end, double *value)
{
	return find_number(text, text, end, value);
}

size_t pf_number_parse(char *text, double *value)
{
	const size_t length = number_length(text);

	*value = convert(text, length);
	return length;
}

bool pf_numbers_scan(struct pf_numbers *numbers, char *line, size_t size)
{
	double value;

	for (char *text = line; (text = find_number(line, text, line + size, &value));)
		if (!pf_numbers_append(numbers, value))
			return false;
	return true;
}

bool pf_numbers_end_row(struct pf_numbers *numbers)
{
	if (numbers->count == (numbers->rows ? numbers->row_ends[numbers->rows - 1] : 0))
		return true;

	size_t *const ends = pf_array_grow(numbers->row_ends, numbers->rows, sizeof(*ends));

	if (!ends)
		return false;
	numbers->row_ends = ends;
	ends[numbers->rows++] = numbers->count;
	return true;
}

bool pf_numbers_read(struct pf_numbers *numbers, const char *path, struct pf_error *error)
{
	FILE *file = fopen(path, "re");
	size_t capacity = 0;
	char *line = NULL;
	bool read = true;
	ssize_t size;

	if (!file)
		return pf_fail(error, "cannot read %s: %s", path, strerror(errno));
	while (read && (size = getline(&line, &capacity, file)) >= 0)
		read = pf_numbers_scan(numbers, line, (size_t)size) && pf_numbers_end_row(numbers);
	if (!read || !feof(file))
		read = pf_fail(error, "cannot read %s: %s", path, strerror(errno));
	free(line);
	fclose(file);
	return read;
}

bool pf_numbers_append(struct pf_numbers *numbers, double value)
{
	double *values = pf_array_grow(numbers->values, numbers->count, sizeof(*values));

	if (!values)
		return false;
	numbers->values = values;
	numbers->values[numbers->count++] = value;
	return true;
}

void pf_numbers_free(struct pf_numbers *numbers)
{
	free(numbers->values);
	free(numbers->row_ends);
	*numbers = (struct pf_numbers){0};
}
