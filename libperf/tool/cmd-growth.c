/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * perforate-tool growth [GROWTH]: reads lines of KEY<TAB>SIZE<TAB>FIGURE, those of a key together,
 * and prints KEY FORMULA GROWTH WITHIN ABOVE BELOW for each key, as growth.h has them.  A key may
 * hold tabs.  No formula grows faster than the argument, unless that is less than linear.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "passport/growth.h"
#include "tool/commands.h"

struct series {
	struct cal_shape fastest;
	char *key;
	struct cal_point *points;
	size_t count;
};

static void finish_series(struct series *series)
{
	if (series->count) {
		const struct cal_growth growth =
			cal_fit_growth(series->points, series->count, series->fastest);

		printf("%s\t", series->key);
		cal_put_growth(stdout, &growth);
		fputs(growth.slope > 0 ? "\t" : "\t1", stdout);
		if (growth.slope > 0)
			cal_put_shape(stdout, growth.shape);
		printf("\t%.4f\t%.4f\t%.4f\n", growth.within, growth.above, growth.below);
	}
	free(series->key);
	free(series->points);
	*series = (struct series){.fastest = series->fastest};
}

/* Cuts the last field off LINE; NAN if it is no number. */
static double take_last(char *line)
{
	char *const tab = strrchr(line, '\t'), *end;

	if (!tab)
		return NAN;
	*tab = '\0';

	const double number = strtod(tab + 1, &end);

	return end > tab + 1 && (!*end || *end == '\n') && isfinite(number) ? number : NAN;
}

static int add_line(struct series *series, char *line)
{
	const double figure = take_last(line), size = take_last(line);

	if (!(size >= 1 && figure >= 0))
		return complain(
			STATUS_USAGE,
			"cannot fit '%s': a size must be at least 1, and a figure at least 0",
			line);
	if (series->key && strcmp(series->key, line))
		finish_series(series);

	struct cal_point *const points =
		pf_array_grow(series->points, series->count, sizeof(*points));

	series->points = points ?: series->points;
	series->key = series->key ?: strdup(line);
	if (!points || !series->key)
		return complain(STATUS_FAILED, "out of memory");
	points[series->count++] = (struct cal_point){size, figure};
	return STATUS_DONE;
}

static struct cal_shape shape_named(const char *name)
{
	const char *const power = strchr(name, '^');

	return (struct cal_shape){(int)lround(100 * (power ? atof(power + 1) : 1)),
				  strstr(name, "log2")};
}

int cmd_growth(int argc, char **argv)
{
	struct series series = {.fastest = argc > 1 ? shape_named(argv[1]) : CAL_CUBIC};
	int status = argc <= 2 ? STATUS_DONE
			       : complain(STATUS_USAGE, "usage: %s [GROWTH] <LINES", argv[0]);
	char *line = NULL;
	size_t size = 0;

	while (status == STATUS_DONE && getline(&line, &size, stdin) > 0)
		status = add_line(&series, line);
	finish_series(&series);
	free(line);
	return status;
}
