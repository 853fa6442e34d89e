/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The elements and rows that a loop fills, and what a skipped iteration must run to find their
 * addresses.  An element that is read before it is written is being updated, and is left alone.
 */
#include "analysis/analysis.h"
#include "analysis/effects.h"

const size_t MOST_FILLED_CELLS = 8;

/* A row may have an element for each of its channels. */
const unsigned DEEPEST_ROW = 2;

static bool is_plain_data(const_tree type)
{
	if (TREE_CODE(type) == ARRAY_TYPE || TREE_CODE(type) == COMPLEX_TYPE)
		return is_plain_data(TREE_TYPE(type));
	if (TREE_CODE(type) != RECORD_TYPE)
		return INTEGRAL_TYPE_P(type) || SCALAR_FLOAT_TYPE_P(type);
	for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
		if (TREE_CODE(field) == FIELD_DECL && !is_plain_data(TREE_TYPE(field)))
			return false;
	return !TREE_ADDRESSABLE(type) && int_size_in_bytes(type) > 0;
}

static bool is_filled(const loop_analysis &loop, size_t index)
{
	const cell &place = loop.flow.cells[index];

	if (!place.in_memory || place.fixed || place.scoped || place.definitions.empty())
		return false;
	for (const size_t store : place.definitions) {
		const gimple *statement = loop.body.statements[store];
		const tree target = gimple_get_lhs(statement);

		if (!target || !REFERENCE_CLASS_P(target) || !has_plain_address(target) ||
		    TREE_THIS_VOLATILE(target) || !is_plain_data(TREE_TYPE(target)) ||
		    !loop.body.blocks[loop.body.block_of[store]].ordinary)
			return false;
	}
	for (const statement_flow &statement : loop.flow.statements)
		for (const cell_use &use : statement.uses)
			if (use.from_header && reads_cell(loop.flow, use, index))
				return false;
	return true;
}

static bool is_under_work(const loop_analysis &loop, size_t block)
{
	const index_list &controllers = loop.body.blocks[block].controllers;

	return std::any_of(controllers.begin(), controllers.end(), [&](size_t controller) {
		return loop.slice.study.needs_work[last_statement(loop.body, controller)];
	});
}

/* Whether every way from the end of block START to where its arms rejoin has one of STORES. */
static bool all_arms_store(const loop_body &body, size_t start, const index_list &stores)
{
	index_set is_closed(body.blocks.size());

	for (const size_t store : stores)
		is_closed[body.block_of[store]] = true;
	for (index_list pending = body.blocks[start].successors; !pending.empty();) {
		const size_t block = pending.back();

		pending.pop_back();
		if (is_closed[block] || !body.blocks[block].ordinary)
			continue;
		if (block == body.blocks[start].rejoin)
			return false;
		is_closed[block] = true;
		pending.insert(pending.end(), body.blocks[block].successors.begin(),
			       body.blocks[block].successors.end());
	}
	return true;
}

/* The first store, or the branch whose arms all have one; or NO_INDEX. */
static size_t find_anchor(const loop_analysis &loop, const index_list &stores)
{
	const loop_body &body = loop.body;
	const basic_block first = body.blocks[body.block_of[stores[0]]].block;
	basic_block common = first;

	for (const size_t store : stores)
		common = nearest_common_dominator(CDI_DOMINATORS, common,
						  body.blocks[body.block_of[store]].block);

	const size_t block = body.block_index.at(common);

	if (is_under_work(loop, block) || common->loop_father != first->loop_father ||
	    loop_depth(common->loop_father) > loop_depth(body.loop) + DEEPEST_ROW)
		return NO_INDEX;
	if (common == first)
		return stores[0];
	return all_arms_store(body, block, stores) ? last_statement(body, block) : NO_INDEX;
}

static bool lies_in_arm(const loop_body &body, const filled_cell &filled, size_t statement)
{
	const basic_block block = gimple_bb(body.statements[statement]),
			  branch = gimple_bb(body.statements[filled.anchor]);

	return block != branch && dominated_by_p(CDI_DOMINATORS, block, branch) &&
	       dominated_by_p(CDI_DOMINATORS, gimple_bb(body.statements[filled.stores[0]]), block);
}

namespace
{

struct address_search {
	const loop_analysis &loop;
	filled_cell &filled;
	index_set needed;
	bool reads_position;
};

} // namespace

static bool need_statement(address_search &state, size_t statement);

