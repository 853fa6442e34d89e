/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Values that a loop only accumulates, so that each thread could keep a part. */
#ifndef PERFORATE_REDUCTION_H
#define PERFORATE_REDUCTION_H

#include "parallel/accesses.h"

/* Both give the operator as OpenMP spells it, or NULL if there is no reduction. */

/* Of the variable that PHI, in the header of LOOP, carries. */
const char *find_scalar_reduction(const class loop *loop, const gphi *phi);

/* Of the memory that ACCESSES, which have one address, load and store. */
const char *find_memory_reduction(const class loop *loop,
				  const std::vector<const memory_access *> &accesses);

#endif
