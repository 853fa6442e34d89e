/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The integers and addresses of one loop nest as polynomials.  A symbol is either a
 * value that the nest leaves unchanged, or the number, from 0, of the current
 * iteration of one of its loops.  What cannot be put so is unknown.
 */
#ifndef PERFORATE_SYMBOLIC_H
#define PERFORATE_SYMBOLIC_H

#include "parallel/accesses.h"
#include "parallel/polynomial.h"

struct symbolic_nest {
	class loop *loop; /* the outermost */
	const loop_accesses &accesses;
	std::map<tree, polynomial> values = {}; /* of the SSA names and variables met so far */
	std::map<const class loop *, symbol> counters = {};
	std::vector<std::pair<polynomial, tree>> loads =
		{};			/* address and name of each fixed one */
	std::vector<tree> symbols = {}; /* NULL for those with no name */
	symbol_set naturals = {};	/* those that are never negative */
	unsigned depth = 0;
};

symbol counter_of(symbolic_nest &nest, const class loop *loop);
polynomial value_of(symbolic_nest &nest, tree expression);
polynomial address_of(symbolic_nest &nest, const memory_access &access);

/* Whether VALUE is known, and the same throughout the nest. */
bool is_fixed(const symbolic_nest &nest, const polynomial &value);

/* Whether OPERAND, of any type, is the same throughout the nest. */
bool is_fixed(symbolic_nest &nest, tree operand);

/* The fixed amount by which each iteration moves PHI, of a loop's header. */
polynomial step_of(symbolic_nest &nest, const gphi *phi);

/* The highest number that an iteration of LOOP can have when it runs BLOCK. */
polynomial last_iteration(symbolic_nest &nest, const class loop *loop, basic_block block);

/* The comparison that decides whether EXIT is taken.  CODE holds when it is not. */
bool find_exit_test(edge exit, tree_code &code, tree &left, tree &right);

#endif
