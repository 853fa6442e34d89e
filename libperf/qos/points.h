/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Points as programs store them: rows of floats in the machine's format, and nothing else. */
#ifndef PERFORATE_QOS_POINTS_H
#define PERFORATE_QOS_POINTS_H

#include <stdio.h>

#include "extract/csv.h"

#define PF_MOST_DIMENSIONS 10000

struct pf_clusters {
	size_t points, dimensions, classes;
};

/* Each of these writes the points to POINTS, and the class of each as a line to CLASSES. */

/* Normally distributed around a centre for each class; the same ones every time. */
void pf_points_generate(FILE *points, FILE *classes, const struct pf_clusters *shape);

/* From a table whose last column is the class. */
bool pf_points_pack(FILE *points, FILE *classes, const struct pf_csv *csv, struct pf_error *error);

/*
 * Writes a line for each point: its cluster, from 0.  Each row of CENTRES is a weight and then
 * coordinates.  A centre gets its nearest points, but only as many as its weight.
 */
bool pf_points_assign(FILE *points, FILE *clusters, const struct pf_numbers *centres,
		      struct pf_error *error);

/* Writes a line for each dimension: the mean and the standard deviation. */
bool pf_points_summarise(FILE *points, FILE *summary, size_t dimensions, struct pf_error *error);

#endif
