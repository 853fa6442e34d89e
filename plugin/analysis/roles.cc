/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * An integer is fixed if it flows into an address, a size or a pattern of bits.  The flow is among
 * variables and fields, whatever the order of statements, and ends at the border of the unit.
 */
#include "analysis/roles.h"
#include "analysis/additions.h"
#include "analysis/effects.h"

static std::multimap<tree, tree> sources; /* of each name, those that flow into it */
static std::set<tree> fixed, computed, compared;

/* The variable or field that OPERAND reads, or points to; or NULL. */
static tree name_of(tree operand)
{
	while (TREE_CODE(operand) == ADDR_EXPR || TREE_CODE(operand) == MEM_REF ||
	       TREE_CODE(operand) == ARRAY_REF)
		operand = TREE_OPERAND(operand, 0);
	if (TREE_CODE(operand) == COMPONENT_REF)
		return TREE_OPERAND(operand, 1);
	return SSA_VAR_P(operand) ? operand : NULL_TREE;
}

static bool is_integer(const_tree operand)
{
	return INTEGRAL_TYPE_P(TREE_TYPE(operand));
}

static void fix(tree operand)
{
	if (is_integer(operand) && name_of(operand))
		fixed.insert(name_of(operand));
}

static bool is_fixed(tree place)
{
	static const std::set<std::string> of_descriptor = {
		"lbound", "ubound", "stride", "offset", "span", "elem_len", "unit"};
	const tree name = name_of(place);

	return fixed.count(name) ||
	       (lang_GNU_Fortran() && name && TREE_CODE(name) == FIELD_DECL && DECL_NAME(name) &&
		of_descriptor.count(IDENTIFIER_POINTER(DECL_NAME(name))));
}

static bool fixes_operand(tree_code code, unsigned operand)
{
	switch (code) {
	case BIT_AND_EXPR:
	case BIT_IOR_EXPR:
	case BIT_XOR_EXPR:
		return true;
	case POINTER_PLUS_EXPR:
	case LSHIFT_EXPR:
	case RSHIFT_EXPR:
	case LROTATE_EXPR:
	case RROTATE_EXPR:
		return operand == 2;
	default:
		return false;
	}
}

/* Or NULL, if the unit has no body of the callee. */
static tree parameter_for(const gcall *call, unsigned index)
{
	const function *body =
		gimple_call_fndecl(call) ? find_body(gimple_call_fndecl(call)) : NULL;

	return body ? chain_index(static_cast<int>(index), DECL_ARGUMENTS(body->decl)) : NULL_TREE;
}

static bool is_variadic_argument(const gcall *call, unsigned index)
{
	const tree prototype = gimple_call_fntype(call);

	return prototype && stdarg_p(prototype) &&
	       !chain_index(static_cast<int>(index), TYPE_ARG_TYPES(prototype));
}

/* What a library gets is mostly a size; and an instruction's operand may have to be constant. */
static bool takes_fixed_integer(const gcall *call, unsigned index)
{
	const tree callee = gimple_call_fndecl(call);

	if (callee && lookup_attribute("always_inline", DECL_ATTRIBUTES(callee)))
		return true;
	return is_of_library(call) && strcmp(callee_name(call), "operator<<") != 0 &&
	       !(is_variadic_argument(call, index) && strstr(callee_name(call), "printf"));
}

static tree fix_indices(tree *operand, int *walk_subtrees, void *)
{
	if (TREE_CODE(*operand) == ARRAY_REF)
		fix(TREE_OPERAND(*operand, 1));
	*walk_subtrees = !IS_TYPE_OR_DECL_P(*operand);
	return NULL_TREE;
}

static void survey_call(const gcall *call)
{
	for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
		const tree argument = gimple_call_arg(call, i), parameter = parameter_for(call, i);

		if (takes_fixed_integer(call, i) || (i == 1 && is_subscript(call)))
			fix(argument);
		if (parameter && name_of(argument) && (is_integer(argument) || lang_GNU_Fortran()))
			sources.insert({parameter, name_of(argument)});
	}
}

static void survey_assignment(const gimple *statement)
{
	const tree_code code = gimple_assign_rhs_code(statement);
	const tree target = name_of(gimple_assign_lhs(statement));
	const bool compares = TREE_CODE_CLASS(code) == tcc_comparison;

	if (TREE_CODE_CLASS(code) == tcc_binary ||
	    TREE_CODE(gimple_assign_rhs1(statement)) == SSA_NAME)
		computed.insert(target);
	for (unsigned i = 1; i < gimple_num_ops(statement); i++) {
		const tree operand = gimple_op(statement, i);

		if (fixes_operand(code, i))
			fix(operand);
		if (compares)
			compared.insert(name_of(operand));
		else if (target && is_integer(operand) && name_of(operand))
			sources.insert({target, name_of(operand)});
	}
}

