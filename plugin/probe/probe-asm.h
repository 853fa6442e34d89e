/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The probes' own instructions, as inline assembly.  To the optimiser each is one
 * small statement that touches no memory and needs no branch or call, so a probed
 * program is inlined, unrolled and given registers much as a plain one is.
 */
#ifndef PERFORATE_PROBE_ASM_H
#define PERFORATE_PROBE_ASM_H

#include "emit/emit.h"

/* The calling thread's copy of the slot at ORIGINAL. */
tree emit_own_slot(cursor &at, tree original);

/* Adds AMOUNT, a variable or a constant, to the 64-bit word at BASE + OFFSET. */
gimple *build_addition(tree base, size_t offset, tree amount);

/* These take a thread's own SLOT, and call the runtime if the leaf is to be timed. */
gimple *build_leaf_start(tree slot);
gimple *build_leaf_stop(tree slot, tree iterations);

bool is_probe_asm(const gimple *statement);

#endif
