/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How the units and loops of a file enter a profile.  Private to this folder. */
#ifndef PERFORATE_PROFILE_MERGE_H
#define PERFORATE_PROFILE_MERGE_H

#include "profile/profile.h"

#define compare_numbers(a, b) (((a) > (b)) - ((a) < (b)))

static inline void pf_add_count(uint64_t *total, uint64_t count)
{
	if (__builtin_add_overflow(*total, count, total))
		*total = UINT64_MAX;
}

/* These return what the profile now holds, or NULL if memory ran out. */
const char *pf_profile_intern(struct pf_profile *profile, const char *string);
const char *pf_profile_add_unit(struct pf_profile *profile, const char *directory,
				const char *source);
struct pf_profile_loop *pf_profile_add_loop(struct pf_profile *profile, const char *unit,
					    const struct pf_profile_loop *copy);

/* The most cautious of the copies' hints stands.  Returns false if memory ran out. */
bool pf_profile_add_hint(struct pf_profile *profile, struct pf_profile_loop *loop,
			 enum pf_hint hint, const char *detail);

void pf_profile_rank(struct pf_profile *profile);

#endif
