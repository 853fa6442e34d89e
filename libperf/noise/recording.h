/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What record builds left in a directory.  runtime/record.h has the format. */
#ifndef PERFORATE_NOISE_RECORDING_H
#define PERFORATE_NOISE_RECORDING_H

#include <stddef.h>

#include "base/error.h"
#include "runtime/knob.h"
#include "runtime/record.h"

/* Of one loop in one process. */
struct pf_terms_file {
	char *loop; /* as FILE:LINE:COLUMN@FUNCTION */
	const char *bytes;
	size_t size;  /* of the mapping */
	size_t whole; /* up to the end of the last whole record */
};

struct pf_recording {
	struct pf_terms_file *files; /* sorted by their loops */
	size_t count;
};

/* The caller owes a pf_recording_free(), even after a failure. */
bool pf_recording_read(struct pf_recording *recording, const char *directory,
		       struct pf_error *error);
void pf_recording_free(struct pf_recording *recording);

union pf_word {
	double number;
	uint64_t count;
};

struct pf_execution {
	const union pf_word *words;
	size_t length;
	uint64_t iterations;
};

/* Each execution of a loop is as likely to be in it.  It points into its recording. */
struct pf_sample {
	enum pf_pattern pattern;
	unsigned flags;
	struct pf_execution *executions; /* the caller's to free */
	size_t count;
};

/* Of all the loops that KNOB names, without executions whose terms are not finite. */
bool pf_sample_take(struct pf_sample *sample, const struct pf_recording *recording,
		    const struct pf_knob *knob, struct pf_error *error);

#endif
