/* SPDX-License-Identifier: GPL-3.0-or-later */
/* perforate-tool numbers and distortion: what an output holds, and what it has lost. */
#include <stdio.h>
#include <stdlib.h>

#include "qos/distortion.h"
#include "tool/commands.h"

int cmd_numbers(int argc, char **argv)
{
	struct pf_numbers numbers = {0};
	struct pf_error error;
	bool read;

	if (argc != 2)
		return complain(STATUS_USAGE, "usage: numbers FILE");
	read = pf_numbers_read(&numbers, argv[1], &error);
	for (size_t i = 0; read && i < numbers.count; i++)
		printf("%.17g\n", numbers.values[i]);
	pf_numbers_free(&numbers);
	return read ? STATUS_DONE : complain(STATUS_FAILED, "%s", error.message);
}

static bool parse_weights(struct pf_numbers *weights, char **texts, struct pf_error *error)
{
	for (; *texts; texts++) {
		char *end;
		double weight = strtod(*texts, &end);

		if (end == *texts || *end)
			return pf_fail(error, "the weight '%s' is not a number", *texts);
		if (!pf_numbers_append(weights, weight))
			return pf_out_of_memory(error);
	}
	return true;
}

/* Prints "loss NUMBER" or "bad-output REASON"; fails if the original cannot be a reference. */
int cmd_distortion(int argc, char **argv)
{
	struct pf_numbers original = {0}, perforated = {0}, weights = {0};
	struct pf_error error;
	int status = STATUS_DONE;
	double loss;

	if (argc < 3)
		return complain(STATUS_USAGE, "usage: distortion ORIGINAL PERFORATED [WEIGHT...]");
	if (!parse_weights(&weights, argv + 3, &error))
		status = complain(STATUS_USAGE, "%s", error.message);
	else if (!pf_numbers_read(&original, argv[1], &error) ||
		 !pf_distortion_check(&original, &weights, &error) ||
		 !pf_numbers_read(&perforated, argv[2], &error))
		status = complain(STATUS_FAILED, "%s", error.message);
	else if (pf_distortion(&original, &perforated, &weights, &loss, &error))
		printf("loss %.9g\n", loss);
	else
		printf("bad-output %s\n", error.message);
	pf_numbers_free(&original);
	pf_numbers_free(&perforated);
	pf_numbers_free(&weights);
	return status;
}
