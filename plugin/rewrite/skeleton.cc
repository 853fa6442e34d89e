/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Branches that are not in the slice are not copied: the skeleton goes straight
 * to where their arms meet again.
 */
#include "analysis/effects.h"
#include "rewrite/rewrite.h"

namespace
{

struct copier {
	const loop_analysis &loop;
	loop_slice slice;
	const skeleton_hook &hook;
	std::vector<basic_block> starts;
	std::vector<cursor> copies; /* at their ends, since the hook may add blocks */
	skeleton result;
};

} // namespace

static bool may_throw(gimple *statement)
{
	const gcall *call = dyn_cast<gcall *>(statement);

	return !call || call_effects(call).may_throw;
}

gimple *copy_statement(cursor &at, gimple *original)
{
	gimple *copy = gimple_copy(original);

	gimple_set_uid(copy, 0);
	if (may_throw(original))
		maybe_duplicate_eh_stmt(copy, original);
	else
		gimple_call_set_nothrow(as_a<gcall *>(copy), true);
	emit(at, copy);
	return copy;
}

static basic_block copy_block(copier &state, size_t index);

/* Where the copy of block FROM goes in place of ORIGINAL. */
static basic_block copy_destination(copier &state, size_t from, edge original)
{
	const loop_body &body = state.loop.body;
	const auto inside = body.block_index.find(original->dest);

	if (inside == body.block_index.end())
		return original->dest;
	return copy_block(state, body.blocks[inside->second].ordinary ? inside->second
								      : body.blocks[from].rejoin);
}

static void copy_exits(copier &state, size_t from)
{
	const loop_body &body = state.loop.body;

	for (size_t i = 0; i < body.exits.size(); i++) {
		const body_exit &way_out = body.exits[i];

		if (body.block_of[way_out.statement] == from &&
		    is_tested(state.slice, body, way_out))
			state.result.exits.push_back(
				{i, make_edge(state.copies[from].block, way_out.out->dest,
					      way_out.out->flags)});
	}
}

static void copy_branch(copier &state, size_t from, gimple *branch)
{
	const loop_body &body = state.loop.body;
	const basic_block block = state.copies[from].block;

	remove_edge(single_succ_edge(block));
	for (const edge original : body.blocks[from].block->succs)
		if (body.block_index.count(original->dest))
			make_edge(block, copy_destination(state, from, original),
				  original->flags & (EDGE_TRUE_VALUE | EDGE_FALSE_VALUE));

	gswitch *choice = dyn_cast<gswitch *>(branch);

	for (unsigned i = 0; choice && i < gimple_switch_num_labels(choice); i++) {
		const tree label = gimple_switch_label(choice, i);
		const edge original =
			find_edge(body.blocks[from].block, label_to_block(cfun, CASE_LABEL(label)));
		const tree target = gimple_block_label(copy_destination(state, from, original));

		gimple_switch_set_label(
			choice, i, build_case_label(CASE_LOW(label), CASE_HIGH(label), target));
	}
}

static basic_block copy_block(copier &state, size_t index)
{
	const loop_analysis &loop = state.loop;
	const body_block &original = loop.body.blocks[index];
	gimple *last = NULL;

	if (state.starts[index])
		return state.starts[index];

	cursor at = cursor_before(loop.body.blocks[0].block, gimple_location(loop.body.marker));

	state.starts[index] = at.block;
	for (size_t i = original.first_statement; i < original.end_statement; i++) {
		if (state.hook)
			state.hook(at, i);
		if (state.slice.statements[i])
			last = copy_statement(at, loop.body.statements[i]);
	}
	state.copies[index] = at;
	if (last && is_ctrl_stmt(last))
		copy_branch(state, index, last);
	else if (original.rejoin != NO_INDEX)
		emit_jump(at, copy_block(state, original.rejoin));
	else
		state.result.last = cursor_on_edge(single_succ_edge(at.block), at.location);
	copy_exits(state, index);
	return state.starts[index];
}

skeleton build_skeleton(const loop_analysis &loop, const index_set &statements,
			const skeleton_hook &hook)
{
	const size_t count = loop.body.blocks.size();
	copier state = {loop,
			{{}, statements},
			hook,
			std::vector<basic_block>(count),
			std::vector<cursor>(count),
			{}};

	state.result.first = copy_block(state, 0);
	return state.result;
}
