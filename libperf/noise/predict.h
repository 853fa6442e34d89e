/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The noise of a loop that is described by KEY=VALUE words.  doc/noise.md lists them. */
#ifndef PERFORATE_NOISE_PREDICT_H
#define PERFORATE_NOISE_PREDICT_H

#include "noise/noise.h"
#include "noise/parameters.h"

bool pf_predict(struct pf_quantities *quantities, struct pf_parameters *parameters);

/* The making of one. */
struct pf_prediction {
	struct pf_quantities *quantities;
	struct pf_parameters *parameters;
	const char *pattern, *model;
	double eps;
};

/* From a and b, or from mu and sigma. */
bool pf_read_term(struct pf_source *term, struct pf_parameters *parameters, bool is_uniform);

/* As pf_noise_describe(), and with "normal" if the key bound asks for that. */
void pf_describe_as_asked(struct pf_quantities *quantities, const struct pf_noise *noise,
			  const struct pf_prediction *prediction);

/* Each is for the patterns and models that predict.c lists beside it. */
bool pf_predict_sum(const struct pf_prediction *prediction);
bool pf_predict_linear(const struct pf_prediction *prediction);

#endif
