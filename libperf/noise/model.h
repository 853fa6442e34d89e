/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A block of a specification, checked, and with each name joined to what it means. */
#ifndef PERFORATE_NOISE_MODEL_H
#define PERFORATE_NOISE_MODEL_H

#include "noise/distribution.h"
#include "noise/parameters.h"
#include "noise/spec.h"

enum pf_symbol_kind {
	PF_VARIABLE, /* of the code, or an index */
	PF_UNKNOWN,  /* read and never set: a size, which the user may give */
	PF_DECLARED, /* an input, or the expression of a clause */
};

struct pf_symbol {
	enum pf_symbol_kind kind;
	const char *name;		   /* NULL for an index of ours, and for the result */
	const struct pf_node *declaration; /* its input or clause; for an unknown, its first use */
	struct pf_distribution distribution; /* if its parameters are fitted, those too */
	double given;			     /* for an unknown; NAN if it is not */
	bool is_real;			     /* a variable that is known to be no integer */
	bool is_sum;			     /* the perforated loop only adds to it */
	bool is_in_loop;		     /* a clause there */
	bool is_set_in_loop;		     /* by its body */
};

struct pf_model {
	struct pf_spec *spec;
	const struct pf_node *block;
	const struct pf_node *loop; /* the one to perforate: the first of the innermost */
	struct pf_symbol *symbols;
	size_t symbol_count;
	size_t *meanings; /* by a node's id: its symbol, or for a call its function */
	size_t result;	  /* the symbol that holds what is returned */
	size_t size;	  /* the one unknown that is not given, or PF_NO_SYMBOL */
};

#define PF_NO_SYMBOL ((size_t)-1)

/*
 * GIVEN has the values of unknowns, and DATA the files to fit inputs to, by their names.
 * The caller owes a pf_model_free() even after a failure.
 */
bool pf_model_build(struct pf_model *model, struct pf_spec *spec, struct pf_node *block,
		    struct pf_parameters *given, struct pf_parameters *data);
void pf_model_free(struct pf_model *model);

/* A part of building: sets is_sum and is_set_in_loop, and refuses a counter in the loop's body. */
bool pf_mark_sums(struct pf_model *model);

static inline size_t pf_meaning(const struct pf_model *model, const struct pf_node *node)
{
	return model->meanings[node->id];
}

#endif
