/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/evolution.h"

/*
 * SELF is the position whose step is being sought, or NO_INDEX.  It is taken to
 * evolve as 0 + j * 1; if its next value is then s + j * 1, its step is s.
 */
static bool evolve(evolver &state, size_t statement, tree operand, size_t self, evolution &found);

static bool is_countable(const_tree type)
{
	return (TREE_CODE(type) == INTEGER_TYPE || TREE_CODE(type) == ENUMERAL_TYPE ||
		POINTER_TYPE_P(type)) &&
	       TYPE_PRECISION(type) <= 64 && type_has_mode_precision_p(type);
}

tree counting_type(tree type)
{
	return build_nonstandard_integer_type(TYPE_PRECISION(type), true);
}

static bool can_wrap(const_tree type)
{
	return !TYPE_OVERFLOW_UNDEFINED(type);
}

static void convert_evolution(evolution &found, tree from, tree to)
{
	const tree wide = counting_type(to);
	const tree signed_from = build_nonstandard_integer_type(TYPE_PRECISION(from), false);
	const bool widens = TYPE_PRECISION(to) > TYPE_PRECISION(from);

	/* Wrapping from the top to a negative value would be a leap past any unsigned bound. */
	if (TYPE_UNSIGNED(to) && !TYPE_UNSIGNED(from) && (found.widened || (widens && found.wraps)))
		found.erratic = true;
	found.start = fold_convert(wide, fold_convert(from, found.start));
	found.step = fold_convert(wide, fold_convert(signed_from, found.step));
	found.widened |= widens && found.wraps;
	found.wraps |= TYPE_PRECISION(to) < TYPE_PRECISION(from) || can_wrap(to) ||
		       (!widens && TYPE_UNSIGNED(to) != TYPE_UNSIGNED(from));
	found.narrowest = std::min<unsigned>(found.narrowest, TYPE_PRECISION(to));
}

static bool combine(evolution &found, tree_code code, tree type, const evolution &other)
{
	const tree wide = counting_type(type);

	if (code == MULT_EXPR) {
		if (!integer_zerop(found.step) && !integer_zerop(other.step))
			return false;
		found.step = integer_zerop(found.step)
				     ? fold_build2(MULT_EXPR, wide, found.start, other.step)
				     : fold_build2(MULT_EXPR, wide, found.step, other.start);
	} else {
		found.erratic |= (found.widened || other.widened) && !integer_zerop(found.step) &&
				 !integer_zerop(other.step);
		found.step = fold_build2(code, wide, found.step, other.step);
	}
	found.start = fold_build2(code, wide, found.start, other.start);
	found.widened |= other.widened;
	found.erratic |= other.erratic || (found.widened && can_wrap(type));
	found.wraps |= other.wraps || can_wrap(type);
	found.narrowest = std::min(found.narrowest, other.narrowest);
	return true;
}

static bool evolve_result(evolver &state, size_t statement, size_t self, evolution &found)
{
	const gimple *source = state.loop.body.statements[statement];

	if (!is_gimple_assign(source))
		return false;

	const tree type = TREE_TYPE(gimple_assign_lhs(source));
	const tree_code code = gimple_assign_rhs_code(source);
	evolution other;

	if (!is_countable(type) ||
	    !evolve(state, statement, gimple_assign_rhs1(source), self, found))
		return false;
	if (gimple_assign_single_p(source))
		return true;
	if (CONVERT_EXPR_CODE_P(code)) {
		convert_evolution(found, TREE_TYPE(gimple_assign_rhs1(source)), type);
		return true;
	}
	if (gimple_num_ops(source) != 3 ||
	    !evolve(state, statement, gimple_assign_rhs2(source), self, other))
		return false;
	switch (code) {
	case PLUS_EXPR:
	case POINTER_PLUS_EXPR:
		return combine(found, PLUS_EXPR, type, other);
	case MINUS_EXPR:
	case POINTER_DIFF_EXPR:
		return combine(found, MINUS_EXPR, type, other);
	case MULT_EXPR:
		return combine(found, MULT_EXPR, type, other);
	default:
		return false;
	}
}

static bool evolve(evolver &state, size_t statement, tree operand, size_t self, evolution &found)
{
	const loop_flow &flow = state.loop.flow;
	const tree type = TREE_TYPE(operand);

	if (!is_countable(type))
		return false;

	const tree wide = counting_type(type);
	const size_t last_trap = state.last_trap;

	found = {NULL_TREE, build_zero_cst(wide), false, false, false, UINT_MAX};
	if (const tree constant = hoist_operand(state, statement, operand)) {
		found.start = fold_convert(wide, constant);
		return true;
	}
	state.last_trap = last_trap;

	const cell_use *use = find_use(flow, statement, operand);

	if (!use || !state.budget || !is_stable(state, use->cell))
		return false;
	if (sole_source(flow, *use) < statement)
		return evolve_result(state, use->sources[0], self, found);
	if (!use->sources.empty() || (self != NO_INDEX && self != use->cell))
		return false;
	if (self != NO_INDEX) {
		found = {build_zero_cst(wide), build_one_cst(wide), can_wrap(type), false, false,
			 TYPE_PRECISION(type)};
		return true;
	}

	const tree place = flow.cells[use->cell].in_memory
				   ? hoist_reference(state, statement, operand)
				   : operand;

	if (!place || !evolve_position(state, use->cell, found))
		return false;
	found.start = fold_convert(wide, place);
	return true;
}

bool evolve_operand(evolver &state, size_t statement, tree operand, evolution &found)
{
	return evolve(state, statement, operand, NO_INDEX, found) && !found.erratic;
}

bool evolve_position(evolver &state, size_t index, evolution &found)
{
	const loop_analysis &loop = state.loop;
	const cell &place = loop.flow.cells[index];

	if (!loop.slice.study.is_position[index] || !is_countable(cell_type(place)) ||
	    !is_stable(state, index))
		return false;
	for (const size_t update : place.definitions)
		if (!loop.slice.statements[update] ||
		    !loop.body.blocks[loop.body.block_of[update]].on_spine)
			return false;

	const unsigned precision = TYPE_PRECISION(cell_type(place));
	evolution next;

	if (!evolve_result(state, place.definitions.back(), index, next) ||
	    !integer_onep(next.step) || next.narrowest < precision)
		return false;
	found = {NULL_TREE, next.start, next.wraps, false, false, precision};
	return true;
}
