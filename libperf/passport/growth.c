/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A few noisy sizes cannot tell a start-up cost from a cost per byte that falls, though the two
 * part ways beyond those sizes.  Picking the best fit would pick by noise.  So many curves are
 * weighed by how likely they are, as in Bayesian model averaging.  The result is the curve
 * nearest to their mean, and their spread is its uncertainty.
 */
#include "passport/growth.h"

#include <math.h>

#include "base/array.h"

#define DIGITS 6

/* A fit this close has found a law, as of a count. */
#define EXACT_ERROR 1e-4

/* The exponents that are weighed, in hundredths; most programs have one this near to 100. */
#define LEAST_EXPONENT 30
#define EXPONENT_STEP 2
#define USUAL_DEPARTURE 15.0

/* The constants that are weighed, over what grows at the least size. */
#define LEAST_CONSTANT 1e-3
#define CONSTANT_RATIO 1.06
#define CONSTANTS 280

/* However well they fit, figures are taken to be as noisy as if one more were off by this. */
#define USUAL_ERROR 0.01

/* A usual shape is easier to read, and is taken unless it is this much further from the mean. */
#define USUAL_SHAPE_BONUS 0.015

/* Curves are compared at so many doublings beyond the measured sizes. */
#define DOUBLINGS 2
#define DEVIATIONS 2

enum probe {
	BELOW,
	LEAST,
	MIDDLE,
	MOST,
	ABOVE,
	PROBE_COUNT,
};

/* With how likely each is beforehand.  All other exponents together have the rest. */
static const struct {
	struct cal_shape shape;
	double prior;
} usual_shapes[] = {
	{{100, false}, 0.25}, {{100, true}, 0.07}, {{200, false}, 0.07}, {{300, false}, 0.02}};

struct curve {
	struct cal_growth growth;
	bool is_usual;
	double log_weight;
	double variance;	/* of the logarithms of figures about it */
	double at[PROBE_COUNT]; /* its logarithm */
};

struct fit {
	const struct cal_point *points;
	size_t count;
	struct cal_shape fastest;
	double sizes[PROBE_COUNT];

	/* Sums over the curves, by weights that are relative to the greatest. */
	double most_log_weight, weight, variance, at[PROBE_COUNT], squares[PROBE_COUNT];

	struct curve nearest;
	double distance;
};

typedef void curve_visitor(struct fit *fit, const struct curve *curve);

static double grown(struct cal_shape shape, double n)
{
	return pow(n, shape.exponent / 100.0) * (shape.has_log ? log2(n) : 1);
}

static bool is_faster(struct cal_shape a, struct cal_shape b)
{
	return a.exponent + 10 * a.has_log > b.exponent + 10 * b.has_log;
}

static double figure_at(const struct cal_growth *growth, double n)
{
	return growth->constant + growth->slope * grown(growth->shape, n);
}

/* An error about 0 is relative to the LEAST figure that is not. */
static double weight_of(const struct cal_point *point, double least)
{
	return 1 / pow(fmax(point->figure, least), 2);
}

static double error_of(const struct fit *fit, const struct cal_growth *growth, double least)
{
	double squares = 0;

	for (const struct cal_point *point = fit->points; point < fit->points + fit->count; point++)
		squares += weight_of(point, least) *
			   pow(figure_at(growth, point->size) - point->figure, 2);
	return growth->constant >= 0 && growth->slope >= 0 ? sqrt(squares / (double)fit->count)
							   : INFINITY;
}

/*
 * The usual shape of least relative squared error, with that as its WITHIN.  Where the free
 * solution has a negative coefficient, the best has that one at 0.
 */
static struct cal_growth fit_usual_shape(const struct fit *fit, double least)
{
	struct cal_growth best = {.within = INFINITY};

