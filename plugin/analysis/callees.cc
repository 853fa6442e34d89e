/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a call adds to, and hands on: from the callee's body, or else from the look of the call. */
#include "analysis/additions.h"
#include "analysis/effects.h"

static std::map<function *, call_summary> summaries;

static function *body_of(const gcall *call)
{
	return gimple_call_fndecl(call) ? find_body(gimple_call_fndecl(call)) : NULL;
}

static bool has_prefix(const char *name, const char *prefix)
{
	return strncmp(name, prefix, strlen(prefix)) == 0;
}

/* Front ends declare the functions of their own runtimes, under reserved names. */
bool is_of_library(const gcall *call)
{
	const tree callee = gimple_call_fndecl(call);

	return gimple_call_internal_p(call) ||
	       (callee && (fndecl_built_in_p(callee) || DECL_IN_SYSTEM_HEADER(callee) ||
			   DECL_IS_OPERATOR_NEW_P(callee) || DECL_IS_OPERATOR_DELETE_P(callee) ||
			   callee_name(call)[0] == '_'));
}

static bool is_atomic_addition(const char *name)
{
	return (has_prefix(name, "__atomic_") || has_prefix(name, "__sync_")) &&
	       (strstr(name, "_add") || strstr(name, "_sub") || strstr(name, "_compare_"));
}

static bool is_throw(const char *name)
{
	for (const char *cause : {"bad_alloc", "bad_array", "bad_cast", "length_error"})
		if (strstr(name, cause))
			return false;
	return !strcmp(name, "__cxa_throw") || has_prefix(name, "__throw_") ||
	       strstr(name, "longjmp");
}

/* An unsigned number that goes in and comes out is more likely a generator's state. */
static bool suits_sum(const_tree type)
{
	return !POINTER_TYPE_P(type) && !(INTEGRAL_TYPE_P(type) && TYPE_UNSIGNED(type));
}

/* As in "error = step(&total)".  Fortran passes every variable so. */
static bool lends_number(const_tree argument)
{
	const tree type = TREE_TYPE(TREE_TYPE(argument));

	return !lang_GNU_Fortran() && TREE_CODE(argument) == ADDR_EXPR && !AGGREGATE_TYPE_P(type) &&
	       TREE_CODE(TREE_OPERAND(argument, 0)) != ARRAY_REF && suits_sum(type);
}

/* As its prototype has it, if that is a pointer or a reference; or else NULL. */
static tree pointer_parameter(const gcall *call, unsigned index)
{
	const tree prototype = gimple_call_fntype(call);
	const tree parameter =
		prototype ? chain_index(static_cast<int>(index), TYPE_ARG_TYPES(prototype))
			  : NULL_TREE;

	return parameter && POINTER_TYPE_P(TREE_VALUE(parameter)) ? TREE_VALUE(parameter)
								  : NULL_TREE;
}

/* Not what is only forwarded, as by std::function. */
static bool is_output(const gcall *call, unsigned index)
{
	const tree type = pointer_parameter(call, index);

	return may_write_argument(call, index) &&
	       !(type && TREE_CODE(type) == REFERENCE_TYPE && TYPE_REF_IS_RVALUE(type));
}

/* Text or pixels, which are too narrow for sums. */
static bool lends_bytes(const gcall *call, unsigned index)
{
	const tree type = strip_array_types(TREE_TYPE(TREE_TYPE(gimple_call_arg(call, index))));

	return INTEGRAL_TYPE_P(type) && TYPE_PRECISION(type) <= BITS_PER_UNIT;
}

/* A function that is called for its value is taken to compute just that. */
static call_summary guess_unseen(const gcall *call)
{
	const tree result = gimple_call_lhs(call);
	call_summary guess = {};
	bool has_output = result != NULL_TREE;

	for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
		const tree argument = gimple_call_arg(call, i), type = TREE_TYPE(argument);
		const int port = static_cast<int>(i);

		has_output |= is_output(call, i);
		if (may_write_argument(call, i) && !lends_bytes(call, i) &&
		    (!result || lends_number(argument)))
			guess.sums[port] = UNSEEN_SUM;
		if (!result)
			continue;

		const tree passed = POINTER_TYPE_P(type) ? TREE_TYPE(type) : type;

		guess.moves[{port, CALL_RESULT}] =
			suits_sum(passed) && types_compatible_p(passed, TREE_TYPE(result)) ? ADDED
											   : MIXED;
	}
	if (!has_output && call_effects(call).opaque && !gimple_call_noreturn_p(call))
		guess.sums[CALL_ELSEWHERE] = UNSEEN_SUM;
	guess.throws = flag_exceptions && !(gimple_call_flags(call) & ECF_NOTHROW);
	return guess;
}

/* As BLAS's axpy does, and no function of the C library that could add to it. */
static bool takes_real_array(const gcall *call, unsigned index)
{
	if (gimple_call_internal_p(call) || gimple_call_builtin_p(call) ||
	    callee_name(call)[0] == '_')
		return false;

	const tree type = pointer_parameter(call, index);

	return type && FLOAT_TYPE_P(TREE_TYPE(type)) && may_write_argument(call, index);
}

