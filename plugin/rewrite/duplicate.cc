/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "rewrite/duplicate.h"

bool catches_exceptions(const loop_body &body)
{
	return std::any_of(body.blocks.begin(), body.blocks.end(),
			   [](const body_block &one) { return bb_has_eh_pred(one.block); });
}

/* What was not copied stands for itself. */
template <typename item> static item image_of(const std::map<item, item> &copies, item original)
{
	const auto found = copies.find(original);

	return found == copies.end() ? original : found->second;
}

static void copy_loop_tree(duplicate &copy, class loop *original, class loop *around)
{
	class loop *fresh = alloc_loop();

	place_new_loop(cfun, fresh);
	copy_loop_info(original, fresh);
	flow_loop_tree_node_add(around, fresh);
	copy.loops[original] = fresh;
	for (class loop *inner = original->inner; inner; inner = inner->next)
		copy_loop_tree(copy, inner, fresh);
}

static basic_block copy_block(duplicate &copy, basic_block original, basic_block after)
{
	const basic_block block = create_empty_bb(after);
	gimple_stmt_iterator end = gsi_start_bb(block);

	add_bb_to_loop(block, image_of(copy.loops, original->loop_father));
	for (gimple_stmt_iterator at = gsi_start_bb(original); !gsi_end_p(at); gsi_next(&at)) {
		gimple *statement = gsi_stmt(at);

		if (gimple_code(statement) == GIMPLE_LABEL)
			continue;

		gimple *twin = gimple_copy(statement);

		gimple_set_uid(twin, 0);
		maybe_duplicate_eh_stmt(twin, statement);
		gsi_insert_after(&end, twin, GSI_NEW_STMT);
		copy.statements[statement] = twin;
	}
	return copy.blocks[original] = block;
}

static void copy_ways_on(duplicate &copy, basic_block original)
{
	const basic_block block = copy.blocks[original];
	gswitch *choice = safe_dyn_cast<gswitch *>(gsi_stmt(gsi_last_nondebug_bb(block)));

	for (const edge next : original->succs) {
		const edge twin = make_edge(block, image_of(copy.blocks, next->dest), next->flags);

		twin->probability = next->probability;
		twin->goto_locus = next->goto_locus;
		copy.edges[next] = twin;
	}
	for (unsigned i = 0; choice && i < gimple_switch_num_labels(choice); i++) {
		const tree label = gimple_switch_label(choice, i);
		const basic_block target =
			image_of(copy.blocks, label_to_block(cfun, CASE_LABEL(label)));

		gimple_switch_set_label(choice, i,
					build_case_label(CASE_LOW(label), CASE_HIGH(label),
							 gimple_block_label(target)));
	}
}

duplicate duplicate_body(const loop_body &body)
{
	basic_block last = body.back->src;
	duplicate copy = {};

	copy_loop_tree(copy, body.loop, loop_outer(body.loop));
	for (const body_block &one : body.blocks)
		last = copy_block(copy, one.block, last);
	for (const body_block &one : body.blocks)
		copy_ways_on(copy, one.block);
	for (const auto &[original, fresh] : copy.loops) {
		fresh->header = image_of(copy.blocks, original->header);
		fresh->latch = image_of(copy.blocks, original->latch);
	}
	copy.preheader = create_empty_bb(body.back->src);
	add_bb_to_loop(copy.preheader, loop_outer(body.loop));
	copy.edges[body.entry] =
		make_edge(copy.preheader, copy.blocks[body.blocks[0].block], EDGE_FALLTHRU);
	return copy;
}

void move_to_duplicate(loop_body &body, const duplicate &copy)
{
	body.loop = image_of(copy.loops, body.loop);
	body.marker = image_of(copy.statements, body.marker);
	body.entry = image_of(copy.edges, body.entry);
	body.back = image_of(copy.edges, body.back);
	body.block_index.clear();
	for (size_t i = 0; i < body.blocks.size(); i++) {
		body.blocks[i].block = image_of(copy.blocks, body.blocks[i].block);
		body.block_index[body.blocks[i].block] = i;
	}
	for (gimple *&statement : body.statements)
		statement = image_of(copy.statements, statement);
	for (body_exit &way_out : body.exits)
		way_out.out = image_of(copy.edges, way_out.out);
}
