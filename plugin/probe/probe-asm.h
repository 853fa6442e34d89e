/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The probes' own instructions, as inline assembly.  To the optimiser each is one
 * small statement that touches no memory and needs no branch or call, so a probed
 * program is inlined, unrolled and given registers much as a plain one is.
 */
#ifndef PERFORATE_PROBE_ASM_H
#define PERFORATE_PROBE_ASM_H

#include "emit/emit.h"

/* A slot of the calling thread.  Loops that are near each other share one BASE. */
struct own_slot {
	tree base;
	size_t distance; /* in bytes */
};

/* The most that an instruction can add to a base. */
const size_t LONGEST_DISTANCE = 16384;

/* The calling thread's copy of the slot at ORIGINAL, or that itself if the thread is new. */
tree emit_own_slot(cursor &at, tree original);

/* Adds AMOUNT, a variable or a constant, to the 64-bit word at BASE + OFFSET. */
gimple *build_addition(tree base, size_t offset, tree amount);

/* These call the runtime if the entry is to be timed.  The first gives a new thread its base. */
gimple *build_start(own_slot slot);
gimple *build_stop(own_slot slot, tree iterations);

/* Calls the runtime if the member that is TO_MEMBER slots on has passed the slot's horizon. */
gimple *build_check_in(own_slot slot, tree iterations, size_t to_member, tree member_iterations);

/* Has the running entry timed if BYTES, which it is about to copy, are many. */
gimple *build_copy_check(own_slot slot, tree bytes);

bool is_probe_asm(const gimple *statement);

#endif
