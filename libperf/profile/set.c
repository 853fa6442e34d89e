/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/set.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

void *pf_set_add(struct pf_set *set, const void *key, size_t size,
		 int (*compare)(const void *, const void *))
{
	void *const *const found = tfind(key, &set->root, compare);

	if (found)
		return *found;

	void *const item = malloc(size);

	if (!item || !tsearch(memcpy(item, key, size), &set->root, compare)) {
		free(item);
		return NULL;
	}
	set->count++;
	return item;
}

void pf_set_free(struct pf_set *set)
{
	tdestroy(set->root, free);
}
