/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "parallel/spelling.h"
#include "emit/runtime.h"

const unsigned LONGEST_TRAIL = 16;

/* The compiler derives "a.0" and "v$size" from the user's names, and invents "D.12" and "_3". */
static std::string spell_identifier(tree identifier)
{
	const char *text = identifier ? IDENTIFIER_POINTER(identifier) : "";
	const std::string name(text, strcspn(text, ".$"));

	if (name != text &&
	    (name == "D" || name == "SR" || name == "iftmp" || name == PROBE_VARIABLE))
		return "";
	return name[0] == '_' ? "" : name;
}

/* The fields of a Fortran array's descriptor are not the user's. */
static bool is_descriptor(tree type)
{
	const tree name = TYPE_IDENTIFIER(type);

	return lang_GNU_Fortran() && name && strncmp(IDENTIFIER_POINTER(name), "array", 5) == 0;
}

tree pointer_source(tree pointer)
{
	if (TREE_CODE(pointer) == ADDR_EXPR) {
		const tree base = get_base_address(TREE_OPERAND(pointer, 0));

		return TREE_CODE(base) == MEM_REF ? TREE_OPERAND(base, 0) : NULL_TREE;
	}

	const gassign *definition = TREE_CODE(pointer) == SSA_NAME
					    ? safe_dyn_cast<gassign *>(SSA_NAME_DEF_STMT(pointer))
					    : NULL;

	if (!definition || !POINTER_TYPE_P(TREE_TYPE(gimple_assign_rhs1(definition))))
		return NULL_TREE;
	switch (gimple_assign_rhs_code(definition)) {
	case ADDR_EXPR:
	case NOP_EXPR:
	case POINTER_PLUS_EXPR:
	case SSA_NAME:
		return gimple_assign_rhs1(definition);
	default:
		return NULL_TREE;
	}
}

static std::string follow(tree operand, unsigned steps);

static std::string follow_name(tree name, unsigned steps)
{
	const std::string own = spell_identifier(SSA_NAME_IDENTIFIER(name));
	const gimple *definition = SSA_NAME_DEF_STMT(name);

	if (!own.empty())
		return own;
	if (gimple_assign_single_p(definition))
		return follow(gimple_assign_rhs1(definition), steps);
	if (const gphi *phi = dyn_cast<const gphi *>(definition))
		return follow(gimple_phi_arg_def(phi, 0), steps);
	return follow(pointer_source(name), steps);
}

static std::string follow_field(tree reference, unsigned steps)
{
	const tree object = TREE_OPERAND(reference, 0);
	const std::string owner = follow(object, steps);
	const std::string field = spell_identifier(DECL_NAME(TREE_OPERAND(reference, 1)));

	if (field.empty() || is_descriptor(TREE_TYPE(object)))
		return owner;
	if (owner.empty() || owner == "this")
		return field;
	if (lang_GNU_Fortran())
		return owner + "%" + field;
	if (TREE_CODE(object) == ARRAY_REF)
		return owner + "[]." + field;
	return owner + (TREE_CODE(object) == MEM_REF ? "->" : ".") + field;
}

static std::string follow(tree operand, unsigned steps)
{
	if (!operand || steps == LONGEST_TRAIL)
		return "";
	if (DECL_P(operand))
		return spell_identifier(DECL_NAME(operand));
	if (TREE_CODE(operand) == SSA_NAME)
		return follow_name(operand, steps + 1);
	if (TREE_CODE(operand) == COMPONENT_REF)
		return follow_field(operand, steps + 1);
	if (TREE_CODE(operand) == ADDR_EXPR || REFERENCE_CLASS_P(operand))
		return follow(TREE_OPERAND(operand, 0), steps + 1);
	return "";
}

std::string spell(tree operand)
{
	return follow(operand, 0);
}

std::string spell_phi(const gphi *phi)
{
	std::string name = spell_identifier(SSA_NAME_IDENTIFIER(gimple_phi_result(phi)));

	for (unsigned i = 0; name.empty() && i < gimple_phi_num_args(phi); i++)
		name = spell(gimple_phi_arg_def(phi, i));
	return name;
}

std::string spell_callee(const gcall *call)
{
	if (gimple_call_internal_p(call))
		return "a built-in function";

	const tree callee = gimple_call_fndecl(call);

	if (!callee || !DECL_NAME(callee))
		return "a function through a pointer";

	const std::string name = lang_hooks.decl_printable_name(callee, 0);

	for (const std::string prefix : {"_gfortran_st_", "_gfortran_transfer_"})
		if (name.rfind(prefix, 0) == 0)
			return "the I/O library";
	if (name.rfind("__builtin_", 0) == 0)
		return name.substr(strlen("__builtin_"));
	return name.substr(0, name.find('.'));
}
