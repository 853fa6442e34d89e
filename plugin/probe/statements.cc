/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Each block adds its statements to the thread's count.  Additions to one word of memory
 * wait for each other, which triples the time of a tight loop.  So where only the total is
 * wanted, they gather in a register until control may leave the function.
 */
#include "analysis/effects.h"
#include "options.h"
#include "probe/probe-asm.h"
#include "probe/probes.h"
#include "emit/runtime.h"

static bool may_leave_function(const gimple *statement)
{
	if (is_gimple_call(statement))
		return !(gimple_call_flags(statement) & (ECF_CONST | ECF_PURE)) ||
		       !(gimple_call_flags(statement) & ECF_NOTHROW);
	return gimple_code(statement) == GIMPLE_RETURN || gimple_code(statement) == GIMPLE_RESX;
}

/* Nothing may come before a setjmp, or before a jump table's dispatcher, in its block. */
static bool can_count(basic_block block)
{
	return !bb_has_abnormal_pred(block);
}

static bool can_gather()
{
	basic_block block;

	FOR_EACH_BB_FN(block, cfun)
		if (!can_count(block))
			return false;
	return options.mode == MODE_SWITCH && !cfun->can_throw_non_call_exceptions;
}

/* GATHERED is that register, or NULL_TREE. */
static void count_block(basic_block block, tree counter, tree gathered)
{
	gimple_stmt_iterator first = gsi_start_nondebug_after_labels_bb(block);
	uint64_t count = 0;
	bool may_leave = false;

	for (gimple_stmt_iterator at = first; !gsi_end_p(at); gsi_next(&at)) {
		count += !is_idle(gsi_stmt(at));
		may_leave = may_leave || may_leave_function(gsi_stmt(at));
	}
	if (!count || !can_count(block))
		return;

	const tree amount = constant(uint64_type_node, count);
	const auto insert = [&](gimple *added) { gsi_insert_before(&first, added, GSI_SAME_STMT); };

	if (!gathered)
		return insert(build_addition(counter, 0, amount));
	insert(gimple_build_assign(gathered, PLUS_EXPR, gathered, amount));
	if (may_leave) {
		insert(build_addition(counter, 0, gathered));
		insert(gimple_build_assign(gathered, constant(uint64_type_node, 0)));
	}
}

void count_statements()
{
	const tree counter = new_variable(ptr_type_node, PROBE_VARIABLE);
	const tree gathered =
		can_gather() ? new_variable(uint64_type_node, PROBE_VARIABLE) : NULL_TREE;
	basic_block block;

	FOR_EACH_BB_FN(block, cfun)
		count_block(block, counter, gathered);

	cursor entry = cursor_at_function_entry();

	emit_assign(entry, counter,
		    emit_call(entry, runtime_function(RUNTIME_STATEMENT_COUNTER), {}));
	if (gathered)
		emit_assign(entry, gathered, constant(uint64_type_node, 0));
}
