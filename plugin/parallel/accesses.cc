/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * GCC's own summaries of callees will not do: a function with probes is never pure,
 * and nor is one that calls sqrt.  So their bodies are read here.
 */
#include "parallel/accesses.h"
#include "analysis/effects.h"
#include "probe/probes.h"
#include "parallel/spelling.h"

/* These bound the cost of compiling: accesses are compared in pairs. */
const size_t MOST_ACCESSES = 96;
const unsigned MOST_STATEMENTS = 2000;
const unsigned DEEPEST_CALL = 6;

namespace
{

/* A call that is being followed. */
struct frame {
	const gcall *call;
	tree callee;
	const frame *caller; /* NULL if the call is in the loop */
	unsigned depth;
};

struct access_search {
	loop_accesses &found;
	gimple *statement; /* of the loop */
	unsigned statements;
};

} // namespace

bool is_defined_in(tree operand, const class loop *loop)
{
	return TREE_CODE(operand) == SSA_NAME && !SSA_NAME_IS_DEFAULT_DEF(operand) &&
	       flow_bb_inside_loop_p(loop, gimple_bb(SSA_NAME_DEF_STMT(operand)));
}

memory_access direct_access(gimple *statement, tree reference, bool writes)
{
	const tree base = get_base_address(reference);
	const tree pointer = TREE_CODE(base) == MEM_REF ? TREE_OPERAND(base, 0)
			     : DECL_P(base)		? build1(ADDR_EXPR, ptr_type_node, base)
							: NULL_TREE;

	return {statement,
		reference,
		pointer,
		NULL_TREE,
		TYPE_SIZE_UNIT(TREE_TYPE(reference)),
		get_alias_set(reference),
		writes};
}

tree accessed_variable(const memory_access &access)
{
	if (!access.pointer || TREE_CODE(access.pointer) != ADDR_EXPR)
		return NULL_TREE;

	const tree base = get_base_address(TREE_OPERAND(access.pointer, 0));

	return DECL_P(base) ? base : NULL_TREE;
}

bool is_to_local(const loop_accesses &accesses, memory_access access)
{
	while (access.pointer && !accessed_variable(access))
		access.pointer = pointer_source(access.pointer);
	return accesses.locals.count(accessed_variable(access));
}

/* Restates ACCESS as a distance from its pointer. */
static void drop_reference(memory_access &access)
{
	const tree base = get_base_address(access.reference);
	poly_int64 bytes;

	if (get_addr_base_and_unit_offset(access.reference, &bytes) && bytes.is_constant())
		access.offset = size_int(bytes);
	if (access.offset && TREE_CODE(base) == MEM_REF)
		access.offset = size_binop(PLUS_EXPR, access.offset,
					   fold_convert(sizetype, TREE_OPERAND(base, 1)));
	access.reference = NULL_TREE;
}

/* What the caller passed for NAME, or NULL if NAME is no parameter. */
static tree find_argument(const frame &inside, tree name)
{
	tree parameter = DECL_ARGUMENTS(inside.callee);

	for (unsigned i = 0; parameter && i < gimple_call_num_args(inside.call); i++) {
		const tree argument = gimple_call_arg(inside.call, i);

		if (SSA_NAME_IS_DEFAULT_DEF(name) && SSA_NAME_VAR(name) == parameter)
			return POINTER_TYPE_P(TREE_TYPE(argument)) ? argument : NULL_TREE;
		parameter = DECL_CHAIN(parameter);
	}
	return NULL_TREE;
}

