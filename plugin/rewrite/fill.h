/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Holding and interpolating what skipped iterations would have stored. */
#ifndef PERFORATE_FILL_H
#define PERFORATE_FILL_H

#include "rewrite/rewrite.h"

/* Addresses are integers here.  An element is a row whose first and last addresses are the same. */
struct filled_row {
	const filled_cell &cell;
	tree first, last; /* in this pass; "first" is 0 until it has stored */
	tree source,
		extent; /* of the last kept pass that has: its first, and from there to its last */
	tree stride;	/* these are only for interpolation: between neighbours in a row, */
	tree is_irregular;    /* whether this pass has had another, */
	tree gap, gap_length; /* and the first address of each pass since the source, or 0 */
};

struct filler {
	const loop_analysis &loop;
	std::vector<filled_row> rows;
	tree interpolates; /* a condition */
};

/* LONGEST_GAP is 0 for a knob that only holds. */
filler start_filling(cursor &ahead, const loop_analysis &loop, uint32_t longest_gap,
		     tree interpolates);

/* A skeleton that also fills. */
skeleton build_filling_skeleton(const filler &state);

void end_kept_pass(cursor &at, const filler &state);

#endif
