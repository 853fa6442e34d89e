/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Trees as C or C++.  Each function gives "" for what the source has no words for. */
#ifndef PERFORATE_PATCH_SPELL_H
#define PERFORATE_PATCH_SPELL_H

#include "gcc-compat.h"

/* Without its own "const". */
std::string spell_type(tree type);

/* "long", where that has 64 bits. */
std::string wide_type();

/* "TYPE NAME", or "TYPE *NAME". */
std::string declare(const std::string &type, const std::string &name);

/* A variable, a field or an element. */
std::string spell_place(tree place);

/* An integer expression; a pointer's value counts as an unsigned integer. */
std::string spell_number(tree value);

/* The shortest that reads back the same, with a point or an exponent. */
std::string spell_real(double value, bool is_float);

/* What holds in the current instance of a template, and in no other. */
std::string spell_instance();

#endif
