/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Runs the statements of one passport against its ports. */
#ifndef PERFORATE_PASSPORT_EVALUATE_H
#define PERFORATE_PASSPORT_EVALUATE_H

#include "passport/relation.h"
#include "passport/syntax.h"

/* The guard that failed furthest into any top-level "provided". */
struct cal_rejection {
	const struct cal_node *guard;
	size_t progress;
	cal_ref wanted; /* with RIVAL, if a single-valued property is otherwise */
	struct cal_fact rival;
};

struct cal_binding {
	cal_ref value;
	struct cal_fact source; /* its term is NULL unless a match gave the value */
};

struct cal_frame {
	struct cal_session *session;
	struct cal_relation *ports[CAL_MOST_PORTS];
	struct cal_binding slots[CAL_MOST_VARIABLES];
	cal_ref start, finish, result; /* an actor's $$T0, $$T1 and $$Result */
	struct cal_fact matching;
};

/* evaluate.c */
cal_ref cal_evaluate(struct cal_frame *frame, const struct cal_node *node);
cal_ref cal_evaluate_set(struct cal_frame *frame, const struct cal_node *node);

/* match.c: calls BODY for each solution of GUARDS.  REJECTION may be NULL. */
struct cal_continuation {
	void (*body)(struct cal_frame *frame, const struct cal_node *node);
	const struct cal_node *node;
	struct cal_rejection *rejection;
	bool is_solved;
};

void cal_solve(struct cal_frame *frame, const struct cal_node *guards,
	       struct cal_continuation *then);

/* Of a subset test or a comparison; or of an "in" that binds nothing. */
bool cal_holds(struct cal_frame *frame, const struct cal_node *condition);

/* statement.c: returns whether its guards had a solution.  REJECTION may be NULL. */
bool cal_run_statement(struct cal_frame *frame, const struct cal_node *statement,
		       struct cal_rejection *rejection);

#endif
