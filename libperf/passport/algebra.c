/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "passport/algebra.h"

#include <string.h>

#include "passport/print.h"

#define LOG2_STEPS 1024
#define ROOT_STEPS 1000000
#define MOST_DEGREE 1000

typedef void rational_operation(mpq_ptr result, mpq_srcptr a, mpq_srcptr b);

struct term {
	cal_ref monomial, coefficient;
};

static void need_numeric(struct cal_session *session, cal_ref value)
{
	if (!cal_is_numeric(value))
		cal_fail(session, "type mismatch: %s is not a number", cal_brief(session, value));
}

static bool is_zero(cal_ref value)
{
	return value->kind == CAL_NUMBER && !mpq_sgn(value->number);
}

static cal_ref calculate(struct cal_session *session, rational_operation *operation, cal_ref a,
			 cal_ref b)
{
	operation(session->number, a->number, b->number);
	return cal_number(session, session->number);
}

/* An order of the parts of polynomials that does not depend on when they were made. */
static int compare_parts(cal_ref a, cal_ref b)
{
	if (a == b)
		return 0;
	if (a->kind != b->kind)
		return a->kind < b->kind ? -1 : 1;
	if (a->kind == CAL_NUMBER)
		return mpq_cmp(a->number, b->number);
	if (a->kind == CAL_UNKNOWN)
		return strcmp(a->text, b->text);
	if (a->kind == CAL_ROOT && a->items[1] != b->items[1])
		return mpq_cmp(b->items[1]->number, a->items[1]->number);

	/* Among monomials, the highest degree thus comes first. */
	if (a->count != b->count)
		return a->count > b->count ? -1 : 1;

	size_t first = 0;

	while (a->items[first] == b->items[first])
		first++;
	return compare_parts(a->items[first], b->items[first]);
}

static size_t term_count(cal_ref value)
{
	return value->kind == CAL_POLYNOMIAL ? value->count / 2 : !is_zero(value);
}

static struct term term_at(struct cal_session *session, cal_ref value, size_t index)
{
	if (value->kind == CAL_POLYNOMIAL)
		return (struct term){value->items[2 * index], value->items[2 * index + 1]};
	return (struct term){cal_finish(session, CAL_MONOMIAL, session->height), value};
}

static void push_term(struct cal_session *session, cal_ref monomial, cal_ref coefficient)
{
	if (is_zero(coefficient))
		return;
	cal_push(session, monomial);
	cal_push(session, coefficient);
}

static cal_ref finish_terms(struct cal_session *session, size_t from)
{
	const size_t count = (session->height - from) / 2;

	if (count > CAL_MOST_MONOMIALS)
		cal_fail(session, "a polynomial is beyond the limit of 1,000 monomials");
	if (count > 1 || (count && session->stack[from]->count))
		return cal_finish(session, CAL_POLYNOMIAL, from);
	session->height = from;
	return count ? session->stack[from + 1] : cal_integer(session, 0);
}

static cal_ref of_factor(struct cal_session *session, cal_ref factor)
{
	const cal_ref monomial = CAL_COMPOUND(session, CAL_MONOMIAL, factor);

	return CAL_COMPOUND(session, CAL_POLYNOMIAL, monomial, cal_integer(session, 1));
}

cal_ref cal_unknown(struct cal_session *session, cal_ref name)
{
	return of_factor(session, cal_text_value(session, CAL_UNKNOWN, name->text, name->count));
}

