/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a call may do to the loop around it: run other loops, never return, or take any time. */
#include "analysis/effects.h"
#include "probe/probes.h"

#include "builtins.h"

const unsigned DEEPEST_PLAIN_CALL = 16;

/* No loop that these leave needs closing. */
static bool is_crash(const gcall *call)
{
	for (const char *name : {"abort", "__builtin_abort", "__assert_fail", "__builtin_trap",
				 "__builtin_unreachable"})
		if (strcmp(callee_name(call), name) == 0)
			return true;
	return false;
}

static bool has_loop_or_real_call(function *callee, unsigned depth)
{
	static std::map<unsigned, bool> known;
	/* A recursive call finds this entry. */
	const auto [entry, is_new] = known.try_emplace(DECL_UID(callee->decl), true);

	if (!is_new || !loops_for_fn(callee) || number_of_loops(callee) > 1 ||
	    callee->can_throw_non_call_exceptions)
		return entry->second;

	bool found = false;

	for_each_statement(callee, [&](const gimple *statement) {
		found = found || makes_real_call(statement, depth + 1);
	});
	return entry->second = found;
}

bool makes_real_call(const gimple *statement, unsigned depth)
{
	const gcall *call = dyn_cast<const gcall *>(statement);

	if (!call || gimple_call_internal_p(call) || is_probe(call) || is_crash(call))
		return false;

	const tree declaration = gimple_call_fndecl(call);
	const int flags = gimple_call_flags(call);

	if (!declaration || (flags & (ECF_NORETURN | ECF_RETURNS_TWICE)) || is_abrupt_end(call))
		return true;
	if (function *body = find_body(declaration))
		return depth == DEEPEST_PLAIN_CALL || has_loop_or_real_call(body, depth);
	if (gimple_call_builtin_p(call, BUILT_IN_FORK) || !(flags & ECF_LEAF))
		return true;
	return !gimple_call_builtin_p(call, BUILT_IN_NORMAL) && !(flags & (ECF_CONST | ECF_PURE));
}

static bool has_pointer_argument(const gcall *call)
{
	for (unsigned i = 0; i < gimple_call_num_args(call); i++)
		if (POINTER_TYPE_P(TREE_TYPE(gimple_call_arg(call, i))))
			return true;
	return false;
}

/* A library's function that is given memory or a stream, and so any amount of work. */
static bool takes_any_time(const gcall *call, tree declaration)
{
	if (!has_pointer_argument(call) || gimple_call_noreturn_p(call) ||
	    (gimple_call_flags(call) & (ECF_CONST | ECF_NOVOPS)))
		return false;
	if (!gimple_call_builtin_p(call, BUILT_IN_NORMAL))
		return DECL_IN_SYSTEM_HEADER(declaration) ||
		       (lang_GNU_Fortran() && DECL_ARTIFICIAL(declaration));

	/* Such as memcpy, unless its size is a constant; but no atomic or arithmetic operation. */
	const tree last = gimple_call_arg(call, gimple_call_num_args(call) - 1);

	return TREE_CODE(last) != INTEGER_CST && !is_inexpensive_builtin(declaration) &&
	       !FLOAT_TYPE_P(TREE_TYPE(gimple_call_arg(call, 0)));
}

/* Directly, or through functions of this unit; a loop on the way looks after itself. */
static bool calls_library(const gimple *statement, unsigned depth = 0)
{
	static std::map<unsigned, bool> known;
	const gcall *call = dyn_cast<const gcall *>(statement);
	const tree declaration = call ? gimple_call_fndecl(call) : NULL_TREE;
	function *body = declaration ? find_body(declaration) : NULL;

	if (!body)
		return declaration && !is_probe(call) && takes_any_time(call, declaration);

	const auto [entry, is_new] = known.try_emplace(DECL_UID(body->decl), false);
	bool found = entry->second;

	if (is_new && depth < DEEPEST_PLAIN_CALL && loops_for_fn(body))
		for_each_statement(body, [&](const gimple *inner) {
			found = found || (!loop_outer(gimple_bb(inner)->loop_father) &&
					  calls_library(inner, depth + 1));
		});
	return entry->second = found;
}

tree size_of_copy(const gimple *statement)
{
	for (const built_in_function code :
	     {BUILT_IN_MEMCPY, BUILT_IN_MEMPCPY, BUILT_IN_MEMMOVE, BUILT_IN_MEMSET})
		if (gimple_call_builtin_p(statement, code) && calls_library(statement))
			return gimple_call_arg(statement, 2);
	return NULL_TREE;
}

bool scans_memory(const gimple *statement)
{
	return gimple_call_builtin_p(statement, BUILT_IN_NORMAL) &&
	       (gimple_call_flags(statement) & ECF_PURE) && calls_library(statement);
}

/* Two glances at the clock cost more than most copies and comparisons do. */
bool needs_watching(const gimple *statement)
{
	return calls_library(statement) && !size_of_copy(statement) && !scans_memory(statement);
}
