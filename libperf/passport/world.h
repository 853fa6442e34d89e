/* SPDX-License-Identifier: GPL-3.0-or-later */
/* All that holds before any network is evaluated: the units, and what synthesis has derived. */
#ifndef PERFORATE_PASSPORT_WORLD_H
#define PERFORATE_PASSPORT_WORLD_H

#include "passport/evaluate.h"
#include "passport/order.h"

struct cal_unit {
	cal_ref name, node; /* the latter is NULL for the unit that stands in for none */
	struct cal_place place;
	struct cal_relation *properties;
};

struct cal_world {
	struct cal_session *session;
	const struct cal_program *program;
	struct cal_frame *frame;
	struct cal_unit *units;
	size_t unit_count;
	struct cal_unit plain; /* of speed 1, with one processor */
	bool is_what_if;

	struct cal_schedule schedule;
	struct cal_role *roles;
	struct cal_relation *observations; /* without those that depend on the network */
};

/* NET may be NULL.  The session's conflicts are those of the resources and of synthesis. */
struct cal_world *cal_make_world(const struct cal_program *program, const struct cal_passport *net,
				 bool is_what_if);

/* Gives each role a new layer, for what one configuration adds.  The caller releases them. */
void cal_begin_layer(struct cal_world *world);
void cal_run_dependants(struct cal_world *world);

/* With its latest layer; NULL if no passport has that role. */
struct cal_relation *cal_role_relation(struct cal_world *world, const char *role);

/* NULL if there is none. */
const struct cal_unit *cal_find_unit(const struct cal_world *world, cal_ref name);

#endif