cal_ref cal_add(struct cal_session *session, cal_ref a, cal_ref b)
{
	need_numeric(session, a);
	need_numeric(session, b);
	if (a->kind == CAL_NUMBER && b->kind == CAL_NUMBER)
		return calculate(session, mpq_add, a, b);

	const size_t from = session->height, a_count = term_count(a), b_count = term_count(b);

	for (size_t i = 0, j = 0; i < a_count || j < b_count;) {
		const struct term x = i < a_count ? term_at(session, a, i) : (struct term){0};
		const struct term y = j < b_count ? term_at(session, b, j) : (struct term){0};
		const int order = !x.monomial	? 1
				  : !y.monomial ? -1
						: compare_parts(x.monomial, y.monomial);

		if (order)
			push_term(session, order < 0 ? x.monomial : y.monomial,
				  order < 0 ? x.coefficient : y.coefficient);
		else
			push_term(session, x.monomial,
				  calculate(session, mpq_add, x.coefficient, y.coefficient));
		i += order <= 0;
		j += order >= 0;
	}
	return finish_terms(session, from);
}

static cal_ref multiply_monomials(struct cal_session *session, cal_ref a, cal_ref b)
{
	const size_t from = session->height;

	if (a->count + b->count > MOST_DEGREE)
		cal_fail(session, "a polynomial is beyond the limit of 1,000 on its degree");
	for (size_t i = 0, j = 0; i < a->count || j < b->count;)
		if (j == b->count || (i < a->count && compare_parts(a->items[i], b->items[j]) <= 0))
			cal_push(session, a->items[i++]);
		else
			cal_push(session, b->items[j++]);
	return cal_finish(session, CAL_MONOMIAL, from);
}

/* The order of monomials survives this. */
static cal_ref multiply_by_term(struct cal_session *session, cal_ref value, struct term factor)
{
	const size_t from = session->height;

	for (size_t i = 0; i < term_count(value); i++) {
		const struct term term = term_at(session, value, i);
		const cal_ref monomial =
			multiply_monomials(session, term.monomial, factor.monomial);

		push_term(session, monomial,
			  calculate(session, mpq_mul, term.coefficient, factor.coefficient));
	}
	return finish_terms(session, from);
}

cal_ref cal_multiply(struct cal_session *session, cal_ref a, cal_ref b)
{
	need_numeric(session, a);
	need_numeric(session, b);
	if (a->kind == CAL_NUMBER && b->kind == CAL_NUMBER)
		return calculate(session, mpq_mul, a, b);

	cal_ref product = cal_integer(session, 0);

	for (size_t i = 0; i < term_count(b); i++)
		product = cal_add(session, product,
				  multiply_by_term(session, a, term_at(session, b, i)));
	return product;
}

cal_ref cal_subtract(struct cal_session *session, cal_ref a, cal_ref b)
{
	if (a->kind == CAL_NUMBER && b->kind == CAL_NUMBER)
		return calculate(session, mpq_sub, a, b);
	return cal_add(session, a, cal_multiply(session, b, cal_integer(session, -1)));
}

cal_ref cal_divide(struct cal_session *session, cal_ref a, cal_ref b)
{
	need_numeric(session, b);
	if (is_zero(b))
		cal_fail(session, "division by zero");
	if (b->kind == CAL_POLYNOMIAL)
		return cal_multiply(session, a,
				    of_factor(session, CAL_COMPOUND(session, CAL_RECIPROCAL, b)));
	mpq_inv(session->number, b->number);
	return cal_multiply(session, a, cal_number(session, session->number));
}

/* BASE to the power of POWER / ROOT, which is in lowest terms. */
static cal_ref root_of(struct cal_session *session, cal_ref base, unsigned long power,
		       unsigned long root)
{
	if (base->kind == CAL_POLYNOMIAL) {
		mpq_set_ui(session->number, power, root);
		return of_factor(session, CAL_COMPOUND(session, CAL_ROOT, base,
						       cal_number(session, session->number)));
	}
	if (mpq_sgn(base->number) < 0)
		cal_fail(session, "a fractional power of %s, which is below 0",
			 cal_brief(session, base));
	cal_count_work(session, root *
					(mpz_sizeinbase(mpq_numref(base->number), 2) +
					 mpz_sizeinbase(mpq_denref(base->number), 2)) /
					8);

	const mpz_ptr top = mpq_numref(session->number), bottom = mpq_denref(session->number);

	mpz_ui_pow_ui(bottom, ROOT_STEPS, root);
	mpz_pow_ui(top, mpq_numref(base->number), power);
	mpz_mul(top, top, bottom);
	mpz_pow_ui(bottom, mpq_denref(base->number), power);
	mpz_fdiv_q(top, top, bottom);
	mpz_root(top, top, root);
	mpz_set_ui(bottom, ROOT_STEPS);
	mpq_canonicalize(session->number);
	return cal_number(session, session->number);
}

