/* SPDX-License-Identifier: MIT */
/*
 * A knob names a site, FILE:LINE[:COLUMN][@FUNCTION[~TAG]], and says what to do there:
 *
 *	LOOP[,STRATEGY[,RATE[,extrapolate|,hold|,interpolate][,min-trips:N]]]
 *	LOOP,cap,N
 *	NUMBER,constant,VALUE
 *	CALL,every,K[,scale:ARGUMENT]
 *	FUNCTION,fast-math
 *
 * FILE is the end of a path.  With "!(A|B)/" before it, it is not in a folder A or B.
 *
 * The plugin, the tool and switch builds all read knobs with this code, so it
 * lives with the runtime: it calls no library and allocates nothing.
 */
#ifndef PERFORATE_RUNTIME_KNOB_H
#define PERFORATE_RUNTIME_KNOB_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Loops that share a position and a function's name differ in a tag of hexadecimal digits. */
#define PF_TAG_LENGTH 8

/* Interpolation remembers the iterations of one period. */
#define PF_LONGEST_GAP 15

#define PF_MOST_ARGUMENTS 99

enum pf_kind {
	PF_SKIP,
	PF_CAP,
	PF_CONSTANT,
	PF_EVERY,
	PF_FAST_MATH,
};

/* What a skipped iteration stores. */
enum pf_filling {
	PF_NO_FILLING,
	PF_HOLD,
	PF_INTERPOLATE,
};

enum pf_strategy {
	PF_MODULO,
	PF_TRUNCATE_END,
	PF_TRUNCATE_START,
	PF_RANDOM,
};

/* A stretch of someone else's string, without a terminator. */
struct pf_text {
	const char *start;
	size_t length;
};

/* The share of iterations skipped, in lowest terms; 0 < skipped < out_of. */
struct pf_rate {
	uint32_t skipped;
	uint32_t out_of;
};

/* DIGITS times ten to the EXPONENT. */
struct pf_decimal {
	uint64_t digits;
	int32_t exponent;
};

struct pf_knob {
	struct pf_text file;
	uint32_t line;
	uint32_t column;	 /* 0: the first such site of the line */
	struct pf_text function; /* with any tag; empty: every function */
	enum pf_kind kind;
	enum pf_strategy strategy;
	struct pf_rate rate;
	bool extrapolate;
	enum pf_filling filling;
	uint32_t min_trips;	  /* with fewer, the loop runs whole; 0: no such guard */
	uint32_t count;		  /* a cap's iterations, or a call's period */
	uint32_t scaled_argument; /* from 1; 0: none */
	struct pf_decimal value;  /* of a constant */
};

static inline bool pf_is_for_loop(const struct pf_knob *knob)
{
	return knob->kind == PF_SKIP || knob->kind == PF_CAP;
}

/* A place in the source by which a site may be named. */
struct pf_place {
	struct pf_text file;
	uint32_t line;
	uint32_t column;
	bool first_of_line;
};

/* Returns NULL, or what is wrong with TEXT.  KNOB points into TEXT. */
const char *pf_knob_parse(struct pf_knob *knob, struct pf_text text);

/* Whether VALUE is a whole number of at most 18 digits. */
bool pf_decimal_is_whole(struct pf_decimal value, uint64_t *whole);

/*
 * Takes the next knob from the blank-separated list at *CURSOR; it is empty at
 * the end.  Blanks before a knob's ":LINE" are part of its file name.
 */
struct pf_text pf_knob_list_next(const char **cursor);

/* What a path must end in: FILE without the folders that it rules out, or any "./" and "../". */
struct pf_text pf_knob_path(const struct pf_knob *knob);

/* FUNCTION without its tag, and that tag or nothing. */
struct pf_text pf_knob_function(const struct pf_knob *knob);
struct pf_text pf_knob_tag(const struct pf_knob *knob);

/* Whether PATH is END, or ends in a slash and END. */
bool pf_path_ends_in(struct pf_text path, struct pf_text end);

struct pf_text pf_without_template_arguments(struct pf_text function);

bool pf_knob_names_file(const struct pf_knob *knob, struct pf_text path);
bool pf_knob_names_place(const struct pf_knob *knob, const struct pf_place *place);
bool pf_knob_names_function(const struct pf_knob *knob, struct pf_text function);
bool pf_knob_names_tag(const struct pf_knob *knob, struct pf_text tag);

const char *pf_strategy_name(enum pf_strategy strategy);
struct pf_text pf_text_of(const char *string);

#endif
