/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/body.h"
#include "analysis/effects.h"

const size_t MOST_BLOCKS = 5000;
const size_t MOST_STATEMENTS = 50000;

static bool stays_in_pass(const class loop *loop, const_edge next)
{
	return next->dest != loop->header && flow_bb_inside_loop_p(loop, next->dest);
}

static void visit_in_postorder(const class loop *loop, basic_block block,
			       std::set<basic_block> &seen, std::vector<basic_block> &order)
{
	if (!seen.insert(block).second)
		return;
	for (const edge next : block->succs)
		if (stays_in_pass(loop, next))
			visit_in_postorder(loop, next->dest, seen, order);
	order.push_back(block);
}

static void add_block(loop_body &body, basic_block block)
{
	body_block added = {};

	added.block = block;
	added.rejoin = NO_INDEX;
	added.in_inner_loop = block->loop_father != body.loop;
	added.on_spine =
		!added.in_inner_loop && dominated_by_p(CDI_DOMINATORS, body.loop->latch, block);
	added.in_condition = !dominated_by_p(CDI_DOMINATORS, block, gimple_bb(body.marker));
	added.first_statement = body.statements.size();
	for (gimple_stmt_iterator at = gsi_start_nondebug_bb(block); !gsi_end_p(at);
	     gsi_next_nondebug(&at)) {
		body.statements.push_back(gsi_stmt(at));
		body.block_of.push_back(body.blocks.size());
	}
	added.end_statement = body.statements.size();
	body.block_index[block] = body.blocks.size();
	body.blocks.push_back(added);
}

/* Any call may lead back to a setjmp.  If that is outside the loop, it is as if the program ended.
 */
static bool is_longjmp(const class loop *loop, const_edge way)
{
	return (way->flags & EDGE_ABNORMAL) && cfun->calls_setjmp && !cfun->has_nonlocal_label &&
	       !flow_bb_inside_loop_p(loop, way->dest) &&
	       is_gimple_call(gsi_stmt(gsi_last_bb(way->src)));
}

static void add_edges(loop_body &body, size_t from)
{
	for (const edge next : body.blocks[from].block->succs) {
		if (stays_in_pass(body.loop, next)) {
			const size_t to = body.block_index[next->dest];

			body.blocks[from].successors.push_back(to);
			body.blocks[to].predecessors.push_back(from);
		} else if (next->dest != body.loop->header && !is_longjmp(body.loop, next)) {
			body.exits.push_back({next, last_statement(body, from)});
		}
	}
}

static const char *judge_block(const class loop *loop, basic_block block)
{
	const gimple_stmt_iterator last = gsi_last_nondebug_bb(block);
	const gasm *assembly = gsi_end_p(last) ? NULL : dyn_cast<gasm *>(gsi_stmt(last));

	if (assembly && gimple_asm_nlabels(assembly))
		return "it contains an asm goto";
	if (!has_abnormal_or_eh_outgoing_edge_p(block) && !bb_has_abnormal_pred(block))
		return NULL;
	for (const auto *edges : {block->preds, block->succs})
		for (const edge one : edges)
			if ((one->flags & EDGE_ABNORMAL) && !is_longjmp(loop, one))
				return cfun->calls_setjmp
					       ? "it uses setjmp"
					       : "a computed or non-local goto can enter or leave "
						 "it";
	return NULL;
}

/* Irreducible flow shows as a retreating edge whose target does not dominate its source. */
static bool is_irreducible(const loop_body &body)
{
	for (size_t from = 0; from < body.blocks.size(); from++)
		for (const size_t to : body.blocks[from].successors)
			if (to <= from && !dominated_by_p(CDI_DOMINATORS, body.blocks[from].block,
							  body.blocks[to].block))
				return true;
	return false;
}

static bool is_ordinary_edge(const loop_body &body, size_t from, size_t to)
{
	return !(find_edge(body.blocks[from].block, body.blocks[to].block)->flags & EDGE_EH);
}

static void visit_backwards(const loop_body &body, size_t block, index_set &open, index_list &order)
{
	open[block] = false;
	for (const size_t from : body.blocks[block].predecessors)
		if (open[from] && is_ordinary_edge(body, from, block))
			visit_backwards(body, from, open, order);
	order.push_back(block);
}

