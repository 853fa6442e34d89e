/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Before inlining, "v[i]" and "++it" are calls like any other.  These summaries
 * tell them from calls that do the loop's work.
 */
#include "analysis/effects.h"

const unsigned DEEPEST_CALL_CHAIN = 64;
const unsigned TRACKED_ARGUMENTS = 32;

static const effects unknown = {true, 0, true, true, {}, 0};

const char *callee_name(const gcall *call)
{
	const tree callee = gimple_call_fndecl(call);

	return callee && DECL_NAME(callee) ? IDENTIFIER_POINTER(DECL_NAME(callee)) : "";
}

bool is_multiply_add(const gimple *statement)
{
	return gimple_call_builtin_p(statement, BUILT_IN_FMA) ||
	       gimple_call_builtin_p(statement, BUILT_IN_FMAF) ||
	       gimple_call_builtin_p(statement, BUILT_IN_FMAL);
}

bool is_subscript(const gimple *statement)
{
	const gcall *call = dyn_cast<const gcall *>(statement);

	return call && gimple_call_num_args(call) == 2 && !strcmp(callee_name(call), "operator[]");
}

bool is_idle(const gimple *statement)
{
	switch (gimple_code(statement)) {
	case GIMPLE_DEBUG:
	case GIMPLE_LABEL:
	case GIMPLE_NOP:
	case GIMPLE_PREDICT:
		return true;
	default:
		return gimple_clobber_p(statement) ||
		       gimple_call_internal_p(statement, IFN_ASAN_MARK);
	}
}

bool is_temporary(tree operand)
{
	return TREE_CODE(operand) == SSA_NAME ||
	       (VAR_P(operand) && DECL_ARTIFICIAL(operand) && is_gimple_reg(operand));
}

static bool is_reassigned(function *callee, tree parameter)
{
	bool found = false;

	for_each_statement(callee, [&](const gimple *statement) {
		found |= gimple_get_lhs(statement) == parameter;
	});
	return found;
}

static void note_write(function *callee, tree reference, effects &result);

static void note_write_through(function *callee, tree pointer, effects &result)
{
	if (TREE_CODE(pointer) == ADDR_EXPR)
		return note_write(callee, TREE_OPERAND(pointer, 0), result);
	if (TREE_CODE(pointer) == RESULT_DECL)
		return;
	if (TREE_CODE(pointer) == SSA_NAME) {
		const gimple *definition = SSA_NAME_DEF_STMT(pointer);

		if (definition &&
		    (gimple_assign_single_p(definition) || gimple_assign_cast_p(definition)))
			return note_write_through(callee, gimple_assign_rhs1(definition), result);
	}

	unsigned index = 0;

	for (tree parameter = DECL_ARGUMENTS(callee->decl); parameter && index < TRACKED_ARGUMENTS;
	     parameter = DECL_CHAIN(parameter), index++) {
		if (parameter == pointer && !is_reassigned(callee, parameter)) {
			result.written_arguments |= UINT32_C(1) << index;
			return;
		}
	}
	result.opaque = true;
}

static bool is_local(function *callee, tree base)
{
	return TREE_CODE(base) == SSA_NAME || auto_var_in_fn_p(base, callee->decl);
}

static void note_write(function *callee, tree reference, effects &result)
{
	const tree base = get_base_address(reference);

	if (base && TREE_CODE(base) == MEM_REF)
		note_write_through(callee, TREE_OPERAND(base, 0), result);
	else if (!base || !is_local(callee, base))
		result.opaque = true;
}

static void note_read(function *callee, tree operand, effects &result)
{
	if (!DECL_P(operand) && !REFERENCE_CLASS_P(operand))
		return;

	const tree base = get_base_address(operand);

	if (!base || !is_local(callee, base))
		result.reads.insert(get_alias_set(operand));
}

static void note_call(function *callee, const gcall *call, effects &result)
{
	const effects &inner = call_effects(call);

	result.opaque |= inner.opaque;
	result.may_throw |= inner.may_throw;
	result.reads_anything |= inner.reads_anything;
	result.hazards |= inner.hazards;
	if (result.opaque)
		return;
	result.reads.insert(inner.reads.begin(), inner.reads.end());
	for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
		note_read(callee, gimple_call_arg(call, i), result);
		if (may_write_argument(call, i))
			note_write_through(callee, gimple_call_arg(call, i), result);
	}
}

static void note_statement(function *callee, const gimple *statement, effects &result)
{
	if (is_idle(statement))
		return;
	if (const gcall *call = dyn_cast<const gcall *>(statement))
		note_call(callee, call, result);
	if (gimple_code(statement) == GIMPLE_ASM)
		result.opaque = true;
	if (result.opaque)
		return;
	if (gimple_assign_single_p(statement)) {
		result.opaque |= TREE_THIS_VOLATILE(gimple_assign_rhs1(statement));
		note_read(callee, gimple_assign_rhs1(statement), result);
	}
	if (const tree target = gimple_get_lhs(statement))
		note_write(callee, target, result);
}

