/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reaching definitions within one pass, found on demand by walking backwards. */
#include "analysis/flow.h"

static bool covers(const loop_flow &flow, const cell_definition &definition, size_t wanted)
{
	const cell &written = flow.cells[definition.cell], &read = flow.cells[wanted];

	return definition.complete &&
	       (definition.cell == wanted ||
		(written.where.index == read.where.index && written.where.bit <= read.where.bit &&
		 written.where.bit + written.bits >= read.where.bit + read.bits));
}

/* Adds the definitions of WANTED in [FIRST, END); returns whether they hide all earlier ones. */
static bool scan_backwards(const loop_flow &flow, size_t wanted, size_t first, size_t end,
			   index_list &sources)
{
	index_list found;

	for (const size_t other : flow.cells[wanted].overlaps) {
		const index_list &all = flow.cells[other].definitions;
		auto next = std::lower_bound(all.begin(), all.end(), end);

		while (next != all.begin() && *--next >= first) {
			found.push_back(*next);
			if (other == wanted && !flow.cells[wanted].in_memory)
				break;
		}
	}
	std::sort(found.rbegin(), found.rend());
	for (const size_t statement : found) {
		sources.push_back(statement);
		for (const cell_definition &definition : flow.statements[statement].definitions) {
			const index_list &overlaps = flow.cells[wanted].overlaps;

			if (std::count(overlaps.begin(), overlaps.end(), definition.cell) &&
			    covers(flow, definition, wanted))
				return true;
		}
	}
	return false;
}

/* What reaches the start of START: statements, and whether the header's value does. */
static std::pair<index_list, bool> search_predecessors(const loop_flow &flow, const loop_body &body,
						       size_t wanted, size_t start)
{
	std::pair<index_list, bool> found = {{}, start == 0};
	index_set seen(body.blocks.size());
	index_list pending = body.blocks[start].predecessors;

	while (!pending.empty()) {
		const size_t index = pending.back();
		const body_block &block = body.blocks[index];

		pending.pop_back();
		if (seen[index])
			continue;
		seen[index] = true;
		if (scan_backwards(flow, wanted, block.first_statement, block.end_statement,
				   found.first))
			continue;
		found.second |= index == 0;
		pending.insert(pending.end(), block.predecessors.begin(), block.predecessors.end());
	}
	return found;
}

void find_sources(const loop_flow &flow, const loop_body &body, size_t statement, cell_use &use,
		  reach_cache &cache)
{
	const size_t block = body.block_of[statement];

	use.sources.clear();
	use.from_header = !is_assigned(flow, use.cell);
	if (use.from_header || scan_backwards(flow, use.cell, body.blocks[block].first_statement,
					      statement, use.sources))
		return;

	const auto [entry, is_new] = cache.try_emplace({use.cell, block});

	if (is_new)
		entry->second = search_predecessors(flow, body, use.cell, block);
	use.sources.insert(use.sources.end(), entry->second.first.begin(),
			   entry->second.first.end());
	std::sort(use.sources.begin(), use.sources.end());
	use.sources.erase(std::unique(use.sources.begin(), use.sources.end()), use.sources.end());
	use.from_header = entry->second.second;
}
