/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * perforate-tool growth [GROWTH]: reads lines of KEY<TAB>SIZE<TAB>FIGURE, those of a key together,
 * and prints KEY<TAB>FORMULA<TAB>GROWTH<TAB>ERROR for each key.  A key may hold tabs.  No formula
 * grows faster than the argument.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "passport/growth.h"
#include "tool/commands.h"

struct series {
	enum cal_order_of_growth fastest;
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
		printf("\t%s\t%.4f\n", growth.slope > 0 ? cal_growth_name(growth.order) : "1",
		       growth.error);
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

/* What is constant, or no growth at all, counts as linear. */
static enum cal_order_of_growth order_named(const char *name)
{
	enum cal_order_of_growth order = CAL_CUBIC;

	while (order != CAL_LINEAR && strcmp(name, cal_growth_name(order)))
		order--;
	return order;
}

int cmd_growth(int argc, char **argv)
{
	struct series series = {.fastest = argc > 1 ? order_named(argv[1]) : CAL_CUBIC};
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
