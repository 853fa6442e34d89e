/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a box does with one input, as one variant on one unit. */
#ifndef PERFORATE_PASSPORT_BOX_H
#define PERFORATE_PASSPORT_BOX_H

#include "passport/world.h"

/* The properties of an item, on its way from one box to the next. */
struct cal_properties {
	cal_ref set;
	struct cal_fact *facts; /* as many as the set has */
	cal_ref source;		/* the name of the box that gave them; NULL for the workload */
	struct cal_place place;
};

struct cal_behaviour {
	bool accepts;
	size_t progress;		     /* of its guards, if it does not */
	const struct cal_conflict *conflict; /* NULL if there is none */
	cal_ref time, complexity, loss;	     /* the first two may be NULL */
	cal_ref low_time, high_time;	     /* both NULL if it has no range */
	struct cal_properties output, terms;
};

/* SET is a set. */
struct cal_properties cal_given_properties(struct cal_session *session, cal_ref set,
					   struct cal_place origin);

/*
 * The result is remembered until the session's values are released.  *IS_NEW, unless that is
 * NULL, is set if this was the first time.
 */
const struct cal_behaviour *cal_behave(struct cal_world *world, const struct cal_passport *box,
				       cal_ref variant, const struct cal_unit *unit,
				       const struct cal_properties *input, bool *is_new);

#endif
