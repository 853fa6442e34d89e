/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "qos/numbers.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"

char *pf_number_find(char *text, const char *end, double *value)
{
	struct pf_scanner scanner = pf_scanner_of(text, end);
	struct pf_number number;

	if (!pf_scan_number(&scanner, &number))
		return NULL;
	*value = number.value;
	return text + (number.end - text);
}

size_t pf_number_parse(char *text, double *value)
{
	struct pf_scanner scanner = {text, text, strchr(text, '\0'), .commas_group = false};
	struct pf_number number;

	if (!pf_scan_number(&scanner, &number) || number.start != text || number.copies > 1)
		return 0;
	*value = number.value;
	return (size_t)(number.end - text);
}

bool pf_numbers_scan(struct pf_numbers *numbers, char *line, size_t size)
{
	struct pf_scanner scanner = pf_scanner_of(line, line + pf_remove_colours(line, size));
	struct pf_number number;

	while (pf_scan_number(&scanner, &number))
		while (number.copies--)
			if (!pf_numbers_append(numbers, number.value))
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
	if (numbers->count == PF_MOST_NUMBERS) {
		errno = EFBIG;
		return false;
	}

	double *const values = pf_array_grow(numbers->values, numbers->count, sizeof(*values));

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
