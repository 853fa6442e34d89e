/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Fits a + b*f(n) to measurements, with no negative coefficient, by least relative squared error.
 * A faster f must at least halve that error's root.
 */
#ifndef PERFORATE_PASSPORT_GROWTH_H
#define PERFORATE_PASSPORT_GROWTH_H

#include <stdio.h>

enum cal_order_of_growth {
	CAL_LINEAR,
	CAL_LINEARITHMIC,
	CAL_QUADRATIC,
	CAL_CUBIC,
};

/* The size is at least 1, and the figure at least 0. */
struct cal_point {
	double size, figure;
};

struct cal_growth {
	enum cal_order_of_growth order;
	double constant, slope;
	double error; /* the root of the mean square */
};

/* There is at least one point.  No order above FASTEST is tried. */
struct cal_growth cal_fit_growth(const struct cal_point *points, size_t count,
				 enum cal_order_of_growth fastest);

/* In CAL, of $n: the whole with six digits, or only f. */
void cal_put_growth(FILE *out, const struct cal_growth *growth);
const char *cal_growth_name(enum cal_order_of_growth order);

#endif
