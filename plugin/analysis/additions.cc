/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A spot is a sum if its value comes back to it with something added, and it is no mere state. */
#include "analysis/additions.h"

/* FIRST, and then SECOND. */
static unsigned compose(unsigned first, unsigned second)
{
	const bool stays_additive = (first & ADDITIVE) && (second & ADDITIVE);

	return first ? (first | second) & (stays_additive ? ~0u : ~ADDITIVE) : 0;
}

static unsigned treatment_at(const reach_map &reached, size_t index)
{
	const auto found = reached.find(index);

	return found == reached.end() ? 0 : found->second;
}

reach_map spread_value(const transfer_graph &graph, const index_list &origins,
		       const std::set<size_t> &closed, unsigned followed)
{
	index_list pending = origins;
	reach_map reached;

	for (const size_t origin : origins)
		reached[origin] = HELD;
	while (!pending.empty()) {
		const size_t from = pending.back();

		pending.pop_back();
		for (const size_t reader : graph.spots[from].readers) {
			const transfer &move = graph.transfers[reader];
			const unsigned treatment = compose(reached[from], move.treatment);

			if (!(treatment & followed) || closed.count(move.to))
				continue;
			for (const size_t to : graph.spots[move.to].overlaps) {
				if (closed.count(to) || !(treatment & ~reached[to]))
					continue;
				reached[to] |= treatment;
				pending.push_back(to);
			}
		}
	}
	return reached;
}

/* By each statement that assigns the spot, with one of its transfers. */
typedef std::map<size_t, std::pair<unsigned, const transfer *>> arrival_map;

static arrival_map find_arrivals(const transfer_graph &graph, size_t index,
				 const reach_map &reached)
{
	arrival_map arrivals;

	for (const size_t writer : graph.spots[index].writers) {
		const transfer &move = graph.transfers[writer];

		arrivals[move.statement].first |=
			compose(treatment_at(reached, move.from), move.treatment);
		arrivals[move.statement].second = &move;
	}
	return arrivals;
}

/* What the statements do with a number that they add to; 0 if it only keeps their place. */
static unsigned judge_number(const transfer_graph &graph, size_t index)
{
	const spot &place = graph.spots[index];
	const reach_map reached = spread_value(graph, {index}, {index});
	unsigned uses = 0, updates = 0;
	bool restarts = false;

	for (const auto &entry : reached)
		uses |= entry.second;
	for (const auto &entry : find_arrivals(graph, index, reached)) {
		const unsigned treatment = entry.second.first;

		updates |= treatment;
		restarts |= !(treatment & ADDITIVE);
	}
	/* "x += step * force(x)", and "run = hit ? run + 1 : 0" with a test of it */
	if ((updates & MIXED) || (restarts && (uses & MIXED) && !place.indexed))
		return 0;
	if (place.indexed)
		return PLAIN_SUM;
	/* "bits = state += GOLDEN; return bits ^ bits >> 31;" and "return ++serial;" */
	if ((uses & SCRAMBLED) ||
	    ((updates & (STEPPED | ADDED)) == STEPPED && reached.count(SINK_RESULT) &&
	     !reached.count(SINK_STORE_ADDRESS)))
		return 0;
	if (reached.count(SINK_STORE_ADDRESS))
		return ITEM_COUNT;
	return reached.count(SINK_LOAD_ADDRESS) ? 0 : PLAIN_SUM;
}

static void find_additions_to(const transfer_graph &graph, size_t index,
			      std::vector<addition> &found)
{
	const index_list &parts = graph.spots[index].overlaps;
	const reach_map reached =
		spread_value(graph, parts, {parts.begin(), parts.end()}, ADDITIVE);

	for (const auto &[statement, arrival] : find_arrivals(graph, index, reached)) {
		if (!(arrival.first & (STEPPED | ADDED)))
			continue;

		const unsigned kinds = AGGREGATE_TYPE_P(graph.spots[index].type)
					       ? unsigned{PLAIN_SUM}
					       : judge_number(graph, index);

		if (kinds)
			found.push_back({statement, index, arrival.second->target, kinds});
	}
}

std::vector<addition> find_additions(const transfer_graph &graph, const index_set &is_wanted)
{
	std::vector<addition> found = graph.by_callees;

	for (size_t i = SINK_COUNT; i < graph.spots.size(); i++)
		if (is_wanted[i] && !graph.spots[i].writers.empty() &&
		    !POINTER_TYPE_P(graph.spots[i].type))
			find_additions_to(graph, i, found);
	return found;
}
