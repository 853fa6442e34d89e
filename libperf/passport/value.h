/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Values never change, and each is made only once: equal ones have the same address. */
#ifndef PERFORATE_PASSPORT_VALUE_H
#define PERFORATE_PASSPORT_VALUE_H

#include "passport/session.h"

enum cal_kind {
	CAL_NAME,
	CAL_STRING,
	CAL_NUMBER,
	CAL_POLYNOMIAL, /* monomials, each followed by its coefficient; never a constant */
	CAL_TUPLE,	/* the label, and then its values */
	CAL_SET,

	/* The parts of a polynomial. */
	CAL_MONOMIAL, /* factors in order, each as often as its power */
	CAL_UNKNOWN,
	CAL_ROOT, /* a base, and an exponent between 0 and 1 */
	CAL_LOG2,
	CAL_MIN,
	CAL_MAX,
	CAL_RECIPROCAL,
};

struct cal_value {
	enum cal_kind kind : 8;
	unsigned depth : 8;
	bool is_symbolic : 1; /* somewhere within it */
	uint32_t count;	      /* of its items, or of the bytes of its text */
	uint32_t hash, serial;
	uint32_t size; /* written out */
	struct cal_value *next_in_bucket;
	union {
		const char *text;
		mpq_srcptr number;
		void *note; /* see cal_note() */
	};
	const struct cal_value *items[];
};

typedef const struct cal_value *cal_ref;

cal_ref cal_text_value(struct cal_session *session, enum cal_kind kind, const char *text,
		       size_t length);
cal_ref cal_name(struct cal_session *session, const char *name);
cal_ref cal_number(struct cal_session *session, mpq_srcptr number);
cal_ref cal_integer(struct cal_session *session, long integer);

/* Of a decimal such as "0.04", or of "-3/4" or "10%"; NULL if TEXT is none of those. */
cal_ref cal_parse_number(struct cal_session *session, const char *text);

/* To build a value, note the session's height, push its items, and finish from that height. */
void cal_push(struct cal_session *session, cal_ref item);
cal_ref cal_finish(struct cal_session *session, enum cal_kind kind, size_t from);

cal_ref cal_compound(struct cal_session *session, enum cal_kind kind, const cal_ref *items);

/* Its ITEMS end with NULL, which these supply. */
#define CAL_COMPOUND(session, kind, ...) cal_compound(session, kind, (cal_ref[]){__VA_ARGS__, NULL})
#define CAL_TUPLE_OF(session, label, ...)                                                          \
	CAL_COMPOUND(session, CAL_TUPLE, cal_name(session, label), __VA_ARGS__)

/*
 * A place for the caller's own pointer, at first NULL, that goes with some values.  TOPIC has a
 * blank, so that no passport can make the same tuple.
 */
#define cal_note(session, topic, ...)                                                              \
	(&((struct cal_value *)CAL_TUPLE_OF(session, topic, __VA_ARGS__))->note)

bool cal_set_has(cal_ref set, cal_ref tuple);
bool cal_is_name(cal_ref value, const char *name);

static inline bool cal_is_numeric(cal_ref value)
{
	return value->kind == CAL_NUMBER || value->kind == CAL_POLYNOMIAL;
}

/* Whether VALUE is a tuple with that LABEL and so many values. */
static inline bool cal_is_tuple(cal_ref value, const char *label, size_t values)
{
	return value->kind == CAL_TUPLE && value->count == values + 1 &&
	       cal_is_name(value->items[0], label);
}

/* All but the first COUNT. */
void cal_forget_values(struct cal_session *session, uint32_t count);

#endif
