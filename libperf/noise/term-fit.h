/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How a loop's recorded terms are distributed, and how they depend on each other. */
#ifndef PERFORATE_NOISE_TERM_FIT_H
#define PERFORATE_NOISE_TERM_FIT_H

#include "noise/distribution.h"
#include "noise/division.h"
#include "noise/replay.h"
#include "noise/sum.h"

struct pf_term_fit {
	struct pf_numbers sorted; /* all terms; of a sum-division, those of the divisor */
	struct pf_source source;  /* as they show it */
	double skewness;

	struct pf_distribution closest;
	double distance; /* Kolmogorov-Smirnov's; NAN if the terms are all the same */
	bool fits;	 /* or else only a histogram describes them */

	double autocorrelation;	      /* of neighbours */
	enum pf_terms_kind suggested; /* by the autocorrelations of their differences */
	uint64_t window;	      /* if they overlap */
	double step_variance;	      /* their mean square */
	struct pf_source step;	      /* as they show it */

	struct pf_division division; /* its shape is 0 if no gamma distribution can be fitted */
	double dividends[2];	     /* the least and the most */
	struct pf_unseen residuals;  /* of each dividend, less the ratio times its divisor */
};

/* SAMPLE has at least one term.  The caller frees SORTED, even after a failure. */
bool pf_fit_terms(struct pf_term_fit *fit, const struct pf_sample *sample, struct pf_error *error);

/* The terms, as a model of that KIND has them. */
struct pf_terms pf_fitted_terms(const struct pf_term_fit *fit, enum pf_terms_kind kind);

#endif
