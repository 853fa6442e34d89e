/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a call may do, judged from its callee's body where the unit has it. */
#ifndef PERFORATE_EFFECTS_H
#define PERFORATE_EFFECTS_H

#include "gcc-compat.h"

/* Things that a loop had better not skip. */
enum hazard {
	HAZARD_IO = 1,
	HAZARD_LOCK = 2,
	HAZARD_FREE = 4,
	HAZARD_ALLOCATE = 8, /* which only a call had better not */
};

struct effects {
	/* It may do anything, and of the following only "hazards" means something. */
	bool opaque;
	/* Bit i: it writes what argument i points to.  It writes nothing else. */
	uint32_t written_arguments;
	bool may_throw;
	bool reads_anything;
	std::set<alias_set_type> reads; /* otherwise, the kinds of memory that it reads */
	unsigned hazards;
};

/* Remembers its answers: ask about every call of interest before changing any function. */
const effects &call_effects(const gcall *call);

bool may_write_argument(const gcall *call, unsigned index);

/* "" for an indirect call. */
const char *callee_name(const gcall *call);

/* The C library's fma, whose third argument is what it adds to. */
bool is_multiply_add(const gimple *statement);

/* A call of operator[], as in "container[index]". */
bool is_subscript(const gimple *statement);

/* Labels, debug statements, clobbers, hints and the like: no part of the program's work. */
bool is_idle(const gimple *statement);

/* A register that the compiler made up. */
bool is_temporary(tree operand);

/* NULL unless this unit has the body that a call will reach. */
function *find_body(tree declaration);

template <typename visitor> void for_each_statement(function *fun, visitor visit)
{
	basic_block block;

	FOR_EACH_BB_FN(block, fun)
		for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
			visit(gsi_stmt(at));
}

/* hazard.cc: of a library function, by its name. */
unsigned named_hazards(tree function);

#endif
