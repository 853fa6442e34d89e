/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Private copies of a tree, and their cheap repair after a program has run in them. */
#ifndef PERFORATE_MEASURE_MIRROR_H
#define PERFORATE_MEASURE_MIRROR_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

struct pf_mirror_options {
	const char *const *skipped_names; /* entries of these names are left out */
	size_t skipped_count;
	const char *const *markers; /* so is a directory that holds a file of one of these */
	size_t marker_count;
	uint64_t max_bytes; /* 0: no limit */
	uint64_t max_files;
	bool keeps_links; /* as they are, wherever they lead */
};

/*
 * Makes COPY equal to SOURCE, a file or a directory, writing only what differs
 * in size, time or mode.  No link in COPY leads back to the original: a link
 * within the tree becomes relative, and one out of it is replaced by its
 * target.  Devices, pipes and sockets are left out, as are the files that take
 * our own stdout and stderr: a log is no part of the tree it happens to be in.
 */
bool pf_mirror(const char *source, const char *copy, const struct pf_mirror_options *options,
	       struct pf_error *error);

/* Removes PATH and all below it, whatever their modes.  A missing PATH is no error. */
bool pf_remove_tree(const char *path, struct pf_error *error);

#endif
