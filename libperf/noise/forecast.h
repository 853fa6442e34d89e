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
	const char *bound;	     /* the name of a quantity */
	double width;		     /* of an argmin's skipped parts */
	struct pf_forecast constant; /* where it is the same for every execution */
};

/* Forecasts beside what happened, over many executions. */
struct pf_comparison {
	double original, original_sd;
	double predicted, predicted_sd, bound;		    /* averages */
	double observed, observed_sd, p95, p99, tail, most; /* TAIL is the quantile at 1 - eps */
	double exceeded; /* the share of executions beyond their own bounds */
	bool misses_mean, misses_bound;
};

/* OUTCOMES, here and below, are at least one. */
bool pf_compare(struct pf_comparison *comparison, const struct pf_fitted_model *model,
		const struct pf_outcomes *outcomes, struct pf_error *error);

/* The one that the terms suggest, whether or not it holds.  It sorts the skipped parts. */
struct pf_fitted_model pf_suggested_model(const struct pf_perforation *subject,
					  struct pf_outcomes *outcomes);

/*
 * If the suggested MODEL under-predicts OUTCOMES, replaces it by the tightest that does not,
 * or else by the simulated one.
 */
bool pf_choose_model(struct pf_fitted_model *model, const struct pf_outcomes *outcomes,
		     struct pf_error *error);

/* At the largest n of OUTCOMES, for terms within the fitted range. */
double pf_worst_noise(const struct pf_perforation *subject, const struct pf_outcomes *outcomes);

/*
 * The mean result and the mean bound, of executions at their whole length even where they were
 * cut short.  Only independent terms say anything about the rest; otherwise the bound is NAN.
 */
void pf_whole_figures(double *original, double *bound, const struct pf_fitted_model *model,
		      const struct pf_outcomes *outcomes);

/* The root mean square of the noise over that of the result; likewise. */
double pf_relative_noise(const struct pf_fitted_model *suggested,
			 const struct pf_outcomes *outcomes);

/* Of an argmin-sum over uniform terms, the quantile at 1 - eps. */
bool pf_simulated_bound(double *bound, const struct pf_perforation *subject,
			const struct pf_outcomes *outcomes, struct pf_error *error);

#endif
