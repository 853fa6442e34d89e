/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "passport/cases.h"

#include "passport/algebra.h"
#include "passport/print.h"

const char *cal_order_sign(unsigned orders)
{
	static const char *const signs[] = {"", "<", "=", "<=", ">", "!=", ">=", ""};

	return signs[orders];
}

static unsigned order_of(int sign)
{
	return sign < 0 ? CAL_LESS : sign > 0 ? CAL_GREATER : CAL_EQUAL;
}

/* Whether it holds of a subject that is at POINT, or just to one SIDE of it. */
static bool holds_near(const struct cal_assumption *assumption, cal_ref point, int side)
{
	return assumption->orders &
	       order_of(mpq_cmp(point->number, assumption->limit->number) ?: side);
}

static bool all_hold_near(const struct cal_cases *cases, cal_ref subject, cal_ref point, int side)
{
	for (size_t i = 0; i < cases->count; i++)
		if (cases->assumptions[i].subject == subject &&
		    !holds_near(&cases->assumptions[i], point, side))
			return false;
	return true;
}

/* If they can hold together, they do so at or beside one of their limits. */
static bool is_possible(const struct cal_cases *cases, const struct cal_assumption *claim)
{
	for (size_t i = 0; i <= cases->count; i++) {
		const struct cal_assumption *const at =
			i < cases->count ? &cases->assumptions[i] : claim;

		for (int side = -1; at->subject == claim->subject && side <= 1; side++)
			if (holds_near(claim, at->limit, side) &&
			    all_hold_near(cases, claim->subject, at->limit, side))
				return true;
	}
	return false;
}

static struct cal_assumption normalise(struct cal_session *session, cal_ref difference,
				       unsigned orders)
{
	const cal_ref leading = cal_leading_coefficient(difference);
	const cal_ref monic = cal_divide(session, difference, leading);
	const cal_ref subject = cal_subtract(session, monic, cal_constant_term(session, monic));

	if (mpq_sgn(leading->number) < 0)
		orders = (orders & CAL_EQUAL) | (orders & CAL_LESS ? CAL_GREATER : 0) |
			 (orders & CAL_GREATER ? CAL_LESS : 0);
	return (struct cal_assumption){subject, cal_subtract(session, subject, monic), orders};
}

bool cal_decide(struct cal_session *session, cal_ref a, unsigned orders, cal_ref b)
{
	if (a->kind == CAL_NUMBER && b->kind == CAL_NUMBER)
		return orders & order_of(mpq_cmp(a->number, b->number));

	const cal_ref difference = cal_subtract(session, a, b);
	struct cal_cases *const cases = session->cases;

	if (difference->kind == CAL_NUMBER)
		return orders & order_of(mpq_sgn(difference->number));
	if (!cases)
		cal_fail(session, "this depends on %s; bind its unknowns with --set",
			 cal_brief(session, difference));

	const struct cal_assumption claim = normalise(session, difference, orders);
	const struct cal_assumption denial = {claim.subject, claim.limit,
					      CAL_ANY_ORDER & ~claim.orders};

	cal_count_work(session, cases->count * cases->count);
	if (!is_possible(cases, &claim) || !is_possible(cases, &denial))
		return is_possible(cases, &claim);

	/* Each answer that is not a denial leaves at least one more case to come. */
	size_t foreseen = cases->finished + 1;

	for (size_t i = 0; i <= cases->count; i++)
		foreseen += !cases->denials[i];
	if (foreseen > CAL_MOST_CASES)
		cal_fail(session,
			 "this has more than the limit of %d symbolic cases; bind unknowns with "
			 "--set",
			 CAL_MOST_CASES);

	const bool is_denied = cases->denials[cases->count];

	cases->assumptions[cases->count++] = is_denied ? denial : claim;
	return !is_denied;
}

/* Denies the last claim that was granted, and forgets the answers after it. */
static bool move_on(struct cal_cases *cases)
{
	size_t last = cases->count;

	while (last && cases->denials[last - 1])
		cases->denials[--last] = false;
	if (last)
		cases->denials[last - 1] = true;
	cases->count = 0;
	cases->finished++;
	return last;
}

void cal_for_each_case(struct cal_session *session, void (*job)(void *), void *data)
{
	session->cases = cal_allocate(session, 1, sizeof(*session->cases));

	const struct cal_mark start = session->now;

	do {
		job(data);
		cal_release(session, &start);
	} while (move_on(session->cases));
	session->cases = NULL;
}

void cal_put_case(FILE *out, const struct cal_cases *cases)
{
	for (size_t i = 0; i < cases->count; i++) {
		fputs(i ? " and " : "", out);
		cal_put(out, cases->assumptions[i].subject);
		fputs(cal_order_sign(cases->assumptions[i].orders), out);
		cal_put(out, cases->assumptions[i].limit);
	}
}
