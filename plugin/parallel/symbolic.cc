/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * GCC's scalar evolutions find the induction variables.  They stop at any load, though,
 * and this early no pass has moved "v.data" or "image->width" out of its loop; so the
 * arithmetic around them is followed here.
 */
#include "parallel/symbolic.h"
#include "probe/probes.h"

const unsigned DEEPEST_EXPRESSION = 48;
const unsigned MOST_STORES_WALKED = 64;

static symbol new_symbol(symbolic_nest &nest, tree name, bool natural)
{
	const symbol added = static_cast<symbol>(nest.symbols.size());

	nest.symbols.push_back(name);
	if (natural)
		nest.naturals.insert(added);
	return added;
}

static bool is_wide(tree type)
{
	return TYPE_PRECISION(type) == TYPE_PRECISION(sizetype);
}

static bool is_whole(tree type)
{
	return (INTEGRAL_TYPE_P(type) || POINTER_TYPE_P(type)) &&
	       TYPE_PRECISION(type) <= TYPE_PRECISION(sizetype);
}

/* What is as wide as an address wraps around as addresses do, which is harmless. */
static bool is_exact(tree type)
{
	return is_whole(type) && (is_wide(type) || TYPE_OVERFLOW_UNDEFINED(type));
}

static bool keeps_value(tree from, tree to)
{
	if (!is_whole(from) || !is_whole(to))
		return false;
	if (TYPE_UNSIGNED(from) == TYPE_UNSIGNED(to))
		return TYPE_PRECISION(from) <= TYPE_PRECISION(to);
	return is_wide(to) || (TYPE_UNSIGNED(from) && TYPE_PRECISION(from) < TYPE_PRECISION(to));
}

static polynomial opaque_value(symbolic_nest &nest, tree name)
{
	const tree type = TREE_TYPE(name);

	return variable(
		new_symbol(nest, name, is_whole(type) && TYPE_UNSIGNED(type) && !is_wide(type)));
}

symbol counter_of(symbolic_nest &nest, const class loop *loop)
{
	if (!nest.counters.count(loop))
		nest.counters[loop] = new_symbol(nest, NULL_TREE, true);
	return nest.counters[loop];
}

bool is_fixed(const symbolic_nest &nest, const polynomial &value)
{
	for (const auto &[term, coefficient] : value.terms)
		for (const auto &[loop, counter] : nest.counters)
			if (std::binary_search(term.begin(), term.end(), counter))
				return false;
	return value.known;
}

bool is_fixed(symbolic_nest &nest, tree operand)
{
	if (TREE_CODE(operand) == SSA_NAME ? !is_defined_in(operand, nest.loop)
					   : is_gimple_min_invariant(operand))
		return true;
	return is_fixed(nest, value_of(nest, operand));
}

static polynomial reference_address(symbolic_nest &nest, tree reference)
{
	poly_int64 bits, position;
	HOST_WIDE_INT bit;
	tree offset;
	machine_mode mode;
	int is_unsigned, reversed, is_volatile = 0;
	const tree base = get_inner_reference(reference, &bits, &position, &offset, &mode,
					      &is_unsigned, &reversed, &is_volatile);

	/* A store to a bit-field rewrites its neighbours. */
	if (!position.is_constant(&bit) || contains_bitfld_component_ref_p(reference) ||
	    TREE_CODE(reference) == BIT_FIELD_REF)
		return polynomial();

	const polynomial within =
		number(bit / BITS_PER_UNIT) + (offset ? value_of(nest, offset) : number(0));

	if (TREE_CODE(base) == MEM_REF)
		return within + value_of(nest, TREE_OPERAND(base, 0)) +
		       value_of(nest, TREE_OPERAND(base, 1));
	if (!DECL_P(base))
		return polynomial();
	if (!nest.values.count(base))
		nest.values[base] = variable(new_symbol(nest, NULL_TREE, false));
	return within + nest.values[base];
}

