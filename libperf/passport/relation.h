/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a port holds: a set of tuples that only grows, with their origins, and indexes. */
#ifndef PERFORATE_PASSPORT_RELATION_H
#define PERFORATE_PASSPORT_RELATION_H

#include "passport/value.h"

struct cal_fact {
	cal_ref term;
	struct cal_place origin;
};

struct cal_relation {
	struct cal_relation *base; /* it also has these, which no longer grow */
	struct cal_fact *facts;	   /* its own, in the order of their coming */
	size_t count;

	/* Private. */
	struct cal_relation *older;
	size_t fact_room;
	uint32_t *members; /* a hash table of rows, from 1 */
	size_t member_room;
	struct cal_index_entry *entries;
	size_t entry_count, entry_room;
	struct cal_link *links;
	size_t link_count, link_room;
};

/* BASE may be NULL. */
struct cal_relation *cal_new_relation(struct cal_session *session, struct cal_relation *base);

/* Returns the session's next older one. */
struct cal_relation *cal_free_relation(struct cal_session *session, struct cal_relation *relation);

/* A second value of a single-valued property is a conflict, and is not added. */
void cal_assert(struct cal_session *session, struct cal_relation *relation, struct cal_fact fact);

/* The fact that would rule TERM out in that way; its term is NULL if there is none. */
struct cal_fact cal_find_rival(struct cal_session *session, struct cal_relation *relation,
			       cal_ref term);

cal_ref cal_relation_set(struct cal_session *session, const struct cal_relation *relation);

/* Through the facts that a relation had when the scan began. */
struct cal_scan {
	struct cal_relation *layers[2];
	uint32_t next[2], left[2];
	bool is_whole;
};

/* A position that must hold a value, if KEYS has one there. */
#define CAL_INDEXED_POSITIONS 8

/*
 * Gives at least the facts with that LABEL and those KEYS; all facts without a label.  KEYS may
 * be NULL.
 */
struct cal_scan cal_start_scan(struct cal_session *session, struct cal_relation *relation,
			       cal_ref label, const cal_ref keys[CAL_INDEXED_POSITIONS]);
bool cal_next_fact(struct cal_scan *scan, struct cal_fact *fact);

/* Those whose first value is KEY, unless that is NULL, and that have so many VALUES. */
struct cal_query {
	struct cal_scan scan;
	cal_ref key;
	size_t values;
};

struct cal_query cal_query(struct cal_session *session, struct cal_relation *relation,
			   const char *label, size_t values, cal_ref key);
bool cal_next_answer(struct cal_query *query, struct cal_fact *fact);

/* The first of them, or NULL. */
cal_ref cal_look_up(struct cal_session *session, struct cal_relation *relation, const char *label,
		    size_t values, cal_ref key);

#endif
