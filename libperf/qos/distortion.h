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

/* The item of an output that changed most, which a mean may hide. */
struct pf_worst_item {
	double change;
	double original, perforated; /* NaN if the item is no one number */
	char name[300];
};

/* True if this is the worst so far, and so the caller is to name it. */
bool pf_note_worst(struct pf_worst_item *worst, long double change, double original,
		   double perforated);

/* Where there is no ratio or difference, a value is either the same or wholly lost. */
long double pf_relative_change(long double original, long double perforated);
long double pf_absolute_change(long double original, long double perforated);

/* Can ORIGINAL be the reference? */
bool pf_distortion_check(const struct pf_numbers *original, const struct pf_components *components,
			 struct pf_error *error);

/*
 * For an ORIGINAL and COMPONENTS that passed the check, sets a finite LOSS, or
 * says in FAULT why PERFORATED is bad output.
 */
bool pf_distortion(const struct pf_numbers *original, const struct pf_numbers *perforated,
		   const struct pf_components *components, double *loss,
		   struct pf_worst_item *worst, struct pf_error *fault);

/*
 * For outputs that pf_distortion() accepts, the weighted mean of the signed
 * (o - p) / o.  A term that has no ratio counts 0.
 */
double pf_bias(const struct pf_numbers *original, const struct pf_numbers *perforated,
	       const struct pf_numbers *weights);

#endif
