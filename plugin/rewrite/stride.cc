/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The fast way, for a counted loop whose positions all move by fixed steps: the
 * skipped iterations do not exist.  Keeping one in four:
 *
 *	for (i = a; i < b; i++)		if (a < b) {
 *		work(i);			last = b - a - 1;	(unsigned)
 *						left = (last + 4) / 4;
 *						j = -1;
 *						do {
 *							t = ++j * 2;
 *							i = a + t + t;
 *							work(i);
 *						} while (--left);
 *						i = a + last + 1;	(unsigned)
 *					}
 *
 * "i += 4" could overflow near INT_MAX, and "j * 4" over a wide range; unsigned
 * arithmetic would not, but then GCC could not vectorise or widen the index.
 * Each half of the distance fits, and each partial sum lies between a and i.
 */
#include "analysis/evolution.h"
#include "rewrite/rewrite.h"

namespace
{

struct moving_position {
	linear_position line;
	tree origin;
	tree step;
};

struct round_cursors {
	cursor ahead;
	cursor top;
	cursor bottom;
};

struct strider {
	const loop_analysis &loop;
	const pf_knob &knob;
	const counted_exit &count;
	std::vector<moving_position> positions;
	std::vector<scaled_sum> sums;
	uint32_t period; /* 1 under truncation */
	tree last;	 /* the number of the original's last iteration */
	tree first;	 /* of the first that is kept */
	tree rounds;	 /* how many are kept */
	tree round;
	bool may_stop_short; /* of the original's last iteration */
};

} // namespace

bool can_stride(const loop_analysis &loop, const pf_knob &knob)
{
	return !loop.strides.empty() && !knob.filling &&
	       (pf_needs_trip_count(knob.strategy) ||
		(knob.strategy == PF_MODULO && pf_modulo_keeps_one(knob.rate)));
}

/* Sets each position to what it is after ITERATIONS, in arithmetic that wraps. */
static void place_positions(cursor &at, const strider &state, tree iterations)
{
	for (const moving_position &position : state.positions) {
		const tree type = TREE_TYPE(position.origin);
		const tree distance = operate(MULT_EXPR, position.step, iterations);

		emit_assign(at, position.line.reference,
			    POINTER_TYPE_P(type)
				    ? fold_build_pointer_plus(position.origin, distance)
				    : operate(PLUS_EXPR, distance, position.origin));
	}
}

static bool is_signed(const moving_position &position)
{
	return !POINTER_TYPE_P(TREE_TYPE(position.origin)) && !position.line.wraps;
}

static tree as_uint64(tree number)
{
	return fold_convert(uint64_type_node, number);
}

/*
 * A counter of TYPE that is 0 in the first round.  A signed one is stepped at the
 * top, since a step after the last round could overflow.
 */
static tree add_round_counter(round_cursors &at, tree type)
{
	const bool at_top = !TYPE_UNSIGNED(type);
	const tree round = emit_value(at.ahead, build_int_cst(type, at_top ? -1 : 0), "round");

	emit_assign(at_top ? at.top : at.bottom, round, operate(PLUS_EXPR, round, 1));
	return round;
}

static tree emit_signed_position(cursor &top, const moving_position &position, tree round,
				 uint32_t period)
{
	const tree unit = emit_value(top, operate(MULT_EXPR, round, position.step));
	const tree half = emit_value(top, operate(MULT_EXPR, unit, period / 2));
	tree value = emit_value(top, operate(PLUS_EXPR, position.origin, half));

	value = emit_value(top, operate(PLUS_EXPR, value, half));
	return period % 2 ? operate(PLUS_EXPR, value, unit) : value;
}

