/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The data flow of one pass through a loop: which statements feed which. */
#ifndef PERFORATE_FLOW_H
#define PERFORATE_FLOW_H

#include "analysis/cell.h"
#include "analysis/variables.h"

struct cell_use {
	size_t cell;
	tree operand;
	bool in_address;    /* it helps to compute an address */
	bool through_call;  /* a callee gets its address */
	index_list sources; /* the statements of this pass whose value it may see */
	bool from_header;   /* it may see the value with which the pass began */
};

struct cell_definition {
	size_t cell;
	bool complete; /* no earlier value survives */
};

struct statement_flow {
	std::vector<cell_use> uses;
	std::vector<cell_definition> definitions;
	index_list readers;
	bool is_work; /* it does more than compute cells that are fixed */
};

struct loop_flow : cell_table {
	std::vector<statement_flow> statements;
	bool has_opaque_statement;
};

void trace_flow(loop_flow &flow, const loop_body &body, const variable_table &variables);

/* Whether USE sees CELL as such, rather than as a part of an object passed to a call. */
bool reads_cell(const loop_flow &flow, const cell_use &use, size_t cell);

/* Whether USE sees the whole result of one of its sources, whichever way the pass went. */
bool sees_whole_results(const loop_flow &flow, const cell_use &use);

/* The one statement whose whole result USE sees, or NO_INDEX. */
size_t sole_source(const loop_flow &flow, const cell_use &use);

const cell_use *find_use(const loop_flow &flow, size_t statement, tree operand);

/* A C++ "++" or "--", which moves an iterator even if its body cannot be seen. */
bool is_step_operator(const gimple *statement);

/* reach.cc: sets the sources of USE, which STATEMENT makes. */
struct reach_cache : std::map<std::pair<size_t, size_t>, std::pair<index_list, bool>> {
};
void find_sources(const loop_flow &flow, const loop_body &body, size_t statement, cell_use &use,
		  reach_cache &cache);

#endif
