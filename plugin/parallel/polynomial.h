/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Polynomials with integer coefficients, in which addresses such as "a + 8 * n * i" compare. */
#ifndef PERFORATE_POLYNOMIAL_H
#define PERFORATE_POLYNOMIAL_H

#include "gcc-compat.h"

typedef unsigned symbol;
typedef std::set<symbol> symbol_set;
typedef std::vector<symbol> monomial; /* sorted; empty for the constant term */

/* As with a NaN, whatever is computed from an unknown one is unknown, and equal to nothing. */
struct polynomial {
	bool known = false;
	std::map<monomial, HOST_WIDE_INT> terms; /* no coefficient is 0 */
};

polynomial number(HOST_WIDE_INT value);
polynomial variable(symbol name);

/* A result that grows too large is unknown. */
polynomial operator+(polynomial a, const polynomial &b);
polynomial operator-(polynomial a, const polynomial &b);
polynomial operator*(const polynomial &a, const polynomial &b);
bool operator==(const polynomial &a, const polynomial &b);

/* By how much OF grows when NAME grows by 1.  Unknown unless that is the same everywhere. */
polynomial slope(const polynomial &of, symbol name);

/* Whether OF is never negative, given that NATURALS are not.  False if that is not plain. */
bool is_natural(const polynomial &of, const symbol_set &naturals);

/* The integer by which to multiply UNIT to get OF, or 0 if there is none. */
HOST_WIDE_INT exact_ratio(const polynomial &of, const polynomial &unit);

#endif
