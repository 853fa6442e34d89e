/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What is known of signed noise, D = perforated - original. */
#ifndef PERFORATE_NOISE_NOISE_H
#define PERFORATE_NOISE_NOISE_H

#include <stdbool.h>
#include <stddef.h>

/* How a random variable differs from a normal one, for which all of this is 0. */
struct pf_departure {
	double variance; /* of the terms that are not normal */
	double cubes;	 /* at least the sum of their third absolute central moments */

	/* ln E exp(t * (X - mean)) <= variance * t^2 / (2 * (1 - rise * t)); and so for -X */
	double rise, fall;
};

#define PF_NO_DEPARTURE ((struct pf_departure){0})

/* What a sample leaves open about a distribution.  For one that is stated, all of this is 0. */
struct pf_unseen {
	double chance;	       /* of a value beyond the sample's range */
	double reach, index;   /* a value R times as rare lies at most REACH * R^INDEX out */
	double variance_error; /* as a share of the variance */
	double mean_error;
};

/* What is not known is NAN. */
struct pf_noise {
	double mean, variance;
	double squared_widths; /* of the independent bounded terms that D is the sum of */
	double least, most;
	bool is_near_normal;	       /* enough for an estimate, though not for a bound */
	bool has_sources;	       /* it is a sum of independent ones, and nothing else */
	struct pf_departure departure; /* of those */
	struct pf_unseen unseen;
};

/* Before any source is added. */
#define PF_NO_NOISE ((struct pf_noise){.is_near_normal = true, .has_sources = true})

/* One of several independent random variables; LOW and HIGH are NAN if it has no bounds. */
struct pf_source {
	double mean, variance, low, high;
	struct pf_departure departure;
	struct pf_unseen unseen;
};

struct pf_source pf_uniform_source(double low, double high);
struct pf_source pf_normal_source(double mean, double variance);

/* CUBES is at least its third absolute central moment. */
struct pf_source pf_bounded_source(double mean, double variance, double cubes, double low,
				   double high);

/* Adds COUNT independent sources like this one, each times COEFFICIENT. */
void pf_noise_add(struct pf_noise *noise, const struct pf_source *source, double coefficient,
		  double count);
void pf_noise_shift(struct pf_noise *noise, double constant);
void pf_noise_scale(struct pf_noise *noise, double factor);

/* Of |D|: the normal formulas if D is near normal, and otherwise the most that they can be. */
double pf_absolute_mean(const struct pf_noise *noise);
double pf_absolute_variance(const struct pf_noise *noise);

#define PF_MOST_QUANTITIES 32

struct pf_quantities {
	struct {
		const char *name;
		double value;
	} items[PF_MOST_QUANTITIES];
	size_t count;
	const char *caveat; /* what some of them assume beyond the model, or NULL */
};

/* A NAN is left out, and is what looking for such a one gives. */
void pf_quantity_add(struct pf_quantities *quantities, const char *name, double value);
double pf_quantity(const struct pf_quantities *quantities, const char *name);

#endif
