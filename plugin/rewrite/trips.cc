/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The code that computes a trip count.  All of it is unsigned, so none of it can overflow. */
#include "analysis/evolution.h"
#include "rewrite/rewrite.h"

passes emit_passes(cursor &at, const counted_exit &count)
{
	const tree wide = counting_type(TREE_TYPE(count.low));
	const tree low = emit_value(at, count.low, "low"),
		   high = emit_value(at, count.high, "high");
	const tree any = operate(count.relation, low, high);
	tree distance = operate(MINUS_EXPR, fold_convert(wide, high), low);
	tree closing = count.closing;

	if (TREE_CODE(closing) != INTEGER_CST) {
		closing = emit_value(at, closing, "closing");
		if (count.relation == NE_EXPR) {
			const tree backward = operate(
				LT_EXPR, fold_convert(signed_type_for(wide), closing), uint64_t{0});

			distance = emit_choice(at, backward,
					       fold_build1(NEGATE_EXPR, wide, distance), distance);
			closing = emit_choice(at, backward, fold_build1(NEGATE_EXPR, wide, closing),
					      closing);
		}
		/* A counter that stands still is as good as one that is slow. */
		closing = operate(MAX_EXPR, closing, 1);
	}
	if (count.wraps_down)
		distance = fold_convert(wide, low);
	else if (count.relation != LE_EXPR)
		distance = operate(MINUS_EXPR, distance, 1);

	const tree last = operate(TRUNC_DIV_EXPR, distance, closing);
	const bool is_narrow = TYPE_PRECISION(wide) < TYPE_PRECISION(unsigned_type_node);

	return {any, is_narrow ? fold_convert(unsigned_type_node, last) : last};
}

tree emit_trips(cursor &at, const loop_analysis &loop)
{
	tree trips = NULL_TREE;

	for (const counted_exit &count : loop.counts) {
		const passes through = emit_passes(at, count);
		const tree whole =
			operate(PLUS_EXPR, fold_convert(uint64_type_node, through.last), 1);
		const tree own =
			operate(PLUS_EXPR,
				emit_choice(at, through.any, whole, constant(uint64_type_node, 0)),
				count.is_iteration);

		trips = trips ? operate(MIN_EXPR, trips, own) : own;
	}
	return trips ? emit_value(at, trips, "trips") : NULL_TREE;
}
