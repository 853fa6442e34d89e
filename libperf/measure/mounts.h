/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The table of mounts, as this process sees it. */
#ifndef PERFORATE_MEASURE_MOUNTS_H
#define PERFORATE_MEASURE_MOUNTS_H

#include <stdbool.h>
#include <stddef.h>

struct pf_mount {
	char *path;
	unsigned long flags; /* those that a remount must repeat, and MS_RDONLY */
	bool is_local;	     /* ordinary files, on this machine */
	bool is_kernels;     /* no files of a user: /proc, or an automounter's trigger */
};

/* Each path once, as its topmost mount has it. */
struct pf_mounts {
	struct pf_mount *items;
	size_t count;
};

/* A failure leaves its cause in errno.  The caller owes a pf_mounts_free() even then. */
bool pf_mounts_read(struct pf_mounts *mounts);
void pf_mounts_free(struct pf_mounts *mounts);

/* The one that PATH is the top of, and the one that it lies on; or NULL. */
struct pf_mount *pf_mount_at(const struct pf_mounts *mounts, const char *path);
const struct pf_mount *pf_mount_of(const struct pf_mounts *mounts, const char *path);

bool pf_has_mounts_below(const struct pf_mounts *mounts, const char *path);

#endif
