/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Registers are traced first.  That is enough to number the values of addresses,
 * which sorts memory into cells, which are then traced like registers.
 */
#include "analysis/flow.h"
#include "analysis/effects.h"

namespace
{

struct tracer {
	loop_flow &flow;
	const loop_body &body;
	const variable_table &variables;
	reach_cache cache;
	index_list results;	  /* the value that each statement computes */
	std::set<tree> clobbered; /* declarations whose life ends in the loop */
};

} // namespace

bool is_step_operator(const gimple *statement)
{
	const gcall *call = dyn_cast<const gcall *>(statement);

	return call && (!strcmp(callee_name(call), "operator++") ||
			!strcmp(callee_name(call), "operator--"));
}

bool reads_cell(const loop_flow &flow, const cell_use &use, size_t cell)
{
	const index_list &overlaps = flow.cells[use.cell].overlaps;

	return use.cell == cell ||
	       (!use.through_call && std::count(overlaps.begin(), overlaps.end(), cell));
}

bool sees_whole_results(const loop_flow &flow, const cell_use &use)
{
	const auto is_whole = [&](size_t source) {
		for (const cell_definition &definition : flow.statements[source].definitions)
			if (definition.cell == use.cell && definition.complete)
				return true;
		return false;
	};

	return !use.from_header && !use.sources.empty() &&
	       std::all_of(use.sources.begin(), use.sources.end(), is_whole);
}

size_t sole_source(const loop_flow &flow, const cell_use &use)
{
	return use.sources.size() == 1 && sees_whole_results(flow, use) ? use.sources[0] : NO_INDEX;
}

const cell_use *find_use(const loop_flow &flow, size_t statement, tree operand)
{
	for (const cell_use &use : flow.statements[statement].uses)
		if (use.operand == operand && !use.through_call)
			return &use;
	return NULL;
}

static bool is_register(tree operand)
{
	return SSA_VAR_P(operand) && is_gimple_reg(operand);
}

static bool is_memory(tree operand)
{
	if (!SSA_VAR_P(operand) && !REFERENCE_CLASS_P(operand))
		return false;

	const tree base = get_base_address(operand);

	return base && (SSA_VAR_P(base) ? !is_gimple_reg(base) : REFERENCE_CLASS_P(base));
}

static size_t number_value(tracer &state, size_t statement, tree operand);

static address locate(tracer &state, size_t statement, tree reference)
{
	poly_int64 size, position;
	tree index;
	machine_mode mode;
	int is_unsigned, reverse, is_volatile = 0;
	const tree base = get_inner_reference(reference, &size, &position, &index, &mode,
					      &is_unsigned, &reverse, &is_volatile);
	address where = {NO_INDEX, NO_INDEX, 0};

	if (TREE_CODE(base) == MEM_REF) {
		const size_t pointer = number_value(state, statement, TREE_OPERAND(base, 0));

		where = state.flow.values[pointer].pointee;
		position += mem_ref_offset(base).force_shwi() * BITS_PER_UNIT;
	} else {
		where.base = DECL_P(base) ? declaration_value(state.flow, base)
					  : computed_value(state.flow, STRING_CST, 0, {});
	}
	/* Wild offsets must not overflow the comparisons of cells. */
	where.bit = (where.bit + position.coeffs[0] % UNBOUNDED) % UNBOUNDED;
	if (index) {
		const size_t number = number_value(state, statement, index);

		where.index = where.index == NO_INDEX ? number
						      : computed_value(state.flow, PLUS_EXPR, 0,
								       {where.index, number});
	}
	return where;
}

static HOST_WIDE_INT size_in_bits(const_tree size)
{
	return size && tree_fits_shwi_p(size) ? std::min(tree_to_shwi(size), UNBOUNDED) : UNBOUNDED;
}

static size_t referenced_cell(tracer &state, size_t statement, tree reference)
{
	const tree size = TREE_CODE(reference) == COMPONENT_REF
				  ? DECL_SIZE(TREE_OPERAND(reference, 1))
				  : TYPE_SIZE(TREE_TYPE(reference));

	return memory_cell(state.flow, locate(state, statement, reference), size_in_bits(size),
			   reference);
}

