/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * GCC's dependence tests go subscript by subscript, and need constant strides.  They
 * cannot see that the rows of
 *
 *	for (i = 0; i < m; i++)
 *		for (j = 0; j < n; j++)
 *			a[i * n + j] = ...;
 *
 * are disjoint, so the range of addresses that each iteration covers is compared first.
 */
#include "parallel/overlap.h"

namespace
{

/* The bytes from LOW up to, but without, HIGH. */
struct extent {
	polynomial low;
	polynomial high;
};

} // namespace

static void note_natural(const symbolic_nest &nest, const polynomial &value, symbol_set &naturals)
{
	for (const auto &[term, coefficient] : value.terms)
		if (term.size() == 1 && coefficient > 0 &&
		    is_natural(number(coefficient) * variable(term[0]) - value, nest.naturals))
			naturals.insert(term[0]);
}

/* That an access within "for (j = 0; j < n; j++)" runs at all shows that n is positive. */
static void add_naturals(symbolic_nest &nest, const memory_access &access, symbol_set &naturals)
{
	const basic_block block = gimple_bb(access.statement);

	for (class loop *loop = block->loop_father; loop != loop_outer(nest.loop);
	     loop = loop_outer(loop))
		note_natural(nest, last_iteration(nest, loop, block), naturals);
	if (access.size)
		note_natural(nest, value_of(nest, access.size), naturals);
}

/* The highest or lowest VALUE at BLOCK, over all iterations of the loops within OUTSIDE. */
static polynomial extreme(symbolic_nest &nest, polynomial value, bool highest, basic_block block,
			  const class loop *outside, const symbol_set &naturals)
{
	for (class loop *loop = block->loop_father; loop != outside; loop = loop_outer(loop)) {
		const symbol counter = counter_of(nest, loop);
		const polynomial step = slope(value, counter);
		const bool rises = is_natural(step, naturals);

		if (step == number(0))
			continue;
		if (!rises && !is_natural(number(0) - step, naturals))
			return polynomial();
		value = value - step * variable(counter);
		if (rises == highest)
			value = value + step * last_iteration(nest, loop, block);
	}

	/* What is left of an inner loop is the final value of its counter. */
	for (const auto &[loop, counter] : nest.counters)
		if (loop != outside && !(slope(value, counter) == number(0)))
			return polynomial();
	return value;
}

static extent find_extent(symbolic_nest &nest, const memory_access &access,
			  const class loop *outside, const symbol_set &naturals)
{
	const basic_block block = gimple_bb(access.statement);
	const polynomial start = address_of(nest, access);
	const polynomial end = start + (access.size ? value_of(nest, access.size) : polynomial());

	return {extreme(nest, start, false, block, outside, naturals),
		extreme(nest, end, true, block, outside, naturals)};
}

/* Whether LATER, in every later iteration, is wholly above or wholly below EARLIER. */
static bool moves_clear(const extent &earlier, const extent &later, symbol counter,
			const symbol_set &naturals)
{
	const polynomial rise = slope(later.low, counter);
	const polynomial fall = number(0) - slope(later.high, counter);

	return (is_natural(rise, naturals) &&
		is_natural(later.low + rise - earlier.high, naturals)) ||
	       (is_natural(fall, naturals) &&
		is_natural(earlier.low - later.high + fall, naturals));
}

static bool ranges_stay_apart(symbolic_nest &nest, const memory_access &a, const memory_access &b)
{
	const symbol counter = counter_of(nest, nest.loop);
	symbol_set naturals;

	if (!address_of(nest, a).known || !address_of(nest, b).known)
		return false;
	add_naturals(nest, a, naturals);
	add_naturals(nest, b, naturals);
	naturals.insert(nest.naturals.begin(), nest.naturals.end());

	extent first = find_extent(nest, a, nest.loop, naturals);
	extent second = find_extent(nest, b, nest.loop, naturals);

	if (moves_clear(first, second, counter, naturals) &&
	    moves_clear(second, first, counter, naturals))
		return true;
	first = find_extent(nest, a, loop_outer(nest.loop), naturals);
	second = find_extent(nest, b, loop_outer(nest.loop), naturals);
	return is_natural(first.low - second.high, naturals) ||
	       is_natural(second.low - first.high, naturals);
}

/* Whether WAY is taken only when VALUE is not 0. */
static bool rules_out_zero(edge way, tree value)
{
	const gcond *test = safe_dyn_cast<gcond *>(gsi_stmt(gsi_last_bb(way->src)));

	if (!test)
		return single_pred_p(way->src) && rules_out_zero(single_pred_edge(way->src), value);
	return gimple_cond_lhs(test) == value && integer_zerop(gimple_cond_rhs(test)) &&
	       gimple_cond_code(test) == (way->flags & EDGE_TRUE_VALUE ? NE_EXPR : EQ_EXPR);
}

