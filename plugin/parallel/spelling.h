/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The user's names for what is left of variables, arrays and functions in SSA form. */
#ifndef PERFORATE_SPELLING_H
#define PERFORATE_SPELLING_H

#include "gcc-compat.h"

/* Of an SSA name, a variable, a reference, or what a pointer leads into.  "" if it has none. */
std::string spell(tree operand);

/* The same for the result of PHI, which may have only its arguments' name. */
std::string spell_phi(const gphi *phi);

std::string spell_callee(const gcall *call);

/* The pointer from which POINTER is computed by a copy or an offset, or NULL. */
tree pointer_source(tree pointer);

#endif
