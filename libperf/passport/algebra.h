/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Exact arithmetic on numbers and on polynomials in unknowns.  Any other operand is a fault. */
#ifndef PERFORATE_PASSPORT_ALGEBRA_H
#define PERFORATE_PASSPORT_ALGEBRA_H

#include "passport/value.h"

cal_ref cal_unknown(struct cal_session *session, cal_ref name);

cal_ref cal_add(struct cal_session *session, cal_ref a, cal_ref b);
cal_ref cal_subtract(struct cal_session *session, cal_ref a, cal_ref b);
cal_ref cal_multiply(struct cal_session *session, cal_ref a, cal_ref b);
cal_ref cal_divide(struct cal_session *session, cal_ref a, cal_ref b);

/* EXPONENT is small.  The power of its fractional part is rounded down to millionths. */
cal_ref cal_power(struct cal_session *session, cal_ref base, cal_ref exponent);

/* Rounded down to a multiple of 1/1024. */
cal_ref cal_log2(struct cal_session *session, cal_ref operand);

/* KIND is CAL_MIN or CAL_MAX. */
cal_ref cal_extreme(struct cal_session *session, enum cal_kind kind, cal_ref a, cal_ref b);

/* The coefficient of the highest degree, and that of none. */
cal_ref cal_leading_coefficient(cal_ref value);
cal_ref cal_constant_term(struct cal_session *session, cal_ref value);

/* The sign of A - B; where that is symbolic, its sign as the unknowns grow. */
int cal_compare_eventually(struct cal_session *session, cal_ref a, cal_ref b);

#endif
