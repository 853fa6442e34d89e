/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a constant does in a program, which decides whether it may get another value. */
#ifndef PERFORATE_ROLES_H
#define PERFORATE_ROLES_H

#include "gcc-compat.h"

/* These are bits. */
enum constant_role {
	ROLE_LIMIT = 1,	    /* in a test that leaves a loop */
	ROLE_STEP = 2,	    /* of a loop's counter */
	ROLE_THRESHOLD = 4, /* in any other test of size */
	ROLE_VALUE = 8,	    /* that a variable starts with, or a function gets or gives */
	ROLE_START = 16,    /* likewise, of a variable that is then computed */
	ROLE_OPERAND = 32,  /* of arithmetic */
	ROLE_CODE = 64,	    /* in a test for equality */
	ROLE_FIXED = 128,   /* a size, an index, a shift, a mask or an exponent, or part of one */
};

/* Surveys the whole unit.  It comes before any function is changed, and before the other two. */
void find_roles();

constant_role role_of_operand(const gimple *statement, unsigned operand);

/* Of the initial value of a variable or a field. */
constant_role role_of_initial(tree declaration);

/* "limit,step" and so on. */
std::string describe_roles(unsigned roles);

#endif
