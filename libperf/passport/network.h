/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A net with its workload, and what one configuration of it comes to. */
#ifndef PERFORATE_PASSPORT_NETWORK_H
#define PERFORATE_PASSPORT_NETWORK_H

#include "passport/box.h"

enum cal_metric {
	CAL_LATENCY,
	CAL_THROUGHPUT,
	CAL_LOSS,
	CAL_COMPLEXITY,
	CAL_LOW_LATENCY, /* from here on, an unknown one goes without saying */
	CAL_HIGH_LATENCY,
	CAL_METRIC_COUNT,
};

struct cal_offer {
	cal_ref variant, perforations; /* the latter is NULL for Exact */
	struct cal_fact fact;
	const struct cal_conflict *absence; /* for a unit or an input where it is not offered */
	struct cal_offer *next;
};

/* A box in its place; they are numbered from left to right. */
struct cal_stage {
	const struct cal_passport *box;
	struct cal_offer *offers; /* Exact comes first */
};

struct cal_input {
	cal_ref id, weight; /* the weights sum to 1 */
	struct cal_properties properties;
};

/* The net, with the nets that it names written out. */
struct cal_part {
	enum cal_node_kind kind;
	size_t stage; /* of a box */
	struct cal_part *first, *next;
};

struct cal_network {
	struct cal_world *world;
	const struct cal_passport *net;
	struct cal_part *root;
	struct cal_stage *stages;
	size_t stage_count;
	struct cal_input *inputs;
	size_t input_count;
};

struct cal_setting {
	const struct cal_offer *offer;
	const struct cal_unit *unit;
};

/* One input at one stage. */
struct cal_visit {
	size_t stage;
	const struct cal_input *input;
	const struct cal_properties *properties;
	const struct cal_behaviour *behaviour;
	struct cal_visit *next;
};

struct cal_prediction {
	const struct cal_conflict *conflict; /* if there is one, then only the next two are set */
	size_t failed_stage;		     /* the settings of later ones had no part in it */
	bool has_new_behaviour;

	cal_ref metrics[CAL_METRIC_COUNT]; /* NULL for an unknown one */
	cal_ref period;			   /* 1/throughput */
	const struct cal_unit *busiest;
	struct cal_visit *visits;
};

struct cal_network *cal_make_network(struct cal_world *world, const struct cal_passport *net);

/* offers.c: adds to each stage what its box offers for the items that can reach it. */
void cal_collect_offers(struct cal_network *network);

struct cal_prediction cal_predict(struct cal_network *network, const struct cal_setting *settings);

/* In a new layer, asserts Predicted and Stage, and runs the statements that depend on them. */
void cal_publish(struct cal_network *network, const struct cal_setting *settings,
		 const struct cal_prediction *prediction);

/* Afterwards, since no arithmetic could use them: the same terms, for what is unknown. */
void cal_publish_unknowns(struct cal_network *network, const struct cal_setting *settings,
			  const struct cal_prediction *prediction);

#endif
