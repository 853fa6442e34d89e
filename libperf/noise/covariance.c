/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "noise/covariance.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

#include "qos/numbers.h"

/* Relative to the largest covariance: what rounding in a file may account for. */
#define TOLERANCE 1e-6

bool pf_dense_allocate(struct pf_dense_terms *dense, uint64_t n, struct pf_error *error)
{
	*dense = (struct pf_dense_terms){0};
	if (n > PF_MOST_DENSE_TERMS)
		return pf_fail(error, "with a matrix of covariances, n may be at most %d",
			       PF_MOST_DENSE_TERMS);
	dense->means = gsl_vector_calloc(n);
	dense->covariances = gsl_matrix_calloc(n, n);
	return true;
}

void pf_dense_free(struct pf_dense_terms *dense)
{
	gsl_vector_free(dense->means);
	gsl_matrix_free(dense->covariances);
}

void pf_dense_fill(struct pf_dense_terms *dense, const struct pf_terms *terms)
{
	for (size_t i = 0; i < dense->means->size; i++) {
		gsl_vector_set(dense->means, i,
			       terms->source.mean + terms->slope * (double)(i + 1));
		for (size_t j = 0; j < dense->means->size; j++)
			gsl_matrix_set(dense->covariances, i, j,
				       terms->source.variance * pow(terms->correlation,
								    fabs((double)i - (double)j)));
	}
}

static bool read_exactly(double *values, size_t count, const char *path, struct pf_error *error)
{
	struct pf_numbers numbers = {0};
	bool done =
		pf_numbers_read(&numbers, path, error) &&
		(numbers.count == count ||
		 pf_fail_at(error, path, 0, "%zu numbers instead of %zu", numbers.count, count));

	for (size_t i = 0; done && i < count; i++) {
		values[i] = numbers.values[i];
		done = isfinite(values[i]) ||
		       pf_fail_at(error, path, 0, "number %zu is not finite", i + 1);
	}
	pf_numbers_free(&numbers);
	return done;
}

bool pf_dense_read_means(struct pf_dense_terms *dense, const char *path, struct pf_error *error)
{
	return read_exactly(dense->means->data, dense->means->size, path, error);
}

bool pf_dense_read_covariances(struct pf_dense_terms *dense, const char *path,
			       struct pf_error *error)
{
	const gsl_matrix *const matrix = dense->covariances;

	if (!read_exactly(matrix->data, matrix->size1 * matrix->size1, path, error))
		return false;

	const double slack = TOLERANCE * fabs(gsl_matrix_max(matrix));

	for (size_t i = 0; i < matrix->size1; i++)
		for (size_t j = 0; j < i; j++)
			if (fabs(gsl_matrix_get(matrix, i, j) - gsl_matrix_get(matrix, j, i)) >
			    slack)
				return pf_fail_at(
					error, path, 0,
					"row %zu, column %zu differs from its mirror image", i + 1,
					j + 1);
	return true;
}

static struct pf_noise noise_of_excesses(const struct pf_dense_terms *dense,
					 const gsl_vector *excesses)
{
	struct pf_noise noise = {
		.squared_widths = NAN, .least = NAN, .most = NAN, .is_near_normal = true};
	gsl_vector *const product = gsl_vector_alloc(excesses->size);

	gsl_blas_dgemv(CblasNoTrans, 1, dense->covariances, excesses, 0, product);
	gsl_blas_ddot(excesses, product, &noise.variance);
	gsl_blas_ddot(excesses, dense->means, &noise.mean);
	gsl_vector_free(product);
	return noise;
}

/*
 * A row for each iteration that runs, and a last for Lagrange's multiplier, which holds
 * the bias at 0.  Where their means are all 0, no weight can change the bias.
 */