/* What a callee can reach through POINTER, as far as its type tells. */
static size_t pointee_cell(tracer &state, size_t statement, tree pointer)
{
	const size_t number = number_value(state, statement, pointer);
	const bool is_address = TREE_CODE(pointer) == ADDR_EXPR;
	const tree type = TREE_TYPE(is_address ? TREE_OPERAND(pointer, 0) : TREE_TYPE(pointer));
	const bool is_array = TREE_CODE(type) == ARRAY_TYPE ||
			      (is_address && TREE_CODE(TREE_OPERAND(pointer, 0)) == ARRAY_REF);

	return memory_cell(state.flow, state.flow.values[number].pointee,
			   is_array ? UNBOUNDED : size_in_bits(TYPE_SIZE(type)), NULL_TREE);
}

static size_t number_call(tracer &state, size_t statement, const gcall *call)
{
	const effects &does = call_effects(call);
	index_list operands;

	if (does.opaque || does.written_arguments || !gimple_call_fndecl(call))
		return unknown_value(state.flow);
	for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
		const tree argument = gimple_call_arg(call, i);

		operands.push_back(number_value(state, statement, argument));
		if (POINTER_TYPE_P(TREE_TYPE(argument)))
			operands.push_back(content_value(state.flow,
							 pointee_cell(state, statement, argument)));
	}
	return computed_value(state.flow, CALL_EXPR, DECL_UID(gimple_call_fndecl(call)), operands);
}

static size_t number_result(tracer &state, size_t statement)
{
	const gimple *source = state.body.statements[statement];
	index_list operands;

	if (const gcall *call = dyn_cast<const gcall *>(source))
		return number_call(state, statement, call);
	if (!is_gimple_assign(source))
		return unknown_value(state.flow);
	for (unsigned i = 1; i < gimple_num_ops(source); i++)
		operands.push_back(number_value(state, statement, gimple_op(source, i)));
	if (gimple_assign_single_p(source) || gimple_assign_cast_p(source))
		return operands[0];
	return computed_value(state.flow, gimple_assign_rhs_code(source), 0, operands);
}

static size_t number_register(tracer &state, size_t statement, tree operand)
{
	cell_use use = {register_cell(state.flow, operand), operand, false, false, {}, false};

	find_sources(state.flow, state.body, statement, use, state.cache);

	const size_t source = sole_source(state.flow, use);

	if (source == NO_INDEX || source >= statement)
		return content_value(state.flow, use.cell);
	if (state.results[source] == NO_INDEX)
		state.results[source] = number_result(state, source);
	return state.results[source];
}

static size_t number_value(tracer &state, size_t statement, tree operand)
{
	index_list operands;

	if (is_register(operand))
		return number_register(state, statement, operand);
	if (is_memory(operand))
		return content_value(state.flow, referenced_cell(state, statement, operand));
	if (TREE_CODE(operand) == ADDR_EXPR)
		return address_value(state.flow,
				     locate(state, statement, TREE_OPERAND(operand, 0)));
	if (CONSTANT_CLASS_P(operand))
		return computed_value(state.flow, INTEGER_CST, iterative_hash_expr(operand, 0), {});
	if (!EXPR_P(operand))
		return unknown_value(state.flow);
	for (int i = 0; i < TREE_OPERAND_LENGTH(operand); i++)
		if (TREE_OPERAND(operand, i))
			operands.push_back(
				number_value(state, statement, TREE_OPERAND(operand, i)));
	return computed_value(state.flow, TREE_CODE(operand), 0, operands);
}

static void add_use(tracer &state, size_t statement, cell_use use)
{
	state.flow.statements[statement].uses.push_back(use);
}

static void add_definition(tracer &state, size_t statement, size_t cell, bool complete)
{
	index_list &definitions = state.flow.cells[cell].definitions;

	state.flow.statements[statement].definitions.push_back({cell, complete});
	if (definitions.empty() || definitions.back() != statement)
		definitions.push_back(statement);
}

static void scan_operand(tracer &state, size_t statement, tree operand, bool in_address);

