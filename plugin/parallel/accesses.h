/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The memory that a loop in SSA form reads and writes, itself or through its callees. */
#ifndef PERFORATE_ACCESSES_H
#define PERFORATE_ACCESSES_H

#include "gcc-compat.h"

struct memory_access {
	gimple *statement; /* in the loop: a load, a store or a call */
	tree reference;	   /* as STATEMENT has it; NULL for what a callee does */
	tree pointer;	   /* into the object; NULL if it may be any object */
	tree offset;	   /* in bytes from POINTER, if there is no REFERENCE; NULL if unknown */
	tree size;	   /* in bytes; NULL if unknown */
	alias_set_type alias_set;
	bool writes;
};

struct loop_accesses {
	std::vector<memory_access> all;
	std::set<tree> locals; /* variables in memory of which each iteration has its own */
};

/* Returns "", or why the list cannot be complete.  Probes are left out. */
std::string find_accesses(loop_accesses &found, const std::vector<basic_block> &blocks);

memory_access direct_access(gimple *statement, tree reference, bool writes);

/* The variable that holds the memory, or NULL if a pointer leads to it. */
tree accessed_variable(const memory_access &access);

/* Whether ACCESS is to a variable that lives for one iteration. */
bool is_to_local(const loop_accesses &accesses, memory_access access);

/* Whether what GCC knows of restrict at ACCESS holds from one iteration to the next. */
bool has_lasting_restrict(const memory_access &access);

/* Whether GCC's alias oracle lets A and B touch the same memory, in any iterations of LOOP. */
bool may_alias(const memory_access &a, const memory_access &b, const class loop *loop);

/* Whether OPERAND is an SSA name that LOOP computes. */
bool is_defined_in(tree operand, const class loop *loop);

#endif
