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
	uint64_t unworded;  /* the same without the text of its strings */
	std::string macro;  /* whose definition holds the loop, if any */
	bool body_follows;  /* the macro is only a loop's head, like list_for_each */
	bool lacks_keyword; /* the line was read, and has no for, while or do */
	bool is_reworded;   /* by the preprocessor, with no macro of the user: #if, __LINE__ */
	unsigned last_line;
	unsigned last_column; /* of the last token, in C and C++ */
};

struct numbered_line {
	unsigned number;
	std::string text;
};

const uint64_t EMPTY_HASH = UINT64_C(0xcbf29ce484222325);

uint64_t extend_hash(uint64_t hash, const std::string &text);

/* The first DIGITS of HASH, up to 16. */
std::string hexadecimal(uint64_t hash, size_t digits);
std::string digest(const std::string &text, size_t digits);

/* A relative PATH counts from the compiler's folder. */
std::string absolute_path(const char *path);

/* The same for the name of a source, which counts from the folder where it was preprocessed. */
std::string source_path(const char *name);

/* PATH as the program may show it, after -ffile-prefix-map. */
std::string mapped_path(const std::string &path);

bool is_regular_file(const std::string &path);

/* The absolute path of each file that the compiler has read for this unit. */
std::set<std::string> unit_files();

/* Those of them that are no system headers. */
std::set<std::string> own_files();

/* The name of the file that really holds LOCATION, whatever #line says. */
const char *physical_file(location_t location);

/* The file's lines, without their endings; none if it cannot be read. */
const std::vector<std::string> &file_lines(const std::string &file);

/* The same; but of a file that is not here, what a preprocessed input has of it. */
const std::vector<std::string> &source_lines(const std::string &file);

loop_text text_at(const source_position &position);
std::vector<source_position> statement_starts(const std::string &file);

/* preprocessed.cc: whether the input has been through the preprocessor before. */
bool is_preprocessed();

/* Whether that has also taken the place of macros, and so changed columns. */
bool is_expanded();

/* The lines of such an input that its markers ascribe to FILE, in the order of the input. */
const std::vector<numbered_line> &compiled_lines(const std::string &file);

/* FILE's relative name, if such an input gives that but not the folder it counts from; or "". */
std::string unanchored_name(const std::string &file);

/* source-c.cc, for C and C++ */
loop_text c_loop_text(const source_position &position);
std::vector<source_position> c_statement_starts(const std::string &file);

/* Of the macro's name at POSITION, and its arguments. */
uint64_t c_macro_use_hash(const source_position &position);

/* Moves POSITION back to the token before it, if that is "do" or "while". */
bool step_back_to_keyword(source_position &position);

/* The first "for" from POSITION on that is no part of a pragma. */
source_position c_directed_loop(const source_position &position);

/* source-fortran.cc */
bool is_fixed_form(const std::string &file);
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
