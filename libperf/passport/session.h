/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * All the memory, the limits and the faults of one use of CAL; doc/cal.md has the language.
 *
 * A fault may arise anywhere in a deep recursion, so it jumps straight out of cal_try().  That
 * leaks nothing, because the session owns every allocation.
 */
#ifndef PERFORATE_PASSPORT_SESSION_H
#define PERFORATE_PASSPORT_SESSION_H

#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>

#include <gmp.h>

#include "base/error.h"

enum {
	CAL_MOST_ROUNDS = 1000,
	CAL_MOST_TUPLES = 1000000,
	CAL_MOST_ATTEMPTS = 10000000,
	CAL_MOST_NESTING = 64,
	CAL_MOST_CASES = 64,
	CAL_MOST_MONOMIALS = 1000,
	CAL_MOST_BITS = 4096,

	CAL_MOST_WORK = 100000000, /* items and limbs that values are built from */
	CAL_MOST_MIB = 768,
	CAL_MOST_CONFLICTS = 50,
};

struct cal_place {
	const char *file; /* NULL if it is nowhere */
	unsigned line, column;
};

enum cal_conflict_kind {
	CAL_MISSING,
	CAL_CONTRADICTION,
	CAL_VIOLATED,
};

extern const char *const cal_conflict_names[];

/* Passports that disagree.  Unlike a fault, it ends nothing but one configuration. */
struct cal_conflict {
	enum cal_conflict_kind kind;
	const char *message; /* whole lines */
	const struct cal_conflict *earlier;
	unsigned count; /* with those */
};

/* What an evaluation has used up, and all that it has made since. */
struct cal_mark {
	struct cal_chunk *chunk;
	size_t used;
	uint32_t value_count;
	struct cal_relation *relations;
	const struct cal_conflict *conflicts;
	uint64_t attempts, work, tuples;
};

struct cal_session {
	struct pf_error *error;
	jmp_buf escape;
	struct cal_place place; /* of what is being evaluated */
	struct cal_mark now;
	size_t bytes;

	struct cal_value **values, **buckets; /* in the order of their making, and by hash */
	size_t bucket_count;
	const struct cal_value **stack; /* the items of values that are being built */
	size_t height, stack_size;
	mpq_t number;

	struct cal_cases *cases; /* NULL if a symbolic comparison is a fault */
	char *text;		 /* of cal_begin_text() */
	size_t text_size;
	FILE *text_stream;
};

/* Runs JOB in a new session, and frees that. */
bool cal_try(void (*job)(struct cal_session *, void *), void *data, struct pf_error *error);

/* At the session's place. */
void cal_fail(struct cal_session *session, const char *format, ...)
	__attribute__((noreturn, format(printf, 2, 3)));

#define cal_fail_at(session, where, ...)                                                           \
	((session)->place = (where), cal_fail(session, __VA_ARGS__))

/* Zeroed; it lasts until a release to an earlier mark. */
void *cal_allocate(struct cal_session *session, size_t count, size_t size);

/* As realloc(), from OLD_SIZE, for memory whose owner gives it to cal_dispose(). */
void *cal_resize(struct cal_session *session, void *memory, size_t old_size, size_t size);
void cal_dispose(struct cal_session *session, void *memory, size_t size);

/* Goes back to a copy of "now".  The second leaves values and allocations. */
void cal_release(struct cal_session *session, const struct cal_mark *mark);
void cal_release_relations(struct cal_session *session, const struct cal_mark *mark);

void cal_count_attempt(struct cal_session *session);
void cal_count_work(struct cal_session *session, uint64_t amount);

/* What is written between the two becomes a string of the session.  They do not nest. */
FILE *cal_begin_text(struct cal_session *session);
const char *cal_end_text(struct cal_session *session);

/* Starts the line of a diagnostic. */
void cal_put_place(FILE *out, struct cal_place place);

/* Between these two goes the rest of its message. */
FILE *cal_begin_conflict(struct cal_session *session, enum cal_conflict_kind kind,
			 struct cal_place place);
void cal_end_conflict(struct cal_session *session, enum cal_conflict_kind kind);

/* The earliest first. */
void cal_put_conflicts(FILE *out, const struct cal_conflict *latest);

#endif
