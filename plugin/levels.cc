/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Builds with levels.  A loop gets a copy for each way in which they perforate it, rewritten
 * just as in an apply build, and the original stays for the other levels:
 *
 *	if (level_bit & 0b011)		the loop, at modulo,1/2
 *	else if (level_bit & 0b100)	the loop, at modulo,3/4
 *	else				the loop
 */
#include "duplicate.h"
#include "openmp.h"
#include "rewrite.h"
#include "runtime.h"

/* The copies of nested loops multiply. */
const int MOST_BLOCKS_IN_FUNCTION = 50000;

namespace
{

struct version {
	const request *wanted;
	uint32_t levels;
};

} // namespace

static bool is_same_setting(const pf_knob &a, const pf_knob &b)
{
	return a.strategy == b.strategy && a.rate.skipped == b.rate.skipped &&
	       a.rate.out_of == b.rate.out_of && a.extrapolate == b.extrapolate &&
	       a.min_trips == b.min_trips;
}

static std::vector<version> find_versions(const site &where)
{
	std::vector<version> versions;

	for (const auto &entry : where.levels) {
		const request *wanted = entry.second;
		auto same = std::find_if(versions.begin(), versions.end(), [&](const version &one) {
			return is_same_setting(one.wanted->knob, wanted->knob);
		});

		if (same == versions.end())
			same = versions.insert(same, {wanted, 0});
		same->levels |= UINT32_C(1) << (wanted->level - 1);
	}
	return versions;
}

static const char *judge_version(const loop_analysis &loop, const pf_knob &knob)
{
	if (const char *refusal = judge_knob(loop, knob))
		return refusal;
	if (catches_exceptions(loop.body))
		return "it catches exceptions, so it cannot have a copy for each level";
	if (n_basic_blocks_for_fn(cfun) > MOST_BLOCKS_IN_FUNCTION)
		return "the copies for all levels would make its function too large";
	return NULL;
}

static tree is_among(tree level, uint32_t levels)
{
	return operate(NE_EXPR, operate(BIT_AND_EXPR, level, levels), uint64_t{0});
}

/* The loops inside the new copy join the end of LOOPS.  Returns where the copy starts. */
static basic_block add_version(std::vector<loop_analysis> &loops, size_t index, const pf_knob &knob)
{
	loop_analysis loop = loops[index];
	const duplicate copy = duplicate_body(loop.body);

	for (size_t i = index + 1, count = loops.size(); i < count; i++) {
		if (!copy.statements.count(loops[i].body.marker))
			continue;
		loops.push_back(loops[i]);
		move_to_duplicate(loops.back().body, copy);
	}
	move_to_duplicate(loop.body, copy);
	rewrite_loop(loop, &knob);
	return copy.preheader;
}

static void add_versions(std::vector<loop_analysis> &loops, size_t index)
{
	site &where = *loops[index].where;
	std::vector<std::pair<uint32_t, basic_block>> starts;

	for (const version &one : find_versions(where)) {
		const pf_knob &knob = one.wanted->knob;

		if (const char *refusal = judge_version(loops[index], knob)) {
			where.refusal = refusal;
			where.wanted = one.wanted;
		} else if (where.is_shared_work) {
			guard_openmp_loop(where, loops[index].body.marker, &knob,
					  is_among(level_bit(), one.levels));
		} else {
			starts.push_back({one.levels, add_version(loops, index, knob)});
		}
	}
	if (starts.empty())
		return;

	cursor ahead = cursor_on_edge(loops[index].body.entry, where.location);
	const tree level = emit_value(ahead, level_bit(), "level");

	for (const auto &[levels, start] : starts)
		emit_branch(ahead, is_among(level, levels), start);
}

void rewrite_for_levels(std::vector<loop_analysis> loops)
{
	for (size_t i = 0; i < loops.size(); i++)
		add_versions(loops, i);
}
