/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "passport/growth.h"

#include <math.h>

#define DIGITS 6

/* Among four noisy times, n^3 is often the best fit by a hair, and then predicts nonsense. */
#define TELLING_GAIN 2
#define ROUNDING 1e-9

/* Of the normal equations. */
struct sums {
	double ones, fs, squares, figures, products;
};

const char *cal_growth_name(enum cal_order_of_growth order)
{
	static const char *const names[] = {"$n", "$n*log2($n)", "$n^2", "$n^3"};

	return names[order];
}

static double grown(enum cal_order_of_growth order, double n)
{
	return order == CAL_LINEAR ? n : order == CAL_LINEARITHMIC ? n * log2(n) : pow(n, order);
}

/* An error about 0 is relative to the least figure that is not. */
static double weight_of(const struct cal_point *point, double least)
{
	return 1 / pow(fmax(point->figure, least), 2);
}

static void consider(struct cal_growth *best, struct cal_growth fit, const struct cal_point *points,
		     size_t count, double least)
{
	if (!(fit.constant >= 0 && fit.slope >= 0))
		return;
	for (size_t i = 0; i < count; i++)
		fit.error += weight_of(&points[i], least) *
			     pow(fit.constant + fit.slope * grown(fit.order, points[i].size) -
					 points[i].figure,
				 2);
	fit.error = sqrt(fit.error / (double)count);
	if (fit.error < best->error - ROUNDING)
		*best = fit;
}

/* Where the free solution has a negative coefficient, the best has that one at 0. */
struct cal_growth cal_fit_growth(const struct cal_point *points, size_t count,
				 enum cal_order_of_growth fastest)
{
	struct cal_growth best = {.error = INFINITY};
	double least = INFINITY;

	for (size_t i = 0; i < count; i++)
		least = points[i].figure > 0 ? fmin(least, points[i].figure) : least;
	if (isinf(least))
		return (struct cal_growth){0};
	for (enum cal_order_of_growth order = 0; order <= fastest; order++) {
		struct sums sum = {0};

		for (size_t i = 0; i < count; i++) {
			const double weight = weight_of(&points[i], least),
				     f = grown(order, points[i].size);

			sum.ones += weight;
			sum.fs += weight * f;
			sum.squares += weight * f * f;
			sum.figures += weight * points[i].figure;
			sum.products += weight * f * points[i].figure;
		}

		const double slope = (sum.ones * sum.products - sum.fs * sum.figures) /
				     (sum.ones * sum.squares - sum.fs * sum.fs);
		const struct cal_growth fits[] = {
			{order, sum.figures / sum.ones, 0, 0},
			{order, 0, sum.products / sum.squares, 0},
			{order, (sum.figures - slope * sum.fs) / sum.ones, slope, 0},
		};
		struct cal_growth own = {.error = INFINITY};

		for (size_t i = 0; i < sizeof(fits) / sizeof(*fits); i++)
			consider(&own, fits[i], points, count, least);
		if (TELLING_GAIN * own.error < best.error - ROUNDING)
			best = own;
	}
	return best;
}

/* CAL has no exponents. */
static void put_coefficient(FILE *out, double number)
{
	const double decimals = number > 0 ? DIGITS - 1 - floor(log10(number)) : 0;
	const double unit = pow(10, fmax(0, -decimals));

	fprintf(out, "%.*f", (int)fmax(0, decimals),
		decimals < 0 ? round(number / unit) * unit : number);
}

void cal_put_growth(FILE *out, const struct cal_growth *growth)
{
	put_coefficient(out, growth->constant);
	fputc('+', out);
	put_coefficient(out, growth->slope);
	fprintf(out, "*%s", cal_growth_name(growth->order));
}
