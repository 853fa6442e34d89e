/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A shape is what a plan knows of a loop besides its name:
 *
 *	TEXT OWNER [UNWORDED] [-MEMBER]... [+MEMBER]... [!]
 *
 * TEXT is a hash of the loop as it is written, and OWNER of the function or macro that holds it
 * and of its rank among loops with that text.  For most loops that is all.  A loop with strings
 *also has UNWORDED, which is both of those without its strings, so that a message may be reworded.
 *
 * A MEMBER singles out one loop among those that a macro or a template makes of that text.  The
 * copies of a loop in several units may each bring one.  With "+", they are all the loops that
 * were tested together.  The "!" says that the program has another file of the same name.
 */
#ifndef PERFORATE_SHAPE_H
#define PERFORATE_SHAPE_H

#include "gcc-compat.h"

const size_t SHAPE_TEXT_LENGTH = 12;
const size_t SHAPE_OWNER_LENGTH = 8;
const size_t SHAPE_UNWORDED_LENGTH = 12;
const size_t SHAPE_FAMILY_LENGTH = 6;
const size_t SHAPE_CODE_LENGTH = 8;

/* Three hashes, which are written one after the other. */
struct shape_member {
	std::string family; /* of the function's name and home; an edit leaves it as it is */
	std::string tag;    /* as in a knob */
	std::string code;   /* which outlasts preprocessing; left out where the text does */
};

struct planned_shape {
	std::string text_and_owner;
	std::string unworded;
	std::vector<shape_member> members;
	bool is_group;
	bool file_has_namesake;
};

/* Any string will do: one that is no shape fits no loop. */
planned_shape parse_shape(const char *shape);

/* Whether the text of the loop was out of reach when SHAPE was made. */
bool lacks_text(const std::string &shape);

bool have_same_text(const std::string &shape, const std::string &other);

/* A hash of a loop's STATEMENTS, as they are before any optimisation. */
uint64_t hash_statements(const std::vector<const gimple *> &statements);

#endif
