/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "emit/emit.h"

cursor cursor_on_edge(edge where, location_t location)
{
	return {split_edge(where), location};
}

cursor cursor_at_function_entry()
{
	return cursor_on_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)),
			      DECL_SOURCE_LOCATION(current_function_decl));
}

cursor cursor_ahead_of(gimple *statement)
{
	gimple_stmt_iterator previous = gsi_for_stmt(statement);

	gsi_prev(&previous);
	return cursor_on_edge(gsi_end_p(previous)
				      ? split_block_after_labels(gimple_bb(statement))
				      : split_block(gimple_bb(statement), gsi_stmt(previous)),
			      gimple_location(statement));
}

cursor cursor_behind(gimple *statement)
{
	const basic_block block = gimple_bb(statement);

	return cursor_on_edge(stmt_ends_bb_p(statement) ? find_fallthru_edge(block->succs)
							: split_block(block, statement),
			      gimple_location(statement));
}

cursor cursor_before(basic_block target, location_t location)
{
	const basic_block block = create_empty_bb(target->prev_bb);

	add_bb_to_loop(block, target->loop_father);
	make_edge(block, target, EDGE_FALLTHRU);
	return {block, location};
}

tree new_variable(tree type, const char *name)
{
	const tree variable = create_tmp_reg(TYPE_MAIN_VARIANT(type), name);

	silence_uninitialized(variable);
	return variable;
}

tree constant(tree type, uint64_t value)
{
	return build_int_cstu(type, value);
}

tree operate(tree_code code, tree a, tree b)
{
	const tree type = TREE_TYPE(a);

	return fold_build2(code, TREE_CODE_CLASS(code) == tcc_comparison ? boolean_type_node : type,
			   a, fold_convert(type, b));
}

tree operate(tree_code code, tree a, uint64_t b)
{
	return operate(code, a, constant(TREE_TYPE(a), b));
}

static void insert_before(gimple_stmt_iterator *where, gimple_seq statements, location_t location)
{
	for (gimple_stmt_iterator at = gsi_start(statements); !gsi_end_p(at); gsi_next(&at))
		if (!gimple_has_location(gsi_stmt(at)))
			gimple_set_location(gsi_stmt(at), location);
	gsi_insert_seq_before(where, statements, GSI_SAME_STMT);
}

static void append(cursor &at, gimple_seq statements)
{
	gimple_stmt_iterator end = gsi_last_bb(at.block);

	if (!gsi_end_p(end))
		gsi_next(&end);
	insert_before(&end, statements, at.location);
}

void emit(cursor &at, gimple *statement)
{
	gimple_seq statements = NULL;

	gimple_seq_add_stmt(&statements, statement);
	append(at, statements);
}

static tree gimplify_into(gimple_seq *statements, tree expression)
{
	gimple_seq more = NULL;
	const tree operand = force_gimple_operand(unshare_expr(expression), &more, true, NULL_TREE);

	gimple_seq_add_seq(statements, more);
	return operand;
}

static tree emit_operand(cursor &at, tree expression)
{
	gimple_seq statements = NULL;
	const tree operand = gimplify_into(&statements, expression);

	append(at, statements);
	return operand;
}

static gimple_seq build_assignment(tree target, tree expression)
{
	gimple_seq statements = NULL;
	const tree operand =
		gimplify_into(&statements, fold_convert(TREE_TYPE(target), expression));

	push_gimplify_context();
	gimplify_assign(unshare_expr(target), operand, &statements);
	pop_gimplify_context(NULL);
	return statements;
}

void emit_assign(cursor &at, tree target, tree expression)
{
	append(at, build_assignment(target, expression));
}

void assign_before(gimple_stmt_iterator *where, tree target, tree expression)
{
	insert_before(where, build_assignment(target, expression),
		      gsi_end_p(*where) ? UNKNOWN_LOCATION : gimple_location(gsi_stmt(*where)));
}

tree emit_value(cursor &at, tree expression, const char *name)
{
	const tree variable = new_variable(TREE_TYPE(expression), name);

	emit_assign(at, variable, expression);
	return variable;
}

tree emit_choice(cursor &at, tree condition, tree if_true, tree if_false)
{
	const tree chosen = emit_value(at, if_false);
	cursor then = emit_if(at, condition);

	emit_assign(then, chosen, if_true);
	return chosen;
}

tree emit_call(cursor &at, tree function, std::initializer_list<tree> arguments)
{
	const tree type = TREE_TYPE(TREE_TYPE(function));
	const tree result = VOID_TYPE_P(type) ? NULL_TREE : new_variable(type, NULL);
	auto_vec<tree> operands;

	for (const tree argument : arguments)
		operands.safe_push(emit_operand(at, argument));

	gcall *call = gimple_build_call_vec(function, operands);

	gimple_call_set_lhs(call, result);
	emit(at, call);
	return result;
}

tree emit_resolved(cursor &at, tree state, tree function, std::initializer_list<tree> arguments)
{
	const tree value = emit_value(at,
				      build2(MEM_REF, uint64_type_node, state,
					     build_zero_cst(build_pointer_type(uint64_type_node))),
				      "state");
	cursor first = emit_if_seldom(at, operate(EQ_EXPR, value, uint64_t{0}));

	emit_assign(first, value, emit_call(first, function, arguments));
	return value;
}

edge emit_branch(cursor &at, tree condition, basic_block target)
{
	const basic_block rest = split_edge(single_succ_edge(at.block));
	const edge onward = single_succ_edge(at.block);
	const bool compares = COMPARISON_CLASS_P(condition);
	const tree left = emit_operand(at, compares ? TREE_OPERAND(condition, 0) : condition);
	const tree right = compares ? emit_operand(at, TREE_OPERAND(condition, 1))
				    : build_zero_cst(TREE_TYPE(left));

	emit(at,
	     gimple_build_cond(compares ? TREE_CODE(condition) : NE_EXPR, left, right, NULL, NULL));

	/* Left as certain, the edge would make the other side look cold. */
	onward->flags = EDGE_FALSE_VALUE;
	onward->probability = profile_probability::uninitialized();

	const edge taken = make_edge(at.block, target, EDGE_TRUE_VALUE);

	at.block = rest;
	return taken;
}

cursor emit_if(cursor &at, tree condition)
{
	const cursor after = cursor_on_edge(single_succ_edge(at.block), at.location);
	const cursor then = cursor_before(after.block, at.location);

	emit_branch(at, condition, then.block);
	at = after;
	return then;
}

cursor emit_if_seldom(cursor &at, tree condition)
{
	cursor then = emit_if(at, condition);

	emit(then, gimple_build_predict(PRED_COLD_LABEL, NOT_TAKEN));
	return then;
}

void emit_jump(cursor &at, basic_block target)
{
	redirect_edge_succ(single_succ_edge(at.block), target);
}

void move_header(class loop *loop, basic_block header)
{
	remove_bb_from_loops(header);
	add_bb_to_loop(header, loop);
	loop->header = header;
	loop->latch = NULL;
}
