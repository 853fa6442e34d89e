/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Makes the sampled costs of a file add up.  Private to this folder. */
#ifndef PERFORATE_PROFILE_RECONCILE_H
#define PERFORATE_PROFILE_RECONCILE_H

#include "profile/file.h"

/*
 * Sets the cost and self of FILE's contexts, and adds to NANOSECONDS the time of the
 * process by each clock.  Returns false if memory ran out.
 */
bool pf_reconcile(struct pf_profile_file *file, double nanoseconds[PF_CLOCK_COUNT]);

#endif