cal_ref cal_power(struct cal_session *session, cal_ref base, cal_ref exponent)
{
	const unsigned long power = mpz_get_ui(mpq_numref(exponent->number));
	const unsigned long root = mpz_get_ui(mpq_denref(exponent->number));

	need_numeric(session, base);

	cal_ref result =
		root > 1 ? root_of(session, base, power % root, root) : cal_integer(session, 1);

	for (unsigned long left = power / root; left; left--)
		result = cal_multiply(session, result, base);
	return result;
}

/* The whole part of the logarithm of its 1024th power, which the lengths of that nearly give. */
static long steps_of_log2(mpq_srcptr number)
{
	mpz_t top, bottom;

	mpz_inits(top, bottom, NULL);
	mpz_pow_ui(top, mpq_numref(number), LOG2_STEPS);
	mpz_pow_ui(bottom, mpq_denref(number), LOG2_STEPS);

	long steps = (long)mpz_sizeinbase(top, 2) - (long)mpz_sizeinbase(bottom, 2);

	if (steps >= 0)
		mpz_mul_2exp(bottom, bottom, (mp_bitcnt_t)steps);
	else
		mpz_mul_2exp(top, top, (mp_bitcnt_t)-steps);
	steps -= mpz_cmp(top, bottom) < 0;
	mpz_clears(top, bottom, NULL);
	return steps;
}

cal_ref cal_log2(struct cal_session *session, cal_ref operand)
{
	need_numeric(session, operand);
	if (operand->kind == CAL_POLYNOMIAL)
		return of_factor(session, CAL_COMPOUND(session, CAL_LOG2, operand));
	if (mpq_sgn(operand->number) <= 0)
		cal_fail(session, "log2 of %s, which is not above 0", cal_brief(session, operand));

	const uint64_t bits = mpz_sizeinbase(mpq_numref(operand->number), 2) +
			      mpz_sizeinbase(mpq_denref(operand->number), 2);

	cal_count_work(session, bits * (4 + bits / 16));
	mpq_set_si(session->number, steps_of_log2(operand->number), LOG2_STEPS);
	mpq_canonicalize(session->number);
	return cal_number(session, session->number);
}

cal_ref cal_extreme(struct cal_session *session, enum cal_kind kind, cal_ref a, cal_ref b)
{
	const cal_ref difference = cal_subtract(session, a, b);

	if (difference->kind == CAL_NUMBER)
		return (mpq_sgn(difference->number) > 0) == (kind == CAL_MAX) ? a : b;

	const bool in_order = compare_parts(a, b) < 0;

	return of_factor(session, CAL_COMPOUND(session, kind, in_order ? a : b, in_order ? b : a));
}

cal_ref cal_leading_coefficient(cal_ref value)
{
	return value->kind == CAL_POLYNOMIAL ? value->items[1] : value;
}

cal_ref cal_constant_term(struct cal_session *session, cal_ref value)
{
	if (value->kind == CAL_NUMBER)
		return value;
	return value->items[value->count - 2]->count ? cal_integer(session, 0)
						     : value->items[value->count - 1];
}

int cal_compare_eventually(struct cal_session *session, cal_ref a, cal_ref b)
{
	if (a->kind == CAL_NUMBER && b->kind == CAL_NUMBER) {
		const int order = mpq_cmp(a->number, b->number);

		return (order > 0) - (order < 0);
	}
	return mpq_sgn(cal_leading_coefficient(cal_subtract(session, a, b))->number);
}
