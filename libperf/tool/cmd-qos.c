/* SPDX-License-Identifier: GPL-3.0-or-later */
/* perforate-tool numbers, distortion and bias: what an output holds, and what it has lost. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "qos/distortion.h"
#include "tool/judgement.h"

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

static bool parse_component(struct pf_components *components, const char *text,
			    struct pf_error *error)
{
	static const char *const directions[] = {"lower", "neither", "higher"};
	char *end;
	const double weight = strtod(text, &end);

	for (int sign = -1; sign <= 1; sign++)
		if (!strcmp(text, directions[sign + 1]))
			return pf_numbers_append(&components->directions, sign) ||
			       pf_out_of_memory(error);
	if (end == text || *end)
		return pf_fail(error, "the weight '%s' is not a number", text);
	return pf_numbers_append(&components->weights, weight) || pf_out_of_memory(error);
}

static bool parse_components(struct pf_components *components, char **texts, struct pf_error *error)
{
	while (*texts && parse_component(components, *texts, error))
		texts++;
	return !*texts;
}

struct comparison {
	struct pf_numbers original, perforated;
	struct pf_components components;
	struct pf_worst_item worst;
};

/* ARGUMENTS are "ORIGINAL PERFORATED [WEIGHT...] [DIRECTION...]".  Returns an exit status. */
static int read_comparison(struct comparison *comparison, char **arguments)
{
	struct pf_error error;

	if (!parse_components(&comparison->components, arguments + 2, &error))
		return complain(STATUS_USAGE, "%s", error.message);
	if (!pf_numbers_read(&comparison->original, arguments[0], &error) ||
	    !pf_distortion_check(&comparison->original, &comparison->components, &error) ||
	    !pf_numbers_read(&comparison->perforated, arguments[1], &error))
		return complain(STATUS_FAILED, "%s", error.message);
	return STATUS_DONE;
}

static bool measure_loss(struct comparison *comparison, double *loss, struct pf_error *fault)
{
	return pf_distortion(&comparison->original, &comparison->perforated,
			     &comparison->components, loss, &comparison->worst, fault);
}

static void free_comparison(struct comparison *comparison)
{
	pf_numbers_free(&comparison->original);
	pf_numbers_free(&comparison->perforated);
	pf_numbers_free(&comparison->components.weights);
	pf_numbers_free(&comparison->components.directions);
}

static void print_distortion(struct comparison *comparison)
{
	struct pf_error fault;
	double loss;

	if (measure_loss(comparison, &loss, &fault))
		print_loss(loss, &comparison->worst);
	else
		print_fault(fault.message);
}

/* Prints a judgement; fails if the original cannot be a reference. */
int cmd_distortion(int argc, char **argv)
{
	if (argc < 3)
		return complain(STATUS_USAGE,
				"usage: distortion ORIGINAL PERFORATED [WEIGHT...] [DIRECTION...]");

	struct comparison comparison = {0};
	const int status = read_comparison(&comparison, argv + 1);

	if (status == STATUS_DONE)
		print_distortion(&comparison);
	free_comparison(&comparison);
	return status;
}

static int print_bias(struct comparison *comparison, double factor)
{
	struct pf_numbers *const perforated = &comparison->perforated;
	struct pf_error fault;
	double loss;

	if (!measure_loss(comparison, &loss, &fault))
		return complain(STATUS_FAILED, "bad output: %s", fault.message);

	const double bias =
		pf_bias(&comparison->original, perforated, &comparison->components.weights);

	for (size_t i = 0; i < perforated->count; i++)
		perforated->values[i] *= factor;
	if (!measure_loss(comparison, &loss, &fault))
		return complain(STATUS_FAILED, "bad output once scaled: %s", fault.message);
	printf("%.9g %.9g\n", bias, loss);
	return STATUS_DONE;
}

/* Prints "BIAS LOSS": the bias of the output as it is, and its loss once multiplied by FACTOR. */
int cmd_bias(int argc, char **argv)
{
	if (argc < 4)
		return complain(STATUS_USAGE, "usage: bias FACTOR ORIGINAL PERFORATED [WEIGHT...] "
					      "[DIRECTION...]");

	char *end;
	const double factor = strtod(argv[1], &end);

	if (end == argv[1] || *end || !isfinite(factor))
		return complain(STATUS_USAGE, "the factor '%s' is not a finite number", argv[1]);

	struct comparison comparison = {0};
	int status = read_comparison(&comparison, argv + 2);

	if (status == STATUS_DONE)
		status = print_bias(&comparison, factor);
	free_comparison(&comparison);
	return status;
}