	for (size_t usual = 0; usual < ARRAY_SIZE(usual_shapes); usual++) {
		const struct cal_shape shape = usual_shapes[usual].shape;
		double ones = 0, fs = 0, squares = 0, figures = 0, products = 0;

		for (size_t i = 0; i < fit->count; i++) {
			const double weight = weight_of(&fit->points[i], least);
			const double f = grown(shape, fit->points[i].size);

			ones += weight;
			fs += weight * f;
			squares += weight * f * f;
			figures += weight * fit->points[i].figure;
			products += weight * f * fit->points[i].figure;
		}

		const double slope = (ones * products - fs * figures) / (ones * squares - fs * fs);
		struct cal_growth fits[] = {
			{shape, .constant = figures / ones},
			{shape, .slope = products / squares},
			{shape, .constant = (figures - slope * fs) / ones, .slope = slope},
		};

		for (size_t i = 0; i < ARRAY_SIZE(fits) && !is_faster(shape, fit->fastest); i++) {
			fits[i].within = error_of(fit, &fits[i], least);
			if (fits[i].within < best.within - EXACT_ERROR / 1000)
				best = fits[i];
		}
	}
	return best;
}

/* Scales CURVE to the points, and weighs it with the scale and the noise integrated out. */
static void place_curve(struct curve *curve, const struct fit *fit)
{
	const double count = (double)fit->count;
	double sum = 0, squares = 0;

	for (size_t i = 0; i < fit->count; i++) {
		const double error =
			log(fit->points[i].figure / figure_at(&curve->growth, fit->points[i].size));

		sum += error;
		squares += error * error;
	}
	squares += USUAL_ERROR * USUAL_ERROR - sum * sum / count;
	curve->growth.constant *= exp(sum / count);
	curve->growth.slope *= exp(sum / count);
	curve->log_weight -= count / 2 * log(squares);
	curve->variance = squares / fmax(1, count - 2);
	for (enum probe probe = 0; probe < PROBE_COUNT; probe++)
		curve->at[probe] = log(figure_at(&curve->growth, fmax(fit->sizes[probe], 1.01)));
}

static void visit_shape(struct fit *fit, curve_visitor *visit, struct cal_shape shape, double prior,
			bool is_usual)
{
	const double slope = 1 / grown(shape, fmax(fit->sizes[LEAST], 2));

	for (int i = 0; i < CONSTANTS; i++) {
		struct curve curve = {
			.growth = {shape,
				   .constant = i ? LEAST_CONSTANT * pow(CONSTANT_RATIO, i) : 0,
				   .slope = slope},
			.is_usual = is_usual,
			.log_weight = log(prior),
		};

		place_curve(&curve, fit);
		if (isfinite(curve.log_weight))
			visit(fit, &curve);
	}
}

static void visit_curves(struct fit *fit, curve_visitor *visit)
{
	double rest = 1;

	for (size_t i = 0; i < ARRAY_SIZE(usual_shapes); i++) {
		visit_shape(fit, visit, usual_shapes[i].shape, usual_shapes[i].prior, true);
		rest -= usual_shapes[i].prior;
	}
	for (int exponent = LEAST_EXPONENT; exponent < CAL_CUBIC.exponent;
	     exponent += EXPONENT_STEP) {
		const double departure = (exponent - CAL_LINEAR.exponent) / USUAL_DEPARTURE;
		const double cauchy = 1 / (M_PI * USUAL_DEPARTURE * (1 + departure * departure));

		visit_shape(fit, visit, (struct cal_shape){exponent, false},
			    rest * EXPONENT_STEP * cauchy, false);
	}
}

static void add_curve(struct fit *fit, const struct curve *curve)
{
	const double most = fmax(fit->most_log_weight, curve->log_weight);
	const double kept = exp(fit->most_log_weight - most),
		     weight = exp(curve->log_weight - most);

	fit->most_log_weight = most;
	fit->weight = kept * fit->weight + weight;
	fit->variance = kept * fit->variance + weight * curve->variance;
	for (enum probe probe = 0; probe < PROBE_COUNT; probe++) {
		fit->at[probe] = kept * fit->at[probe] + weight * curve->at[probe];
		fit->squares[probe] =
			kept * fit->squares[probe] + weight * curve->at[probe] * curve->at[probe];
	}
}

