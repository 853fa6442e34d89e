/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Where the numbers of the source have ended up. */
#ifndef PERFORATE_USES_H
#define PERFORATE_USES_H

#include "analysis/roles.h"
#include "source/formula.h"
#include "source/token-site.h"

/* A constant in a statement, or in the initial value of a static variable. */
struct constant_use {
	formula source;
	constant_role role;
	tree *operand;	   /* the constant; in Fortran perhaps its address */
	gimple *statement; /* or NULL */
	tree_code code;	   /* the statement's as it was written: "i < 10" has become "i <= 9" */
	tree reference;	   /* without a statement: the variable, or its field */
	std::vector<std::pair<const source_statement *, const written_formula *>> written = {};
};

/* Only those with a number that is wanted, by function; those of variables under NULL. */
typedef std::map<function *, std::vector<constant_use>> use_table;

use_table find_constant_uses();

/* Whether NUMBER takes its knob's value in USE. */
bool is_tuned(const formula &number, const constant_use &use);

/* What the unit does with NUMBER, for a survey. */
std::string describe_number(const formula &number);

/* The constant that OPERAND is, or points to; or NULL. */
tree constant_in(tree operand);

#endif
