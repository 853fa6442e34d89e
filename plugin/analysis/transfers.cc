/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/transfers.h"
#include "analysis/additions.h"
#include "analysis/cell.h"
#include "analysis/effects.h"

namespace
{

struct position {
	size_t storage;
	HOST_WIDE_INT bit;
	bool indexed;
};

struct builder {
	transfer_graph graph;
	size_t statement;
	std::map<tree, std::vector<const gimple *>> definitions; /* of pointers */
	std::map<tree, position> pointees;
	std::map<std::pair<tree, size_t>, size_t> storages;
	std::map<std::vector<HOST_WIDE_INT>, size_t> spots;
};

} // namespace

static bool is_pointer(const_tree operand)
{
	return POINTER_TYPE_P(TREE_TYPE(operand));
}

/* NAME and DETAIL tell it from others. */
static position start_of(builder &state, tree name, size_t detail, const storage &what)
{
	const auto [entry, is_new] =
		state.storages.try_emplace({name, detail}, state.graph.storages.size());

	if (is_new)
		state.graph.storages.push_back(what);
	return {entry->second, 0, false};
}

static size_t spot_at(builder &state, position where, tree size, tree type)
{
	const HOST_WIDE_INT bits = size && tree_fits_shwi_p(size)
					   ? std::min(tree_to_shwi(size), UNBOUNDED)
					   : UNBOUNDED;
	const auto [entry, is_new] = state.spots.try_emplace(
		{static_cast<HOST_WIDE_INT>(where.storage), where.bit, bits, where.indexed},
		state.graph.spots.size());

	if (is_new) {
		state.graph.spots.push_back({where.storage,
					     where.bit,
					     bits,
					     where.indexed,
					     type,
					     {entry->second},
					     {},
					     {}});
		state.graph.storages[where.storage].spots.push_back(entry->second);
	}
	return entry->second;
}

static position follow_pointer(builder &state, tree pointer);

static position locate(builder &state, tree reference)
{
	poly_int64 size, offset;
	tree index;
	machine_mode mode;
	int is_unsigned, reverse, is_volatile = 0;
	const tree base = get_inner_reference(reference, &size, &offset, &index, &mode,
					      &is_unsigned, &reverse, &is_volatile);
	position where;

	if (TREE_CODE(base) == MEM_REF) {
		where = follow_pointer(state, TREE_OPERAND(base, 0));
		offset += mem_ref_offset(base).force_shwi() * BITS_PER_UNIT;
	} else {
		where = start_of(state, base, 0, {base, false, {}});
	}
	where.bit = (where.bit + offset.coeffs[0] % UNBOUNDED) % UNBOUNDED;
	where.indexed |= index != NULL_TREE;
	return where;
}

/* NO_INDEX for a constant or an address. */
static size_t spot_of(builder &state, tree operand)
{
	if (!operand || (!SSA_VAR_P(operand) && !REFERENCE_CLASS_P(operand)))
		return NO_INDEX;
	return spot_at(state, locate(state, operand),
		       TREE_CODE(operand) == COMPONENT_REF ? DECL_SIZE(TREE_OPERAND(operand, 1))
							   : TYPE_SIZE(TREE_TYPE(operand)),
		       TREE_TYPE(operand));
}

static size_t pointee_of(builder &state, tree pointer)
{
	const tree type = TREE_TYPE(TREE_TYPE(pointer));

	return spot_at(state, follow_pointer(state, pointer), TYPE_SIZE(type), type);
}

/* Two calls of one function on one object are taken to return the same array. */
static position follow_call(builder &state, const gcall *call)
{
	const tree first = gimple_call_num_args(call) ? gimple_call_arg(call, 0) : NULL_TREE;
	const bool has_object = first && is_pointer(first);

	if (gimple_call_flags(call) & (ECF_MALLOC | ECF_MAY_BE_ALLOCA))
		return start_of(state, gimple_call_lhs(call), 1,
				{gimple_call_lhs(call), false, {}});
	if (has_object &&
	    (!strcmp(callee_name(call), "move") || !strcmp(callee_name(call), "forward")))
		return follow_pointer(state, first);

	const size_t object = has_object ? pointee_of(state, first) : NO_INDEX;

	return {start_of(state, gimple_call_fndecl(call), object, {NULL_TREE, true, {}}).storage, 0,
		true};
}

