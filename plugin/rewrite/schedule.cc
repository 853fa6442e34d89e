/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The code that decides which iterations are skipped: the twin of runtime/schedule.h. */
#include "rewrite/rewrite.h"
#include "emit/runtime.h"

tree emit_truncated(cursor &at, pf_rate rate, tree trips)
{
	const tree whole = operate(TRUNC_DIV_EXPR, trips, rate.out_of);

	if (rate.skipped == 1)
		return emit_value(at, whole, "truncated");

	const tree rest =
		fold_convert(uint64_type_node, operate(TRUNC_MOD_EXPR, trips, rate.out_of));

	return emit_value(at,
			  operate(PLUS_EXPR, operate(MULT_EXPR, whole, rate.skipped),
				  operate(TRUNC_DIV_EXPR, operate(MULT_EXPR, rest, rate.skipped),
					  rate.out_of)),
			  "truncated");
}

tree loop_label(const site &where, bool counted, const char *unscalable)
{
	std::string label =
		static_cast<char>(counted ? PF_LABEL_COUNTED : PF_LABEL_WALKED) + where.function;

	label += '\0';
	if (unscalable)
		label += static_cast<char>(PF_LABEL_UNSCALABLE) + std::string(unscalable) + '\0';
	for (const place &at : where.places)
		label += static_cast<char>(at.first_of_line ? PF_LABEL_FIRST : PF_LABEL_LATER) +
			 format_place({mapped_path(at.file), at.line, at.column}) + '\0';
	return string_address(label + static_cast<char>(PF_LABEL_NAMESAKE) + where.member.tag +
			      '\0');
}

schedule start_schedule(cursor &at, const site &where, const pf_knob *knob, tree trips,
			const char *unscalable, unsigned abilities)
{
	schedule plan = {};

	plan.knob = knob;
	plan.trips = trips;
	if (knob) {
		if (pf_needs_trip_count(knob->strategy))
			plan.truncated = emit_truncated(at, knob->rate, trips);
		return plan;
	}

	const tree setting =
		new_static_array(uint64_type_node, sizeof(pf_switch) / sizeof(uint64_t));

	plan.setting = build_fold_addr_expr(setting);
	plan.decisions = emit_value(at, constant(uint64_type_node, 0), "decisions");

	const tree state =
		emit_resolved(at, plan.setting, runtime_function(RUNTIME_RESOLVE),
			      {plan.setting, loop_label(where, trips != NULL_TREE, unscalable),
			       constant(uint32_type_node, abilities)});

	plan.state = emit_value(at, fold_convert(uint32_type_node, state), "state");
	plan.cap = operate(RSHIFT_EXPR, state, 32);
	plan.is_off = operate(EQ_EXPR, state, PF_SWITCH_OFF);
	return plan;
}

static tree ask_runtime(cursor &at, const schedule &plan, tree iteration)
{
	const tree keeps = emit_value(at, constant(uint64_type_node, 1), "keeps");
	cursor switched_on = emit_if_seldom(at, operate(NE_EXPR, plan.state, PF_SWITCH_OFF));
	cursor used_up = emit_if_seldom(switched_on, operate(LE_EXPR, plan.decisions, 1));

	emit_assign(used_up, plan.decisions,
		    emit_call(used_up, runtime_function(RUNTIME_DECIDE),
			      {plan.setting, iteration,
			       plan.trips ? plan.trips : constant(uint64_type_node, 0)}));
	emit_assign(switched_on, keeps, operate(BIT_AND_EXPR, plan.decisions, 1));
	emit_assign(switched_on, plan.decisions, operate(RSHIFT_EXPR, plan.decisions, 1));
	return operate(EQ_EXPR, keeps, uint64_t{0});
}

static tree emit_random_draw(cursor &at, tree iteration)
{
	const tree mixed =
		emit_value(at, operate(MULT_EXPR, operate(PLUS_EXPR, iteration, PF_RANDOM_SEED),
				       PF_RANDOM_MULTIPLIER_1));

	return operate(MULT_EXPR, operate(BIT_XOR_EXPR, mixed, operate(RSHIFT_EXPR, mixed, 32)),
		       PF_RANDOM_MULTIPLIER_2);
}

tree emit_skips(cursor &at, const schedule &plan, tree iteration)
{
	if (!plan.knob)
		return ask_runtime(at, plan, iteration);

	const pf_rate rate = plan.knob->rate;
	const uint32_t period = pf_modulo_period(rate);

	switch (plan.knob->strategy) {
	case PF_MODULO:
		if (pf_modulo_keeps_one(rate))
			return operate(NE_EXPR, operate(TRUNC_MOD_EXPR, iteration, period),
				       uint64_t{0});
		return operate(EQ_EXPR, operate(TRUNC_MOD_EXPR, iteration, period), period - 1);
	case PF_TRUNCATE_END:
		return operate(GE_EXPR, iteration, operate(MINUS_EXPR, plan.trips, plan.truncated));
	case PF_TRUNCATE_START:
		return operate(LT_EXPR, iteration, plan.truncated);
	case PF_RANDOM:
		break;
	}
	return operate(LT_EXPR, emit_random_draw(at, iteration), pf_random_threshold(rate));
}
