/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Integers and pointers that change by a fixed amount in each pass.  Unlike the
 * choice of positions, this must be proved, since code is generated from it.
 */
#ifndef PERFORATE_EVOLUTION_H
#define PERFORATE_EVOLUTION_H

#include "analysis/analysis.h"

/* In pass j the value is start + j * step, in the unsigned type of the same width. */
struct evolution {
	tree start; /* both are expressions to evaluate ahead of the loop */
	tree step;
	bool wraps;	    /* it may wrap around, as unsigned values do */
	bool widened;	    /* it wraps in a narrower type than its own */
	bool erratic;	    /* and may then land beyond a bound that it was approaching */
	unsigned narrowest; /* of the types that it went through, in bits */
};

struct evolver {
	const loop_analysis &loop;
	const variable_table &variables;
	size_t last_trap; /* the last statement that was hoisted although it may trap, plus one */
	unsigned budget;
};

/* Of OPERAND, as STATEMENT sees it. */
bool evolve_operand(evolver &state, size_t statement, tree operand, evolution &found);

/* Of a position; "start" is left NULL. */
bool evolve_position(evolver &state, size_t cell, evolution &found);

tree counting_type(tree type);

/* hoist.cc: OPERAND as an expression with the same value ahead of the loop, or NULL. */
tree hoist_operand(evolver &state, size_t statement, tree operand);

/* The place that REFERENCE names, likewise. */
tree hoist_reference(evolver &state, size_t statement, tree reference);

/* Whether nothing but its visible definitions can change CELL. */
bool is_stable(const evolver &state, size_t cell);

#endif
