/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The descendants of this process.  A process group is not enough to find
 * them, since a program can leave its group; but while this process is a
 * subreaper, none can leave its family.
 */
#ifndef PERFORATE_MEASURE_FAMILY_H
#define PERFORATE_MEASURE_FAMILY_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct pf_family_usage {
	uint64_t processes;
	uint64_t resident_bytes;
	double cpu_seconds;
	bool running; /* the main thread of one of them is on a processor, or waits for one */
};

struct pf_family_usage pf_family_usage(void);

/* Kills and reaps every descendant. */
void pf_family_kill(void);

/* Kills ROOT, which need be no child of ours, and all its descendants. */
void pf_family_stop(pid_t root);

/* False for a zombie too. */
bool pf_process_is_alive(pid_t pid);

#endif