static void leap_positions(round_cursors &at, const strider &state)
{
	cursor &top = at.top;

	for (const moving_position &position : state.positions) {
		const tree type = TREE_TYPE(position.origin);
		const tree round_type = is_signed(position) ? type : TREE_TYPE(position.step);
		const tree round = types_compatible_p(round_type, TREE_TYPE(state.round))
					   ? state.round
					   : add_round_counter(at, round_type);
		const tree distance =
			operate(MULT_EXPR, operate(MULT_EXPR, position.step, state.period), round);

		if (is_signed(position))
			emit_assign(top, position.line.reference,
				    emit_signed_position(top, position, round, state.period));
		else if (POINTER_TYPE_P(type))
			emit_assign(top, position.line.reference,
				    fold_build_pointer_plus(position.origin, distance));
		else
			emit_assign(top, position.line.reference,
				    operate(PLUS_EXPR, distance, position.origin));
	}
}

/*
 * How many of LAST + 1 iterations are kept.  Given "x + 1" for this, GCC would test
 * its counter against x before stepping it, at the cost of a copy in every round.
 */
static tree emit_rounds(cursor &at, const strider &state)
{
	const pf_rate rate = state.knob.rate;
	const uint32_t one_in = state.period > 1		  ? state.period
				: rate.out_of - rate.skipped == 1 ? rate.out_of
								  : 0;
	const bool has_room = TYPE_PRECISION(TREE_TYPE(state.last)) < 64;
	const tree trips = operate(PLUS_EXPR, as_uint64(state.last), 1);

	if (one_in && has_room)
		return operate(TRUNC_DIV_EXPR, operate(PLUS_EXPR, trips, one_in - 1), one_in);
	if (one_in > 2 || state.period > 1)
		return operate(PLUS_EXPR, operate(TRUNC_DIV_EXPR, state.last, one_in), 1);
	return operate(MINUS_EXPR, trips, emit_truncated(at, rate, trips));
}

/*
 * GCC works out the distance between rounds for itself, and trusts it not to overflow.
 * Where it would, the loop is taken one period at a time.
 */
static void limit_leap(cursor &ahead, strider &state, const moving_position &position)
{
	const tree type = TREE_TYPE(position.origin);

	if (state.period == 1 || !is_signed(position) || TYPE_PRECISION(type) == 64)
		return;

	const uint64_t limit = tree_to_uhwi(TYPE_MAX_VALUE(type)) / state.period;
	const tree too_far = operate(GT_EXPR, operate(PLUS_EXPR, position.step, limit), 2 * limit);

	if (integer_zerop(too_far))
		return;

	cursor shortened = emit_if_seldom(ahead, too_far);

	emit_assign(shortened, state.last, operate(MIN_EXPR, state.last, state.period - 1));
	state.may_stop_short = true;
}

static void plan_rounds(cursor &ahead, strider &state)
{
	state.period =
		pf_needs_trip_count(state.knob.strategy) ? 1 : pf_modulo_period(state.knob.rate);
	state.may_stop_short = !state.count.exact;
	for (const linear_position &line : state.loop.strides) {
		const tree step = TREE_CODE(line.step) == INTEGER_CST
					  ? line.step
					  : emit_value(ahead, line.step, "step");

		state.positions.push_back(
			{line, emit_value(ahead, line.reference, "origin"), step});
		limit_leap(ahead, state, state.positions.back());
	}
	state.rounds = emit_value(
		ahead, fold_convert(TREE_TYPE(state.last), emit_rounds(ahead, state)), "rounds");
	state.first = build_zero_cst(TREE_TYPE(state.last));
	if (state.knob.strategy == PF_TRUNCATE_START) {
		state.first = emit_value(
			ahead, operate(MINUS_EXPR, operate(PLUS_EXPR, state.last, 1), state.rounds),
			"first");
		place_positions(ahead, state, as_uint64(state.first));
	}
}

static void extrapolate_early_exits(const strider &state)
{
	const loop_analysis &loop = state.loop;

	for (size_t i = 0; i < loop.body.exits.size(); i++) {
		const edge out = loop.body.exits[i].out;

		if (i == state.count.exit || (out->flags & EDGE_EH))
			continue;

		cursor at = cursor_on_edge(out, gimple_location(loop.body.marker));
		const tree round = as_uint64(state.round);
		const tree passed =
			operate(PLUS_EXPR, operate(MULT_EXPR, round, state.period), state.first);
		const bool counts = loop.exit_ends_iteration[i];

		scale_sums(at, state.sums, operate(PLUS_EXPR, passed, counts),
			   operate(PLUS_EXPR, round, counts));
	}
}

