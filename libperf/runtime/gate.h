/* SPDX-License-Identifier: MIT */
/* How a probe finds its thread's offset; gate.c has the reasons. */
#ifndef PERFORATE_RUNTIME_GATE_H
#define PERFORATE_RUNTIME_GATE_H

#include "runtime/state.h"

enum {
	GATE_TABLE_SIZE = 511
};

/* The kernel clears it in a child. */
struct gate {
	/* Generated code reads this: where the offset is, from the thread pointer; or 0. */
	_Alignas(LARGEST_PAGE) volatile intptr_t word;
	/* Offsets by a hash of the thread pointer, for a module that has no such place. */
	uintptr_t table[GATE_TABLE_SIZE];
};

extern struct gate pf_gate __asm__(PF_SYMBOL("gate")) __attribute__((visibility("hidden")));

#endif
