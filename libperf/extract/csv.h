/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A table as in RFC 4180, whose separator is a comma, a semicolon or a tab. */
#ifndef PERFORATE_EXTRACT_CSV_H
#define PERFORATE_EXTRACT_CSV_H

#include "qos/numbers.h"

struct pf_csv_field {
	char *text; /* without its quotes and the blanks around it */
	unsigned line;
};

struct pf_csv {
	struct pf_csv_field *fields; /* record after record */
	size_t columns, records;     /* neither is 0 */
	char separator;
	const char *name;
	char *text;
};

/*
 * Reads PATH, or stdin if that is NULL, leaving out comments and records whose
 * fields are all empty.  The caller owes a pf_csv_free() even after a failure.
 */
bool pf_csv_read(struct pf_csv *csv, const char *path, struct pf_error *error);
void pf_csv_free(struct pf_csv *csv);

/*
 * Gives a row for each record but a header.  Each of the COUNT CHOICES is a
 * column's name, or its place from 1; without any, all columns of numbers are taken.
 */
bool pf_csv_numbers(struct pf_numbers *numbers, const struct pf_csv *csv,
		    const char *const *choices, size_t count, struct pf_error *error);

#endif
