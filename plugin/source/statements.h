/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A file as its statements, in any of our languages.  A number is one token here, and Fortran is in
 * lower case.  GIMPLE has no position for a constant or for a callee's name, so both are looked for
 * in the statements on their line.  Columns have no say, since preprocessing changes them.
 */
#ifndef PERFORATE_STATEMENTS_H
#define PERFORATE_STATEMENTS_H

#include "source/tokens.h"

struct source_statement {
	std::string file;
	token_list tokens;
	bool in_function_macro;
};

struct token_ref {
	const source_statement *statement; /* NULL if there is no such token */
	size_t index;
};

const std::vector<source_statement> &statements_of(const std::string &file);
const std::vector<const source_statement *> &statements_on_line(const std::string &file,
								unsigned line);

/* Where LOCATION is written: also in any macro that it comes from.  None in a system header. */
std::vector<const source_statement *> statements_at(location_t location);

/* "" beyond either end. */
const std::string &text_of(const source_statement &statement, size_t index);

bool is_number(const std::string &word);

#endif
