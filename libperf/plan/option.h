/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A program's option: a variable of its commands, with the values that a search may give it. */
#ifndef PERFORATE_PLAN_OPTION_H
#define PERFORATE_PLAN_OPTION_H

#include <stdio.h>

#include "base/error.h"

enum {
	PF_MOST_OPTIONS = 100,
	PF_MOST_VALUES = 100,
};

struct pf_option {
	const char *name;
	bool is_for_build;
	size_t count;
	const char *values[PF_MOST_VALUES + 1]; /* with room to show that there are too many */
};

bool pf_check_option_name(const char *name, struct pf_error *error);
bool pf_check_option_value(const char *value, struct pf_error *error);

/* Checks it, and prints its row of the scripts' table; see scripts/lib/trial/options.sh. */
bool pf_print_option(FILE *stream, const struct pf_option *option, struct pf_error *error);

#endif
