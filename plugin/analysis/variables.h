/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the rest of a function does with the variables of its loops. */
#ifndef PERFORATE_VARIABLES_H
#define PERFORATE_VARIABLES_H

#include "gcc-compat.h"

struct variable_facts {
	std::vector<basic_block> mentioned_in;
	std::vector<basic_block> assigned_in;
	bool escapes; /* something may hold its address, and write through that */
	tree scope;   /* the BLOCK that declares it, if any */
};

/* Declarations and SSA names of the current function. */
typedef std::map<tree, variable_facts> variable_table;

variable_table survey_variables();

/*
 * Turns the SSA names that the current function's loops define into plain
 * variables, so that their statements can be copied and bypassed.
 */
void demote_temporaries();

#endif
