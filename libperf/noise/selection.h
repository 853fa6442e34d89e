/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which m of a loop's n iterations run. */
#ifndef PERFORATE_NOISE_SELECTION_H
#define PERFORATE_NOISE_SELECTION_H

#include "noise/parameters.h"
#include "runtime/knob.h"

#define PF_MOST_ITERATIONS UINT64_C(1000000000)

enum pf_selection_kind {
	PF_RUN_LARGE,  /* every k-th, from the first */
	PF_RUN_SMALL,  /* all but every k-th */
	PF_RUN_FIRST,  /* the first m */
	PF_RUN_LAST,   /* the last m */
	PF_RUN_RANDOM, /* any m, each set as likely */
	PF_RUN_ANY,    /* unsaid, for models to which it makes no difference */
};

struct pf_selection {
	enum pf_selection_kind kind;
	uint64_t n, m, k;
	double weight; /* of an iteration that runs; n/m unless it is set */
};

struct pf_selection pf_interleave(enum pf_selection_kind kind, uint64_t n, uint64_t k);
struct pf_selection pf_select(enum pf_selection_kind kind, uint64_t n, uint64_t m);
struct pf_selection pf_select_as(const struct pf_knob *knob, uint64_t n);

/* NULL, or why no selection stands for KNOB. */
const char *pf_judge_setting(const struct pf_knob *knob);

/* From strategy, m and n; or for another N. */
bool pf_selection_read_for(struct pf_selection *selection, struct pf_parameters *parameters,
			   uint64_t n);
bool pf_selection_read(struct pf_selection *selection, struct pf_parameters *parameters);

/* From weight, which is a number, k or n/m. */
bool pf_selection_read_weight(struct pf_selection *selection, struct pf_parameters *parameters);

/* ITERATION counts from 0.  A selection that is not fixed is taken as the first m. */
static inline bool pf_selection_runs(const struct pf_selection *selection, uint64_t iteration)
{
	switch (selection->kind) {
	case PF_RUN_LARGE:
		return iteration % selection->k == 0;
	case PF_RUN_SMALL:
		return (iteration + 1) % selection->k != 0;
	case PF_RUN_LAST:
		return iteration >= selection->n - selection->m;
	default:
		return iteration < selection->m;
	}
}

/* How many times its term counts in the noise of a sum. */
static inline double pf_selection_excess(const struct pf_selection *selection, uint64_t iteration)
{
	return pf_selection_runs(selection, iteration) ? selection->weight - 1 : -1;
}

#endif
