/* SPDX-License-Identifier: GPL-3.0-or-later */
/* perforate-tool points: the binary points go to FILE or come from stdin, and text to stdout. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "qos/points.h"
#include "tool/commands.h"

#define MOST_POINTS 1000000000

static bool parse_count(size_t *count, const char *text, size_t most, struct pf_error *error)
{
	char *end;

	*count = strtoul(text, &end, 10);
	return (!*end && *count >= 1 && *count <= most) ||
	       pf_fail(error, "expected a whole number from 1 to %zu, not '%s'", most, text);
}

static bool generate(FILE *points, char **operands, struct pf_error *error)
{
	struct pf_clusters shape = {0};

	if (!parse_count(&shape.points, operands[0], MOST_POINTS, error) ||
	    !parse_count(&shape.dimensions, operands[1], PF_MOST_DIMENSIONS, error) ||
	    !parse_count(&shape.classes, operands[2], MOST_POINTS, error))
		return false;
	pf_points_generate(points, stdout, &shape);
	return true;
}

static bool pack(FILE *points, char **operands, struct pf_error *error)
{
	struct pf_csv csv = {0};
	const bool done = pf_csv_read(&csv, operands[0], error) &&
			  pf_points_pack(points, stdout, &csv, error);

	pf_csv_free(&csv);
	return done;
}

static bool make_file(const char *path, bool (*fill)(FILE *, char **, struct pf_error *),
		      char **operands, struct pf_error *error)
{
	FILE *const points = fopen(path, "w");

	if (!points)
		return pf_fail(error, "cannot write %s: %s", path, strerror(errno));

	const bool filled = fill(points, operands, error), written = !ferror(points);

	if (fclose(points) || !written)
		return pf_fail(error, "cannot write %s: %s", path, strerror(errno));
	return filled;
}

static bool assign(const char *path, struct pf_error *error)
{
	struct pf_numbers centres = {0};
	const bool done = pf_numbers_read(&centres, path, error) &&
			  pf_points_assign(stdin, stdout, &centres, error);

	pf_numbers_free(&centres);
	return done;
}

static bool summarise(const char *text, struct pf_error *error)
{
	size_t dimensions;

	return parse_count(&dimensions, text, PF_MOST_DIMENSIONS, error) &&
	       pf_points_summarise(stdin, stdout, dimensions, error);
}

int cmd_points(int argc, char **argv)
{
	struct pf_error error;
	bool done;

	if (argc == 6 && !strcmp(argv[1], "generate"))
		done = make_file(argv[2], generate, argv + 3, &error);
	else if (argc == 4 && !strcmp(argv[1], "pack"))
		done = make_file(argv[2], pack, argv + 3, &error);
	else if (argc == 3 && !strcmp(argv[1], "assign"))
		done = assign(argv[2], &error);
	else if (argc == 3 && !strcmp(argv[1], "summarise"))
		done = summarise(argv[2], &error);
	else
		return complain(STATUS_USAGE,
				"usage: points (generate FILE COUNT DIMENSIONS CLASSES | "
				"pack FILE TABLE | assign CENTRES | summarise DIMENSIONS)");
	return done ? STATUS_DONE : complain(STATUS_FAILED, "%s", error.message);
}
