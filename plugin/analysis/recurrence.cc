/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/recurrence.h"
#include "analysis/effects.h"

static bool is_real_call(const gimple *statement)
{
	return is_gimple_call(statement) && !gimple_call_internal_p(statement) &&
	       !gimple_call_builtin_p(statement);
}

static void note_operation(const gimple *statement, ingredients &found)
{
	if (gimple_assign_single_p(statement) || gimple_assign_cast_p(statement))
		return;

	const tree_code code =
		is_gimple_assign(statement) ? gimple_assign_rhs_code(statement) : ERROR_MARK;

	found.operations++;
	found.only_counting &= code == PLUS_EXPR || code == MINUS_EXPR || code == TRUNC_MOD_EXPR ||
			       code == BIT_AND_EXPR;
}

static void note_use(const loop_flow &flow, const cell_use &use, size_t cell, ingredients &found)
{
	const auto &place = flow.cells[use.cell];

	found.moving_loads |= !place.fixed;
	found.self |= cell != NO_INDEX && reads_cell(flow, use, cell);
	for (const size_t other : place.overlaps)
		if (use.from_header && other != cell && flow.cells[other].carried &&
		    reads_cell(flow, use, other))
			found.carried.push_back(other);
}

static index_list controlling_statements(const loop_body &body, size_t statement)
{
	index_list found;

	for (const size_t block : body.blocks[body.block_of[statement]].controllers)
		found.push_back(last_statement(body, block));
	return found;
}

static void append(index_list &list, const index_list &more)
{
	list.insert(list.end(), more.begin(), more.end());
}

ingredients find_ingredients(const loop_body &body, const loop_flow &flow, const index_list &roots,
			     size_t cell, bool with_control)
{
	ingredients found = {{}, {}, false, false, false, 0, true};
	index_set seen(body.statements.size());

	for (index_list pending = roots; !pending.empty();) {
		const size_t statement = pending.back();

		pending.pop_back();
		if (seen[statement])
			continue;
		seen[statement] = true;
		found.statements.push_back(statement);
		for (const cell_use &use : flow.statements[statement].uses) {
			note_use(flow, use, cell, found);
			if (cell == NO_INDEX || !reads_cell(flow, use, cell))
				append(pending, use.sources);
		}
		if (with_control)
			append(pending, controlling_statements(body, statement));
	}
	return found;
}

/* The statements that read CELL, and those that read their results. */
static index_set find_derived(const loop_flow &flow, size_t cell)
{
	index_set derived(flow.statements.size());
	index_list pending;

	for (size_t statement = 0; statement < flow.statements.size(); statement++)
		for (const cell_use &use : flow.statements[statement].uses)
			if (reads_cell(flow, use, cell))
				pending.push_back(statement);
	while (!pending.empty()) {
		const size_t statement = pending.back();

		pending.pop_back();
		if (!derived[statement])
			append(pending, flow.statements[statement].readers);
		derived[statement] = true;
	}
	return derived;
}

recurrence study_recurrence(const loop_body &body, const loop_flow &flow, size_t cell,
			    const index_list &updates)
{
	recurrence found = {};
	index_list branches;

	for (const size_t update : updates)
		append(branches, controlling_statements(body, update));
	found.cell = cell;
	found.data = find_ingredients(body, flow, updates, cell, false);
	found.control = find_ingredients(body, flow, branches, cell, true);

	index_set others = find_derived(flow, cell);

	/* Arithmetic on what never changes is as good as a constant. */
	for (const size_t statement : found.data.statements) {
		const gimple *source = body.statements[statement];

		found.data.calls |= is_real_call(source);
		found.passes_through_call |= others[statement] && is_gimple_call(source);
		if (others[statement])
			note_operation(source, found.data);
		others[statement] = false;
	}
	for (const size_t statement : found.control.statements)
		found.control.calls |= is_real_call(body.statements[statement]);
	found.read_by_others = std::count(others.begin(), others.end(), true) > 0;
	return found;
}

