/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "qos/points.h"

#include <ctype.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_rng.h>
#include <math.h>
#include <stdlib.h>

#include "base/array.h"

/* The root-mean-square distance of a point from its centre.  Centres are 1 or more apart. */
#define CLUSTER_RADIUS 0.25

struct member {
	size_t point, cluster;
	double distance;
};

struct membership {
	struct member *members;
	size_t count;
};

static void write_coordinate(FILE *points, double value)
{
	const float coordinate = (float)value;

	fwrite(&coordinate, sizeof(coordinate), 1, points);
}

/*
 * Each class stands out on one axis, and the axes are spread over all.  If the centres differed
 * on every axis, any few would tell them apart, and a distance could leave out the rest unnoticed.
 */
void pf_points_generate(FILE *points, FILE *classes, const struct pf_clusters *shape)
{
	const size_t axes = shape->classes < shape->dimensions ? shape->classes : shape->dimensions;
	const double deviation = CLUSTER_RADIUS / sqrt((double)shape->dimensions);
	gsl_rng *const random = gsl_rng_alloc(gsl_rng_mt19937);

	gsl_rng_set(random, shape->points);

	const size_t first = gsl_rng_uniform_int(random, shape->dimensions);

	for (size_t point = 0; point < shape->points; point++) {
		const size_t label = gsl_rng_uniform_int(random, shape->classes);
		const size_t axis =
			(first + label % axes * shape->dimensions / axes) % shape->dimensions;
		const size_t offset = 1 + label / axes;

		fprintf(classes, "%zu\n", label);
		for (size_t i = 0; i < shape->dimensions; i++)
			write_coordinate(points,
					 (i == axis ? (double)offset : 0) +
						 gsl_ran_gaussian_ziggurat(random, deviation));
	}
	gsl_rng_free(random);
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

static struct member find_nearest(const float *point, const struct pf_numbers *centres)
{
	const size_t columns = centres->row_ends[0];
	struct member nearest = {.distance = INFINITY};

	for (size_t row = 0; row < centres->rows; row++) {
		const double *const centre = centres->values + row * columns + 1;
		double distance = 0;

		for (size_t i = 0; i < columns - 1; i++)
			distance += (point[i] - centre[i]) * (point[i] - centre[i]);
		if (distance < nearest.distance)
			nearest = (struct member){.cluster = row, .distance = distance};
	}
	return nearest;
}

static bool read_members(struct membership *all, FILE *points, const struct pf_numbers *centres)
{
	static float point[PF_MOST_DIMENSIONS];
	const size_t dimensions = centres->row_ends[0] - 1;

	while (fread(point, sizeof(*point), dimensions, points) == dimensions) {
		struct member *const grown =
			pf_array_grow(all->members, all->count, sizeof(*grown));

		if (!grown)
			return false;
		all->members = grown;
		grown[all->count] = find_nearest(point, centres);
		grown[all->count].point = all->count;
		all->count++;
	}
	return true;
}

static int by_point(const void *first, const void *second)
{
	const struct member *const a = first, *const b = second;

	return (a->point > b->point) - (a->point < b->point);
}

static int by_distance(const void *first, const void *second)
{
	const struct member *const a = first, *const b = second;
	const int order = (a->distance > b->distance) - (a->distance < b->distance);

	return order ? order : by_point(a, b);
}

/* Weights that add up to twice the points are as wrong as those that add up to half. */
static void find_room(size_t *room, const struct pf_numbers *centres, size_t points)
{
	const size_t columns = centres->row_ends[0];
	double total = 0;

	for (size_t row = 0; row < centres->rows; row++)
		total += centres->values[row * columns];

	const double share = fmin(1, (double)points / total);

	for (size_t row = 0; row < centres->rows; row++)
		room[row] = (size_t)lround(fmax(0, centres->values[row * columns] * share * share));
}

/* The farthest points of a full centre go to those with room, or else each stays alone. */
static void respect_weights(struct membership *all, size_t *room, size_t centres)
{
	size_t other = 0;

	qsort(all->members, all->count, sizeof(*all->members), by_distance);
	for (struct member *one = all->members; one < all->members + all->count; one++)
		if (room[one->cluster])
			room[one->cluster]--;
		else
			one->cluster = centres + one->point;
	for (struct member *one = all->members; one < all->members + all->count; one++) {
		while (other < centres && !room[other])
			other++;
		if (one->cluster >= centres && other < centres) {
			one->cluster = other;
			room[other]--;
		}
	}
	qsort(all->members, all->count, sizeof(*all->members), by_point);
}

bool pf_points_assign(FILE *points, FILE *clusters, const struct pf_numbers *centres,
		      struct pf_error *error)
{
	const size_t columns = centres->rows ? centres->row_ends[0] : 0;

	if (columns < 2 || columns > PF_MOST_DIMENSIONS + 1 ||
	    centres->count != centres->rows * columns)
		return pf_fail(error, "each centre must be a weight and from 1 to %d coordinates",
			       PF_MOST_DIMENSIONS);

	struct membership all = {0};
	size_t *const room = calloc(centres->rows, sizeof(*room));
	const bool is_read = room && read_members(&all, points, centres);

	if (is_read && all.count) {
		find_room(room, centres, all.count);
		respect_weights(&all, room, centres->rows);
		for (size_t i = 0; i < all.count; i++)
			fprintf(clusters, "%zu\n", all.members[i].cluster);
	}
	free(all.members);
	free(room);
	return is_read || pf_out_of_memory(error);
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