/* Runs the slice of the pass that leaves, for what it does on the way to its test. */
static void replay_last_pass(cursor &at, const strider &state)
{
	const loop_analysis &loop = state.loop;

	for (size_t i = 0; i < loop.body.exits[state.count.exit].statement; i++)
		if (loop.slice.statements[i])
			copy_statement(at, loop.body.statements[i]);
}

/* Where the counter has not reached its bound after all, counts again from there. */
static void restart_if_short(cursor &at, const strider &state, basic_block again)
{
	const body_exit &way_out = state.loop.body.exits[state.count.exit];
	const gcond *test = as_a<gcond *>(state.loop.body.statements[way_out.statement]);
	const tree_code code = (way_out.out->flags & EDGE_TRUE_VALUE)
				       ? invert_tree_comparison(gimple_cond_code(test), false)
				       : gimple_cond_code(test);
	cursor unfinished =
		emit_if_seldom(at, operate(code, gimple_cond_lhs(test), gimple_cond_rhs(test)));

	place_positions(unfinished, state, operate(PLUS_EXPR, as_uint64(state.last), 1));
	emit_jump(unfinished, again);
}

static void disable_test(const body_exit &way_out, gcond *test)
{
	if (way_out.out->flags & EDGE_TRUE_VALUE)
		gimple_cond_make_false(test);
	else
		gimple_cond_make_true(test);
}

void stride_loop(const loop_analysis &loop, const pf_knob &knob)
{
	const location_t location = gimple_location(loop.body.marker);
	strider state = {loop,	    knob,      loop.counts[0], {},	  {},	1,
			 NULL_TREE, NULL_TREE, NULL_TREE,      NULL_TREE, false};
	const body_exit &way_out = loop.body.exits[state.count.exit];
	gcond *test = as_a<gcond *>(loop.body.statements[way_out.statement]);
	const edge onward =
		EDGE_SUCC(gimple_bb(test), EDGE_SUCC(gimple_bb(test), 0) == way_out.out);
	cursor ahead = cursor_on_edge(loop.body.entry, location);
	const basic_block start = ahead.block;
	const passes through = emit_passes(ahead, state.count);

	if (state.count.is_iteration) {
		state.last = emit_choice(ahead, through.any, operate(PLUS_EXPR, through.last, 1),
					 build_zero_cst(TREE_TYPE(through.last)));
	} else {
		cursor never = emit_if(ahead, invert_truthvalue(through.any));

		emit_jump(never, way_out.out->dest);
		replay_last_pass(never, state);
		state.last = emit_value(ahead, through.last, "last");
	}
	plan_rounds(ahead, state);
	if (knob.extrapolate)
		state.sums = watch_sums(ahead, loop);

	const cursor top = cursor_on_edge(single_succ_edge(ahead.block), location);
	cursor back = cursor_on_edge(loop.body.back, location);
	cursor finish = cursor_before(way_out.out->dest, location);

	emit_jump(back, top.block);
	move_header(loop.body.loop, top.block);

	round_cursors at = {ahead, top,
			    state.count.is_iteration ? cursor_on_edge(onward, location) : back};
	const tree left = emit_value(at.ahead, state.rounds, "left");

	state.round = add_round_counter(at, TREE_TYPE(state.last));
	if (state.period > 1)
		leap_positions(at, state);
	emit_assign(at.bottom, left, operate(MINUS_EXPR, left, 1));
	emit_branch(at.bottom, operate(EQ_EXPR, left, uint64_t{0}), finish.block);
	if (!state.sums.empty()) {
		extrapolate_early_exits(state);
		scale_sums(finish, state.sums, operate(PLUS_EXPR, as_uint64(state.last), 1),
			   as_uint64(state.rounds));
	}
	place_positions(finish, state,
			operate(PLUS_EXPR, as_uint64(state.last), !state.count.is_iteration));
	replay_last_pass(finish, state);
	if (state.may_stop_short)
		restart_if_short(finish, state, start);
	disable_test(way_out, test);
}
