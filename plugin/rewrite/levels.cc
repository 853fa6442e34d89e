/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Builds with levels.  A loop gets a copy for each way in which they perforate it, rewritten
 * just as in an apply build, and the original stays for the other levels:
 *
 *	if (level_bit & 0b011)		the loop, at modulo,1/2
 *	else if (level_bit & 0b100)	the loop, at modulo,3/4
 *	else				the loop
 *
 * A nest reads the level once.  So each copy needs versions of its inner loops only for the
 * levels that lead to it, and the code grows with the number of levels and not with its power.
 */
#include "rewrite/duplicate.h"
#include "rewrite/openmp.h"
#include "rewrite/rewrite.h"
#include "emit/runtime.h"

namespace
{

struct version {
	const request *wanted;
	uint32_t levels;
};

struct pending_loop {
	loop_analysis analysis;
	uint32_t levels; /* that can reach it; level 0 has the top bit */
	tree level;	 /* as a loop around it has read it, or NULL */
};

typedef std::vector<pending_loop> pending_list;

} // namespace

static bool is_same_setting(const pf_knob &a, const pf_knob &b)
{
	return a.strategy == b.strategy && a.rate.skipped == b.rate.skipped &&
	       a.rate.out_of == b.rate.out_of && a.extrapolate == b.extrapolate &&
	       a.min_trips == b.min_trips && a.kind == b.kind && a.count == b.count &&
	       a.filling == b.filling;
}

static std::vector<version> find_versions(const site &where, uint32_t levels)
{
	std::vector<version> versions;

	for (const auto &entry : where.levels) {
		const request *wanted = entry.second;
		const uint32_t bit = UINT32_C(1) << (wanted->level - 1);

		if (!(levels & bit))
			continue;
		auto same = std::find_if(versions.begin(), versions.end(), [&](const version &one) {
			return is_same_setting(one.wanted->knob, wanted->knob);
		});

		if (same == versions.end())
			same = versions.insert(same, {wanted, 0});
		same->levels |= bit;
	}
	return versions;
}

static const char *judge_version(const loop_analysis &loop, const pf_knob &knob)
{
	if (const char *refusal = judge_knob(loop, knob))
		return refusal;
	if (catches_exceptions(loop.body))
		return "it catches exceptions, so it cannot have a copy for each level";
	return NULL;
}

/* Without those that cannot be had, which the site is left to report. */
static std::vector<version> accept_versions(const pending_loop &loop)
{
	site &where = *loop.analysis.where;
	std::vector<version> accepted;

	for (const version &one : find_versions(where, loop.levels)) {
		if (const char *refusal = judge_version(loop.analysis, one.wanted->knob)) {
			where.refusal = refusal;
			where.wanted = one.wanted;
		} else {
			accepted.push_back(one);
		}
	}
	return accepted;
}

static index_list find_inner_loops(const pending_list &loops, size_t outer)
{
	index_list inner;

	for (size_t i = outer + 1; i < loops.size(); i++)
		if (loops[outer].analysis.body.block_index.count(
			    gimple_bb(loops[i].analysis.body.marker)))
			inner.push_back(i);
	return inner;
}

/* The copies of the INNER loops join the end of LOOPS.  Returns where the copy starts. */
static basic_block add_copy(pending_list &loops, size_t index, const index_list &inner,
			    const version &one)
{
	loop_analysis loop = loops[index].analysis;
	const duplicate copy = duplicate_body(loop.body);

	for (const size_t i : inner) {
		loops.push_back({loops[i].analysis, one.levels, loops[index].level});
		move_to_duplicate(loops.back().analysis.body, copy);
	}
	move_to_duplicate(loop.body, copy);
	rewrite_loop(loop, &one.wanted->knob);
	return copy.preheader;
}

/* If every level that is left wants one version, the original itself becomes that. */
static void add_versions(pending_list &loops, size_t index, const std::vector<version> &versions)
{
	const index_list inner = find_inner_loops(loops, index);
	cursor ahead = cursor_on_edge(loops[index].analysis.body.entry,
				      loops[index].analysis.where->location);
	const version *in_place = NULL;
	uint32_t left = loops[index].levels;

	if (!loops[index].level)
		loops[index].level = emit_value(ahead, level_bit(), "level");
	for (const version &one : versions) {
		if (one.levels == left) {
			in_place = &one;
			break;
		}
		emit_branch(ahead, is_among(loops[index].level, one.levels),
			    add_copy(loops, index, inner, one));
		left &= ~one.levels;
	}
	for (const size_t i : inner) {
		loops[i].levels = left;
		loops[i].level = loops[index].level;
	}
	loops[index].analysis.body.entry = single_succ_edge(ahead.block);
	if (in_place)
		rewrite_loop(loops[index].analysis, &in_place->wanted->knob);
}

void rewrite_for_levels(const std::vector<const loop_analysis *> &planned)
{
	pending_list loops;

	for (const loop_analysis *loop : planned)
		loops.push_back({*loop, UINT32_MAX, NULL_TREE});
	for (size_t i = 0; i < loops.size(); i++) {
		const std::vector<version> versions = accept_versions(loops[i]);
		const loop_analysis &loop = loops[i].analysis;

		if (!loop.where->is_shared_work) {
			if (!versions.empty())
				add_versions(loops, i, versions);
			continue;
		}
		for (const version &one : versions)
			guard_openmp_loop(*loop.where, loop.body.marker, &one.wanted->knob,
					  is_among(loops[i].level ?: level_bit(), one.levels));
	}
}