/* Marks the ordinary blocks, and lists them in a postorder of the reversed graph. */
static index_list find_ordinary_blocks(loop_body &body)
{
	index_set reached(body.blocks.size());
	index_list order;

	reached[0] = true;
	for (size_t from = 0; from < body.blocks.size(); from++)
		for (const size_t to : body.blocks[from].successors)
			if (reached[from] && is_ordinary_edge(body, from, to))
				reached[to] = true;

	const size_t latch = body.block_index[body.loop->latch];

	if (reached[latch])
		visit_backwards(body, latch, reached, order);
	for (const size_t block : order)
		body.blocks[block].ordinary = true;
	return order;
}

static index_list ordinary_successors(const loop_body &body, size_t from)
{
	index_list found;

	for (const size_t to : body.blocks[from].successors)
		if (body.blocks[to].ordinary && is_ordinary_edge(body, from, to))
			found.push_back(to);
	return found;
}

/*
 * Post-dominators, by the method of Cooper, Harvey and Kennedy.  GCC's own would
 * count the exits, and then nothing after a "break" would be unconditional.
 */
static void find_rejoins(loop_body &body, const index_list &postorder)
{
	index_list rank(body.blocks.size());
	const size_t latch = postorder.back();
	const auto meet = [&](size_t a, size_t b) {
		while (a != b) {
			size_t &lower = rank[a] < rank[b] ? a : b;

			lower = body.blocks[lower].rejoin;
		}
		return a;
	};

	for (size_t i = 0; i < postorder.size(); i++)
		rank[postorder[i]] = i;
	for (bool changed = true; changed;) {
		changed = false;
		for (size_t i = postorder.size() - 1; i-- > 0;) {
			size_t rejoin = NO_INDEX;

			for (const size_t next : ordinary_successors(body, postorder[i]))
				if (next == latch || body.blocks[next].rejoin != NO_INDEX)
					rejoin = rejoin == NO_INDEX ? next : meet(rejoin, next);
			changed |= rejoin != body.blocks[postorder[i]].rejoin;
			body.blocks[postorder[i]].rejoin = rejoin;
		}
	}
}

static void find_controllers(loop_body &body, const index_list &ordinary)
{
	for (const size_t branch : ordinary) {
		for (size_t block : ordinary_successors(body, branch)) {
			for (; block != body.blocks[branch].rejoin;
			     block = body.blocks[block].rejoin) {
				index_list &controllers = body.blocks[block].controllers;

				if (controllers.empty() || controllers.back() != branch)
					controllers.push_back(branch);
			}
		}
	}
}

const char *map_body(loop_body &body, class loop *loop, gimple *marker)
{
	static const char too_large[] = "its body has more than 5000 blocks or 50000 statements";
	std::set<basic_block> seen;
	std::vector<basic_block> postorder;

	body.loop = loop;
	body.marker = marker;
	if (loop->num_nodes > MOST_BLOCKS)
		return too_large;
	visit_in_postorder(loop, loop->header, seen, postorder);
	for (size_t i = postorder.size(); i-- > 0;) {
		if (const char *refusal = judge_block(loop, postorder[i]))
			return refusal;
		add_block(body, postorder[i]);
	}
	if (body.statements.size() > MOST_STATEMENTS)
		return too_large;
	for (size_t block = 0; block < body.blocks.size(); block++)
		add_edges(body, block);
	if (is_irreducible(body))
		return "a goto or a case label jumps into the middle of a loop within it";

	const index_list ordinary = find_ordinary_blocks(body);

	if (ordinary.empty())
		return "it repeats only by catching an exception";
	find_rejoins(body, ordinary);
	find_controllers(body, ordinary);
	body.entry = loop_preheader_edge(loop);
	body.back = loop_latch_edge(loop);
	return NULL;
}

static index_set statements_beyond(const loop_body &body, size_t start,
				   index_list body_block::*step)
{
	index_set found(body.statements.size()), seen(body.blocks.size());
	index_list pending = body.blocks[start].*step;

	while (!pending.empty()) {
		const size_t block = pending.back();
		const body_block &next = body.blocks[block];

		pending.pop_back();
		if (seen[block])
			continue;
		seen[block] = true;
		for (size_t i = next.first_statement; i < next.end_statement; i++)
			found[i] = true;
		pending.insert(pending.end(), (next.*step).begin(), (next.*step).end());
	}
	return found;
}

