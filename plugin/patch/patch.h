/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Knobs as edits of the source.  Each is written where it is applied, from the same analysis and
 * before the code is changed.  scripts/lib/patch joins the edits of all units, and proves them.
 */
#ifndef PERFORATE_PATCH_H
#define PERFORATE_PATCH_H

#include "analysis/analysis.h"
#include "analysis/uses.h"

void patch_loop(const loop_analysis &loop);
void patch_constants(const use_table &uses);
void patch_call(const gcall *call, const token_site &site);
void patch_function(const token_site &site);

/* Adds this unit's edits to the file; scripts/lib/patch/edit.awk has the columns. */
void write_edits(const char *path);

#endif
