/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The distortion metric: the weighted mean of abs((o - p) / o). */
#ifndef PERFORATE_QOS_DISTORTION_H
#define PERFORATE_QOS_DISTORTION_H

#include "qos/numbers.h"

/* Can ORIGINAL be the reference?  WEIGHTS are one for each value, or none for equal weights. */
bool pf_distortion_check(const struct pf_numbers *original, const struct pf_numbers *weights,
			 struct pf_error *error);

/*
 * For an ORIGINAL and WEIGHTS that passed the check, sets a finite LOSS, or
 * says in FAULT why PERFORATED is bad output.
 */
bool pf_distortion(const struct pf_numbers *original, const struct pf_numbers *perforated,
		   const struct pf_numbers *weights, double *loss, struct pf_error *fault);

#endif
