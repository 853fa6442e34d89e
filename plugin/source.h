/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The text of loops.  A plan finds its loops by a hash of that text, which,
 * unlike anything in GIMPLE, is the same at every optimisation level and in every
 * GCC.  Layout and comments do not count.
 */
#ifndef PERFORATE_SOURCE_H
#define PERFORATE_SOURCE_H

#include "gcc-compat.h"

struct source_position {
	std::string file; /* absolute, without "." or ".." */
	unsigned line;
	unsigned column;
};

struct loop_text {
	uint64_t hash;	    /* 0 if the source cannot be read */
	std::string macro;  /* whose definition holds the loop, if any */
	bool body_follows;  /* the macro is only a loop's head, like list_for_each */
	bool lacks_keyword; /* the line was read, and has no for, while or do */
};

const uint64_t EMPTY_HASH = UINT64_C(0xcbf29ce484222325);

uint64_t extend_hash(uint64_t hash, const std::string &text);
std::string absolute_path(const char *path);

/* The absolute path of each file that the compiler has read for this unit. */
std::set<std::string> unit_files();

/* The file's lines, without their endings; none if it cannot be read. */
const std::vector<std::string> &source_lines(const std::string &file);

/* source-c.cc, for C and C++ */
loop_text c_loop_text(const source_position &position);
std::vector<source_position> c_statement_starts(const std::string &file);

/* Moves POSITION back to the token before it, if that is "do" or "while". */
bool step_back_to_keyword(source_position &position);

/* The first "for" from POSITION on that is no part of a pragma. */
source_position c_directed_loop(const source_position &position);

/* source-fortran.cc */
loop_text fortran_loop_text(const source_position &position);
std::vector<source_position> fortran_statement_starts(const std::string &file);

/*
 * GNU Fortran places a loop somewhere in its statement or, if it is DIRECTED by
 * OpenMP, anywhere from the directive to the end of its body.
 */
source_position fortran_keyword_position(const source_position &near, bool directed);

/*
 * It places DO CONCURRENT at the LAST statement of its body.  These are the loops
 * that end there, outer ones first, with one for each index.
 */
std::vector<source_position> fortran_concurrent_loops(const source_position &last);

#endif
