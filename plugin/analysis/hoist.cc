/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Expressions that can be evaluated once, ahead of a loop. */
#include "analysis/effects.h"
#include "analysis/evolution.h"

/* A local variable that no pointer of unknown origin can reach. */
static bool is_private(const evolver &state, tree variable)
{
	const auto facts = state.variables.find(variable);

	return variable && !is_global_var(variable) &&
	       (facts == state.variables.end() || !facts->second.escapes);
}

static bool may_alias(const evolver &state, const cell &written, tree variable, alias_set_type set)
{
	if (!written.in_memory || written.definitions.empty())
		return false;
	if (variable && written.variable)
		return false;
	if (is_private(state, written.variable) || is_private(state, variable))
		return false;
	return !written.reference || alias_sets_conflict_p(get_alias_set(written.reference), set);
}

/* The variable of a Fortran DO is the one that the DO statement itself advances. */
static bool is_do_variable(const loop_analysis &loop, const cell &place)
{
	const auto line = [](location_t location) { return LOCATION_LINE(location); };

	return lang_GNU_Fortran() && place.definitions.size() == 1 &&
	       line(gimple_location(loop.body.statements[place.definitions[0]])) ==
		       line(loop.where->location);
}

bool is_stable(const evolver &state, size_t index)
{
	const loop_flow &flow = state.loop.flow;
	const cell &place = flow.cells[index];

	if (!place.in_memory)
		return !VAR_P(place.variable) || !DECL_HARD_REGISTER(place.variable);
	if (!place.fixed || !place.reference || TREE_THIS_VOLATILE(place.reference))
		return false;
	if (is_do_variable(state.loop, place) || (place.variable && TREE_READONLY(place.variable)))
		return true;
	if (flow.has_opaque_statement && !is_private(state, place.variable))
		return false;
	for (size_t i = 0; i < flow.cells.size(); i++) {
		const cell &other = flow.cells[i];

		if (!other.in_memory || (i == index && !other.lent))
			continue;
		if (other.where.base != place.where.base) {
			if (may_alias(state, other, place.variable, get_alias_set(place.reference)))
				return false;
		} else if (other.lent ||
			   (!other.definitions.empty() &&
			    (other.where.index != place.where.index || !other.reference ||
			     std::count(place.overlaps.begin(), place.overlaps.end(), i)))) {
			return false;
		}
	}
	return true;
}

static void note_trap(evolver &state, size_t statement)
{
	state.last_trap = std::max(state.last_trap, statement + 1);
}

tree hoist_reference(evolver &state, size_t statement, tree reference)
{
	if (!REFERENCE_CLASS_P(reference))
		return DECL_P(reference) ? reference : NULL_TREE;

	const tree copy = copy_node(reference);

	for (int i = 0; i < TREE_OPERAND_LENGTH(reference); i++) {
		const tree part = TREE_OPERAND(reference, i);

		if (!part || TREE_CODE(part) == FIELD_DECL)
			continue;
		TREE_OPERAND(copy, i) = i == 0 && handled_component_p(reference)
						? hoist_reference(state, statement, part)
						: hoist_operand(state, statement, part);
		if (!TREE_OPERAND(copy, i))
			return NULL_TREE;
	}
	note_trap(state, statement);
	return copy;
}

/* Whether the loop leaves alone all that a callee reads, as it does with "v.size()". */
static bool has_steady_result(const evolver &state, size_t statement, const effects &does)
{
	const loop_flow &flow = state.loop.flow;

	if (does.opaque || does.written_arguments || does.may_throw)
		return false;
	if (!does.reads_anything && does.reads.empty())
		return true;
	for (const cell_use &use : flow.statements[statement].uses)
		if (use.through_call && is_assigned(flow, use.cell))
			return false;
	for (const cell &written : flow.cells) {
		if (does.reads_anything && may_alias(state, written, NULL_TREE, 0))
			return false;
		for (const alias_set_type set : does.reads)
			if (may_alias(state, written, NULL_TREE, set))
				return false;
	}
	return !flow.has_opaque_statement;
}

static tree hoist_call(evolver &state, size_t statement, const gcall *call)
{
	const tree callee = gimple_call_fndecl(call);
	std::vector<tree> arguments;

	if (!callee || gimple_call_chain(call) ||
	    !has_steady_result(state, statement, call_effects(call)))
		return NULL_TREE;
	for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
		const tree argument = gimple_call_arg(call, i);

		arguments.push_back(hoist_operand(state, statement, argument));
		if (!arguments.back() || !is_gimple_reg_type(TREE_TYPE(argument)))
			return NULL_TREE;
	}
	note_trap(state, statement);

	const tree hoisted = build_call_array_loc(
		UNKNOWN_LOCATION, TREE_TYPE(gimple_call_lhs(call)), build_fold_addr_expr(callee),
		static_cast<int>(arguments.size()), arguments.data());

	TREE_NOTHROW(hoisted) = 1;
	return hoisted;
}

static tree hoist_result(evolver &state, size_t statement)
{
	gimple *source = state.loop.body.statements[statement];

	if (const gcall *call = dyn_cast<gcall *>(source))
		return hoist_call(state, statement, call);
	if (!is_gimple_assign(source) || gimple_num_ops(source) > 3 ||
	    stmt_could_throw_p(cfun, source))
		return NULL_TREE;

	const tree type = TREE_TYPE(gimple_assign_lhs(source));
	const tree first = hoist_operand(state, statement, gimple_assign_rhs1(source));

	if (!first || gimple_assign_single_p(source))
		return first;
	if (gimple_could_trap_p(source))
		note_trap(state, statement);
	if (gimple_num_ops(source) == 2)
		return build1(gimple_assign_rhs_code(source), type, first);

	const tree second = hoist_operand(state, statement, gimple_assign_rhs2(source));

	return second ? build2(gimple_assign_rhs_code(source), type, first, second) : NULL_TREE;
}

tree hoist_operand(evolver &state, size_t statement, tree operand)
{
	const loop_flow &flow = state.loop.flow;

	if (!state.budget)
		return NULL_TREE;
	state.budget--;
	if (is_gimple_min_invariant(operand))
		return operand;
	if (TREE_CODE(operand) == ADDR_EXPR) {
		const tree place = hoist_reference(state, statement, TREE_OPERAND(operand, 0));

		return place ? build1(ADDR_EXPR, TREE_TYPE(operand), place) : NULL_TREE;
	}

	const cell_use *use = find_use(flow, statement, operand);

	if (!use || !is_gimple_reg_type(TREE_TYPE(operand)))
		return NULL_TREE;
	if (!flow.cells[use->cell].in_memory && sole_source(flow, *use) < statement)
		return hoist_result(state, use->sources[0]);
	if (is_assigned(flow, use->cell) || !is_stable(state, use->cell))
		return NULL_TREE;
	return flow.cells[use->cell].in_memory ? hoist_reference(state, statement, operand)
					       : operand;
}
