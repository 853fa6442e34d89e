/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/set.h"

#include <stdlib.h>
#include <string.h>

enum {
	FIRST_CAPACITY = 64,
	BLOCK_WORDS = 8192,
};

struct pf_set_slot {
	uint64_t hash;
	void *item;
};

struct pf_set_block {
	struct pf_set_block *previous;
	size_t used;
	uint64_t words[];
};

static void *allocate(struct pf_set *set, size_t size)
{
	const size_t words = (size + sizeof(uint64_t) - 1) / sizeof(uint64_t);

	if (!set->block || set->block->used + words > BLOCK_WORDS) {
		const size_t room = words > BLOCK_WORDS ? words : BLOCK_WORDS;
		struct pf_set_block *const block = malloc(sizeof(*block) + room * sizeof(uint64_t));

		if (!block)
			return NULL;
		block->previous = set->block;
		block->used = 0;
		set->block = block;
	}
	set->block->used += words;
	return set->block->words + set->block->used - words;
}

static bool grow(struct pf_set *set)
{
	const size_t capacity = set->capacity ? 2 * set->capacity : FIRST_CAPACITY;
	struct pf_set_slot *const slots = calloc(capacity, sizeof(*slots));

	if (!slots)
		return false;
	for (size_t i = 0; i < set->capacity; i++) {
		if (!set->slots[i].item)
			continue;

		size_t at = set->slots[i].hash & (capacity - 1);

		while (slots[at].item)
			at = (at + 1) & (capacity - 1);
		slots[at] = set->slots[i];
	}
	free(set->slots);
	set->slots = slots;
	set->capacity = capacity;
	return true;
}

void *pf_set_add(struct pf_set *set, const void *key, size_t size, uint64_t hash,
		 bool (*is_same)(const void *item, const void *key))
{
	if (set->count >= set->capacity / 5 * 4 && !grow(set))
		return NULL;

	const size_t mask = set->capacity - 1;
	size_t at = hash & mask;

	for (; set->slots[at].item; at = (at + 1) & mask)
		if (set->slots[at].hash == hash && is_same(set->slots[at].item, key))
			return set->slots[at].item;

	void *const item = allocate(set, size);

	if (!item)
		return NULL;
	set->slots[at] = (struct pf_set_slot){hash, memcpy(item, key, size)};
	set->count++;
	return item;
}

void pf_set_free(struct pf_set *set)
{
	while (set->block) {
		struct pf_set_block *const previous = set->block->previous;

		free(set->block);
		set->block = previous;
	}
	free(set->slots);
}
