/* SPDX-License-Identifier: GPL-3.0-or-later */
/* All that some statements add to, by themselves or through calls.  In doubt, it is a sum. */
#ifndef PERFORATE_ADDITIONS_H
#define PERFORATE_ADDITIONS_H

#include "analysis/transfers.h"

/* The spots that a value reaches, each with its treatment. */
typedef std::map<size_t, unsigned> reach_map;

/* From ORIGINS to all but the CLOSED spots, as long as it has any of the treatments FOLLOWED. */
reach_map spread_value(const transfer_graph &graph, const index_list &origins,
		       const std::set<size_t> &closed = {}, unsigned followed = ~0u);

/* Those that assign a spot for which IS_WANTED holds, and all that callees make. */
std::vector<addition> find_additions(const transfer_graph &graph, const index_set &is_wanted);

/* callees.cc.  This must come before any function is changed; it does its work once. */
void summarise_callees();

call_summary summarise_call(const gcall *call);

/* Of the compiler, or of a system header. */
bool is_of_library(const gcall *call);

/* call-count.cc: whether VARIABLE says how often a function ran, and goes into no result. */
bool is_call_count(tree variable);

#endif