static void keep_nearest(struct fit *fit, const struct curve *curve)
{
	double squares = 0;

	for (enum probe probe = LEAST; probe < PROBE_COUNT; probe++)
		squares += pow(curve->at[probe] - fit->at[probe] / fit->weight, 2);

	const double distance = sqrt(squares) - (curve->is_usual ? USUAL_SHAPE_BONUS : 0);

	if (distance < fit->distance && !is_faster(curve->growth.shape, fit->fastest)) {
		fit->nearest = *curve;
		fit->distance = distance;
	}
}

static double doubt_at(const struct fit *fit, enum probe probe)
{
	const double at = fit->nearest.at[probe];
	const double spread =
		(fit->squares[probe] - 2 * at * fit->at[probe]) / fit->weight + at * at;
	const double noise = fit->variance / fit->weight * (1 + 1 / (double)fit->count);

	return expm1(DEVIATIONS * sqrt(fmax(0, spread) + noise));
}

static struct cal_growth average_curves(struct fit *fit)
{
	fit->sizes[MIDDLE] = sqrt(fit->sizes[LEAST] * fit->sizes[MOST]);
	fit->sizes[BELOW] = ldexp(fit->sizes[LEAST], -DOUBLINGS);
	fit->sizes[ABOVE] = ldexp(fit->sizes[MOST], DOUBLINGS);
	visit_curves(fit, add_curve);
	visit_curves(fit, keep_nearest);

	struct cal_growth growth = fit->nearest.growth;

	growth.within = fmax(doubt_at(fit, LEAST), doubt_at(fit, MOST));
	growth.above = fmax(0, doubt_at(fit, ABOVE) - growth.within) / DOUBLINGS;
	growth.below = fmax(0, doubt_at(fit, BELOW) - growth.within) / DOUBLINGS;
	return growth;
}

struct cal_growth cal_fit_growth(const struct cal_point *points, size_t count,
				 struct cal_shape fastest)
{
	struct fit fit = {points,
			  count,
			  is_faster(fastest, CAL_LINEAR) ? fastest : CAL_LINEAR,
			  .sizes[LEAST] = INFINITY,
			  .most_log_weight = -INFINITY,
			  .distance = INFINITY};
	double least = INFINITY;
	bool has_zero = false;

	for (size_t i = 0; i < count; i++) {
		least = points[i].figure > 0 ? fmin(least, points[i].figure) : least;
		has_zero |= points[i].figure == 0;
		fit.sizes[LEAST] = fmin(fit.sizes[LEAST], points[i].size);
		fit.sizes[MOST] = fmax(fit.sizes[MOST], points[i].size);
	}
	if (isinf(least))
		return (struct cal_growth){.shape = CAL_LINEAR};

	const struct cal_growth usual = fit_usual_shape(&fit, least);

	return has_zero || usual.within < EXACT_ERROR ? usual : average_curves(&fit);
}

/* CAL has no exponents. */
static void put_coefficient(FILE *out, double number)
{
	const double decimals = number > 0 ? DIGITS - 1 - floor(log10(number)) : 0;
	const double unit = pow(10, fmax(0, -decimals));

	fprintf(out, "%.*f", (int)fmax(0, decimals),
		decimals < 0 ? round(number / unit) * unit : number);
}

void cal_put_shape(FILE *out, struct cal_shape shape)
{
	fputs("$n", out);
	if (shape.exponent != CAL_LINEAR.exponent)
		fprintf(out, "^%g", shape.exponent / 100.0);
	if (shape.has_log)
		fputs("*log2($n)", out);
}

void cal_put_growth(FILE *out, const struct cal_growth *growth)
{
	put_coefficient(out, growth->constant);
	fputc('+', out);
	put_coefficient(out, growth->slope);
	fputc('*', out);
	cal_put_shape(out, growth->shape);
}
