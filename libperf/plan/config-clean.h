/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Private to config*.c. */
#ifndef PERFORATE_PLAN_CONFIG_CLEAN_H
#define PERFORATE_PLAN_CONFIG_CLEAN_H

#include "plan/config.h"

/*
 * Sets *CLEAN to the text that libconfig may read in place of PATH, and fills in
 * the files and origins of CONFIG.  The caller frees all three, even on failure.
 */
bool pf_config_clean(struct pf_config *config, const char *path, char **clean,
		     struct pf_error *error);

#endif