/* Marks the cells that go into USES, in this pass or, through carried cells, in earlier ones. */
static index_set find_feeders(const loop_flow &flow, std::vector<const cell_use *> pending,
			      bool through_memory)
{
	index_set feeds(flow.cells.size()), seen(flow.statements.size());

	while (!pending.empty()) {
		const cell_use &use = *pending.back();
		index_list sources = use.sources;

		pending.pop_back();
		for (const size_t other : flow.cells[use.cell].overlaps) {
			if (!reads_cell(flow, use, other))
				continue;
			if (!feeds[other] && flow.cells[other].carried)
				append(sources, flow.cells[other].definitions);
			feeds[other] = true;
		}
		for (const size_t source : sources) {
			if (!seen[source] && (through_memory || !flow.statements[source].is_work))
				for (const cell_use &next : flow.statements[source].uses)
					pending.push_back(&next);
			seen[source] = true;
		}
	}
	return feeds;
}

purposes find_purposes(const loop_body &body, const loop_flow &flow)
{
	std::vector<const cell_use *> tested, indexes;
	index_list tests;

	for (const body_exit &way_out : body.exits)
		if (!(way_out.out->flags & EDGE_EH))
			tests.push_back(way_out.statement);
	for (const size_t statement :
	     find_ingredients(body, flow, tests, NO_INDEX, true).statements)
		if (!flow.statements[statement].is_work ||
		    body.blocks[body.block_of[statement]].in_condition)
			for (const cell_use &use : flow.statements[statement].uses)
				tested.push_back(&use);
	for (const statement_flow &statement : flow.statements)
		for (const cell_use &use : statement.uses)
			if (use.in_address)
				indexes.push_back(&use);
	return {find_feeders(flow, tested, true), find_feeders(flow, indexes, false)};
}

/* Those of its operands that STATEMENT adds, or hands on as they are. */
static std::vector<tree> added_operands(const gimple *statement)
{
	if (is_multiply_add(statement))
		return {gimple_call_arg(statement, 2)};
	if (!is_gimple_assign(statement))
		return {};

	const tree_code code = gimple_assign_rhs_code(statement);

	if (code == PLUS_EXPR)
		return {gimple_assign_rhs1(statement), gimple_assign_rhs2(statement)};
	if (gimple_assign_single_p(statement) || CONVERT_EXPR_CODE_P(code) || code == MINUS_EXPR ||
	    code == FLOAT_EXPR || code == FIX_TRUNC_EXPR || code == PAREN_EXPR)
		return {gimple_assign_rhs1(statement)};
	return {};
}

static bool has_derived_source(const cell_use &use, const index_set &derived)
{
	return std::any_of(use.sources.begin(), use.sources.end(),
			   [&](size_t source) { return derived[source]; });
}

/* The one operand of STATEMENT that is CELL or DERIVED from it, if that is added; or NULL. */
static const cell_use *find_running_use(const loop_body &body, const loop_flow &flow,
					size_t statement, size_t cell, const index_set &derived)
{
	const gimple *source = body.statements[statement];
	const std::vector<tree> added = added_operands(source);
	const cell_use *running = NULL;

	for (unsigned i = 1; !added.empty() && i < gimple_num_ops(source); i++) {
		const tree operand = gimple_op(source, i);
		const cell_use *use = operand ? find_use(flow, statement, operand) : NULL;

		if (!use || (use->cell != cell && !has_derived_source(*use, derived)))
			continue;
		if (running || !std::count(added.begin(), added.end(), operand))
			return NULL;
		running = use;
	}
	return running;
}

bool is_sum(const loop_body &body, const loop_flow &flow, size_t cell)
{
	const index_set derived = find_derived(flow, cell);
	index_set adds = derived; /* it computes CELL plus things that are not derived */
	const auto all_add = [&](const index_list &statements) {
		return std::all_of(statements.begin(), statements.end(),
				   [&](size_t one) { return bool{adds[one]}; });
	};
	const auto still_adds = [&](size_t statement) {
		const cell_use *running = find_running_use(body, flow, statement, cell, derived);

		return running && (running->cell == cell || (sees_whole_results(flow, *running) &&
							     all_add(running->sources)));
	};

	/* Hopefully at first, since a temporary may carry the sum round an inner loop. */
	for (bool changed = true; changed;) {
		changed = false;
		for (size_t i = 0; i < adds.size(); i++)
			if (adds[i] && !still_adds(i)) {
				adds[i] = false;
				changed = true;
			}
	}
	return all_add(flow.cells[cell].definitions);
}
