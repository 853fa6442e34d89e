/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * perforate-tool speedup
 *
 * Reads lines of "INPUT_NUMBER ORIGINAL_SECONDS PERFORATED_SECONDS" and prints
 * "SPEEDUP LOW HIGH".
 */
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "measure/speedup.h"
#include "tool/commands.h"

static bool read_pairs(struct pf_pair **pairs, size_t *count, struct pf_error *error)
{
	char line[256], extra;

	while (fgets(line, sizeof(line), stdin)) {
		struct pf_pair pair, *more;

		if (sscanf(line, "%lu %lf %lf %c", &pair.input, &pair.original_seconds,
			   &pair.perforated_seconds, &extra) != 3)
			return pf_fail(error, "line %zu: expected an input's number and two times",
				       *count + 1);
		more = pf_array_grow(*pairs, *count, sizeof(pair));
		if (!more)
			return pf_out_of_memory(error);
		*pairs = more;
		(*pairs)[(*count)++] = pair;
	}
	return true;
}

int cmd_speedup(int argc, char **argv)
{
	struct pf_pair *pairs = NULL;
	struct pf_speedup speedup;
	struct pf_error error;
	size_t count = 0;
	bool done;

	if (argc != 1)
		return complain(STATUS_USAGE, "usage: %s <PAIRS", argv[0]);
	done = read_pairs(&pairs, &count, &error) && pf_speedup(pairs, count, &speedup, &error);
	free(pairs);
	if (!done)
		return complain(STATUS_FAILED, "%s", error.message);
	printf("%.4f %.4f %.4f\n", speedup.value, speedup.low, speedup.high);
	return STATUS_DONE;
}