static position follow_definition(builder &state, const gimple *definition)
{
	if (const gcall *call = dyn_cast<const gcall *>(definition))
		return follow_call(state, call);

	const tree source = gimple_assign_rhs1(definition);
	position where = follow_pointer(state, source);

	where.indexed |= gimple_assign_rhs_code(definition) == POINTER_PLUS_EXPR;
	return where;
}

static position follow_pointer(builder &state, tree pointer)
{
	if (TREE_CODE(pointer) == ADDR_EXPR)
		return locate(state, TREE_OPERAND(pointer, 0));
	if (!SSA_VAR_P(pointer) || !is_gimple_reg(pointer))
		return start_of(state, NULL_TREE, spot_of(state, pointer), {NULL_TREE, true, {}});

	const auto [entry, is_new] = state.pointees.try_emplace(
		pointer, start_of(state, pointer, 2, {pointer, true, {}}));
	const std::vector<const gimple *> &definitions = state.definitions[pointer];

	if (!is_new || definitions.empty())
		return entry->second;
	if (definitions.size() == 1 && TREE_CODE(pointer) != PARM_DECL)
		entry->second = follow_definition(state, definitions[0]);
	else
		state.graph.storages[entry->second.storage].variable = NULL_TREE;
	return entry->second;
}

static void add_transfer(builder &state, size_t from, size_t to, unsigned treatment,
			 tree target = NULL_TREE)
{
	transfer_graph &graph = state.graph;

	if (to == NO_INDEX)
		return;
	if (from != NO_INDEX)
		graph.spots[from].readers.push_back(graph.transfers.size());
	graph.spots[to].writers.push_back(graph.transfers.size());
	graph.transfers.push_back({from, to, treatment, state.statement, target});
}

/* The variables in the address of REFERENCE go to TO. */
static void trace_address(builder &state, tree reference, size_t to)
{
	for (; handled_component_p(reference); reference = TREE_OPERAND(reference, 0))
		if (TREE_CODE(reference) == ARRAY_REF)
			add_transfer(state, spot_of(state, TREE_OPERAND(reference, 1)), to, MIXED);
	if (TREE_CODE(reference) == MEM_REF)
		add_transfer(state, spot_of(state, TREE_OPERAND(reference, 0)), to, MIXED);
}

/* Of the operand NUMBER, counted from 1. */
static unsigned treatment_by(const gassign *assignment, unsigned number)
{
	const tree_code code = gimple_assign_rhs_code(assignment);

	if (gimple_assign_single_p(assignment))
		return HELD;
	switch (code) {
	case NOP_EXPR:
	case CONVERT_EXPR:
	case FLOAT_EXPR:
	case FIX_TRUNC_EXPR:
	case PAREN_EXPR:
	case COMPLEX_EXPR:
		return HELD;
	case COND_EXPR:
	case VEC_COND_EXPR:
		return number == 1 ? MIXED : HELD;
	case PLUS_EXPR:
	case MINUS_EXPR:
		if (code == MINUS_EXPR && number == 2)
			return SUBTRACTED;
		return CONSTANT_CLASS_P(gimple_op(assignment, 3 - number)) ? STEPPED : ADDED;
	case BIT_XOR_EXPR:
	case LROTATE_EXPR:
	case RROTATE_EXPR:
		return MIXED | SCRAMBLED;
	default:
		return MIXED;
	}
}

static void trace_assignment(builder &state, const gassign *assignment)
{
	const tree target = gimple_assign_lhs(assignment);
	const size_t to = spot_of(state, target);

	for (unsigned i = 1; i < gimple_num_ops(assignment); i++) {
		const tree operand = gimple_op(assignment, i);

		add_transfer(state, spot_of(state, operand), to, treatment_by(assignment, i),
			     target);
		if (TREE_CODE(operand) == ADDR_EXPR)
			trace_address(state, TREE_OPERAND(operand, 0), to);
		else
			trace_address(state, operand, SINK_LOAD_ADDRESS);
		if (TREE_CODE(operand) == CONSTRUCTOR)
			for (unsigned k = 0; k < CONSTRUCTOR_NELTS(operand); k++)
				add_transfer(state,
					     spot_of(state, CONSTRUCTOR_ELT(operand, k)->value), to,
					     HELD, target);
	}
}

