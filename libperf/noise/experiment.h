/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Runs a block whole and perforated, on the same random inputs.  With a generator those are
 * numbers; without one they stay symbols, which gives the noise exactly if the block is linear.
 */
#ifndef PERFORATE_NOISE_EXPERIMENT_H
#define PERFORATE_NOISE_EXPERIMENT_H

#include "noise/model.h"
#include "noise/selection.h"
#include "noise/table.h"

/* A way to perforate, for a loop of any length. */
struct pf_policy {
	enum pf_selection_kind kind; /* one that is fixed */
	uint64_t k;		     /* for interleaving */
	uint64_t skipped, out_of;    /* for truncation */
	bool extrapolates;
};

enum pf_outcome {
	PF_RAN,
	PF_NOT_LINEAR, /* the error says where */
	PF_FAULTY,
};

struct pf_memory {
	struct pf_value value, original; /* now, and as the whole run left it */
	struct pf_value before_loop;
	struct pf_table series;	 /* an input's elements; a sum's running totals; a clause's draws */
	struct pf_table history; /* a clause's draws, in their order */
	size_t length;		 /* of the totals, or of the history */
	size_t evaluations;
	struct pf_value at_slice, after_loop; /* as the loop's head alone has left it by then */
};

/*
 * A stretch of the loop's iterations, which alone are run; each slice starts where the last ended.
 * The run fails if anything but a sum would have come out of the others.
 */
struct pf_slice {
	uint64_t first, end;
	uint64_t trips; /* of the whole loop, which the first slice counts */
	uint64_t steps; /* that the loop took in the latest run */
};

/* In a slice, the entry of a value that an iteration outside it might have set. */
#define PF_STALE UINT32_MAX

struct pf_experiment {
	const struct pf_model *model;
	const gsl_rng *random;
	struct pf_memory *memory; /* for each symbol */
	struct pf_tape tape;
	enum pf_outcome outcome;
	const struct pf_policy *policy; /* NULL in the whole run */
	struct pf_slice *slice;		/* NULL for the whole loop */
	struct pf_memory *drawing;	/* the clause that prev() looks at */
	uint64_t steps;
	uint64_t iterations;		   /* of the loop, over all its entries in this run */
	uint64_t kept;			   /* of those */
	uint64_t fewest_trips, most_trips; /* for one entry */
	bool has_returned, has_looped;
};

/* Without a generator. */
bool pf_experiment_begin(struct pf_experiment *experiment, const struct pf_model *model);
void pf_experiment_free(struct pf_experiment *experiment);

/* With fresh inputs.  SIZE is the value of the model's unknown, if it has one. */
enum pf_outcome pf_experiment_run(struct pf_experiment *experiment, const struct pf_policy *policy,
				  double size);

/* After a run: the perforated value of an output, less the original's; and the output's limit. */
struct pf_value pf_experiment_noise(struct pf_experiment *experiment, const struct pf_node *output);
double pf_experiment_limit(struct pf_experiment *experiment, const struct pf_node *output);

#endif
