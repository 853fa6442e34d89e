/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The order of the top-level statements of synthesis: the writers of a label before its readers. */
#ifndef PERFORATE_PASSPORT_ORDER_H
#define PERFORATE_PASSPORT_ORDER_H

#include "passport/syntax.h"

struct cal_step {
	const struct cal_passport *passport;
	const struct cal_node *statement;
};

/* One statement, or those of a cycle. */
struct cal_group {
	struct cal_step *steps;
	size_t count;
	bool repeats;
	struct cal_group *next;
};

struct cal_schedule {
	struct cal_group *independent, *dependent; /* on the network */
	bool writes_objective;
};

/* NET may be NULL. */
struct cal_schedule cal_order_statements(const struct cal_program *program,
					 const struct cal_passport *net);

#endif