static void scan_address(tracer &state, size_t statement, tree reference)
{
	if (!REFERENCE_CLASS_P(reference))
		return;
	if (handled_component_p(reference))
		scan_address(state, statement, TREE_OPERAND(reference, 0));
	for (int i = handled_component_p(reference); i < TREE_OPERAND_LENGTH(reference); i++)
		scan_operand(state, statement, TREE_OPERAND(reference, i), true);
}

static void scan_operand(tracer &state, size_t statement, tree operand, bool in_address)
{
	if (!operand)
		return;
	if (is_register(operand)) {
		add_use(state, statement,
			{register_cell(state.flow, operand),
			 operand,
			 in_address,
			 false,
			 {},
			 false});
	} else if (is_memory(operand)) {
		add_use(state, statement,
			{referenced_cell(state, statement, operand),
			 operand,
			 false,
			 false,
			 {},
			 false});
		scan_address(state, statement, operand);
	} else if (TREE_CODE(operand) == ADDR_EXPR) {
		scan_address(state, statement, TREE_OPERAND(operand, 0));
	} else if (TREE_CODE(operand) == CONSTRUCTOR) {
		for (unsigned i = 0; i < CONSTRUCTOR_NELTS(operand); i++)
			scan_operand(state, statement, CONSTRUCTOR_ELT(operand, i)->value, false);
	} else if (TREE_CODE(operand) == TREE_LIST) {
		scan_operand(state, statement, TREE_VALUE(operand), false);
	} else if (EXPR_P(operand)) {
		for (int i = 0; i < TREE_OPERAND_LENGTH(operand); i++)
			scan_operand(state, statement, TREE_OPERAND(operand, i), in_address);
	}
}

static const variable_facts *facts_of(const tracer &state, tree variable)
{
	const auto found = state.variables.find(variable);

	return found == state.variables.end() ? NULL : &found->second;
}

static bool is_scoped(const tracer &state, tree variable)
{
	const variable_facts *facts = facts_of(state, variable);

	if (TREE_CODE(variable) == SSA_NAME || state.clobbered.count(variable))
		return true;
	if (!facts || !VAR_P(variable) || is_global_var(variable))
		return false;
	for (const basic_block block : facts->assigned_in)
		if (!state.body.block_index.count(block))
			return false;
	if (!facts->scope)
		return DECL_ARTIFICIAL(variable) && is_gimple_reg(variable);
	for (tree scope = facts->scope; TREE_CODE(scope) == BLOCK;) {
		scope = BLOCK_SUPERCONTEXT(scope);
		if (!scope || scope == gimple_block(state.body.marker))
			return scope != NULL_TREE;
	}
	return false;
}

/*
 * An unknown callee that gets the address of a scalar, or of an object of this
 * pass, is taken to produce its value.  A lasting object, and a Fortran variable
 * that is also assigned directly, is more likely just being shown to it.
 */
static bool is_output_argument(const tracer &state, tree variable)
{
	const variable_facts *facts = variable ? facts_of(state, variable) : NULL;

	if (!facts)
		return false;
	if (is_scoped(state, variable))
		return true;
	return !AGGREGATE_TYPE_P(TREE_TYPE(variable)) &&
	       !(lang_GNU_Fortran() && !facts->assigned_in.empty());
}

static void scan_call(tracer &state, size_t statement, const gcall *call)
{
	const bool opaque = call_effects(call).opaque && !is_step_operator(call);

	scan_operand(state, statement, gimple_call_fn(call), false);
	scan_operand(state, statement, gimple_call_chain(call), false);
	for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
		const tree argument = gimple_call_arg(call, i);

		scan_operand(state, statement, argument, i == 1 && is_subscript(call));
		if (!POINTER_TYPE_P(TREE_TYPE(argument)))
			continue;

		const size_t pointee = pointee_cell(state, statement, argument);

		add_use(state, statement, {pointee, argument, false, true, {}, false});
		if (!may_write_argument(call, i))
			continue;
		state.flow.cells[pointee].lent |= opaque;
		if (!opaque || is_output_argument(state, state.flow.cells[pointee].variable))
			add_definition(state, statement, pointee, false);
	}
	state.flow.has_opaque_statement |= call_effects(call).opaque;
	state.flow.statements[statement].is_work =
		opaque && !gimple_call_builtin_p(call, BUILT_IN_STACK_SAVE);
}