static void set_up_equations(gsl_matrix *left, gsl_vector *right,
			     const struct pf_dense_terms *dense,
			     const struct pf_selection *selection)
{
	const size_t last = selection->m;
	bool has_means = false;

	for (size_t i = 0, row = 0; i < selection->n; i++) {
		if (!pf_selection_runs(selection, i))
			continue;

		const gsl_vector_const_view covariances =
			gsl_matrix_const_row(dense->covariances, i);
		const double mean = gsl_vector_get(dense->means, i);

		for (size_t j = 0, column = 0; j < selection->n; j++)
			if (pf_selection_runs(selection, j))
				gsl_matrix_set(left, row, column++,
					       gsl_vector_get(&covariances.vector, j));
		gsl_matrix_set(left, row, last, mean);
		gsl_matrix_set(left, last, row, mean);
		gsl_vector_set(right, row++, gsl_vector_sum(&covariances.vector));
		has_means |= mean != 0;
	}
	gsl_matrix_set(left, last, last, !has_means);
	gsl_vector_set(right, last, gsl_vector_sum(dense->means));
}

/* By a factoring that reveals rank, since terms may be wholly correlated. */
static void set_best_excesses(gsl_vector *excesses, const struct pf_dense_terms *dense,
			      const struct pf_selection *selection)
{
	const size_t size = selection->m + 1;
	gsl_matrix *const left = gsl_matrix_calloc(size, size);
	gsl_vector *const right = gsl_vector_calloc(size), *const weights = gsl_vector_alloc(size);
	gsl_vector *const tau = gsl_vector_alloc(size), *const spare = gsl_vector_alloc(size);
	gsl_permutation *const order = gsl_permutation_alloc(size);
	int sign;

	set_up_equations(left, right, dense, selection);
	gsl_linalg_QRPT_decomp(left, tau, order, &sign, spare);
	gsl_linalg_QRPT_lssolve2(left, tau, order, right, gsl_linalg_QRPT_rank(left, -1), weights,
				 spare);
	for (size_t i = 0, row = 0; i < selection->n; i++)
		if (pf_selection_runs(selection, i))
			gsl_vector_set(excesses, i, gsl_vector_get(weights, row++) - 1);
	gsl_permutation_free(order);
	gsl_vector_free(spare);
	gsl_vector_free(tau);
	gsl_vector_free(weights);
	gsl_vector_free(right);
	gsl_matrix_free(left);
}

static struct pf_noise random_noise(const struct pf_dense_terms *dense, gsl_vector *excesses,
				    const struct pf_selection *selection)
{
	const gsl_vector_const_view diagonal = gsl_matrix_const_diagonal(dense->covariances);

	gsl_vector_set_all(excesses, 1);

	const struct pf_noise sum = noise_of_excesses(dense, excesses);
	const struct pf_totals totals = {
		.mean = sum.mean,
		.variance = sum.variance,
		.variances = gsl_vector_sum(&diagonal.vector),
		.mean_spread = gsl_stats_tss(dense->means->data, 1, dense->means->size),
		.width = NAN,
	};

	return pf_random_noise(&totals, selection);
}

bool pf_dense_noise(struct pf_noise *noise, const struct pf_dense_terms *dense,
		    const struct pf_selection *selection, bool best_weights, struct pf_error *error)
{
	if (best_weights && selection->kind == PF_RUN_RANDOM)
		return pf_fail(error, "weight=best needs to know which iterations run");

	gsl_vector *const excesses = gsl_vector_alloc(selection->n);

	for (size_t i = 0; i < selection->n; i++)
		gsl_vector_set(excesses, i, pf_selection_excess(selection, i));
	if (best_weights)
		set_best_excesses(excesses, dense, selection);
	*noise = selection->kind == PF_RUN_RANDOM ? random_noise(dense, excesses, selection)
						  : noise_of_excesses(dense, excesses);
	gsl_vector_free(excesses);
	if (noise->variance <
	    -TOLERANCE * fabs(gsl_matrix_max(dense->covariances)) * (double)selection->n)
		return pf_fail(error, "those are no covariances: they give a negative variance");
	noise->variance = fmax(0, noise->variance);
	return true;
}
