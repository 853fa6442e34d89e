/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/variables.h"
#include "analysis/effects.h"

namespace
{

struct survey {
	variable_table table;
	const gimple *statement;
};

} // namespace

static bool is_variable(const_tree node)
{
	return SSA_VAR_P(node);
}

static void add_block(std::vector<basic_block> &blocks, const gimple *statement)
{
	if (blocks.empty() || blocks.back() != gimple_bb(statement))
		blocks.push_back(gimple_bb(statement));
}

/* Fortran passes everything by address, and forbids the callee to keep it. */
static bool is_only_lent(const gimple *statement, tree address)
{
	const gcall *call = dyn_cast<const gcall *>(statement);

	if (!call)
		return false;
	if (lang_GNU_Fortran() || gimple_call_builtin_p(call) || !call_effects(call).opaque)
		return true;
	for (unsigned i = 0; i < gimple_call_num_args(call); i++)
		if (gimple_call_arg(call, i) == address && may_write_argument(call, i))
			return false;
	return true;
}

static tree note_operand(tree *operand, int *walk_subtrees, void *data)
{
	survey &state = *static_cast<survey *>(static_cast<walk_stmt_info *>(data)->info);

	if (TREE_CODE(*operand) == ADDR_EXPR) {
		const tree base = get_base_address(TREE_OPERAND(*operand, 0));

		if (base && is_variable(base) && !is_only_lent(state.statement, *operand))
			state.table[base].escapes = true;
	}
	if (is_variable(*operand))
		add_block(state.table[*operand].mentioned_in, state.statement);
	if (TYPE_P(*operand))
		*walk_subtrees = 0;
	return NULL_TREE;
}

static void note_scopes(variable_table &table, tree scope)
{
	for (tree variable = BLOCK_VARS(scope); variable; variable = DECL_CHAIN(variable))
		table[variable].scope = scope;
	for (tree inner = BLOCK_SUBBLOCKS(scope); inner; inner = BLOCK_CHAIN(inner))
		note_scopes(table, inner);
}

static void note_statement(survey &state, gimple *statement)
{
	const tree target = gimple_get_lhs(statement);
	const tree base = target ? get_base_address(target) : NULL_TREE;
	walk_stmt_info walk = {};

	walk.info = &state;
	state.statement = statement;
	walk_gimple_op(statement, note_operand, &walk);
	if (base && is_variable(base))
		add_block(state.table[base].assigned_in, statement);
}

variable_table survey_variables()
{
	const tree outermost = DECL_INITIAL(current_function_decl);
	survey state;

	for_each_statement(cfun, [&](gimple *statement) {
		if (!is_idle(statement))
			note_statement(state, statement);
	});
	if (outermost && TREE_CODE(outermost) == BLOCK)
		note_scopes(state.table, outermost);
	return state.table;
}

static tree replace_name(tree *operand, int *walk_subtrees, void *data)
{
	const std::vector<tree> &variables =
		*static_cast<std::vector<tree> *>(static_cast<walk_stmt_info *>(data)->info);

	if (TREE_CODE(*operand) == SSA_NAME && variables[SSA_NAME_VERSION(*operand)])
		*operand = variables[SSA_NAME_VERSION(*operand)];
	if (IS_TYPE_OR_DECL_P(*operand))
		*walk_subtrees = 0;
	return NULL_TREE;
}

void demote_temporaries()
{
	std::vector<tree> variables(num_ssa_names);

	for_each_statement(cfun, [&](const gimple *statement) {
		const tree name = gimple_get_lhs(statement);

		if (name && TREE_CODE(name) == SSA_NAME &&
		    loop_outer(gimple_bb(statement)->loop_father))
			variables[SSA_NAME_VERSION(name)] = create_tmp_reg(TREE_TYPE(name));
	});
	for_each_statement(cfun, [&](gimple *statement) {
		walk_stmt_info walk = {};

		walk.info = &variables;
		walk_gimple_op(statement, replace_name, &walk);
	});
	for (unsigned version = 1; version < variables.size(); version++)
		if (variables[version])
			release_ssa_name(ssa_name(version));
}
