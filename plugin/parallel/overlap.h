/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Whether two accesses can touch the same memory in different iterations of a loop. */
#ifndef PERFORATE_OVERLAP_H
#define PERFORATE_OVERLAP_H

#include "parallel/symbolic.h"

/* True is a proof that they cannot. */
bool stay_apart(symbolic_nest &nest, const memory_access &a, const memory_access &b);

/* How many iterations lie between A and B at the same address; 0 if that is not plain. */
unsigned HOST_WIDE_INT dependence_distance(symbolic_nest &nest, const memory_access &a,
					   const memory_access &b);

#endif
