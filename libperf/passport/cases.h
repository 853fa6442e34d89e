/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Comparisons of symbolic values.  An evaluation is repeated for each way of answering them. */
#ifndef PERFORATE_PASSPORT_CASES_H
#define PERFORATE_PASSPORT_CASES_H

#include "passport/value.h"

/* A comparison is the set of those orders for which it holds. */
enum cal_order {
	CAL_LESS = 1,
	CAL_EQUAL = 2,
	CAL_GREATER = 4,
	CAL_ANY_ORDER = 7,
};

const char *cal_order_sign(unsigned orders);

/* That SUBJECT, whose leading coefficient is 1 and which has no constant, is so to LIMIT. */
struct cal_assumption {
	cal_ref subject, limit;
	unsigned orders;
};

struct cal_cases {
	struct cal_assumption assumptions[CAL_MOST_CASES];
	bool denials[CAL_MOST_CASES]; /* these outlast an evaluation, and steer the next */
	size_t count;
	unsigned finished;
};

/* Whether A is so to B.  Both are numeric. */
bool cal_decide(struct cal_session *session, cal_ref a, unsigned orders, cal_ref b);

/* Calls JOB once for each case, and releases what it made. */
void cal_for_each_case(struct cal_session *session, void (*job)(void *), void *data);

/* As in "?n>50 and ?m<=2"; nothing if there is only one case. */
void cal_put_case(FILE *out, const struct cal_cases *cases);

#endif