index_set statements_before(const loop_body &body, size_t statement)
{
	const size_t block = body.block_of[statement];
	index_set found = statements_beyond(body, block, &body_block::predecessors);

	for (size_t i = body.blocks[block].first_statement; i < statement; i++)
		found[i] = true;
	return found;
}

index_set statements_after(const loop_body &body, size_t statement)
{
	const size_t block = body.block_of[statement];
	index_set found = statements_beyond(body, block, &body_block::successors);

	for (size_t i = statement + 1; i < body.blocks[block].end_statement; i++)
		found[i] = true;
	return found;
}

bool on_every_path(const loop_body &body, const index_list &statements)
{
	index_set blocked(body.blocks.size()), reached(body.blocks.size());

	for (const size_t statement : statements)
		blocked[body.block_of[statement]] = true;
	reached[0] = true;
	for (size_t block = 0; block < body.blocks.size(); block++) {
		if (!reached[block] || blocked[block] || !body.blocks[block].ordinary)
			continue;
		if (body.blocks[block].block == body.loop->latch)
			return false;
		for (const size_t next : body.blocks[block].successors)
			reached[next] = true;
	}
	return true;
}

/* The statement of BLOCK that computes the temporary TRUTH, if only temporaries follow it. */
static gassign *find_computation(basic_block block, tree truth)
{
	gimple_stmt_iterator at = gsi_last_bb(block);

	for (gsi_prev(&at); !gsi_end_p(at); gsi_prev(&at)) {
		gassign *assignment = dyn_cast<gassign *>(gsi_stmt(at));

		if (is_idle(gsi_stmt(at)))
			continue;
		if (!assignment || !is_temporary(gimple_assign_lhs(assignment)))
			break;
		if (gimple_assign_lhs(assignment) == truth)
			return assignment;
	}
	return NULL;
}

static void split_compound_exit(const class loop *loop, basic_block block)
{
	gcond *test = safe_dyn_cast<gcond *>(gsi_stmt(gsi_last_bb(block)));
	edge on_true, on_false;

	if (!test || gimple_cond_code(test) != NE_EXPR || !integer_zerop(gimple_cond_rhs(test)) ||
	    TREE_CODE(TREE_TYPE(gimple_cond_lhs(test))) != BOOLEAN_TYPE)
		return;
	extract_true_false_edges_from_block(block, &on_true, &on_false);

	const bool leaves_on_true = loop_exit_edge_p(loop, on_true);
	const edge out = leaves_on_true ? on_true : on_false;
	gassign *compound = find_computation(block, gimple_cond_lhs(test));

	if (!compound || !loop_exit_edge_p(loop, out) ||
	    gimple_assign_rhs_code(compound) != (leaves_on_true ? BIT_IOR_EXPR : BIT_AND_EXPR))
		return;

	/* The second half gets a block of its own, but stays computed in the first. */
	const basic_block rest = split_edge(leaves_on_true ? on_false : on_true);
	gcond *second = as_a<gcond *>(gimple_copy(test));
	gimple_stmt_iterator end = gsi_last_bb(rest);

	gimple_cond_set_lhs(test, gimple_assign_rhs1(compound));
	gimple_cond_set_lhs(second, gimple_assign_rhs2(compound));
	gsi_insert_after(&end, second, GSI_NEW_STMT);
	single_succ_edge(rest)->flags = leaves_on_true ? EDGE_FALSE_VALUE : EDGE_TRUE_VALUE;
	single_succ_edge(rest)->probability = profile_probability::uninitialized();
	make_edge(rest, out->dest, leaves_on_true ? EDGE_TRUE_VALUE : EDGE_FALSE_VALUE);
	split_compound_exit(loop, block);
}

void split_compound_exits(class loop *loop)
{
	const unsigned count = loop->num_nodes;
	basic_block *blocks = get_loop_body(loop);

	for (unsigned i = 0; i < count; i++)
		split_compound_exit(blocks[i]->loop_father, blocks[i]);
	free(blocks);
}
