/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/analysis.h"
#include "analysis/effects.h"

static unsigned find_hazards(const loop_body &body)
{
	unsigned hazards = 0;

	for (const gimple *statement : body.statements)
		if (const gcall *call = dyn_cast<const gcall *>(statement))
			hazards |= call_effects(call).hazards;
	return hazards;
}

bool has_plain_address(tree reference)
{
	return !contains_bitfld_component_ref_p(reference) &&
	       TREE_CODE(reference) != BIT_FIELD_REF &&
	       !reverse_storage_order_for_component_p(reference) &&
	       ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(reference)));
}

static bool can_be_scaled(const cell &place)
{
	const tree type = cell_type(place);

	if (!place.reference || !has_plain_address(place.reference))
		return false;
	if (COMPLEX_FLOAT_TYPE_P(type))
		return DECL_P(place.reference);
	return (SCALAR_FLOAT_TYPE_P(type) && !DECIMAL_FLOAT_TYPE_P(type)) ||
	       (TREE_CODE(type) == INTEGER_TYPE && TYPE_PRECISION(type) <= 64);
}

/* A count of the items stored so far is a sum too, but scaling it would point past them. */
static index_list find_sums(const loop_analysis &loop)
{
	const position_study &study = loop.slice.study;
	index_list sums;

	for (size_t i = 0; i < loop.flow.cells.size(); i++) {
		const cell &place = loop.flow.cells[i];

		if (place.carried && !study.is_position[i] && !study.purpose.feeds_address[i] &&
		    can_be_scaled(place) && is_sum(loop.body, loop.flow, i))
			sums.push_back(i);
	}
	return sums;
}

void analyse_loop(loop_analysis &loop, class loop *natural, gimple *marker,
		  const variable_table &variables)
{
	loop.refusal = map_body(loop.body, natural, marker);
	loop.hazards = find_hazards(loop.body);
	loop.cap.refusal = loop.refusal;
	if (loop.refusal)
		return;
	trace_flow(loop.flow, loop.body, variables);
	loop.cap = find_cap(loop);
	loop.refusal = find_slice(loop.slice, loop.body, loop.flow, variables);
	if (loop.refusal)
		return;
	loop.sums = find_sums(loop);
	for (const body_exit &way_out : loop.body.exits)
		loop.exit_ends_iteration.push_back(
			!(way_out.out->flags & EDGE_EH) &&
			ends_iteration(loop.slice, loop.body, loop.flow, way_out));
	count_loop(loop, variables);
	loop.filling = find_filling(loop);
	loop.pattern = recognise_pattern(loop, variables);
	loop.unscalable = judge_extrapolation(loop, variables);
	if (!loop.unscalable)
		return;
	loop.sums.clear();
	if (!pf_is_argmin(loop.pattern.kind))
		loop.pattern = {};
}