static std::vector<bool> find_returning_blocks(function *callee)
{
	std::vector<bool> returns(static_cast<size_t>(last_basic_block_for_fn(callee)));
	std::vector<basic_block> pending = {EXIT_BLOCK_PTR_FOR_FN(callee)};

	while (!pending.empty()) {
		const basic_block block = pending.back();

		pending.pop_back();
		for (const edge incoming : block->preds) {
			if (!returns[static_cast<size_t>(incoming->src->index)])
				pending.push_back(incoming->src);
			returns[static_cast<size_t>(incoming->src->index)] = true;
		}
	}
	return returns;
}

/* What happens on the way to a throw or an abort does not count: the loop ends there. */
static effects summarise(function *callee)
{
	const std::vector<bool> returns = find_returning_blocks(callee);
	effects result = {};
	basic_block block;

	FOR_EACH_BB_FN(block, callee) {
		if (!returns[static_cast<size_t>(block->index)]) {
			result.may_throw = true;
			continue;
		}
		for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
			note_statement(callee, gsi_stmt(at), result);
	}
	result.may_throw |= callee->can_throw_non_call_exceptions;
	result.may_throw &= flag_exceptions && !TREE_NOTHROW(callee->decl);
	return result;
}

function *find_body(tree declaration)
{
	cgraph_node *node = cgraph_node::get(declaration);

	if (!node || (DECL_WEAK(declaration) && !DECL_COMDAT(declaration)) || node->ifunc_resolver)
		return NULL;

	function *body = DECL_STRUCT_FUNCTION(node->ultimate_alias_target()->decl);

	return body && body->cfg ? body : NULL;
}

static effects declared_effects(int flags)
{
	if (!(flags & (ECF_CONST | ECF_PURE)) || (flags & ECF_NORETURN))
		return unknown;
	return {false, 0, flag_exceptions && !(flags & ECF_NOTHROW), !(flags & ECF_CONST), {}, 0};
}

/* Such as exp and sqrt, which would be const if they could not set errno. */
static bool is_arithmetic(const gcall *call)
{
	if (!gimple_call_builtin_p(call, BUILT_IN_NORMAL) ||
	    !FLOAT_TYPE_P(gimple_call_return_type(call)))
		return false;
	for (unsigned i = 0; i < gimple_call_num_args(call); i++)
		if (POINTER_TYPE_P(TREE_TYPE(gimple_call_arg(call, i))))
			return false;
	return true;
}

static effects judge_callee(const gcall *call)
{
	const tree declaration = gimple_call_fndecl(call);
	function *body = declaration ? find_body(declaration) : NULL;
	const effects declared =
		declared_effects(gimple_call_flags(call) | (is_arithmetic(call) ? ECF_CONST : 0));
	effects result = body ? summarise(body) : declared;

	if (result.opaque && !declared.opaque)
		result = {false, 0, declared.may_throw, true, {}, 0};
	if (declaration && !body)
		result.hazards = named_hazards(declaration);
	return result;
}

const effects &call_effects(const gcall *call)
{
	static std::map<long, effects> known;
	static unsigned depth;
	const tree declaration = gimple_call_fndecl(call);

	if (!declaration && !gimple_call_internal_p(call))
		return unknown;

	const long key = declaration ? DECL_UID(declaration) : -1L - gimple_call_internal_fn(call);

	if (depth == DEEPEST_CALL_CHAIN && !known.count(key))
		return unknown;

	/* A recursive call finds this entry, and takes its callee as unknown. */
	const auto [entry, is_new] = known.try_emplace(key, unknown);

	if (is_new) {
		depth++;
		entry->second = judge_callee(call);
		depth--;
	}
	return entry->second;
}

static bool is_declared_const(const gcall *call, unsigned index)
{
	const tree prototype = gimple_call_fntype(call);
	const tree parameter =
		prototype ? chain_index(static_cast<int>(index), TYPE_ARG_TYPES(prototype))
			  : NULL_TREE;

	return parameter && POINTER_TYPE_P(TREE_VALUE(parameter)) &&
	       TYPE_READONLY(TREE_TYPE(TREE_VALUE(parameter)));
}

bool may_write_argument(const gcall *call, unsigned index)
{
	const effects &does = call_effects(call);

	if (!POINTER_TYPE_P(TREE_TYPE(gimple_call_arg(call, index))))
		return false;
	if (does.opaque)
		return !is_declared_const(call, index);
	return index < TRACKED_ARGUMENTS && (does.written_arguments >> index & 1);
}
