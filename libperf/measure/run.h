/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Runs a command that may do anything, under limits, and leaves none of its processes behind. */
#ifndef PERFORATE_MEASURE_RUN_H
#define PERFORATE_MEASURE_RUN_H

#include <stdint.h>
#include <sys/types.h>

#include "measure/confine.h"

/* What a run used or may use, all its processes together.  As a limit, 0 means none. */
struct pf_resources {
	double seconds;
	double cpu_seconds;
	uint64_t memory_bytes;
	uint64_t output_bytes; /* growth of the sandbox */
	uint64_t processes;
};

struct pf_run {
	char *const *argv;
	const char *directory;	 /* NULL: the current one */
	const char *sandbox;	 /* the directory whose growth counts as output, or NULL */
	const char *stdin_path;	 /* NULL: /dev/null, here and below */
	const char *stdout_path; /* appended to, so that it may also be stderr_path */
	const char *stderr_path;
	pid_t owner; /* the run is abandoned when this process ends; 0: none */
	struct pf_resources limits;
	bool ends_if_paused; /* as when its job is suspended, which spoils its times */
	struct pf_confinement confinement; /* with a barrier, all paths must be absolute */
};

enum pf_ending {
	PF_EXITED,
	PF_SIGNALLED,
	PF_OUT_OF_TIME,
	PF_OUT_OF_MEMORY,
	PF_OUT_OF_OUTPUT,
	PF_OUT_OF_PROCESSES,
	PF_PAUSED,
};

struct pf_run_result {
	enum pf_ending ending;
	int code; /* the exit status or the signal */
	struct pf_resources used;
	double asleep_seconds;	/* sampled: waiting for anything but a processor */
	double crowded_seconds; /* see pf_crowding() */
};

/* Fails only for what says nothing of the command: no start, no owner left, or a full disk. */
bool pf_run(const struct pf_run *run, struct pf_run_result *result, struct pf_error *error);

#endif
