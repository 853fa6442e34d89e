/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Where a value comes from, whatever the order of statements.  A guide, and no proof. */
#ifndef PERFORATE_ORIGIN_H
#define PERFORATE_ORIGIN_H

#include "analysis/body.h"
#include "analysis/variables.h"

/* The statements that assign each variable, each field, or what each pointer leads to. */
struct assignments {
	std::map<tree, std::vector<const gimple *>> of;
	const class loop *around; /* a sum counts only if a loop inside this one adds it up */
};

assignments find_assignments(const loop_body &body);

struct origins {
	std::set<const gimple *> sums;	       /* additions in a loop, and calls that return one */
	std::set<const gimple *> unseen_calls; /* which may return one */
};

origins find_origins(const assignments &table, tree operand);

/* The user's variables, the fields and the callees that OPERAND is computed from. */
std::set<tree> find_names(const variable_table &variables, tree operand);

bool is_copy(const gimple *statement);

#endif
