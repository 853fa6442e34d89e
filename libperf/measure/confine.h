/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Keeps a command from changing any file but those in its own folders.
 *
 * In a mount namespace, every other mount is made read-only and then covered by overlays.  The
 * command may write there as it likes, but only it sees the result, which is saved for the next
 * command to start from.  Where the kernel has no such overlays, or only Landlock, those writes
 * fail.  This guards against accidents, and is no boundary against a hostile program.
 */
#ifndef PERFORATE_MEASURE_CONFINE_H
#define PERFORATE_MEASURE_CONFINE_H

#include <stddef.h>

#include "base/error.h"

#define PF_MOST_WRITABLE 64

enum pf_barrier {
	PF_NO_BARRIER,
	PF_LANDLOCK,
	PF_READ_ONLY_MOUNTS,
	PF_OVERLAYS,
};

struct pf_confinement {
	enum pf_barrier barrier;
	const char *writable[PF_MOST_WRITABLE]; /* canonical */
	size_t writable_count;
	const char *outside; /* in a writable folder: holds /a/b as a/b, if an overlay got that */
	int rules;	     /* Landlock's, or -1; set by pf_confinement_prepare() */
};

/* The best that this process can set up.  SCRATCH is a folder to try it in. */
enum pf_barrier pf_best_barrier(const char *scratch);

/* In turn: by the command's parent; by the command, once its output is open; by the parent. */
bool pf_confinement_prepare(struct pf_confinement *confinement, struct pf_error *error);
bool pf_confinement_enter(const struct pf_confinement *confinement, struct pf_error *error);
bool pf_confinement_save(const struct pf_confinement *confinement, struct pf_error *error);

#endif
