/* SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef PERFORATE_CACHE_H
#define PERFORATE_CACHE_H

#include "gcc-compat.h"

/* If ccache or sccache started this compiler, makes sure that it never reuses a stale object. */
void cooperate_with_caches(const plugin_name_args *plugin);

#endif
