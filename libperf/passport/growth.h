/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Fits a + b*f(n) to measurements, with no negative coefficient, and says how far to trust it. */
#ifndef PERFORATE_PASSPORT_GROWTH_H
#define PERFORATE_PASSPORT_GROWTH_H

#include <stdbool.h>
#include <stdio.h>

/* f is n to the power of EXPONENT hundredths, and perhaps times log2(n). */
struct cal_shape {
	int exponent;
	bool has_log;
};

#define CAL_LINEAR ((struct cal_shape){100, false})
#define CAL_CUBIC ((struct cal_shape){300, false})

/* The size is at least 1, and the figure at least 0. */
struct cal_point {
	double size, figure;
};

struct cal_growth {
	struct cal_shape shape;
	double constant, slope;

	/*
	 * The share by which another input's figure may differ, with about 95% confidence: WITHIN
	 * the measured sizes, and that much more for each doubling ABOVE or halving BELOW them.
	 */
	double within, above, below;
};

/* There is at least one point.  The result grows no faster than FASTEST. */
struct cal_growth cal_fit_growth(const struct cal_point *points, size_t count,
				 struct cal_shape fastest);

/* In CAL, of $n: the whole with six digits, or only f. */
void cal_put_growth(FILE *out, const struct cal_growth *growth);
void cal_put_shape(FILE *out, struct cal_shape shape);

#endif
