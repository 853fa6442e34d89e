/* SPDX-License-Identifier: MIT */
/* Output that leaves no trace in the host. */
#ifndef PERFORATE_RUNTIME_WRITER_H
#define PERFORATE_RUNTIME_WRITER_H

#include "runtime/knob.h"

#include <linux/limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Text that goes to a file or, without one, stays in the buffer. */
struct writer {
	long descriptor;
	long error; /* the first, as a negated errno value */
	size_t length;
	char buffer[PATH_MAX];
};

struct file_identity {
	uint64_t device;
	uint64_t inode;
};

struct held_signals {
	uint64_t mask;
	uint64_t pending;
};

void pf_start_writer(struct writer *writer, long descriptor);
void pf_flush_writer(struct writer *writer);
void pf_put_char(struct writer *writer, char c);
void pf_put_string(struct writer *writer, const char *string);
void pf_put_text(struct writer *writer, struct pf_text text);
void pf_put_number(struct writer *writer, char separator, uint64_t number);

/* All zero if DESCRIPTOR is not open. */
struct file_identity pf_identify_file(long descriptor);

/* Whether DESCRIPTOR is still the file EXPECTED, and takes a line without blocking. */
bool pf_takes_warning(long descriptor, struct file_identity expected);

/* Between these two, a failed write sends the host no signal. */
struct held_signals pf_hold_write_signals(void);
void pf_drop_write_signals(struct held_signals held);

/* A line on stderr, and no signal if that is closed. */
void pf_put_warning(const char *opening, struct pf_text subject, const char *cause);

#endif
