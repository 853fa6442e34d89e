/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tells when two files come from different builds.  Private to this folder. */
#ifndef PERFORATE_PROFILE_BUILDS_H
#define PERFORATE_PROFILE_BUILDS_H

#include "profile/file.h"

struct pf_builds {
	void *sources; /* a tree of <search.h> */
};

/* Checks FILE against those before it, and remembers it.  It reorders FILE's units. */
bool pf_builds_admit(struct pf_builds *builds, struct pf_profile_file *file,
		     struct pf_error *error);
void pf_builds_free(struct pf_builds *builds);

#endif
