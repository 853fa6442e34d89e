/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Whether the iterations of a loop in SSA form could run in any order. */
#ifndef PERFORATE_DEPENDENCE_H
#define PERFORATE_DEPENDENCE_H

#include "gcc-compat.h"

/* Of all that is found in a loop, the last in this order is its hint. */
enum hint_kind {
	HINT_INDEPENDENT,
	HINT_REDUCTION,
	HINT_UNKNOWN,
	HINT_DEPENDENT,
};

struct hint {
	hint_kind kind;
	std::string detail;
};

/* Needs preheaders, simple latches, recorded exits, dominators and scalar evolutions. */
hint judge_dependences(class loop *loop);

#endif
