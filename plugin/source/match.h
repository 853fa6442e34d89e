/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The loops of the unit that a knob and its shape stand for. */
#ifndef PERFORATE_MATCH_H
#define PERFORATE_MATCH_H

#include "options.h"
#include "source/site.h"

typedef std::vector<site *> site_list;

struct match {
	site_list loops;
	bool is_stale; /* a loop that the shape stands for should be in this unit, and is not */
};

match find_match(const request &wanted);

/* Whether LOOP is in the function that the knob names, whatever its tag. */
bool names_function(const request &wanted, const site &loop);

#endif