static call_summary guess_library(const gcall *call)
{
	const bool is_instruction = gimple_call_builtin_p(call, BUILT_IN_MD);
	call_summary guess = {};

	for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
		const int port = static_cast<int>(i);

		guess.moves[{port, CALL_RESULT}] =
			is_instruction || (i == 2 && is_multiply_add(call)) ? ADDED : MIXED;
		if (!gimple_call_lhs(call) && takes_real_array(call, i))
			guess.sums[port] = UNSEEN_SUM;
	}
	if (is_atomic_addition(callee_name(call)))
		guess.sums[0] = PLAIN_SUM;
	guess.throws = is_throw(callee_name(call));
	return guess;
}

call_summary summarise_call(const gcall *call)
{
	if (function *body = body_of(call))
		return summaries[body];
	return is_of_library(call) ? guess_library(call) : guess_unseen(call);
}

/* How a caller reaches PLACE; false if it cannot. */
static bool find_port(function *fun, const storage &place, int &port)
{
	port = CALL_ELSEWHERE;
	if (!place.variable)
		return place.is_pointee;
	if (TREE_CODE(place.variable) == RESULT_DECL) {
		port = CALL_RESULT;
		return true;
	}

	int number = 0;

	for (tree parameter = DECL_ARGUMENTS(fun->decl); parameter;
	     parameter = DECL_CHAIN(parameter), number++)
		if (parameter == place.variable)
			port = number;
	if (port != CALL_ELSEWHERE)
		return place.is_pointee == POINTER_TYPE_P(TREE_TYPE(place.variable));
	return place.is_pointee || (VAR_P(place.variable) && is_global_var(place.variable));
}

static void note_moves(call_summary &summary, const transfer_graph &graph,
		       const std::map<size_t, int> &ports, size_t source)
{
	const int from = ports.at(source);

	for (const auto &[index, treatment] : spread_value(graph, graph.storages[source].spots)) {
		const size_t target = graph.spots[index].storage;
		const int to = index == SINK_RESULT  ? CALL_RESULT
			       : ports.count(target) ? ports.at(target)
						     : CALL_ELSEWHERE;

		if (to == CALL_RESULT ||
		    (to != CALL_ELSEWHERE && to != from && graph.storages[target].is_pointee))
			summary.moves[{from, to}] |= treatment;
	}
}

/* Adds to what is known of FUN, and returns whether any of that is new. */
static bool extend_summary(function *fun)
{
	const call_summary before = summaries[fun];
	call_summary summary = before;
	std::vector<gimple *> statements;

	for_each_statement(fun, [&](gimple *statement) {
		statements.push_back(statement);
		if (const gcall *call = dyn_cast<const gcall *>(statement))
			summary.throws |= summarise_call(call).throws;
	});

	const transfer_graph graph = trace_transfers(statements);
	std::map<size_t, int> ports; /* of storages */
	index_set outlives(graph.spots.size());

	for (size_t i = 0; i < graph.storages.size(); i++) {
		const storage &place = graph.storages[i];
		int port;

		if (!find_port(fun, place, port) ||
		    (!place.is_pointee && is_call_count(place.variable)))
			continue;
		ports[i] = port;
		for (const size_t index : place.spots)
			outlives[index] =
				port == CALL_ELSEWHERE || (port != CALL_RESULT && place.is_pointee);
	}
	for (const auto &[index, port] : ports)
		if (port >= 0)
			note_moves(summary, graph, ports, index);
	for (const addition &found : find_additions(graph, outlives))
		if (found.spot == NO_INDEX)
			summary.sums[CALL_ELSEWHERE] |= found.kinds;
		else if (outlives[found.spot])
			summary.sums[ports[graph.spots[found.spot].storage]] |= found.kinds;
	summaries[fun] = summary;
	return summary.moves != before.moves || summary.sums != before.sums ||
	       summary.throws != before.throws;
}

/* Callees first.  A function that FINISHED has, but as false, is on the way here. */
static void order_functions(function *fun, std::map<function *, bool> &finished,
			    std::vector<function *> &order, bool &recurs)
{
	const auto [entry, is_new] = finished.try_emplace(fun, false);

	if (!is_new) {
		recurs |= !entry->second;
		return;
	}
	for_each_statement(fun, [&](const gimple *statement) {
		const gcall *call = dyn_cast<const gcall *>(statement);

		if (function *callee = call ? body_of(call) : NULL)
			order_functions(callee, finished, order, recurs);
	});
	entry->second = true;
	order.push_back(fun);
}

/* All of them, so that no verdict depends on which loops a build asks about. */
void summarise_callees()
{
	std::map<function *, bool> finished;
	std::vector<function *> order;
	bool recurs = false, changed;
	cgraph_node *node;

	if (!summaries.empty())
		return;
	FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node)
		if (function *body = find_body(node->decl))
			order_functions(body, finished, order, recurs);
	do {
		changed = false;
		for (function *fun : order)
			changed |= extend_summary(fun);
	} while (changed && recurs);
}