/* GCC 11 does not see this of "stride != 0 ? stride : 1". */
static bool is_nonzero(tree name)
{
	gphi *phi = dyn_cast<gphi *>(SSA_NAME_DEF_STMT(name));

	if (tree_expr_nonzero_p(name))
		return true;
	for (unsigned i = 0; phi && i < gimple_phi_num_args(phi); i++)
		if (!integer_nonzerop(gimple_phi_arg_def(phi, i)) &&
		    !rules_out_zero(gimple_phi_arg_edge(phi, i), gimple_phi_arg_def(phi, i)))
			return false;
	return phi != NULL;
}

/* One element at a stride that is not 0, of either sign: a Fortran array of assumed shape. */
static bool is_strided_element(symbolic_nest &nest, const memory_access &a, const memory_access &b)
{
	const symbol counter = counter_of(nest, nest.loop);
	const polynomial address = address_of(nest, a), step = slope(address, counter);

	if (!(address == address_of(nest, b)) || step.terms.size() != 1 ||
	    !is_fixed(nest, address - step * variable(counter)) || !is_fixed(nest, step))
		return false;

	const auto &[term, coefficient] = *step.terms.begin();

	for (const symbol factor : term)
		if (!nest.symbols[factor] || !is_nonzero(nest.symbols[factor]))
			return false;
	for (const tree size : {a.size, b.size})
		if (!tree_fits_uhwi_p(size) || tree_to_uhwi(size) > absu_hwi(coefficient))
			return false;
	return true;
}

static bool may_wrap(tree evolution)
{
	const tree type = TREE_TYPE(evolution);

	return TYPE_PRECISION(type) < TYPE_PRECISION(sizetype) &&
	       (TYPE_PRECISION(type) < INT_TYPE_SIZE || !TYPE_OVERFLOW_UNDEFINED(type));
}

/* Whether a subscript that both accesses have takes a new value in each iteration of LOOP. */
static bool shares_moving_subscript(const data_dependence_relation *relation, class loop *loop)
{
	const data_reference *first = DDR_A(relation);
	const tree object_size = TYPE_SIZE_UNIT(TREE_TYPE(DR_BASE_OBJECT(first)));

	for (const subscript *both : DDR_SUBSCRIPTS(relation)) {
		const tree index = SUB_ACCESS_FN(both, 0);

		if (TREE_CODE(index) != POLYNOMIAL_CHREC || get_chrec_loop(index) != loop ||
		    !eq_evolutions_p(index, SUB_ACCESS_FN(both, 1)) ||
		    !evolution_function_is_invariant_p(CHREC_LEFT(index), loop->num) ||
		    !integer_nonzerop(CHREC_RIGHT(index)) || may_wrap(index))
			continue;

		/* The last is in bytes if a pointer moves, and the objects it meets may overlap. */
		if (!DR_UNCONSTRAINED_BASE(first) ||
		    both != DDR_SUBSCRIPTS(relation)[DDR_NUM_SUBSCRIPTS(relation) - 1] ||
		    (tree_fits_uhwi_p(object_size) &&
		     tree_to_uhwi(object_size) <= absu_hwi(int_cst_value(CHREC_RIGHT(index)))))
			return true;
	}
	return false;
}

static data_reference *describe(class loop *loop, const memory_access &access)
{
	return create_data_ref(loop_preheader_edge(loop), loop_containing_stmt(access.statement),
			       access.reference, access.statement, !access.writes, false);
}

static bool subscripts_stay_apart(class loop *loop, const memory_access &a, const memory_access &b)
{
	for (const memory_access *access : {&a, &b})
		if (!has_lasting_restrict(*access) || !access->pointer ||
		    contains_bitfld_component_ref_p(access->reference))
			return false;

	vec<loop_p> loops = vNULL;
	const bool is_chain = find_loop_nest(loop, &loops);
	data_reference *first = describe(loop, a), *second = describe(loop, b);
	data_dependence_relation *relation =
		initialize_data_dependence_relation(first, second, loops);
	const bool is_comparable =
		!DDR_ARE_DEPENDENT(relation) && !DDR_COULD_BE_INDEPENDENT_P(relation);
	bool apart = is_comparable && shares_moving_subscript(relation, loop);

	if (!apart && is_comparable && is_chain)
		compute_affine_dependence(relation, loop);
	apart |= DDR_ARE_DEPENDENT(relation) == chrec_known;
	free_dependence_relation(relation);
	free_data_ref(first);
	free_data_ref(second);
	loops.release();
	return apart;
}

bool stay_apart(symbolic_nest &nest, const memory_access &a, const memory_access &b)
{
	return is_strided_element(nest, a, b) || ranges_stay_apart(nest, a, b) ||
	       subscripts_stay_apart(nest.loop, a, b);
}

unsigned HOST_WIDE_INT dependence_distance(symbolic_nest &nest, const memory_access &a,
					   const memory_access &b)
{
	const polynomial address = address_of(nest, a), gap = address - address_of(nest, b);
	const polynomial step = slope(address, counter_of(nest, nest.loop));

	return gap == number(0) && step == number(0) ? 1 : absu_hwi(exact_ratio(gap, step));
}
