/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The control flow of one pass through a loop, from its header to its latch.
 * Blocks and statements go by their index, in an order where each comes before
 * those that it leads to, inner loops aside.
 */
#ifndef PERFORATE_BODY_H
#define PERFORATE_BODY_H

#include "gcc-compat.h"

const size_t NO_INDEX = SIZE_MAX;

typedef std::vector<size_t> index_list;
typedef std::vector<bool> index_set;

struct body_block {
	basic_block block;
	size_t first_statement;
	size_t end_statement;
	index_list predecessors; /* without the latch */
	index_list successors;	 /* without the header */
	bool ordinary;		 /* a pass can go through it without any exception */
	size_t rejoin; /* where all its ordinary paths meet again; NO_INDEX for the latch */
	index_list controllers; /* the blocks whose branches decide whether it runs */
	bool in_inner_loop;
	bool on_spine;	   /* runs exactly once in every whole pass */
	bool in_condition; /* part of the test of a "for" or "while", before the marker */
};

struct body_exit {
	edge out;
	size_t statement; /* the test, or the call that throws */
};

struct loop_body {
	class loop *loop;
	gimple *marker;
	edge entry;
	edge back;
	std::vector<body_block> blocks;
	std::vector<gimple *> statements;
	index_list block_of; /* of each statement */
	std::vector<body_exit> exits;
	std::map<basic_block, size_t> block_index;
};

/* Returns NULL, or why the loop's control flow rules perforation out. */
const char *map_body(loop_body &body, class loop *loop, gimple *marker);

/* The statement that ends BLOCK. */
static inline size_t last_statement(const loop_body &body, size_t block)
{
	return body.blocks[block].end_statement - 1;
}

/* The statements that can run before STATEMENT, or after it, in the same pass. */
index_set statements_before(const loop_body &body, size_t statement);
index_set statements_after(const loop_body &body, size_t statement);

/* Whether a pass cannot reach the latch without running one of STATEMENTS. */
bool on_every_path(const loop_body &body, const index_list &statements);

/*
 * With optimisation on, front ends fold "a && b" into one test.  Splitting such
 * exits again lets each half be judged alone, and alike at every level.
 */
void split_compound_exits(class loop *loop);

#endif
