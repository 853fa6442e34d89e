/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/array.h"

#include <stdlib.h>

void *pf_array_grow(void *items, size_t count, size_t size)
{
	/* The capacity doubles, so an array can only be full at a power of two. */
	if (count & (count - 1))
		return items;
	return reallocarray(items, count ? 2 * count : 1, size);
}