static void survey_statement(gimple *statement)
{
	if (is_idle(statement))
		return;
	walk_gimple_op(statement, fix_indices, NULL);
	if (const gcall *call = dyn_cast<const gcall *>(statement))
		survey_call(call);
	else if (is_gimple_assign(statement))
		survey_assignment(statement);
	else if (const gcond *test = dyn_cast<const gcond *>(statement))
		compared.insert({name_of(gimple_cond_lhs(test)), name_of(gimple_cond_rhs(test))});
	else if (const gswitch *choice = dyn_cast<const gswitch *>(statement))
		fix(gimple_switch_index(choice));
	else if (const gasm *assembly = dyn_cast<const gasm *>(statement))
		for (unsigned i = 0; i < gimple_asm_ninputs(assembly); i++)
			fix(TREE_VALUE(gimple_asm_input_op(assembly, i)));
}

void find_roles()
{
	cgraph_node *node;

	FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node)
		if (function *body = find_body(node->decl))
			for_each_statement(body, survey_statement);
	for (std::vector<tree> pending(fixed.begin(), fixed.end()); !pending.empty();) {
		const auto [first, end] = sources.equal_range(pending.back());

		pending.pop_back();
		for (auto source = first; source != end; ++source)
			if (fixed.insert(source->second).second)
				pending.push_back(source->second);
	}
}

static constant_role role_in_test(const gimple *statement, tree_code code)
{
	const basic_block block = gimple_bb(statement);

	if (code == EQ_EXPR || code == NE_EXPR)
		return ROLE_CODE;
	for (const edge next : block->succs)
		if (find_common_loop(block->loop_father, next->dest->loop_father) !=
		    block->loop_father)
			return ROLE_LIMIT;
	return ROLE_THRESHOLD;
}

static constant_role role_of_argument(const gcall *call, unsigned index)
{
	const tree argument = gimple_call_arg(call, index);
	const char *name = callee_name(call);

	if ((is_integer(argument) && takes_fixed_integer(call, index)) ||
	    (index == 1 && is_subscript(call)) || fixed.count(parameter_for(call, index)) ||
	    (index == 1 && is_of_library(call) && strstr(name, "pow")))
		return ROLE_FIXED;
	if (is_of_library(call))
		return strstr(name, "min") || strstr(name, "max") ? ROLE_THRESHOLD : ROLE_OPERAND;
	return ROLE_VALUE;
}

static constant_role role_in_assignment(const gimple *statement, unsigned operand)
{
	const tree_code code = gimple_assign_rhs_code(statement);
	const tree target = gimple_assign_lhs(statement);

	if (TREE_CODE_CLASS(code) == tcc_comparison)
		return role_in_test(statement, code);
	if (is_integer(target) && (code == PLUS_EXPR || code == MINUS_EXPR) &&
	    target == gimple_assign_rhs1(statement) && compared.count(target) &&
	    loop_outer(gimple_bb(statement)->loop_father))
		return ROLE_STEP;
	if (fixes_operand(code, operand) || (is_integer(target) && is_fixed(target)))
		return ROLE_FIXED;
	if (code == MIN_EXPR || code == MAX_EXPR)
		return ROLE_THRESHOLD;
	if (!gimple_assign_single_p(statement))
		return ROLE_OPERAND;
	return computed.count(name_of(target)) ? ROLE_START : ROLE_VALUE;
}

constant_role role_of_operand(const gimple *statement, unsigned operand)
{
	/* A call's arguments come after its result, its callee and its static chain. */
	const unsigned first_argument = 3;

	if (const gcall *call = dyn_cast<const gcall *>(statement))
		return operand < first_argument ? ROLE_FIXED
						: role_of_argument(call, operand - first_argument);
	if (const gcond *test = dyn_cast<const gcond *>(statement))
		return role_in_test(test, gimple_cond_code(test));
	if (is_gimple_assign(statement))
		return role_in_assignment(statement, operand);
	return gimple_code(statement) == GIMPLE_RETURN ? ROLE_VALUE : ROLE_FIXED;
}

constant_role role_of_initial(tree declaration)
{
	if (is_integer(declaration) && fixed.count(declaration))
		return ROLE_FIXED;
	return computed.count(declaration) ? ROLE_START : ROLE_VALUE;
}

std::string describe_roles(unsigned roles)
{
	std::string names;

	for (const char *name :
	     {"limit", "step", "threshold", "value", "start", "operand", "code", "fixed"}) {
		if (roles & 1)
			names += (names.empty() ? "" : ",") + std::string(name);
		roles >>= 1;
	}
	return names;
}