polynomial address_of(symbolic_nest &nest, const memory_access &access)
{
	if (access.reference)
		return reference_address(nest, access.reference);
	if (!access.pointer || !access.offset)
		return polynomial();
	return value_of(nest, access.pointer) + value_of(nest, access.offset);
}

static polynomial apply(symbolic_nest &nest, tree_code code, tree type, tree a, tree b)
{
	if (CONVERT_EXPR_CODE_P(code))
		return keeps_value(TREE_TYPE(a), type) ? value_of(nest, a) : polynomial();
	if (!is_exact(type))
		return polynomial();
	switch (code) {
	case PLUS_EXPR:
	case POINTER_PLUS_EXPR:
		return value_of(nest, a) + value_of(nest, b);
	case MINUS_EXPR:
	case POINTER_DIFF_EXPR:
		return value_of(nest, a) - value_of(nest, b);
	case MULT_EXPR:
		return value_of(nest, a) * value_of(nest, b);
	case NEGATE_EXPR:
		return number(0) - value_of(nest, a);
	case BIT_NOT_EXPR:
		return number(-1) - value_of(nest, a);
	default:
		return polynomial();
	}
}

static bool note_store(ao_ref *, tree memory, void *is_stored)
{
	return *static_cast<bool *>(is_stored) |= !is_probe(SSA_NAME_DEF_STMT(memory));
}

/* Whether LOAD sees what was there when the function began. */
static bool sees_first_value(gimple *load)
{
	bool is_stored = false;
	ao_ref reference;

	ao_ref_init(&reference, gimple_assign_rhs1(load));
	return walk_aliased_vdefs(&reference, gimple_vuse(load), note_store, &is_stored, NULL, NULL,
				  MOST_STORES_WALKED) >= 0 &&
	       !is_stored;
}

/* GCC would have merged equal loads, but for the probes between them. */
static polynomial loaded_value(symbolic_nest &nest, tree name)
{
	gimple *load = SSA_NAME_DEF_STMT(name);
	const memory_access read = direct_access(load, gimple_assign_rhs1(load), false);
	const polynomial address = address_of(nest, read);
	const bool is_inside = is_defined_in(name, nest.loop);

	if (!is_fixed(nest, address) || gimple_has_volatile_ops(load) || !gimple_vuse(load))
		return polynomial();
	for (const memory_access &other : nest.accesses.all)
		if (is_inside && other.writes && may_alias(read, other, nest.loop))
			return polynomial();
	if (!is_inside && !sees_first_value(load))
		return polynomial();
	for (const auto &[place, earlier] : nest.loads) {
		if (!(place == address) || !types_compatible_p(TREE_TYPE(name), TREE_TYPE(earlier)))
			continue;
		if (is_inside == is_defined_in(earlier, nest.loop) ||
		    sees_first_value(is_inside ? load : SSA_NAME_DEF_STMT(earlier)))
			return nest.values[earlier];
	}
	nest.loads.emplace_back(address, name);
	return opaque_value(nest, name);
}

/* A step of -1 is a large number in an unsigned type. */
static polynomial signed_step(symbolic_nest &nest, tree step)
{
	if (TREE_CODE(step) == INTEGER_CST)
		return number(wi::to_wide(step).to_shwi());
	return value_of(nest, step);
}

polynomial step_of(symbolic_nest &nest, const gphi *phi)
{
	class loop *loop = gimple_bb(phi)->loop_father;
	const tree name = gimple_phi_result(phi);
	const tree next = PHI_ARG_DEF_FROM_EDGE(phi, loop_latch_edge(loop));
	const gassign *update =
		is_defined_in(next, loop) ? dyn_cast<gassign *>(SSA_NAME_DEF_STMT(next)) : NULL;
	polynomial step;
	affine_iv induction;

	if (!is_whole(TREE_TYPE(name)))
		return step;
	if (simple_iv(loop, loop, name, &induction, true))
		step = signed_step(nest, induction.step);
	else if (update && (gimple_assign_rhs_code(update) == PLUS_EXPR ||
			    gimple_assign_rhs_code(update) == POINTER_PLUS_EXPR))
		step = gimple_assign_rhs1(update) == name
			       ? value_of(nest, gimple_assign_rhs2(update))
		       : gimple_assign_rhs2(update) == name
			       ? value_of(nest, gimple_assign_rhs1(update))
			       : step;
	return is_fixed(nest, step) ? step : polynomial();
}

