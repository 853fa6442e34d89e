/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The instrumentation of profile and count builds; runtime/probe.c is the other half. */
#ifndef PERFORATE_PROBES_H
#define PERFORATE_PROBES_H

#include "analysis/analysis.h"
#include "emit/emit.h"

enum probe_kind {
	SHAPELESS, /* its blocks form no loop of their own, so only its iterations are counted */
	FRAMED,	   /* each entry goes on the runtime's stack of loops */
	BRANCH,	   /* plain, which is to say without calls, so most entries need no runtime */
	LEAF,	   /* likewise, and no loop within it is timed */
	MEMBER,	   /* of a leaf: only counted */
};

/* A loop as the probes see it.  It is noted for all loops of a function before any is changed. */
struct probed_loop {
	const loop_analysis *analysis;
	size_t parent; /* an index into the function's loops, or NO_INDEX */
	unsigned depth;
	probe_kind kind;

	class loop *natural;
	gimple *marker;
	edge entry;
	edge iteration; /* taken as an iteration starts, where the marker does not show that */
	edge back;
	std::vector<edge> exits;
	std::vector<edge> late_exits;  /* those that leave once an iteration has started */
	std::vector<gcall *> landings; /* in its own blocks */
	std::vector<gimple *> copies;  /* likewise; their sizes show which are long */
	bool has_uneven_calls;	       /* those or scans, whose time no weight describes */
	bool has_calls;		       /* to anything that may loop or never return */
	bool calls_library;	       /* in its own blocks, for a time that nothing here shows */
	bool is_in_every_pass;	       /* of its parent */
	unsigned weight;	       /* of its own statements */
	size_t guide; /* an earlier plain loop, with no call between its start and this one's */
	size_t pacer; /* of a leaf: the loop by whose iterations it checks in, or NO_INDEX */
	size_t row;
};

struct probe_plan {
	std::vector<probed_loop> loops; /* outer ones first */
	std::vector<gcall *> landings;	/* outside all loops */
};

/* calls.cc */

/* One that may run a loop, or not return.  DEPTH is that of the calls that led here. */
bool makes_real_call(const gimple *statement, unsigned depth = 0);

/* Three kinds of call into a library, which take any time: such as memcpy, strcmp, and the rest. */
tree size_of_copy(const gimple *statement);
bool scans_memory(const gimple *statement);
bool needs_watching(const gimple *statement);

/* nest.cc */

/* Fills in the rest, given each loop's analysis, parent, depth, natural loop and marker. */
void plan_probes(probe_plan &plan);

/* probes.cc */

void insert_probes(const probe_plan &plan);

bool is_probe(const gimple *statement);

/* statements.cc */

/* Makes the current function add its statements to the thread's count.  Comes before the rest. */
void count_statements();

/* escape.cc: the ways out of a loop that pass none of its exits. */

/* Control comes back here from an exception or from longjmp. */
bool is_landing(const gimple *statement);

/* It ends the program or the thread without running destructors, or a fiber's turn. */
bool is_abrupt_end(const gimple *statement);

/* Whether a call in this unit may return in another thread, or in a child that no one greets. */
bool calls_may_move();

/* Has LANDINGS close every loop that was opened since AHEAD. */
void close_loops_at(const std::vector<gcall *> &landings, cursor &ahead);

void probe_abrupt_ends();

/* While it lives, setjmp returns once, which makes the loops around it ordinary. */
class hidden_longjmps
{
	std::vector<std::pair<basic_block, gimple *>> jumps;

public:
	hidden_longjmps();
	~hidden_longjmps();
};

/* unit.cc: the profile's table of this unit's loops. */

void start_unit_table(size_t most_rows);

/* Adds the current function to what tells this build from others. */
void fingerprint_function();

/* Adds a loop within the one at row PARENT, or 0 for none, and returns its row. */
size_t add_loop_row(const probed_loop &loop, size_t parent);

/* Tells the runtime that the plain loop at ROW lies directly in the one at PARENT. */
void link_rows(size_t row, size_t parent);

/* The address of the row's pf_slot. */
tree row_slot(size_t row);

void finish_unit_table();

/* Adds a whole LINE after the loops; until the unit's variables are written. */
void append_unit_record(const std::string &line);
std::string escape_field(const std::string &text);

#endif