static bool need_use(address_search &state, const cell_use &use)
{
	const loop_analysis &loop = state.loop;

	for (const size_t other : loop.flow.cells[use.cell].overlaps) {
		if (!use.from_header || loop.flow.cells[other].definitions.empty() ||
		    !reads_cell(loop.flow, use, other))
			continue;
		if (!loop.slice.study.is_position[other])
			return false;
		state.reads_position = true;
	}
	return std::all_of(use.sources.begin(), use.sources.end(),
			   [&](size_t source) { return need_statement(state, source); });
}

static bool need_controllers(address_search &state, size_t statement)
{
	const loop_body &body = state.loop.body;
	const index_list &controllers = body.blocks[body.block_of[statement]].controllers;

	return std::all_of(controllers.begin(), controllers.end(), [&](size_t controller) {
		return need_statement(state, last_statement(body, controller));
	});
}

static bool need_statement(address_search &state, size_t statement)
{
	const loop_analysis &loop = state.loop;
	gimple *original = loop.body.statements[statement];
	const statement_flow &flow = loop.flow.statements[statement];

	if (state.needed[statement])
		return true;
	state.needed[statement] = true;
	if (lies_in_arm(loop.body, state.filled, statement)) {
		if (flow.is_work || stmt_ends_bb_p(original) || !gimple_get_lhs(original) ||
		    !is_temporary(gimple_get_lhs(original)))
			return false;
		state.filled.in_arm.push_back(statement);
	} else if (loop.slice.study.needs_work[statement] ||
		   (!is_ctrl_stmt(original) && stmt_ends_bb_p(original) && cfun->calls_setjmp) ||
		   !need_controllers(state, statement)) {
		return false;
	}
	return std::all_of(flow.uses.begin(), flow.uses.end(),
			   [&](const cell_use &use) { return need_use(state, use); });
}

/* "if (!row) return;" may be all that makes a later address good. */
static bool is_guarded_by_untested_exit(const loop_analysis &loop, size_t anchor)
{
	return std::any_of(
		loop.body.exits.begin(), loop.body.exits.end(), [&](const body_exit &way_out) {
			return way_out.statement < anchor && !(way_out.out->flags & EDGE_EH) &&
			       !loop.slice.statements[way_out.statement] &&
			       !loop.slice.study.needs_work[way_out.statement] &&
			       classify_exit(way_out) != EXIT_ASSERTION;
		});
}

static bool is_in_address(tree reference, tree operand)
{
	const auto finds = [](tree *node, int *, void *wanted) {
		return *node == wanted ? *node : NULL_TREE;
	};

	return walk_tree_without_duplicates(&reference, finds, operand) != NULL_TREE;
}

static void add_filled_cell(loop_filling &filling, const loop_analysis &loop, const cell &place)
{
	filled_cell filled = {place.definitions, find_anchor(loop, place.definitions), {}, false};
	address_search state = {loop, filled, index_set(loop.body.statements.size()), false};
	const size_t store = filled.stores[0];

	if (filled.anchor == NO_INDEX || is_guarded_by_untested_exit(loop, filled.anchor))
		return;
	for (const cell_use &use : loop.flow.statements[store].uses)
		if (use.in_address &&
		    is_in_address(gimple_get_lhs(loop.body.statements[store]), use.operand) &&
		    !need_use(state, use))
			return;
	if (!state.reads_position || !need_controllers(state, filled.anchor))
		return;
	for (const size_t statement : filled.in_arm)
		state.needed[statement] = false;
	for (size_t i = 0; i < state.needed.size(); i++)
		if (state.needed[i])
			filling.statements[i] = true;
	std::sort(filled.in_arm.begin(), filled.in_arm.end());
	filled.is_row = loop.body.blocks[loop.body.block_of[filled.anchor]].in_inner_loop;
	filling.cells.push_back(filled);
}

loop_filling find_filling(const loop_analysis &loop)
{
	loop_filling filling = {NULL, loop.slice.statements, {}};

	if (loop.hazards & HAZARD_FREE)
		return {"it frees memory, so what an earlier iteration stored may be gone", {}, {}};
	for (size_t i = 0; i < loop.flow.cells.size() && filling.cells.size() <= MOST_FILLED_CELLS;
	     i++)
		if (is_filled(loop, i))
			add_filled_cell(filling, loop, loop.flow.cells[i]);
	if (filling.cells.size() > MOST_FILLED_CELLS)
		return {"it fills more than 8 elements in each iteration", {}, {}};
	if (filling.cells.empty())
		return {"it fills no element whose address a skipped iteration could find", {}, {}};
	return filling;
}
