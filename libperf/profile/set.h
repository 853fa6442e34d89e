/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A hash set that keeps copies of its items.  They never move, and are freed with it. */
#ifndef PERFORATE_PROFILE_SET_H
#define PERFORATE_PROFILE_SET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* An empty one is all zeros. */
struct pf_set {
	struct pf_set_slot *slots;
	size_t capacity; /* 0, or a power of two */
	size_t count;
	struct pf_set_block *block; /* the newest of those that hold the items */
};

/*
 * Returns the item that IS_SAME as KEY, or else adds a copy of KEY's SIZE bytes, which
 * shows in the set's count.  NULL if memory ran out.
 */
void *pf_set_add(struct pf_set *set, const void *key, size_t size, uint64_t hash,
		 bool (*is_same)(const void *item, const void *key));
void pf_set_free(struct pf_set *set);

/* Folds WORD into HASH. */
static inline uint64_t pf_hash(uint64_t hash, uint64_t word)
{
	hash = (hash ^ word) * 0x9e3779b97f4a7c15;
	return hash ^ hash >> 32;
}

#endif
