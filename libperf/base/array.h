/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Arrays that grow at their end, and need no capacity kept beside their count. */
#ifndef PERFORATE_BASE_ARRAY_H
#define PERFORATE_BASE_ARRAY_H

#include <stddef.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

/*
 * Returns ITEMS, perhaps moved, with room for one more than COUNT items of SIZE
 * bytes.  ITEMS is NULL at first and grows by no other means.  If memory runs
 * out, the result is NULL and ITEMS is as it was.
 */
void *pf_array_grow(void *items, size_t count, size_t size);

#endif
