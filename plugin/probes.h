/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The instrumentation of profile and count builds; runtime/probe.c is the other half. */
#ifndef PERFORATE_PROBES_H
#define PERFORATE_PROBES_H

#include "analysis.h"

/* Where a loop's probes go.  It is noted for all loops of a function before any is changed. */
struct probe_points {
	gimple *marker;
	edge entry;
	edge iteration; /* taken as an iteration starts, where the marker does not show that */
	std::vector<edge> exits;
	bool has_calls; /* to anything that may loop, recurse or never return */
};

probe_points find_probe_points(class loop *loop, gimple *marker);

/* SLOT is the address of the loop's pf_slot. */
void probe_loop(const probe_points &points, tree slot);

/* Makes the current function add its statements to the thread's count.  Comes before other changes.
 */
void count_statements();

/* unit.cc: the profile's table of this unit's loops. */

void start_unit_table(size_t most_rows);

/* Adds a loop within the one at row PARENT, or 0 for none, and returns its row. */
size_t add_loop_row(const loop_analysis &loop, unsigned depth, size_t parent);
tree row_slot(size_t row);

/* Adds the constructor that shows the table to the runtime. */
void finish_unit_table();

#endif
