/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The mount namespace of a confined command; see confine.h. */
#ifndef PERFORATE_MEASURE_NAMESPACE_H
#define PERFORATE_MEASURE_NAMESPACE_H

#include "measure/confine.h"

/* Moves this process into it.  The current directory is then stale, and must be entered anew. */
bool pf_namespace_enter(const struct pf_confinement *confinement, struct pf_error *error);

/* Copies what the overlays hold to the folder "outside". */
bool pf_namespace_save(const struct pf_confinement *confinement, struct pf_error *error);

#endif
