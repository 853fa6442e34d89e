/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The expressions of an experiment.  After a fault their values mean nothing. */
#ifndef PERFORATE_NOISE_EVALUATE_H
#define PERFORATE_NOISE_EVALUATE_H

#include "noise/experiment.h"

struct pf_value pf_evaluate(struct pf_experiment *experiment, const struct pf_node *node);

/* For a value that may not be random. */
double pf_evaluate_number(struct pf_experiment *experiment, const struct pf_node *node);

struct pf_value pf_operate(struct pf_experiment *experiment, const struct pf_node *node,
			   int operation, struct pf_value a, struct pf_value b);

/* For reading a variable: a stale VALUE stops the run. */
struct pf_value pf_unless_stale(struct pf_experiment *experiment, const struct pf_node *node,
				struct pf_value value);

/* Gives a clause's expression its value: the same in both runs, at the same point. */
void pf_evaluate_clause(struct pf_experiment *experiment, const struct pf_node *clause);

/* Counts a step of a loop; false once the run is to stop. */
bool pf_experiment_step(struct pf_experiment *experiment, const struct pf_node *node);

/* The first is the one that is reported. */
void pf_experiment_stop(struct pf_experiment *experiment, enum pf_outcome outcome,
			const struct pf_node *node, const char *cause);

#endif
