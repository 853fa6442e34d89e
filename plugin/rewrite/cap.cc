/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A cap needs no trip count, and no exit that is independent of the work:
 *
 *	while (error > tolerance)	left = N + 1;
 *		error = refine();	while (error > tolerance && --left)
 *						error = refine();
 */
#include "rewrite/rewrite.h"

void cap_loop(const loop_analysis &loop, cursor &ahead, tree iterations)
{
	const loop_body &body = loop.body;

	/* Without a cap the countdown starts at 0, and takes 2^64 passes to get there again. */
	const tree left = emit_value(
		ahead,
		loop.cap.leads ? operate(PLUS_EXPR, iterations, operate(MIN_EXPR, iterations, 1))
			       : iterations,
		"left");

	for (const staying_branch &way : loop.cap.ways_on) {
		const basic_block test = body.blocks[way.block].block;
		cursor at = cursor_on_edge(EDGE_SUCC(test, !(EDGE_SUCC(test, 0)->flags & way.flag)),
					   ahead.location);

		emit_assign(at, left, operate(MINUS_EXPR, left, 1));
		emit_branch(at, operate(EQ_EXPR, left, uint64_t{0}),
			    body.exits[loop.cap.exit].out->dest);
	}
}
