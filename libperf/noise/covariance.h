/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A sum whose terms have any means and any covariances. */
#ifndef PERFORATE_NOISE_COVARIANCE_H
#define PERFORATE_NOISE_COVARIANCE_H

#include <gsl/gsl_matrix.h>

#include "noise/sum.h"

/* Finding the best weights takes time cubic in this. */
#define PF_MOST_DENSE_TERMS 2000

struct pf_dense_terms {
	gsl_vector *means;
	gsl_matrix *covariances;
};

/* All zeros.  The caller owes a pf_dense_free() even after a failure. */
bool pf_dense_allocate(struct pf_dense_terms *dense, uint64_t n, struct pf_error *error);
void pf_dense_free(struct pf_dense_terms *dense);

/* From terms that are PF_AUTOREGRESSIVE. */
void pf_dense_fill(struct pf_dense_terms *dense, const struct pf_terms *terms);

/* Each reads the numbers in a file: n of them, or n rows of n. */
bool pf_dense_read_means(struct pf_dense_terms *dense, const char *path, struct pf_error *error);
bool pf_dense_read_covariances(struct pf_dense_terms *dense, const char *path,
			       struct pf_error *error);

/* With BEST_WEIGHTS, each iteration that runs gets the weight that gives least unbiased noise. */
bool pf_dense_noise(struct pf_noise *noise, const struct pf_dense_terms *dense,
		    const struct pf_selection *selection, bool best_weights,
		    struct pf_error *error);

#endif
