/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The numbers in a program's output. */
#ifndef PERFORATE_QOS_NUMBERS_H
#define PERFORATE_QOS_NUMBERS_H

#include <stddef.h>

#include "base/error.h"
#include "qos/scanner.h"

/* The most that an extractor reads. */
#define PF_MOST_OUTPUT_BYTES ((size_t)256 << 20)
#define PF_MOST_NUMBERS ((size_t)1 << 28)

struct pf_numbers {
	double *values;
	size_t count;
	size_t *row_ends; /* the count after each line that has a number */
	size_t rows;
};

/* Appends the numbers in the file at PATH, which may hold any bytes.  scanner.h has their forms. */
bool pf_numbers_read(struct pf_numbers *numbers, const char *path, struct pf_error *error);

/*
 * The same reader, for a terminated line in memory.  They append all the numbers, and take the
 * colours out of LINE; give the end of the first, or NULL; and give the length of the one that
 * TEXT starts with, or 0.
 */
bool pf_numbers_scan(struct pf_numbers *numbers, char *line, size_t size);
char *pf_number_find(char *text, const char *end, double *value);
size_t pf_number_parse(char *text, double *value);

bool pf_numbers_append(struct pf_numbers *numbers, double value);
bool pf_numbers_end_row(struct pf_numbers *numbers); /* unless it is empty */
void pf_numbers_free(struct pf_numbers *numbers);

#endif
