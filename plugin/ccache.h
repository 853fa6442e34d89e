/* SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef PERFORATE_CCACHE_H
#define PERFORATE_CCACHE_H

#include "gcc-compat.h"

/* If ccache started this compiler, makes sure that it never reuses a stale object. */
void cooperate_with_ccache(const plugin_name_args *plugin);

#endif
