/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The distortion metric: the weighted mean of abs((o - p) / o). */
#ifndef PERFORATE_QOS_DISTORTION_H
#define PERFORATE_QOS_DISTORTION_H

#include "qos/numbers.h"

struct pf_components {
	struct pf_numbers weights; /* one for each value, or none for equal weights */
	struct pf_numbers
		directions; /* the sign of an improvement, or 0; for each, for all, or none */
};

/* Can ORIGINAL be the reference? */
bool pf_distortion_check(const struct pf_numbers *original, const struct pf_components *components,
			 struct pf_error *error);

/*
 * For an ORIGINAL and COMPONENTS that passed the check, sets a finite LOSS, or
 * says in FAULT why PERFORATED is bad output.
 */
bool pf_distortion(const struct pf_numbers *original, const struct pf_numbers *perforated,
		   const struct pf_components *components, double *loss, struct pf_error *fault);

/*
 * For outputs that pf_distortion() accepts, the weighted mean of the signed
 * (o - p) / o.  A term that has no ratio counts 0.
 */
double pf_bias(const struct pf_numbers *original, const struct pf_numbers *perforated,
	       const struct pf_numbers *weights);

#endif
