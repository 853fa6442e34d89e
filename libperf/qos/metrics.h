/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The metrics that read an output line by line.  doc/loss.md defines them. */
#ifndef PERFORATE_QOS_METRICS_H
#define PERFORATE_QOS_METRICS_H

#include "qos/distortion.h"
#include "qos/records.h"

/*
 * Each sets a finite LOSS, or says in FAULT why PERFORATED is bad output.  An original
 * can be a reference if it passes against itself.  Records may be left in another order.
 */
bool pf_vector_loss(const struct pf_numbers *original, const struct pf_numbers *perforated,
		    double *loss, struct pf_worst_item *worst, struct pf_error *fault);
bool pf_overlap_loss(struct pf_records *original, struct pf_records *perforated, double *loss,
		     struct pf_worst_item *worst, struct pf_error *fault);
bool pf_bcubed_loss(struct pf_records *original, struct pf_records *perforated, double *loss,
		    struct pf_error *fault);

#endif
