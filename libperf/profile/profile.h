/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The profiles of any number of processes and runs, as one.  See doc/profiles.md.
 *
 * A cost is in nanoseconds, or in statements in count mode.  It is a whole number kept
 * in a double, so sums are exact in any real profile and cannot wrap in a damaged one.
 */
#ifndef PERFORATE_PROFILE_PROFILE_H
#define PERFORATE_PROFILE_PROFILE_H

#include <stddef.h>
#include <stdint.h>
#include <time.h>

#include "base/error.h"
#include "profile/set.h"
#include "runtime/pattern.h"

enum pf_profile_mode {
	PF_PROFILE_NO_MODE, /* no unit has been read */
	PF_PROFILE_TIME,
	PF_PROFILE_COUNT,
	PF_PROFILE_SWITCH, /* no loops, only the total of statements */
};

enum pf_clock {
	PF_CLOCK_WALL,
	PF_CLOCK_CPU,
	PF_CLOCK_COUNT,
	PF_CLOCK_ANY = PF_CLOCK_COUNT, /* whichever suits the runs */
};

/* From the boldest to the most cautious. */
enum pf_hint {
	PF_HINT_INDEPENDENT,
	PF_HINT_REDUCTION,
	PF_HINT_UNKNOWN,
	PF_HINT_DEPENDENT,
	PF_HINT_COUNT,
};

extern const char *const pf_clock_names[PF_CLOCK_COUNT];
extern const char *const pf_hint_names[PF_HINT_COUNT];

enum pf_note {
	PF_NOTE_COUNTED,
	PF_NOTE_STRIDED,
	PF_NOTE_SUMS,
	PF_NOTE_IO,
	PF_NOTE_LOCK,
	PF_NOTE_FREE,
	PF_NOTE_LIBRARY,
	PF_NOTE_ESTIMATED,
	PF_NOTE_PARALLEL,
	PF_NOTE_CAP,
	PF_NOTE_FILLS,
	PF_NOTE_COUNT,
};

extern const char *const pf_note_names[PF_NOTE_COUNT];

struct pf_profile_loop {
	const char *file;
	uint64_t line;
	uint64_t column;
	const char *function;
	const char *tag; /* tells it from others with those four; empty in an older profile */
	bool needs_tag;	 /* the compiler saw that they also name another loop */

	uint64_t depth;
	const struct pf_profile_loop *parent;
	const char *shape;
	const char *refusal; /* empty if it can be perforated */
	unsigned notes;	     /* a bit for each pf_note */
	enum pf_pattern pattern;
	enum pf_hint hint;
	const char *hint_detail; /* NULL until a copy has given its hint */
	const char **units;	 /* their main source files, sorted */
	size_t unit_count;

	uint64_t entries;
	uint64_t iterations;
	double cost;	 /* with the loops that run inside it; recursion counts once */
	double self;	 /* without them */
	size_t rank;	 /* from 1 */
	bool is_outer;	 /* somewhere, it runs inside no other loop */
	bool lacks_cost; /* it is unknown, whatever COST and SELF say */
	bool is_in_unfinished_run;

	struct pf_profile_node *node; /* one of its places; valid only while the tree is built */
	size_t counted_until;	      /* the contexts before this one are in COST */
};

/* A loop, as it ran inside one chain of other loops. */
struct pf_profile_context {
	struct pf_profile_loop *loop; /* NULL for the whole program */
	size_t parent;
	size_t level; /* 1 for a loop inside no other */
	size_t size;  /* of its subtree, itself included */
	double cost;
	double self;
	bool has_run; /* this loop has, or one below it */
};

struct pf_profile {
	enum pf_profile_mode mode;
	enum pf_clock clock;
	struct pf_profile_loop **loops; /* the costliest first */
	size_t loop_count;
	struct pf_profile_context *contexts; /* in preorder, the costliest sibling first */
	size_t context_count;

	double total; /* the cost of the runs */
	double seconds;
	uint64_t statements;
	char *root;	/* the deepest folder that holds every unit; empty for "/" */
	time_t written; /* when the oldest file was */

	/* What a reader of the figures should be told. */
	bool lacks_nesting; /* a loop may stand at level 1 though it ran inside another */
	bool has_switched;  /* from one stack to another, unseen */
	size_t unfinished;  /* processes whose figures stop short of their end */
	size_t incomplete;  /* files that lack some figures, or all */

	struct pf_set loop_set;
	struct pf_set strings;
};

struct pf_merge_options {
	enum pf_clock clock;
	bool allows_variants; /* programs may have compiled one file in different ways */
};

/* Merges DIRECTORY's *.profile files.  On success the caller owes a pf_profile_free(). */
bool pf_profile_read(struct pf_profile *profile, const char *directory,
		     struct pf_merge_options options, struct pf_error *error);
void pf_profile_free(struct pf_profile *profile);

/* The loop at INDEX, for one who goes through them in order. */
const struct pf_profile_loop *pf_profile_next_loop(const struct pf_profile *profile, size_t index);

/* COST, which is all or a part of LOOP's; or NAN if that is unknown. */
double pf_known_cost(const struct pf_profile_loop *loop, double cost);

/* COST as a share of the runs, from 0 to 1; or NAN if it is. */
double pf_profile_coverage(const struct pf_profile *profile, double cost);

/* By file, line, column, function and tag. */
int pf_compare_places(const struct pf_profile_loop *a, const struct pf_profile_loop *b);

static inline bool pf_loop_has_run(const struct pf_profile_loop *loop)
{
	return loop->entries || loop->iterations;
}

static inline bool pf_loop_has_note(const struct pf_profile_loop *loop, enum pf_note note)
{
	return loop->notes & 1u << note;
}

#endif
