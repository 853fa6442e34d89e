/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "parallel/polynomial.h"

const size_t MOST_TERMS = 24;
const size_t HIGHEST_DEGREE = 6;
const HOST_WIDE_INT LARGEST_COEFFICIENT = HOST_WIDE_INT_1 << 48;

static void add_term(polynomial &sum, const monomial &term, HOST_WIDE_INT a, HOST_WIDE_INT b)
{
	HOST_WIDE_INT &coefficient = sum.terms[term], product;

	if (__builtin_mul_overflow(a, b, &product) ||
	    __builtin_add_overflow(coefficient, product, &coefficient) ||
	    absu_hwi(coefficient) > LARGEST_COEFFICIENT || term.size() > HIGHEST_DEGREE ||
	    sum.terms.size() > MOST_TERMS)
		sum = polynomial();
	else if (!coefficient)
		sum.terms.erase(term);
}

static void add_multiple(polynomial &sum, const polynomial &more, HOST_WIDE_INT factor)
{
	if (!more.known)
		sum = polynomial();
	for (const auto &[term, coefficient] : more.terms)
		if (sum.known)
			add_term(sum, term, coefficient, factor);
}

polynomial number(HOST_WIDE_INT value)
{
	polynomial result = {true, {}};

	if (value)
		add_term(result, {}, value, 1);
	return result;
}

polynomial variable(symbol name)
{
	return {true, {{{name}, 1}}};
}

polynomial operator+(polynomial a, const polynomial &b)
{
	add_multiple(a, b, 1);
	return a;
}

polynomial operator-(polynomial a, const polynomial &b)
{
	add_multiple(a, b, -1);
	return a;
}

polynomial operator*(const polynomial &a, const polynomial &b)
{
	polynomial product = {a.known && b.known, {}};

	for (const auto &[left, left_coefficient] : a.terms) {
		for (const auto &[right, right_coefficient] : b.terms) {
			monomial term(left.size() + right.size());

			std::merge(left.begin(), left.end(), right.begin(), right.end(),
				   term.begin());
			if (product.known)
				add_term(product, term, left_coefficient, right_coefficient);
		}
	}
	return product;
}

bool operator==(const polynomial &a, const polynomial &b)
{
	return a.known && b.known && a.terms == b.terms;
}

polynomial slope(const polynomial &of, symbol name)
{
	polynomial result = {of.known, {}};

	for (const auto &[term, coefficient] : of.terms) {
		const auto [first, end] = std::equal_range(term.begin(), term.end(), name);

		if (first == end)
			continue;
		if (first + 1 != end)
			return polynomial();

		monomial rest(term.begin(), first);

		rest.insert(rest.end(), end, term.end());
		result.terms[rest] = coefficient;
	}
	return result;
}

bool is_natural(const polynomial &of, const symbol_set &naturals)
{
	for (const auto &[term, coefficient] : of.terms) {
		if (coefficient < 0)
			return false;
		for (const symbol factor : term)
			if (!naturals.count(factor))
				return false;
	}
	return of.known;
}

HOST_WIDE_INT exact_ratio(const polynomial &of, const polynomial &unit)
{
	if (of.terms.empty() || unit.terms.empty())
		return 0;

	const HOST_WIDE_INT ratio = of.terms.begin()->second / unit.terms.begin()->second;

	return of == unit * number(ratio) ? ratio : 0;
}
