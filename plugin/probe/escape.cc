/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/effects.h"
#include "options.h"
#include "probe/probes.h"
#include "emit/runtime.h"

static bool calls_library(const gimple *statement, std::initializer_list<const char *> names)
{
	const gcall *call = dyn_cast<const gcall *>(statement);
	const tree callee = call ? gimple_call_fndecl(call) : NULL_TREE;

	if (!callee || !DECL_EXTERNAL(callee))
		return false;
	return std::any_of(names.begin(), names.end(),
			   [&](const char *name) { return strcmp(callee_name(call), name) == 0; });
}

static bool returns_twice(const gimple *statement)
{
	return is_gimple_call(statement) && (gimple_call_flags(statement) & ECF_RETURNS_TWICE);
}

bool is_landing(const gimple *statement)
{
	return returns_twice(statement) || calls_library(statement, {"__cxa_begin_catch"});
}

static bool ends_thread(const gimple *statement)
{
	return calls_library(statement, {"pthread_exit", "thrd_exit"});
}

static bool ends_process(const gimple *statement)
{
	return calls_library(statement, {"_exit", "_Exit"});
}

/* The second is Boost.Context's. */
static bool switches_stacks(const gimple *statement)
{
	return calls_library(statement, {"swapcontext", "jump_fcontext", "ontop_fcontext"});
}

bool is_abrupt_end(const gimple *statement)
{
	return ends_thread(statement) || ends_process(statement) || switches_stacks(statement) ||
	       calls_library(statement, {"daemon", "execl", "execle", "execlp", "execv", "execve",
					 "execveat", "execvp", "execvpe", "fexecve"});
}

static bool find_moving_call()
{
	cgraph_node *node;
	bool found = false;

	FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node) {
		function *fun = DECL_STRUCT_FUNCTION(node->decl);

		if (fun && fun->cfg)
			for_each_statement(fun, [&](const gimple *statement) {
				found = found || switches_stacks(statement) ||
					calls_library(statement, {"_Fork", "clone", "syscall"});
			});
	}
	return found;
}

bool calls_may_move()
{
	static const bool found = find_moving_call();

	return found;
}

void close_loops_at(const std::vector<gcall *> &landings, cursor &ahead)
{
	if (landings.empty())
		return;

	const tree depth = emit_call(ahead, runtime_function(RUNTIME_DEPTH), {});

	for (gcall *landing : landings) {
		const basic_block block = gimple_bb(landing);
		const edge onward = stmt_ends_bb_p(landing) ? find_fallthru_edge(block->succs)
							    : split_block(block, landing);

		if (!onward)
			continue;

		cursor after = cursor_on_edge(onward, gimple_location(landing));

		emit_call(after, runtime_function(RUNTIME_UNWIND), {depth});
	}
}

static void probe_switch(gimple *statement)
{
	const tree parking = create_tmp_var(build_array_type_nelts(ptr_type_node, PF_PARKING_WORDS),
					    PROBE_VARIABLE);

	TREE_ADDRESSABLE(parking) = 1;

	cursor ahead = cursor_ahead_of(statement), behind = cursor_behind(statement);

	emit_call(ahead, runtime_function(RUNTIME_SUSPEND), {build_fold_addr_expr(parking)});
	emit_call(behind, runtime_function(RUNTIME_RESUME), {build_fold_addr_expr(parking)});
}

static void probe_end(gimple *statement)
{
	gimple_stmt_iterator at = gsi_for_stmt(statement);
	const runtime_entry farewell = ends_process(statement) ? RUNTIME_FINISH : RUNTIME_FLUSH;
	gcall *probe = ends_thread(statement) ? gimple_build_call(runtime_function(RUNTIME_UNWIND),
								  1, constant(uint32_type_node, 0))
					      : gimple_build_call(runtime_function(farewell), 0);

	gimple_set_location(probe, gimple_location(statement));
	gsi_insert_before(&at, probe, GSI_SAME_STMT);
}

void probe_abrupt_ends()
{
	std::vector<gimple *> ends;

	for_each_statement(cfun, [&](gimple *statement) {
		if (is_abrupt_end(statement))
			ends.push_back(statement);
	});
	for (gimple *statement : ends)
		if (!switches_stacks(statement))
			probe_end(statement);
		else if (options.mode != MODE_SWITCH)
			probe_switch(statement);
}

hidden_longjmps::hidden_longjmps()
{
	for_each_statement(cfun, [&](gimple *statement) {
		const basic_block block = gimple_bb(statement);

		if (!returns_twice(statement) || EDGE_COUNT(block->preds) < 2)
			return;
		for (const edge incoming : block->preds)
			if ((incoming->flags & EDGE_ABNORMAL) &&
			    gimple_call_internal_p(gsi_stmt(gsi_last_bb(incoming->src)),
						   IFN_ABNORMAL_DISPATCHER)) {
				jumps.emplace_back(incoming->src, statement);
				return remove_edge(incoming);
			}
	});
}

hidden_longjmps::~hidden_longjmps()
{
	for (const auto &[dispatcher, call] : jumps)
		make_edge(dispatcher, gimple_bb(call), EDGE_ABNORMAL);
}
