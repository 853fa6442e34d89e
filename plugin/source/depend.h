/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the preprocessor passes on about a plan: to make, and to a compiler that runs later. */
#ifndef PERFORATE_DEPEND_H
#define PERFORATE_DEPEND_H

#include "gcc-compat.h"

/* Lists each plan among the dependencies that -M, -MD and their like write. */
void cooperate_with_preprocessor(const plugin_name_args *plugin);

/* Adds to that list.  It must be called before the source is read. */
void add_dependency(const std::string &path);

#endif
