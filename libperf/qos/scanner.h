/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Finds numbers in a line, as programs print them:
 *
 *	-1.5e3  1.5D+03  nan  inf	C's and Fortran's
 *	1.5000-108			Fortran's, when the exponent leaves no room for its letter
 *	4*2.0				Fortran's repeat count: four numbers
 *	64,000.00  64'000  64_000	with groups of thousands
 *	12ms				with a unit
 *
 * Digits within a word ("x264"), a hexadecimal number or an absolute path are none.
 */
#ifndef PERFORATE_QOS_SCANNER_H
#define PERFORATE_QOS_SCANNER_H

#include <stdbool.h>
#include <stddef.h>

struct pf_number {
	const char *start, *end;
	double value;
	size_t copies;
	bool is_whole; /* it is written with digits alone */
};

/* The byte at END is no part of a number: a terminator, or the end of a line. */
struct pf_scanner {
	const char *line, *at, *end;
	bool commas_group;
};

/* What the commas between digits in a line are. */
enum pf_commas {
	PF_NO_COMMAS,
	PF_COMMAS_GROUP,    /* "cost 64,000" */
	PF_COMMAS_UNCLEAR,  /* "64,000" and nothing else */
	PF_COMMAS_SEPARATE, /* "64,5", "a,64,000" or "[64,000]" */
};

enum pf_commas pf_commas_in(const char *line, const char *end);

/* Commas group only where that is clear. */
struct pf_scanner pf_scanner_of(const char *line, const char *end);

/* Moves past the next number; false if there is none. */
bool pf_scan_number(struct pf_scanner *scanner, struct pf_number *number);

/* Takes a terminal's escape sequences out of TEXT, terminates it, and returns its new size. */
size_t pf_remove_colours(char *text, size_t size);

bool pf_is_word_character(char c);

#endif
