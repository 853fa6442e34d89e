/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A model that is fitted to recorded executions, and what it says of others. */
#ifndef PERFORATE_NOISE_FORECAST_H
#define PERFORATE_NOISE_FORECAST_H

#include "noise/term-fit.h"

enum pf_model_kind {
	PF_MODEL_TERMS,		/* of a sum or a mean */
	PF_MODEL_GAMMA,		/* of a sum-division */
	PF_MODEL_UNIFORM_PARTS, /* of an argmin-sum */
	PF_MODEL_SIMULATED,	/* the noise is distributed as it was in the fitted executions */
};

/* Of the noise of one execution. */
struct pf_forecast {
	double size;	       /* the mean of its magnitude */
	double mean, variance; /* of its magnitude; signed for a sum-division */
	double bound;
};

/* One loop under one knob. */
struct pf_perforation {
	const struct pf_sample *sample;
	const struct pf_term_fit *fit;
	const struct pf_knob *knob;
	double eps;
};

struct pf_fitted_model {
	const struct pf_perforation *subject;
	enum pf_model_kind kind;
	enum pf_terms_kind terms;
	const char *bound;	     /* the name of a quantity; "-" if it has none */
	double width;		     /* of an argmin's skipped parts */
	struct pf_forecast constant; /* where it is the same for every execution */
};

/* Forecasts beside what happened, over many executions. */
struct pf_comparison {
	double original, original_sd;
	double predicted, predicted_sd, bound;		    /* averages */
	double observed, observed_sd, p95, p99, tail, most; /* TAIL is the quantile at 1 - eps */
	long beyond; /* the executions that exceed their own bounds */
	bool misses_mean, misses_bound;
};

/* OUTCOMES, here and below, are at least one. */
bool pf_compare(struct pf_comparison *comparison, const struct pf_fitted_model *model,
		const struct pf_outcomes *outcomes, struct pf_error *error);

/* The one that the terms suggest, whether or not it holds.  It sorts the skipped parts. */
struct pf_fitted_model pf_suggested_model(const struct pf_perforation *subject,
					  struct pf_outcomes *outcomes);

/*
 * Unless OUTCOMES bear the suggested MODEL out, replaces it by the tightest that they do, or else
 * by the simulated one.  That also replaces a model whose bound tells nothing, if its own does.
 */
bool pf_choose_model(struct pf_fitted_model *model, const struct pf_outcomes *outcomes,
		     struct pf_error *error);

/* At the largest n of OUTCOMES, for terms within the recorded range. */
double pf_worst_noise(const struct pf_perforation *subject, const struct pf_outcomes *outcomes);

/* Means over executions at their whole length, even where they were cut short. */
struct pf_whole_figures {
	double original;
	double bound; /* NAN if they were, unless the terms are independent */
	bool tells;   /* the bound is small enough beside the result to be worth stating */
};

struct pf_whole_figures pf_whole_figures(const struct pf_fitted_model *model,
					 const struct pf_outcomes *outcomes);

/* The root mean square of the noise over that of the result; likewise. */
double pf_relative_noise(const struct pf_fitted_model *suggested,
			 const struct pf_outcomes *outcomes);

/* BOUND if OUTCOMES show that it is exceeded rarely enough, and otherwise NAN. */
double pf_if_confirmed(double bound, const struct pf_outcomes *outcomes, double eps);

/* Of an argmin-sum, from a simulation of uniform terms; likewise. */
bool pf_simulated_bound(double *bound, const struct pf_perforation *subject,
			const struct pf_outcomes *outcomes, struct pf_error *error);

#endif
