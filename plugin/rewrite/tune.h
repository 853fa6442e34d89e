/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The knobs that are not on loops. */
#ifndef PERFORATE_TUNE_H
#define PERFORATE_TUNE_H

#include "analysis/uses.h"
#include "emit/emit.h"

/* constant.cc */

/* Variables that stand for constants, and so far just hold them. */
struct variable_constants {
	cursor entry;
	std::vector<std::pair<tree, const constant_use *>> variables;
};

/* Before the function's loops are analysed, so that their counts follow the new values. */
variable_constants replace_constants(const std::vector<constant_use> &uses);

/* After its statements are counted, since these are not the program's. */
void read_constants(variable_constants &constants);

/* Outside any function. */
void tune_initial_values(const std::vector<constant_use> &uses);

/* In a switch build: the BITS of a number, or those that PERFORATE_LOOPS gives it. */
tree emit_switched_bits(cursor &at, const std::string &label, const std::string &row, tree bits);

/* call.cc */

/* Before any function is changed. */
void study_calls(function *fun);

/* After the loops, of which it changes every copy.  Returns whether it changed anything. */
bool rewrite_calls();

/* fast-math.cc: likewise. */
bool relax_function();

#endif
