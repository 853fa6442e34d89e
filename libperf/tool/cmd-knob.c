/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Checks knobs, and prints each as LOOP<TAB>STRATEGY<TAB>RATE<TAB>EXTRAPOLATE. */
#include <inttypes.h>

#include "plan/plan-format.h"
#include "tool/commands.h"

static void print_knob(const struct pf_knob *knob)
{
	printf("%.*s:%" PRIu32, (int)knob->file.length, knob->file.start, knob->line);
	if (knob->column)
		printf(":%" PRIu32, knob->column);
	if (knob->function.length)
		printf("@%.*s", (int)knob->function.length, knob->function.start);
	printf("\t%s\t%" PRIu32 "/%" PRIu32 "\t%s\n", pf_strategy_name(knob->strategy),
	       knob->rate.skipped, knob->rate.out_of, knob->extrapolate ? "yes" : "no");
}

int cmd_knob(int argc, char **argv)
{
	struct pf_plan knobs = {0};
	struct pf_error error;
	bool done = true;

	if (argc < 2)
		return complain(STATUS_USAGE, "usage: perforate-tool knob KNOB...");
	for (int i = 1; done && i < argc; i++)
		done = pf_plan_add(&knobs, argv[i], NULL, 0, &error);
	for (size_t i = 0; done && i < knobs.count; i++)
		print_knob(&knobs.entries[i].knob);
	pf_plan_free(&knobs);
	return done ? STATUS_DONE : complain(STATUS_USAGE, "%s", error.message);
}