bool find_exit_test(edge exit, tree_code &code, tree &left, tree &right)
{
	const gcond *test = safe_dyn_cast<gcond *>(gsi_stmt(gsi_last_bb(exit->src)));
	bool inverts = exit->flags & EDGE_TRUE_VALUE;

	if (!test)
		return false;
	code = gimple_cond_code(test);
	left = gimple_cond_lhs(test);
	right = gimple_cond_rhs(test);

	/* Without optimisation, a comparison may first go into a variable. */
	if (code == NE_EXPR && integer_zerop(right) && TREE_CODE(left) == SSA_NAME) {
		const gassign *compare = dyn_cast<gassign *>(SSA_NAME_DEF_STMT(left));

		if (compare && TREE_CODE_CLASS(gimple_assign_rhs_code(compare)) == tcc_comparison) {
			code = gimple_assign_rhs_code(compare);
			left = gimple_assign_rhs1(compare);
			right = gimple_assign_rhs2(compare);
		}
	}
	if (inverts)
		code = invert_tree_comparison(code, false);
	return is_whole(TREE_TYPE(left));
}

/* Whether LOOP goes on only while NAME is less than something, so that NAME + 1 cannot wrap. */
static bool stays_below_limit(const class loop *loop, tree name)
{
	tree_code code;
	tree left, right;

	for (const edge exit : get_loop_exit_edges(loop))
		if (dominated_by_p(CDI_DOMINATORS, loop->latch, exit->src) &&
		    find_exit_test(exit, code, left, right) &&
		    ((code == LT_EXPR && left == name) || (code == GT_EXPR && right == name)))
			return true;
	return false;
}

static polynomial phi_value(symbolic_nest &nest, const gphi *phi)
{
	class loop *loop = gimple_bb(phi)->loop_father;
	const tree name = gimple_phi_result(phi);

	if (gimple_bb(phi) != loop->header)
		return polynomial();

	const polynomial step = step_of(nest, phi);

	/* In "char c; c++" the sum is computed in another type, and may wrap. */
	if (!step.known ||
	    !((is_exact(TREE_TYPE(name)) && TYPE_PRECISION(TREE_TYPE(name)) >= INT_TYPE_SIZE) ||
	      (step == number(1) && stays_below_limit(loop, name))))
		return polynomial();
	return value_of(nest, PHI_ARG_DEF_FROM_EDGE(phi, loop_preheader_edge(loop))) +
	       step * variable(counter_of(nest, loop));
}

/* For arithmetic that may wrap around, where GCC can prove that it does not. */
static polynomial proven_value(symbolic_nest &nest, tree name)
{
	class loop *loop = gimple_bb(SSA_NAME_DEF_STMT(name))->loop_father;
	const tree type = TREE_TYPE(name);
	affine_iv induction;

	if (!is_whole(type) || !TYPE_UNSIGNED(type) ||
	    !simple_iv(loop, loop, name, &induction, false) ||
	    !(is_wide(type) || induction.no_overflow))
		return polynomial();
	return value_of(nest, induction.base) +
	       signed_step(nest, induction.step) * variable(counter_of(nest, loop));
}

