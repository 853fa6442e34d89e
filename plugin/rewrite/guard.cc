/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The general way: each pass goes through the body or through its skeleton.
 *
 *	for (p = list; p; p = p->next)		for (j = 0, p = list;; j++)
 *		visit(p);				if (skips(j)) {
 *								if (!p) break;
 *								p = p->next;
 *							} else {
 *								if (!p) break;
 *								visit(p);
 *								p = p->next;
 *							}
 *
 * The body itself is untouched, so its exception edges stay as they are.
 */
#include "rewrite/fill.h"
#include "emit/runtime.h"
#include "rewrite/duplicate.h"

namespace
{

struct guard {
	const loop_analysis &loop;
	schedule plan;
	std::vector<scaled_sum> sums;
	tree iteration;
	tree kept;
	tree is_too_short; /* NULL, or whether the trips are fewer than the knob asks for */
};

} // namespace

static void increment(cursor &at, tree counter)
{
	emit_assign(at, counter, operate(PLUS_EXPR, counter, 1));
}

static void extrapolate_at(const guard &state, size_t exit, edge out, bool from_body)
{
	if (out->flags & EDGE_EH)
		return;

	const bool counts = state.loop.exit_ends_iteration[exit];
	cursor at = cursor_on_edge(out, gimple_location(state.loop.body.marker));

	if (!state.plan.knob)
		at = emit_if_seldom(at,
				    operate(EQ_EXPR, state.plan.state, PF_SWITCH_EXTRAPOLATING));
	scale_sums(at, state.sums, operate(PLUS_EXPR, state.iteration, counts),
		   operate(PLUS_EXPR, state.kept, counts && from_body));
}

/* After each kept pass come PERIOD - 1 skipped ones, with no decision in between. */
static void alternate(const guard &state, cursor &after_body, skeleton &bones, uint32_t period)
{
	if (state.is_too_short)
		emit_branch(after_body, state.is_too_short, state.loop.body.loop->header);
	emit_jump(after_body, bones.first);
	if (period == 2)
		return;

	const tree left = emit_value(after_body, constant(uint32_type_node, period - 1), "left");

	emit_assign(bones.last, left, operate(MINUS_EXPR, left, 1));
	emit_branch(bones.last, operate(NE_EXPR, left, uint64_t{0}), bones.first);
}

/* A countdown is cheaper than dividing the number of the iteration. */
static tree emit_skips_last_of(cursor &at, cursor &ahead, cursor &after_skip, uint32_t period)
{
	const tree full = constant(uint32_type_node, period);
	const tree left = emit_value(ahead, full, "left");

	emit_assign(at, left, operate(MINUS_EXPR, left, 1));
	emit_assign(after_skip, left, full);
	return operate(EQ_EXPR, left, uint64_t{0});
}

static void decide_each_pass(const guard &state, cursor &ahead, cursor &after_body, skeleton &bones)
{
	const pf_knob *knob = state.plan.knob;
	cursor top = cursor_on_edge(single_succ_edge(ahead.block), ahead.location);

	emit_jump(after_body, top.block);
	emit_jump(bones.last, top.block);
	move_header(state.loop.body.loop, top.block);

	const tree skips =
		knob && knob->strategy == PF_MODULO
			? emit_skips_last_of(top, ahead, bones.last, pf_modulo_period(knob->rate))
			: emit_skips(top, state.plan, state.iteration);

	emit_branch(top,
		    state.is_too_short
			    ? operate(TRUTH_AND_EXPR, skips, invert_truthvalue(state.is_too_short))
			    : skips,
		    bones.first);
}

static uint32_t longest_gap(const pf_knob *knob)
{
	if (!knob)
		return PF_LONGEST_GAP;
	if (knob->filling != PF_INTERPOLATE)
		return 0;
	return pf_modulo_keeps_one(knob->rate) ? pf_modulo_period(knob->rate) - 1 : 1;
}

/* A switch build has both skeletons, and the plain one leads to the other where that is wanted. */
static skeleton choose_skeleton(const guard &state, const filler &filling)
{
	const loop_analysis &loop = state.loop;
	skeleton filled = build_filling_skeleton(filling);

	if (state.plan.knob)
		return filled;

	skeleton bones = build_skeleton(loop, loop.slice.statements);
	cursor choice = cursor_before(bones.first, bones.last.location);

	bones.first = choice.block;
	emit_branch(choice, operate(GE_EXPR, state.plan.state, PF_SWITCH_HOLDING), filled.first);
	emit_jump(filled.last, bones.last.block);
	return bones;
}

