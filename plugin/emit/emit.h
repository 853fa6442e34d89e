/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Adding code.  A cursor stands at the end of a new block that has one successor;
 * expressions are given as GENERIC, and gimplified on the way in.
 */
#ifndef PERFORATE_EMIT_H
#define PERFORATE_EMIT_H

#include "gcc-compat.h"

struct cursor {
	basic_block block;
	location_t location;
};

cursor cursor_on_edge(edge where, location_t location);
cursor cursor_at_function_entry();
cursor cursor_ahead_of(gimple *statement);

/* On the way that STATEMENT takes if it neither throws nor jumps. */
cursor cursor_behind(gimple *statement);

/* A block that nothing leads to yet, and that goes on to TARGET. */
cursor cursor_before(basic_block target, location_t location);

tree new_variable(tree type, const char *name);
tree constant(tree type, uint64_t value);

/* Folds A CODE B in the type of A, converting B; a comparison gives a boolean. */
tree operate(tree_code code, tree a, tree b);
tree operate(tree_code code, tree a, uint64_t b);

void emit(cursor &at, gimple *statement);
void emit_assign(cursor &at, tree target, tree expression);

/* A new variable with the value that EXPRESSION has now. */
tree emit_value(cursor &at, tree expression, const char *name = NULL);
tree emit_choice(cursor &at, tree condition, tree if_true, tree if_false);

/* Returns the result, if there is one. */
tree emit_call(cursor &at, tree function, std::initializer_list<tree> arguments);

/* Likewise for the result of a runtime's FUNCTION, which is kept in *STATE once it is not 0. */
tree emit_resolved(cursor &at, tree state, tree function, std::initializer_list<tree> arguments);

/* Goes to TARGET if CONDITION holds; the cursor moves on to where it does not. */
edge emit_branch(cursor &at, tree condition, basic_block target);

/* Returns a cursor for what happens only if CONDITION holds; AT moves on past that. */
cursor emit_if(cursor &at, tree condition);

/* Likewise, for something that seldom happens. */
cursor emit_if_seldom(cursor &at, tree condition);

void emit_jump(cursor &at, basic_block target);

/* Keeps what pragmas said of LOOP, which now starts at HEADER. */
void move_header(class loop *loop, basic_block header);

/* Assigns EXPRESSION to TARGET just before the statement at WHERE. */
void assign_before(gimple_stmt_iterator *where, tree target, tree expression);

#endif
