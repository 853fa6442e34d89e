/* SPDX-License-Identifier: MIT */
/* The state that the probes keep and the report reads. */
#ifndef PERFORATE_RUNTIME_PROBE_H
#define PERFORATE_RUNTIME_PROBE_H

#include "runtime/abi.h"

struct pf_totals {
	uint64_t entries;
	uint64_t iterations;
	uint64_t cost;
};

/* A loop's figures over all threads.  ORIGINAL is its slot in PF_SLOT_SECTION. */
struct pf_totals pf_loop_totals(const struct pf_slot *original);
uint64_t pf_total_statements(void);

/* Accounts for the loops that the calling thread is still inside. */
void pf_close_open_loops(void);

/* In the child of a fork: drops what the parent will report. */
void pf_forget_figures(void);

#endif
