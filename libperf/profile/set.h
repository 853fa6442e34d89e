/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A set that keeps copies of its items.  They never move, and are freed with it. */
#ifndef PERFORATE_PROFILE_SET_H
#define PERFORATE_PROFILE_SET_H

#include <stddef.h>

/* An empty one is all zeros. */
struct pf_set {
	void *root;
	size_t count;
};

/*
 * Returns the item that equals KEY, or else adds a copy of KEY's SIZE bytes, which
 * shows in the set's count.  NULL if memory ran out.
 */
void *pf_set_add(struct pf_set *set, const void *key, size_t size,
		 int (*compare)(const void *, const void *));
void pf_set_free(struct pf_set *set);

#endif
