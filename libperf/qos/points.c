/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "qos/points.h"

#include <ctype.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_rng.h>
#include <math.h>
#include <stdlib.h>

/* Of each coordinate around its centre. */
#define CLUSTER_DEVIATION 0.15

static void write_coordinate(FILE *points, double value)
{
	const float coordinate = (float)value;

	fwrite(&coordinate, sizeof(coordinate), 1, points);
}

static void scatter(FILE *points, FILE *classes, const struct pf_clusters *shape, double *centres,
		    const gsl_rng *random)
{
	for (size_t i = 0; i < shape->classes * shape->dimensions; i++)
		centres[i] = gsl_rng_uniform(random);
	for (size_t point = 0; point < shape->points; point++) {
		const size_t label = gsl_rng_uniform_int(random, shape->classes);
		const double *const centre = centres + label * shape->dimensions;

		fprintf(classes, "%zu\n", label);
		for (size_t i = 0; i < shape->dimensions; i++)
			write_coordinate(points, centre[i] + gsl_ran_gaussian_ziggurat(
								     random, CLUSTER_DEVIATION));
	}
}

bool pf_points_generate(FILE *points, FILE *classes, const struct pf_clusters *shape,
			struct pf_error *error)
{
	double *const centres = calloc(shape->classes, shape->dimensions * sizeof(*centres));

	if (!centres)
		return pf_out_of_memory(error);

	gsl_rng *const random = gsl_rng_alloc(gsl_rng_mt19937);

	gsl_rng_set(random, shape->points);
	scatter(points, classes, shape, centres, random);
	gsl_rng_free(random);
	free(centres);
	return true;
}

static bool read_coordinates(struct pf_numbers *numbers, const struct pf_csv *csv,
			     struct pf_error *error)
{
	static char places[PF_MOST_DIMENSIONS][8];
	static const char *choices[PF_MOST_DIMENSIONS];
	const size_t dimensions = csv->columns - 1;

	if (!dimensions || dimensions > PF_MOST_DIMENSIONS)
		return pf_fail_at(error, csv->name, csv->fields->line,
				  "a point is from 1 to %d coordinates and then a class, "
				  "separated by commas",
				  PF_MOST_DIMENSIONS);
	for (unsigned i = 0; i < dimensions; i++) {
		snprintf(places[i], sizeof(places[i]), "%u", i + 1);
		choices[i] = places[i];
	}
	return pf_csv_numbers(numbers, csv, choices, dimensions, error);
}

/* As one word, which is what the metric reads. */
static void write_class(FILE *classes, const char *name)
{
	for (; *name; name++)
		fputc(isspace((unsigned char)*name) || *name == ',' ? '_' : *name, classes);
	fputc('\n', classes);
}

static bool write_table(FILE *points, FILE *classes, const struct pf_csv *csv,
			const struct pf_numbers *numbers, struct pf_error *error)
{
	const double *value = numbers->values;

	for (size_t record = csv->records - numbers->rows; record < csv->records; record++) {
		const struct pf_csv_field *const label =
			&csv->fields[(record + 1) * csv->columns - 1];

		if (!*label->text)
			return pf_fail_at(error, csv->name, label->line, "the point has no class");
		write_class(classes, label->text);
		for (size_t i = 1; i < csv->columns; i++, value++) {
			if (!isfinite((float)*value))
				return pf_fail_at(error, csv->name, label->line,
						  "%g cannot be a coordinate", *value);
			write_coordinate(points, *value);
		}
	}
	return true;
}

bool pf_points_pack(FILE *points, FILE *classes, const struct pf_csv *csv, struct pf_error *error)
{
	struct pf_numbers numbers = {0};
	const bool done = read_coordinates(&numbers, csv, error) &&
			  write_table(points, classes, csv, &numbers, error);

	pf_numbers_free(&numbers);
	return done;
}

static size_t nearest_centre(const float *point, const struct pf_numbers *centres)
{
	const size_t dimensions = centres->row_ends[0];
	double least = INFINITY;
	size_t nearest = 0;

	for (size_t row = 0; row < centres->rows; row++) {
		const double *const centre = centres->values + row * dimensions;
		double distance = 0;

		for (size_t i = 0; i < dimensions; i++)
			distance += (point[i] - centre[i]) * (point[i] - centre[i]);
		if (distance < least) {
			least = distance;
			nearest = row;
		}
	}
	return nearest;
}

bool pf_points_assign(FILE *points, FILE *clusters, const struct pf_numbers *centres,
		      struct pf_error *error)
{
	static float point[PF_MOST_DIMENSIONS];
	const size_t dimensions = centres->rows ? centres->row_ends[0] : 0;

	if (!dimensions || dimensions > PF_MOST_DIMENSIONS ||
	    centres->count != centres->rows * dimensions)
		return pf_fail(error, "the centres must be rows of one length, from 1 to %d",
			       PF_MOST_DIMENSIONS);
	while (fread(point, sizeof(*point), dimensions, points) == dimensions)
		fprintf(clusters, "%zu\n", nearest_centre(point, centres));
	return true;
}

/* Welford's method, since the mean may dwarf the deviation. */
bool pf_points_summarise(FILE *points, FILE *summary, size_t dimensions, struct pf_error *error)
{
	static float point[PF_MOST_DIMENSIONS];
	struct {
		double mean, squares;
	} *const sums = calloc(dimensions, sizeof(*sums));
	double count = 0;

	if (!sums)
		return pf_out_of_memory(error);
	while (fread(point, sizeof(*point), dimensions, points) == dimensions) {
		count++;
		for (size_t i = 0; i < dimensions; i++) {
			const double step = point[i] - sums[i].mean;

			sums[i].mean += step / count;
			sums[i].squares += step * (point[i] - sums[i].mean);
		}
	}
	for (size_t i = 0; count > 0 && i < dimensions; i++)
		fprintf(summary, "%.9g %.9g\n", sums[i].mean, sqrt(sums[i].squares / count));
	free(sums);
	return count > 0 || pf_fail(error, "there are no points");
}
