/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The whole of a file or a pipe, in memory. */
#ifndef PERFORATE_BASE_BYTES_H
#define PERFORATE_BASE_BYTES_H

#include <stddef.h>

#include "base/error.h"

/* DATA has room for a terminator after LENGTH. */
struct pf_bytes {
	char *data;
	size_t length;
};

/*
 * Reads PATH, or standard input if that is NULL, of at most LIMIT bytes.  The
 * caller frees the data even after a failure.
 */
bool pf_bytes_read(struct pf_bytes *bytes, const char *path, size_t limit, struct pf_error *error);

/* What messages call PATH. */
const char *pf_input_name(const char *path);

#endif
