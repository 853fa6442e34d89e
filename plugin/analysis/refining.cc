/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Tells a loop that refines one result from one that goes through many items.  Only of the first
 * can the report say that it has converged, so in doubt the answer is no.
 */
#include "analysis/analysis.h"
#include "analysis/effects.h"

/* A loop that is refused has no positions, so any counter or pointer may be one. */
static bool may_be_position(const loop_analysis &loop, size_t index)
{
	const cell &place = loop.flow.cells[index];

	if (!loop.refusal)
		return loop.slice.study.is_position[index];
	return place.carried &&
	       (INTEGRAL_TYPE_P(cell_type(place)) || POINTER_TYPE_P(cell_type(place)));
}

/* A callee may pick its data by an argument, or by a counter that it finds in memory. */
static bool reaches_callee(const loop_analysis &loop, size_t index)
{
	const cell &place = loop.flow.cells[index];

	for (size_t i = 0; i < loop.body.statements.size(); i++) {
		const gcall *call = dyn_cast<const gcall *>(loop.body.statements[i]);

		if (!call || is_idle(call) || (call_effects(call).hazards & HAZARD_IO))
			continue;

		const index_list read =
			find_ingredients(loop.body, loop.flow, {i}, NO_INDEX, false).carried;

		if (place.in_memory || std::count(read.begin(), read.end(), index))
			return true;
	}
	return false;
}

static bool ends_by_tolerance(const loop_flow &flow, const purposes &purpose)
{
	for (size_t i = 0; i < flow.cells.size(); i++)
		if (purpose.feeds_exit[i] && SCALAR_FLOAT_TYPE_P(cell_type(flow.cells[i])))
			return true;
	return false;
}

bool refines_same_data(const loop_analysis &loop)
{
	if (loop.where->is_shared_work || !loop.sums.empty() || (loop.refusal && loop.cap.refusal))
		return false;

	const purposes purpose = find_purposes(loop.body, loop.flow);

	for (size_t i = 0; i < loop.flow.cells.size(); i++)
		if ((loop.flow.cells[i].carried && purpose.feeds_address[i]) ||
		    (may_be_position(loop, i) && reaches_callee(loop, i)))
			return false;
	return !loop.refusal || ends_by_tolerance(loop.flow, purpose);
}
