/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the reader and the writer of plans share. */
#ifndef PERFORATE_PLAN_PLAN_FORMAT_H
#define PERFORATE_PLAN_PLAN_FORMAT_H

#include "plan/config.h"
#include "plan/plan.h"

enum {
	PF_PLAN_FORMAT = 1
};

extern const struct pf_key pf_plan_keys[];

/* Appends a copy of KNOB and SHAPE, which may be NULL or empty. */
bool pf_plan_add(struct pf_plan *plan, const char *knob, const char *shape, unsigned line,
		 struct pf_error *error);

bool pf_plan_add_option(struct pf_plan *plan, const char *name, const char *value,
			struct pf_error *error);

/* Writes PLAN, headed by FIGURES of the form KEY=VALUE; nothing if one of them is wrong. */
bool pf_plan_write(FILE *stream, const struct pf_plan *plan, char *const *figures, size_t count,
		   struct pf_error *error);

#endif