static skeleton add_filling(const guard &state, cursor &ahead, cursor &after_body)
{
	const loop_analysis &loop = state.loop;
	const pf_knob *knob = state.plan.knob;
	const filler filling =
		start_filling(ahead, loop, longest_gap(knob),
			      knob ? boolean_true_node
				   : operate(EQ_EXPR, state.plan.state, PF_SWITCH_INTERPOLATING));
	const skeleton bones = choose_skeleton(state, filling);
	const auto end_pass = [&](cursor &at) {
		cursor on = knob ? emit_if(at, boolean_true_node)
				 : emit_if_seldom(at, operate(GE_EXPR, state.plan.state,
							      PF_SWITCH_HOLDING));

		end_kept_pass(on, filling);
	};

	end_pass(after_body);
	for (size_t i = 0; longest_gap(knob) && i < loop.body.exits.size(); i++) {
		if (!loop.exit_ends_iteration[i] ||
		    !is_tested(loop.slice, loop.body, loop.body.exits[i]))
			continue;

		cursor leaving = cursor_on_edge(loop.body.exits[i].out, ahead.location);

		end_pass(leaving);
	}
	return bones;
}

/* In a tight loop the tests take as long as the work, and few loops of a switch build are on. */
static bool needs_unguarded_copy(const loop_body &body)
{
	const size_t MOST_STATEMENTS = 120;
	const auto is_ordinary = [](const gimple *statement) {
		return gimple_code(statement) != GIMPLE_ASM &&
		       !(is_gimple_call(statement) && gimple_call_internal_p(statement));
	};

	return optimize && !body.loop->inner && !catches_exceptions(body) &&
	       body.statements.size() <= MOST_STATEMENTS &&
	       std::all_of(body.statements.begin(), body.statements.end(), is_ordinary);
}

void guard_loop(const loop_analysis &loop, const pf_knob *knob)
{
	const location_t location = gimple_location(loop.body.marker);
	const unsigned abilities = knob ? (knob->filling ? PF_CAN_FILL : 0) : abilities_of(loop);
	cursor ahead = cursor_on_edge(loop.body.entry, location);
	const tree trips = !knob || pf_needs_trip_count(knob->strategy) || knob->min_trips
				   ? emit_trips(ahead, loop)
				   : NULL_TREE;
	guard state = {loop,
		       start_schedule(ahead, *loop.where, knob, trips, loop.unscalable, abilities),
		       {},
		       NULL_TREE,
		       NULL_TREE,
		       NULL_TREE};

	if (!knob && needs_unguarded_copy(loop.body))
		emit_branch(ahead, state.plan.is_off, duplicate_body(loop.body).preheader);

	cursor after_body = cursor_on_edge(loop.body.back, location);
	skeleton bones = abilities & PF_CAN_FILL ? add_filling(state, ahead, after_body)
						 : build_skeleton(loop, loop.slice.statements);

	if (abilities & PF_CAN_CAP)
		cap_loop(loop, ahead, state.plan.cap);
	if (knob && knob->min_trips)
		state.is_too_short = operate(LT_EXPR, trips, knob->min_trips);
	state.iteration = emit_value(ahead, constant(uint64_type_node, 0), "iteration");
	increment(after_body, state.iteration);
	increment(bones.last, state.iteration);

	if (!loop.sums.empty() && (!knob || knob->extrapolate)) {
		state.sums = watch_sums(ahead, loop);
		state.kept = emit_value(ahead, constant(uint64_type_node, 0), "kept");
		increment(after_body, state.kept);
		for (size_t i = 0; i < loop.body.exits.size(); i++)
			extrapolate_at(state, i, loop.body.exits[i].out, true);
		for (const auto &[exit, out] : bones.exits)
			extrapolate_at(state, exit, out, false);
	}

	if (knob && knob->strategy == PF_MODULO && pf_modulo_keeps_one(knob->rate))
		alternate(state, after_body, bones, pf_modulo_period(knob->rate));
	else
		decide_each_pass(state, ahead, after_body, bones);
}
