/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A second copy of a loop, with the same exits.  GCC's own copying needs SSA form. */
#ifndef PERFORATE_DUPLICATE_H
#define PERFORATE_DUPLICATE_H

#include "analysis/body.h"

struct duplicate {
	basic_block preheader; /* nothing leads to it yet */
	std::map<class loop *, class loop *> loops;
	std::map<basic_block, basic_block> blocks;
	std::map<edge, edge> edges;
	std::map<gimple *, gimple *> statements;
};

/* A handler belongs to one place in the code. */
bool catches_exceptions(const loop_body &body);

duplicate duplicate_body(const loop_body &body);

/* Makes BODY, of the loop that was copied or of one inside it, describe the copy. */
void move_to_duplicate(loop_body &body, const duplicate &copy);

#endif
