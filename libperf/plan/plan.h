/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Plan files: the knobs that a search chose.  doc/plans.md has the format. */
#ifndef PERFORATE_PLAN_PLAN_H
#define PERFORATE_PLAN_PLAN_H

#include <stdio.h>

#include "base/error.h"
#include "runtime/knob.h"

struct pf_plan_entry {
	char *text;	     /* the knob as written */
	struct pf_knob knob; /* points into text */
	char *shape;	     /* the loop's fingerprint, or NULL */
	unsigned line;	     /* of the entry, in the plan file */
};

/* A variable of the program's commands.  The compiler has no use for it. */
struct pf_plan_option {
	char *name;
	char *value;
};

struct pf_plan {
	struct pf_plan_entry *entries;
	size_t count;
	struct pf_plan_option *options;
	size_t option_count;
	char **files; /* that it was read from: its own, then those it includes */
	size_t file_count;
};

bool pf_plan_read(struct pf_plan *plan, const char *path, struct pf_error *error);
void pf_plan_free(struct pf_plan *plan);

/* Prints a recorded number or text, such as "bound", as a line; nothing if the plan has none. */
bool pf_plan_print_figure(FILE *stream, const char *path, const char *key, struct pf_error *error);

#endif
