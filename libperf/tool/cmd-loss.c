/* SPDX-License-Identifier: GPL-3.0-or-later */
/* perforate-tool loss: what an output has lost, by a metric that reads lines. */
#include <string.h>

#include "qos/metrics.h"
#include "tool/judgement.h"

static bool compare_vectors(char *const paths[2], double *loss, struct pf_worst_item *worst,
			    struct pf_error *fault)
{
	struct pf_numbers original = {0}, perforated = {0};
	const bool done = pf_numbers_read(&original, paths[0], fault) &&
			  pf_numbers_read(&perforated, paths[1], fault) &&
			  pf_vector_loss(&original, &perforated, loss, worst, fault);

	pf_numbers_free(&original);
	pf_numbers_free(&perforated);
	return done;
}

static bool compare(const char *metric, char *const paths[2], double *loss,
		    struct pf_worst_item *worst, struct pf_error *fault)
{
	if (!strcmp(metric, "vector"))
		return compare_vectors(paths, loss, worst, fault);

	struct pf_records original = {0}, perforated = {0};
	const bool done = pf_records_read(&original, paths[0], fault) &&
			  pf_records_read(&perforated, paths[1], fault) &&
			  (strcmp(metric, "bcubed")
				   ? pf_overlap_loss(&original, &perforated, loss, worst, fault)
				   : pf_bcubed_loss(&original, &perforated, loss, fault));

	pf_records_free(&original);
	pf_records_free(&perforated);
	return done;
}

/* Prints a judgement; fails if the original cannot be a reference. */
int cmd_loss(int argc, char **argv)
{
	struct pf_worst_item worst = {0};
	struct pf_error fault;
	double loss;

	if (argc != 4 ||
	    (strcmp(argv[1], "vector") && strcmp(argv[1], "overlap") && strcmp(argv[1], "bcubed")))
		return complain(STATUS_USAGE,
				"usage: loss (vector | overlap | bcubed) ORIGINAL PERFORATED");
	if (compare(argv[1], argv + 2, &loss, &worst, &fault)) {
		print_loss(loss, &worst);
		return STATUS_DONE;
	}

	struct pf_error error;

	if (!compare(argv[1], (char *[]){argv[2], argv[2]}, &loss, &worst, &error))
		return complain(STATUS_FAILED, "%s", error.message);
	print_fault(fault.message);
	return STATUS_DONE;
}