static std::vector<tree> targets_of(const gimple *statement)
{
	std::vector<tree> targets;

	if (const gasm *assembly = dyn_cast<const gasm *>(statement))
		for (unsigned i = 0; i < gimple_asm_noutputs(assembly); i++)
			targets.push_back(TREE_VALUE(gimple_asm_output_op(assembly, i)));
	else if (gimple_get_lhs(statement))
		targets.push_back(gimple_get_lhs(statement));
	return targets;
}

static void scan_statement(tracer &state, size_t index)
{
	const gimple *statement = state.body.statements[index];

	if (const gcall *call = dyn_cast<const gcall *>(statement)) {
		scan_call(state, index, call);
	} else if (is_gimple_assign(statement)) {
		for (unsigned i = 1; i < gimple_num_ops(statement); i++)
			scan_operand(state, index, gimple_op(statement, i),
				     i == 2 && gimple_assign_rhs_code(statement) ==
						       POINTER_PLUS_EXPR);
	} else {
		const enum gimple_code code = gimple_code(statement);

		for (unsigned i = 0; i < gimple_num_ops(statement); i++)
			scan_operand(state, index, gimple_op(statement, i), false);
		state.flow.statements[index].is_work = code != GIMPLE_COND && code != GIMPLE_SWITCH;
		state.flow.has_opaque_statement |= code == GIMPLE_ASM;
	}
	for (const tree target : targets_of(statement)) {
		if (!is_memory(target))
			continue;
		scan_address(state, index, target);
		add_definition(state, index, referenced_cell(state, index, target), true);
	}
}

static void note_register_targets(tracer &state, size_t index)
{
	const gimple *statement = state.body.statements[index];

	if (gimple_clobber_p(statement) && DECL_P(gimple_assign_lhs(statement)))
		state.clobbered.insert(gimple_assign_lhs(statement));
	if (is_idle(statement))
		return;
	for (const tree target : targets_of(statement))
		if (is_register(target))
			add_definition(state, index, register_cell(state.flow, target), true);
}

/* Device memory is part of the work; a volatile counter is still a counter. */
static bool is_device(const cell &place)
{
	return !place.variable && place.reference && TREE_THIS_VOLATILE(place.reference);
}

static void connect_statement(tracer &state, size_t index)
{
	loop_flow &flow = state.flow;
	statement_flow &statement = flow.statements[index];

	for (const cell_definition &definition : statement.definitions)
		statement.is_work |= !flow.cells[definition.cell].fixed ||
				     is_device(flow.cells[definition.cell]);
	for (cell_use &use : statement.uses) {
		const cell &place = flow.cells[use.cell];

		/* A callee that gets the current element is not taken to read what was just stored
		 * in it. */
		if (use.through_call && !place.fixed)
			continue;
		statement.is_work |= !use.through_call && is_device(place);
		find_sources(flow, state.body, index, use, state.cache);
		use.from_header &= !place.scoped || !is_assigned(flow, use.cell);
		for (const size_t source : use.sources)
			flow.statements[source].readers.push_back(index);
		for (const size_t other : place.overlaps)
			if (use.from_header && flow.cells[other].fixed &&
			    !flow.cells[other].definitions.empty() && reads_cell(flow, use, other))
				flow.cells[other].carried = true;
	}
}

void trace_flow(loop_flow &flow, const loop_body &body, const variable_table &variables)
{
	const size_t count = body.statements.size();
	tracer state = {flow, body, variables, {}, index_list(count, NO_INDEX), {}};

	flow.statements.resize(count);
	for (size_t i = 0; i < count; i++)
		note_register_targets(state, i);
	for (size_t i = 0; i < count; i++)
		if (!is_idle(body.statements[i]))
			scan_statement(state, i);
	relate_cells(flow);
	for (cell &place : flow.cells)
		place.scoped = place.variable && is_scoped(state, place.variable);
	for (size_t i = 0; i < count; i++)
		connect_statement(state, i);
}
