/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Where some statements move values, whatever their order.  Unlike flow.h, this needs no
 * loop, sees into callees, and takes all the elements of an array for one spot.
 */
#ifndef PERFORATE_TRANSFERS_H
#define PERFORATE_TRANSFERS_H

#include "analysis/body.h"

/* What may happen to a value on its way.  These are bits. */
enum treatment {
	HELD = 1,
	STEPPED = 2,	/* a constant is added */
	ADDED = 4,	/* anything else is */
	SUBTRACTED = 8, /* from something else, as in Kahan's correction of a sum */
	MIXED = 16,
	SCRAMBLED = 32, /* as a random generator does to its state */
};

const unsigned ADDITIVE = HELD | STEPPED | ADDED;

/* Why something is taken for a sum.  These are bits. */
enum sum_kind {
	PLAIN_SUM = 1,
	ITEM_COUNT = 2, /* it is also the index at which items are stored */
	UNSEEN_SUM = 4, /* a function whose body is not in the unit may add to it */
};

/* Besides the numbers of its arguments, which for a pointer stand for what that points to. */
enum call_port {
	CALL_RESULT = -1,
	CALL_ELSEWHERE = -2,
};

struct call_summary {
	std::map<std::pair<int, int>, unsigned> moves; /* from port to port, with the treatment */
	std::map<int, unsigned> sums;		       /* with their kinds */
	bool throws;				       /* other than for lack of memory */
};

/* A variable, or what a pointer points to. */
struct storage {
	tree variable; /* NULL if the pointer was loaded or returned */
	bool is_pointee;
	index_list spots;
};

struct spot {
	size_t storage;
	HOST_WIDE_INT bit, bits;
	bool indexed;
	tree type;
	index_list overlaps;	     /* itself included */
	index_list readers, writers; /* transfers */
};

/* The first spots stand for uses of a value that do not store it. */
enum sink {
	SINK_TEST,
	SINK_RESULT,
	SINK_LOAD_ADDRESS,
	SINK_STORE_ADDRESS,
	SINK_COUNT,
};

struct transfer {
	size_t from; /* NO_INDEX for a constant */
	size_t to;
	unsigned treatment;
	size_t statement;
	tree target; /* the operand that stands for "to" */
};

struct addition {
	size_t statement;
	size_t spot; /* NO_INDEX if a callee finds it by itself */
	tree target; /* what the statement assigns, or the argument that points there */
	unsigned kinds;
};

struct transfer_graph {
	std::vector<storage> storages;
	std::vector<spot> spots;
	std::vector<transfer> transfers;
	std::vector<addition> by_callees;
};

transfer_graph trace_transfers(const std::vector<gimple *> &statements);

#endif
