/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which file a knob means.  It has only the end of a path, since a tree may be anywhere. */
#ifndef PERFORATE_FILES_H
#define PERFORATE_FILES_H

#include "options.h"

/* The files of this unit that the knob names. */
const std::vector<std::string> &named_files(const request &wanted);

/* Whether the input has too little of FILE's path to show that the knob names it. */
bool is_in_doubt(const request &wanted, const std::string &file);

/* Whether FILE has the text of the planned loop anywhere, compiled or not. */
bool has_planned_text(const request &wanted, const std::string &file);

/*
 * Another file that the knob fits better than FILE, or as well, and that has such a loop; or "".
 * No unit sees the others of its build, so this looks in the folders around FILE.
 */
std::string find_rival(const request &wanted, const std::string &file);

bool is_same_file(const std::string &path, const std::string &other);

#endif