/* Restates ACCESS in the terms of the caller.  Returns false if it is to the callee's own data. */
static bool leave_frame(memory_access &access, const frame &inside)
{
	if (access.reference)
		drop_reference(access);
	if (access.size && TREE_CODE(access.size) != INTEGER_CST)
		access.size = NULL_TREE;
	while (access.pointer) {
		if (const tree object = accessed_variable(access)) {
			if (!is_gimple_min_invariant(access.pointer)) {
				access.pointer = build1(ADDR_EXPR, ptr_type_node, object);
				access.offset = NULL_TREE;
			}
			return !auto_var_in_fn_p(object, inside.callee);
		}
		if (TREE_CODE(access.pointer) == SSA_NAME &&
		    SSA_NAME_IS_DEFAULT_DEF(access.pointer)) {
			access.pointer = find_argument(inside, access.pointer);
			break;
		}
		access.pointer = pointer_source(access.pointer);
		access.offset = NULL_TREE;
	}
	return true;
}

static void add_access(access_search &search, memory_access access, const frame *inside)
{
	for (; inside; inside = inside->caller)
		if (!leave_frame(access, *inside))
			return;
	search.found.all.push_back(access);
}

static void add_operand(access_search &search, tree operand, bool writes, const frame *inside)
{
	if (operand && TREE_CODE(operand) == WITH_SIZE_EXPR)
		operand = TREE_OPERAND(operand, 0);
	if (!operand || !(DECL_P(operand) || REFERENCE_CLASS_P(operand)))
		return;

	const tree base = get_base_address(operand);

	if (TREE_CODE(base) != SSA_NAME && !CONSTANT_CLASS_P(base))
		add_access(search, direct_access(search.statement, operand, writes), inside);
}

/* Such as exp and lrint, which would be const if they could not set errno. */
static bool is_mathematical(const gcall *call)
{
	if (!gimple_call_builtin_p(call, BUILT_IN_NORMAL) || !gimple_call_num_args(call))
		return false;
	switch (DECL_FUNCTION_CODE(gimple_call_fndecl(call))) {
	case BUILT_IN_GAMMA: /* these set signgam */
	case BUILT_IN_GAMMAF:
	case BUILT_IN_GAMMAL:
	case BUILT_IN_LGAMMA:
	case BUILT_IN_LGAMMAF:
	case BUILT_IN_LGAMMAL:
		return false;
	default:
		break;
	}
	for (unsigned i = 0; i < gimple_call_num_args(call); i++)
		if (!FLOAT_TYPE_P(TREE_TYPE(gimple_call_arg(call, i))))
			return false;
	return true;
}

static bool add_block_operation(access_search &search, const gcall *call, const frame *inside)
{
	const bool copies = gimple_call_builtin_p(call, BUILT_IN_MEMCPY) ||
			    gimple_call_builtin_p(call, BUILT_IN_MEMMOVE);

	if (!copies && !gimple_call_builtin_p(call, BUILT_IN_MEMSET))
		return false;
	for (unsigned i = 0; i <= copies; i++)
		add_access(search,
			   {search.statement, NULL_TREE, gimple_call_arg(call, i), size_zero_node,
			    gimple_call_arg(call, 2), 0, i == 0},
			   inside);
	return true;
}

/* NULL unless the body at hand is the one that will run. */
static function *final_body(const gcall *call)
{
	const tree declaration = gimple_call_fndecl(call);
	cgraph_node *node = declaration ? cgraph_node::get(declaration) : NULL;
	availability available;

	if (!node)
		return NULL;

	function *body = DECL_STRUCT_FUNCTION(node->ultimate_alias_target(&available)->decl);

	return available > AVAIL_INTERPOSABLE && body && body->cfg && gimple_in_ssa_p(body) ? body
											    : NULL;
}

static bool add_statement(access_search &search, gimple *statement, const frame *inside);

static bool add_body(access_search &search, function *body, const frame &inside)
{
	basic_block block;

	FOR_EACH_BB_FN(block, body)
		for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
			if (!add_statement(search, gsi_stmt(at), &inside))
				return false;
	return true;
}

