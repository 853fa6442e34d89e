/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A cell is a place that holds a value: a register, or a stretch of memory.  Two
 * references are to the same cell when their addresses are computed alike.
 * Memory reached in different ways counts as different cells, so this is a guide
 * to what a programmer would call one variable, and no proof of independence.
 */
#ifndef PERFORATE_CELL_H
#define PERFORATE_CELL_H

#include "analysis/body.h"

/* Numbered values: equal numbers mean equal values within one pass. */
struct address {
	size_t base;
	size_t index; /* NO_INDEX if the distance from the base is all in "bit" */
	HOST_WIDE_INT bit;
};

const HOST_WIDE_INT UNBOUNDED = HOST_WIDE_INT_MAX / 2;

struct cell {
	tree variable;	/* the register, or the declaration that holds the memory, or NULL */
	tree reference; /* one way to write it; NULL if only calls reach it */
	bool in_memory;
	address where;
	HOST_WIDE_INT bits;
	index_list overlaps;	/* itself included */
	index_list definitions; /* the statements that assign exactly this cell */
	bool fixed;		/* the same place in every pass */
	bool scoped;		/* lives for one pass only */
	bool lent;		/* an unknown callee gets its address, and may write it */
	bool carried;		/* one pass assigns it, and the next reads that */
};

struct value {
	index_list operands;
	size_t read_cell; /* whose content this is, or NO_INDEX */
	bool unknown;
	address pointee; /* where it points, if it is a pointer */
	tree variable;	 /* the declaration whose address it is, or NULL */
};

struct cell_table {
	std::vector<cell> cells;
	std::vector<value> values;
	std::map<tree, size_t> registers;
	std::map<std::vector<HOST_WIDE_INT>, size_t> memory;
	std::map<std::vector<HOST_WIDE_INT>, size_t> numbers;
};

size_t register_cell(cell_table &table, tree variable);
size_t memory_cell(cell_table &table, address where, HOST_WIDE_INT bits, tree reference);

/* KIND and DETAIL tell apart the operations on equal OPERANDS. */
size_t computed_value(cell_table &table, int kind, HOST_WIDE_INT detail,
		      const index_list &operands);
size_t address_value(cell_table &table, address where);
size_t declaration_value(cell_table &table, tree declaration);
size_t content_value(cell_table &table, size_t cell_index);
size_t unknown_value(cell_table &table);

/* Sets "overlaps" and "fixed", once all cells and their definitions are known. */
void relate_cells(cell_table &table);

bool is_assigned(const cell_table &table, size_t cell_index);
tree cell_type(const cell &place);

#endif
