/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Leads from a loop in preprocessed C or C++ back to where it was written. */
#ifndef PERFORATE_TRACE_H
#define PERFORATE_TRACE_H

#include "source/site.h"

struct traced_loop {
	bool is_found;		 /* if not, both positions are those of the preprocessed text */
	source_position keyword; /* perhaps in a macro's definition */
	source_position use;	 /* of that macro, or the keyword again */
	loop_text compiled;	 /* what the preprocessor made of it */
};

/* GIVEN is the front end's position for the loop. */
traced_loop trace_loop(const source_position &given, anchor kind);

#endif