static bool add_callee(access_search &search, const gcall *call, const frame *inside)
{
	const int flags = gimple_call_flags(call);
	const unsigned depth = inside ? inside->depth + 1 : 1;

	if (gimple_call_builtin_p(call, BUILT_IN_UNREACHABLE))
		return true;

	/* Whoever reads errno sees the one effect that is overlooked here. */
	if ((flags & ECF_NORETURN) || strcmp(callee_name(call), "__errno_location") == 0)
		return false;
	if (is_mathematical(call) || add_block_operation(search, call, inside))
		return true;
	if (function *body = final_body(call))
		return depth <= DEEPEST_CALL &&
		       add_body(search, body, {call, body->decl, inside, depth});
	if (!(flags & (ECF_CONST | ECF_PURE)) || (flag_exceptions && !(flags & ECF_NOTHROW)))
		return false;
	if (!(flags & ECF_CONST))
		add_access(search, {search.statement, NULL, NULL, NULL, NULL, 0, false}, inside);
	return true;
}

static bool is_too_large(const access_search &search)
{
	return search.statements > MOST_STATEMENTS || search.found.all.size() > MOST_ACCESSES;
}

/* Returns false if STATEMENT may do more than read and write memory. */
static bool add_statement(access_search &search, gimple *statement, const frame *inside)
{
	if (!inside && ends_lifetime(statement))
		search.found.locals.insert(gimple_assign_lhs(statement));
	if (is_idle(statement) || is_probe(statement))
		return true;
	search.statements++;
	if (is_too_large(search) || gimple_has_volatile_ops(statement) || is_a<gasm *>(statement) ||
	    is_a<gresx *>(statement))
		return false;
	if (const gcall *call = dyn_cast<gcall *>(statement)) {
		if (!add_callee(search, call, inside))
			return false;
		for (unsigned i = 0; i < gimple_call_num_args(call); i++)
			add_operand(search, gimple_call_arg(call, i), false, inside);
	} else if (const greturn *result = dyn_cast<greturn *>(statement)) {
		add_operand(search, gimple_return_retval(result), false, inside);
	} else if (gimple_assign_single_p(statement)) {
		add_operand(search, gimple_assign_rhs1(statement), false, inside);
	}
	add_operand(search, gimple_get_lhs(statement), true, inside);
	return true;
}

static std::string explain_failure(const access_search &search)
{
	if (const gcall *call = dyn_cast<gcall *>(search.statement))
		return "calls " + spell_callee(call);
	if (is_too_large(search))
		return "too large to analyse";
	if (is_a<gasm *>(search.statement))
		return "contains assembly";
	return is_a<gresx *>(search.statement) ? "handles exceptions" : "uses volatile memory";
}

std::string find_accesses(loop_accesses &found, const std::vector<basic_block> &blocks)
{
	access_search search = {found, NULL, 0};

	for (const basic_block block : blocks) {
		for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
			search.statement = gsi_stmt(at);
			if (!add_statement(search, search.statement, NULL))
				return explain_failure(search);
		}
	}
	return "";
}

/* Clique 1 is the function's own.  Others come from inlining, and hold within one call. */
bool has_lasting_restrict(const memory_access &access)
{
	if (!access.reference)
		return false;

	tree base = access.reference;

	while (handled_component_p(base))
		base = TREE_OPERAND(base, 0);
	return TREE_CODE(base) != MEM_REF || MR_DEPENDENCE_CLIQUE(base) <= 1;
}

bool may_alias(const memory_access &a, const memory_access &b, const class loop *loop)
{
	if (!alias_sets_conflict_p(a.alias_set, b.alias_set))
		return false;
	if (!a.pointer || !b.pointer)
		return true;

	/* The oracle takes one name for one value, and so would tell p[0] from p[1]. */
	if (a.pointer == b.pointer && is_defined_in(a.pointer, loop))
		return true;
	if (has_lasting_restrict(a) && has_lasting_restrict(b))
		return refs_may_alias_p(a.reference, b.reference, false);
	return ptr_derefs_may_alias_p(a.pointer, b.pointer);
}