static polynomial assigned_value(symbolic_nest &nest, const gassign *assignment)
{
	const tree name = gimple_assign_lhs(assignment), first = gimple_assign_rhs1(assignment);
	const tree second = gimple_assign_rhs2(assignment);
	const tree_code code = gimple_assign_rhs_code(assignment);

	if (gimple_assign_load_p(assignment))
		return loaded_value(nest, name);
	if (gimple_assign_single_p(assignment))
		return value_of(nest, first);

	/* Fortran lays an array out by max(n, 0), and loops up to n. */
	if (code == MAX_EXPR && integer_zerop(second) && is_exact(TREE_TYPE(name)) &&
	    !TYPE_UNSIGNED(TREE_TYPE(name)) && is_fixed(nest, first))
		return value_of(nest, first) + variable(new_symbol(nest, NULL_TREE, true));

	const polynomial result = apply(nest, code, TREE_TYPE(name), first, second);

	if (result.known)
		return result;
	for (unsigned i = 1; i < gimple_num_ops(assignment); i++)
		if (!is_fixed(nest, gimple_op(assignment, i)))
			return result;
	return opaque_value(nest, name);
}

static polynomial name_value(symbolic_nest &nest, tree name)
{
	const gimple *definition = SSA_NAME_DEF_STMT(name);
	const bool is_inside = is_defined_in(name, nest.loop);
	polynomial result;

	if (const gassign *assignment = dyn_cast<const gassign *>(definition))
		result = assigned_value(nest, assignment);
	else if (is_inside && is_a<const gphi *>(definition))
		result = phi_value(nest, as_a<const gphi *>(definition));
	if (result.known)
		return result;
	return is_inside ? proven_value(nest, name) : opaque_value(nest, name);
}

polynomial value_of(symbolic_nest &nest, tree expression)
{
	const tree_code code = TREE_CODE(expression);
	const tree type = TREE_TYPE(expression);

	if (code == INTEGER_CST && is_whole(type))
		return number(int_cst_value(is_wide(type) ? expression
							  : fold_convert(ssizetype, expression)));
	if (code == ADDR_EXPR)
		return reference_address(nest, TREE_OPERAND(expression, 0));
	if (UNARY_CLASS_P(expression) || BINARY_CLASS_P(expression))
		return apply(nest, code, type, TREE_OPERAND(expression, 0),
			     BINARY_CLASS_P(expression) ? TREE_OPERAND(expression, 1) : NULL_TREE);
	if (code != SSA_NAME)
		return polynomial();

	/* While a name is being worked out, it is unknown to its own definition. */
	const auto [entry, is_new] = nest.values.try_emplace(expression);

	if (is_new && nest.depth < DEEPEST_EXPRESSION) {
		nest.depth++;
		entry->second = name_value(nest, expression);
		nest.depth--;
	}
	return entry->second;
}

/* What is not negative whenever "LEFT CODE RIGHT" holds, in a loop that COUNTER counts. */
static polynomial room_left(tree_code code, const polynomial &left, const polynomial &right,
			    symbol counter)
{
	if (code == NE_EXPR)
		code = slope(left - right, counter) == number(1) ? LT_EXPR : GT_EXPR;
	switch (code) {
	case LT_EXPR:
	case LE_EXPR:
		return right - left - number(code == LT_EXPR);
	case GT_EXPR:
	case GE_EXPR:
		return left - right - number(code == GT_EXPR);
	default:
		return polynomial();
	}
}

polynomial last_iteration(symbolic_nest &nest, const class loop *loop, basic_block block)
{
	const symbol counter = counter_of(nest, loop);
	tree_code code;
	tree left, right;

	for (const edge exit : get_loop_exit_edges(loop)) {
		if (exit->src->loop_father != loop || block == exit->src ||
		    !dominated_by_p(CDI_DOMINATORS, block, exit->src) ||
		    !dominated_by_p(CDI_DOMINATORS, loop->latch, exit->src) ||
		    !find_exit_test(exit, code, left, right))
			continue;

		const polynomial room =
			room_left(code, value_of(nest, left), value_of(nest, right), counter);

		if (slope(room, counter) == number(-1))
			return room + variable(counter);
	}
	return polynomial();
}