/* NULL if the call has none. */
static tree operand_at(const gcall *call, int port)
{
	if (port == CALL_RESULT)
		return gimple_call_lhs(call);
	return static_cast<unsigned>(port) < gimple_call_num_args(call)
		       ? gimple_call_arg(call, static_cast<unsigned>(port))
		       : NULL_TREE;
}

static size_t spot_at_port(builder &state, const gcall *call, int port)
{
	const tree operand = operand_at(call, port);

	return operand && port != CALL_RESULT && is_pointer(operand) ? pointee_of(state, operand)
								     : spot_of(state, operand);
}

static void trace_call(builder &state, const gcall *call)
{
	const call_summary summary = summarise_call(call);
	const tree result = gimple_call_lhs(call);

	add_transfer(state, NO_INDEX, spot_of(state, result), HELD, result);
	for (const auto &[ports, treatment] : summary.moves) {
		const size_t from = spot_at_port(state, call, ports.first);

		add_transfer(state, from, spot_at_port(state, call, ports.second), treatment,
			     operand_at(call, ports.second));
	}
	for (const auto &[port, kinds] : summary.sums) {
		const size_t sum = spot_at_port(state, call, port);
		const tree argument = operand_at(call, port);

		state.graph.by_callees.push_back({state.statement, sum, argument, kinds});
		if (kinds & PLAIN_SUM)
			add_transfer(state, sum, sum, ADDED, argument);
	}
}

static void trace_statement(builder &state, const gimple *statement)
{
	if (const tree target = gimple_get_lhs(statement))
		trace_address(state, target, SINK_STORE_ADDRESS);
	if (const gassign *assignment = dyn_cast<const gassign *>(statement))
		trace_assignment(state, assignment);
	else if (const gcall *call = dyn_cast<const gcall *>(statement))
		trace_call(state, call);
	else if (const greturn *leave = dyn_cast<const greturn *>(statement))
		add_transfer(state, spot_of(state, gimple_return_retval(leave)), SINK_RESULT, HELD);
	else if (is_a<const gcond *>(statement) || is_a<const gswitch *>(statement))
		for (unsigned i = 0; i < 2; i++)
			add_transfer(state, spot_of(state, gimple_op(statement, i)), SINK_TEST,
				     MIXED);
}

/* Not "p++", which stays within what p points to. */
static bool points_anew(const gimple *statement)
{
	const tree target = gimple_get_lhs(statement);

	return target && SSA_VAR_P(target) && is_pointer(target) &&
	       !(is_gimple_assign(statement) && gimple_assign_rhs1(statement) == target);
}

static void find_overlaps(std::vector<spot> &spots, index_list row)
{
	std::sort(row.begin(), row.end(),
		  [&](size_t a, size_t b) { return spots[a].bit < spots[b].bit; });
	for (auto one = row.begin(); one != row.end(); ++one) {
		const HOST_WIDE_INT end = spots[*one].bit + spots[*one].bits;

		for (auto later = one + 1; later != row.end() && spots[*later].bit < end; ++later) {
			spots[*one].overlaps.push_back(*later);
			spots[*later].overlaps.push_back(*one);
		}
	}
}

transfer_graph trace_transfers(const std::vector<gimple *> &statements)
{
	builder state = {};

	for (size_t sink = 0; sink < SINK_COUNT; sink++)
		spot_at(state, start_of(state, void_node, sink, {NULL_TREE, false, {}}), NULL_TREE,
			void_type_node);
	for (const gimple *statement : statements)
		if (!is_idle(statement) && points_anew(statement))
			state.definitions[gimple_get_lhs(statement)].push_back(statement);
	for (; state.statement < statements.size(); state.statement++)
		if (!is_idle(statements[state.statement]))
			trace_statement(state, statements[state.statement]);
	for (const storage &place : state.graph.storages)
		find_overlaps(state.graph.spots, place.spots);
	return std::move(state.graph);
}
