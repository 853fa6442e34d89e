/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Scales a loop's sums, so that they estimate what all its iterations would have added. */
#include "rewrite/rewrite.h"

static tree dereference(const scaled_sum &sum)
{
	const tree type = build_aligned_type(TREE_TYPE(sum.reference), BITS_PER_UNIT);

	return build2(MEM_REF, type, sum.address,
		      build_zero_cst(reference_alias_ptr_type(sum.reference)));
}

/*
 * "*total" cannot be read ahead of the loop, which may never touch it.  So its
 * address and its first value are caught as the loop stores to it.
 */
static void catch_first_value(const scaled_sum &sum, gimple *store)
{
	gimple_stmt_iterator at = gsi_for_stmt(store);
	const tree place = gimple_get_lhs(store);
	const tree now = new_variable(TREE_TYPE(sum.initial), NULL);
	const tree is_first = new_variable(boolean_type_node, NULL);

	assign_before(&at, now, place);
	assign_before(&at, is_first, operate(EQ_EXPR, sum.address, null_pointer_node));
	gsi_insert_before(&at,
			  gimple_build_assign(sum.initial, COND_EXPR, is_first, now, sum.initial),
			  GSI_SAME_STMT);
	assign_before(&at, sum.address, build_fold_addr_expr(unshare_expr(place)));
}

scaled_sum watch_sum(cursor &at, const loop_analysis &loop, size_t cell_index)
{
	const cell &place = loop.flow.cells[cell_index];

	if (!place.in_memory || (place.variable && DECL_P(place.reference)))
		return {place.reference, emit_value(at, place.reference, "initial"), NULL_TREE};

	const scaled_sum sum = {place.reference,
				emit_value(at, build_zero_cst(cell_type(place)), "initial"),
				emit_value(at, null_pointer_node, "sum_address")};

	for (const size_t store : place.definitions)
		catch_first_value(sum, loop.body.statements[store]);
	return sum;
}

std::vector<scaled_sum> watch_sums(cursor &at, const loop_analysis &loop)
{
	std::vector<scaled_sum> sums;

	for (const size_t index : loop.sums)
		sums.push_back(watch_sum(at, loop, index));
	return sums;
}

/* SIZE * ITERATIONS / KEPT, rounded down. */
static tree scale_size(tree size, tree iterations, tree kept)
{
	const tree wide = fold_convert(uint64_type_node, size);

	if (TYPE_PRECISION(TREE_TYPE(size)) <= 32)
		return operate(TRUNC_DIV_EXPR, operate(MULT_EXPR, wide, iterations), kept);

	const tree whole = operate(MULT_EXPR, operate(TRUNC_DIV_EXPR, wide, kept), iterations);
	const tree rest = operate(MULT_EXPR, operate(TRUNC_MOD_EXPR, wide, kept), iterations);

	return operate(PLUS_EXPR, whole, operate(TRUNC_DIV_EXPR, rest, kept));
}

/* Unsigned throughout, so a result that does not fit wraps around rather than overflows. */
static tree scale_integer(cursor &at, tree now, tree initial, tree iterations, tree kept)
{
	const tree fell = operate(LT_EXPR, now, initial);
	const tree start = fold_convert(unsigned_type_for(TREE_TYPE(now)), initial);
	const tree rise = operate(MINUS_EXPR, fold_convert(TREE_TYPE(start), now), start);
	const tree size =
		emit_choice(at, fell, fold_build1(NEGATE_EXPR, TREE_TYPE(rise), rise), rise);
	const tree scaled = emit_value(at, scale_size(size, iterations, kept));

	return emit_choice(at, fell, operate(MINUS_EXPR, start, scaled),
			   operate(PLUS_EXPR, start, scaled));
}

/* A sum that was infinite all along stays so. */
static tree scale_real(cursor &at, tree now, tree initial, tree iterations, tree kept)
{
	const tree factor = emit_value(
		at, operate(RDIV_EXPR, fold_convert(double_type_node, iterations), kept));
	const tree scaled = operate(MULT_EXPR, operate(MINUS_EXPR, now, initial), factor);

	return emit_choice(at, operate(NE_EXPR, now, initial), operate(PLUS_EXPR, initial, scaled),
			   now);
}

static cursor emit_if_touched(cursor &at, const scaled_sum &sum)
{
	return emit_if(at, sum.address ? operate(NE_EXPR, sum.address, null_pointer_node)
				       : boolean_true_node);
}

static tree place_of(const scaled_sum &sum)
{
	return sum.address ? dereference(sum) : sum.reference;
}

/* Two pointers may lead to one sum; so all are read first, and the one first added to is stored
 * last. */
void scale_sums(cursor &at, const std::vector<scaled_sum> &sums, tree iterations, tree kept)
{
	iterations = emit_value(at, iterations, "iterations");
	kept = emit_value(at, kept, "kept");

	cursor some_kept = emit_if(at, operate(NE_EXPR, kept, uint64_t{0}));
	cursor some_skipped = emit_if(some_kept, operate(NE_EXPR, kept, iterations));
	std::vector<tree> results;

	for (const scaled_sum &sum : sums) {
		cursor here = emit_if_touched(some_skipped, sum);
		const tree now = emit_value(here, place_of(sum));
		const auto scale = INTEGRAL_TYPE_P(TREE_TYPE(now)) ? scale_integer : scale_real;

		results.push_back(scale(here, now, sum.initial, iterations, kept));
	}
	for (size_t i = sums.size(); i-- > 0;) {
		cursor here = emit_if_touched(some_skipped, sums[i]);

		emit_assign(here, place_of(sums[i]), results[i]);
	}
}
