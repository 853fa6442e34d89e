/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How busy the processors that this process may use have been. */
#ifndef PERFORATE_MEASURE_LOAD_H
#define PERFORATE_MEASURE_LOAD_H

/* In seconds since the machine started, over those processors; 0 if the kernel does not say. */
struct pf_load {
	double busy, idle;
};

struct pf_load pf_load_now(void);

/*
 * Of a run that began at BEFORE and ends now: the processor time that others took, if that left
 * no processor idle, and otherwise 0.
 */
double pf_crowding(struct pf_load before, double seconds, double own_cpu_seconds);

#endif
