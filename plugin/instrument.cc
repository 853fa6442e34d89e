/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Within a function, all loops are analysed before any is changed, and outer ones
 * are changed first: a change leaves the blocks of inner loops as they were.
 */
#include "instrument.h"
#include "analysis/additions.h"
#include "analysis/effects.h"
#include "parallel/hints.h"
#include "patch/patch.h"
#include "probe/probes.h"
#include "source/request.h"
#include "rewrite/rewrite.h"
#include "rewrite/tune.h"
#include "emit/runtime.h"
#include "rewrite/warnings.h"

namespace
{

struct marked_loop {
	gimple *marker;
	class loop *natural; /* NULL if its blocks form no loop of their own */
	loop_analysis analysis;
	unsigned depth;
	size_t parent; /* an index into the function's loops, or NO_INDEX */
};

typedef std::vector<marked_loop> loop_list;

} // namespace

static const char never_repeats[] = "it never repeats";

static bool is_probing()
{
	return options.mode == MODE_PROFILE || options.mode == MODE_COUNT;
}

/* In the order of the text, which has outer loops first. */
static std::vector<gimple *> find_markers(function *fun)
{
	std::vector<gimple *> markers;

	for_each_statement(fun, [&](gimple *statement) {
		if (marked_site(statement))
			markers.push_back(statement);
	});
	std::stable_sort(markers.begin(), markers.end(), [](const gimple *a, const gimple *b) {
		return marked_site(a) < marked_site(b);
	});
	return markers;
}

static bool is_of_interest(const gimple *marker)
{
	return !follows_requests() || marked_site(marker)->wanted;
}

static bool is_main(const cgraph_node *node)
{
	return DECL_NAME(node->decl) && id_equal(DECL_NAME(node->decl), "main");
}

/* These may run before threads have their storage, or have asked to be left alone. */
static bool shuns_runtime(cgraph_node *node)
{
	for (const char *name :
	     {"naked", "interrupt", "no_instrument_function", "no_profile_instrument_function",
	      "omp declare target", "omp target entrypoint", "oacc function"})
		if (lookup_attribute(name, DECL_ATTRIBUTES(node->decl)))
			return true;

	ipa_ref *alias;

	FOR_EACH_ALIAS(node, alias)
		if (alias->referring->ifunc_resolver)
			return true;
	return false;
}

static bool is_in_irreducible_flow(const gimple *marker)
{
	return gimple_bb(marker)->flags & BB_IRREDUCIBLE_LOOP;
}

/* A natural loop belongs to the first marker among its own blocks: any other is within its body. */
static loop_list claim_loops(const std::vector<gimple *> &markers)
{
	loop_list loops(markers.size());
	std::map<class loop *, size_t> owners;

	for (size_t i = 0; i < markers.size(); i++) {
		class loop *around = gimple_bb(markers[i])->loop_father;

		loops[i].marker = markers[i];
		loops[i].analysis.where = marked_site(markers[i]);
		loops[i].analysis.body.marker = markers[i];
		if (loop_outer(around) && !is_in_irreducible_flow(markers[i]) &&
		    dominated_by_p(CDI_DOMINATORS, around->latch, gimple_bb(markers[i])) &&
		    owners.try_emplace(around, i).second)
			loops[i].natural = around;
	}
	for (marked_loop &loop : loops) {
		class loop *around = gimple_bb(loop.marker)->loop_father;

		loop.parent = NO_INDEX;
		loop.depth = 1;
		for (; around; around = loop_outer(around)) {
			if (around == loop.natural || !owners.count(around))
				continue;
			if (loop.depth++ == 1)
				loop.parent = owners[around];
		}
	}
	return loops;
}

static const char *judge_before_analysis(const marked_loop &loop)
{
	if (cfun->coroutine_component && !loop.natural)
		return "its coroutine can be suspended within it";
	if (loop.analysis.where->is_shared_work)
		return loop.analysis.where->refusal;
	if (loop.natural)
		return NULL;
	if (!is_in_irreducible_flow(loop.marker))
		return never_repeats;
	if (cfun->calls_setjmp)
		return "it uses setjmp";
	return "its control flow is irreducible: a goto or a case label jumps into its middle";
}

/* Given several ways back to a header, GCC would guess that they belong to nested loops. */
static void join_ways_back(class loop *loop)
{
	std::vector<edge> ways;

	for (const edge incoming : loop->header->preds)
		if (flow_bb_inside_loop_p(loop, incoming->src) && !(incoming->flags & EDGE_COMPLEX))
			ways.push_back(incoming);
	if (ways.size() < 2)
		return;

	const basic_block latch = split_edge(ways[0]);

	for (size_t i = 1; i < ways.size(); i++)
		redirect_edge_and_branch(ways[i], latch);
	free_dominance_info(CDI_DOMINATORS);
	loops_state_set(LOOPS_NEED_FIXUP);
}

static void find_natural_loops()
{
	loop_optimizer_init(AVOID_CFG_MODIFICATIONS);
	for (class loop *loop : *get_loops(cfun))
		if (loop && loop_outer(loop))
			join_ways_back(loop);
	loop_optimizer_finalize();
	loop_optimizer_init(LOOPS_NORMAL);
}

static void forget_loops()
{
	loop_optimizer_finalize();
	free_dominance_info(CDI_DOMINATORS);
	loops_state_set(LOOPS_NEED_FIXUP);
}

static loop_list analyse_function(const std::vector<gimple *> &markers)
{
	loop_list loops = claim_loops(markers);

	for (const marked_loop &loop : loops)
		if (loop.natural && is_of_interest(loop.marker))
			split_compound_exits(loop.natural);
	if (!is_probing())
		demote_temporaries();

	const variable_table variables = survey_variables();

	for (marked_loop &loop : loops) {
		if (!is_of_interest(loop.marker))
			continue;
		loop.analysis.refusal = judge_before_analysis(loop);
		if (loop.analysis.refusal)
			loop.analysis.cap.refusal = loop.analysis.refusal;
		if (!loop.analysis.refusal && !loop.analysis.where->is_shared_work)
			analyse_loop(loop.analysis, loop.natural, loop.marker, variables);
	}
	return loops;
}

/* Such as a "goto fail" to a label further up. */
static bool is_mere_jump(const marked_loop &loop)
{
	return loop.analysis.where->is_label && loop.analysis.refusal == never_repeats;
}

/* STRUCTURE has the same loops, as the probes are to see them. */
static probe_plan plan_for(const loop_list &loops, const loop_list &structure)
{
	std::vector<size_t> indices(loops.size(), NO_INDEX);
	probe_plan plan;

	for (size_t i = 0; i < loops.size(); i++) {
		const marked_loop &loop = structure[i];
		probed_loop probed = {};

		if (is_mere_jump(loops[i]))
			continue;
		probed.analysis = &loops[i].analysis;
		probed.parent = loop.parent < i ? indices[loop.parent] : NO_INDEX;
		probed.depth = loop.depth;
		probed.natural = loop.natural;
		probed.marker = loop.marker;
		indices[i] = plan.loops.size();
		plan.loops.push_back(probed);
	}
	plan_probes(plan);
	for (probed_loop &loop : plan.loops) {
		loop.analysis->where->refusal = loop.analysis->refusal;
		loop.row = add_loop_row(loop,
					loop.parent == NO_INDEX ? 0 : plan.loops[loop.parent].row);
		if (loop.natural)
			expect_hint(loop.natural, loop.row);
	}
	return plan;
}

static probe_plan plan_function(const loop_list &loops, const std::vector<gimple *> &markers)
{
	if (!cfun->calls_setjmp || loops.empty())
		return plan_for(loops, loops);
	forget_loops();

	const hidden_longjmps hidden;

	find_natural_loops();
	return plan_for(loops, claim_loops(markers));
}

static void perforate_loop(const loop_analysis &loop)
{
	site &where = *loop.where;
	const pf_knob *knob = where.wanted ? &where.wanted->knob : NULL;

	where.refusal = knob ? judge_knob(loop, *knob) : loop.refusal;
	if (knob ? !where.refusal : abilities_of(loop) != 0)
		rewrite_loop(loop, knob);
}

static void rewrite_loops(const loop_list &loops)
{
	std::vector<const loop_analysis *> levelled;

	for (const marked_loop &loop : loops) {
		const request *wanted = loop.analysis.where->wanted;

		if (options.edits && wanted && !judge_knob(loop.analysis, wanted->knob))
			patch_loop(loop.analysis);
	}
	for (const marked_loop &loop : loops) {
		if (!is_of_interest(loop.marker) || (!follows_requests() && is_mere_jump(loop)))
			continue;
		if (options.mode == MODE_RECORD)
			record_loop(loop.analysis);
		else if (options.mode == MODE_ADAPT)
			levelled.push_back(&loop.analysis);
		else
			perforate_loop(loop.analysis);
	}
	rewrite_for_levels(levelled);
}

static void remove_markers(const std::vector<gimple *> &markers)
{
	for (gimple *marker : markers) {
		gimple_stmt_iterator at = gsi_for_stmt(marker);

		gimple_set_uid(marker, 0);
		if (gimple_nop_p(marker))
			gsi_remove(&at, true);
	}
}

static bool has_escapes(function *fun)
{
	bool found = false;

	for_each_statement(fun, [&](const gimple *statement) {
		found = found || is_landing(statement) || is_abrupt_end(statement);
	});
	return found;
}

static bool tunes_functions()
{
	return switches(SWITCH_CALL) || switches(SWITCH_FAST_MATH) || wants_tokens(PF_EVERY) ||
	       wants_tokens(PF_FAST_MATH);
}

/* Returns whether it changed anything but markers. */
static bool instrument_function(cgraph_node *node, const std::vector<constant_use> &uses)
{
	const std::vector<gimple *> markers = find_markers(cfun);
	const bool allowed =
		options.mode == MODE_APPLY || (target_suits_runtime() && !shuns_runtime(node));
	const bool has_loops =
		allowed && std::any_of(markers.begin(), markers.end(), is_of_interest);
	const bool counts = allowed && options.count_statements;
	const bool probes = allowed && is_probing() && (has_loops || has_escapes(cfun));

	if (counts || probes)
		fingerprint_function();

	const bool is_surveyed = allowed && relax_function();
	variable_constants constants = allowed ? replace_constants(uses) : variable_constants();

	if (has_loops)
		find_natural_loops();

	const loop_list loops = has_loops ? analyse_function(markers) : loop_list();
	const probe_plan plan = probes ? plan_function(loops, markers) : probe_plan();

	if (has_loops)
		forget_loops();
	if (counts)
		count_statements();
	read_constants(constants);
	if (is_probing())
		insert_probes(plan);
	else
		rewrite_loops(loops);

	const bool has_state = allowed && rewrite_calls();
	const bool changed =
		has_loops || counts || has_state || is_surveyed || constants.entry.block;

	if (counts || has_state) {
		node->set_const_flag(false, false);
		node->set_pure_flag(false, false);
	}
	if (counts || probes)
		probe_abrupt_ends();
	remove_markers(markers);
	if (changed || probes) {
		cleanup_tree_cfg();
		free_dominance_info(CDI_DOMINATORS);
		cgraph_edge::rebuild_edges();
	}
	return changed;
}

void instrument_unit()
{
	std::vector<cgraph_node *> functions;
	size_t marker_count = 0;
	bool changed = false;
	cgraph_node *node;

	if (follows_requests())
		match_requests();
	if (options.mode == MODE_ADAPT && target_suits_runtime())
		carry_adapt_runtime(options.levels);
	if (options.mode != MODE_APPLY && !target_suits_runtime() && !sites.empty())
		inform(UNKNOWN_LOCATION,
		       "perforate: %<mode=%s%> needs a 64-bit target; this file is left as it is",
		       plugin_mode_name(options.mode));

	use_table uses = find_constant_uses();

	if (options.edits)
		patch_constants(uses);
	FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node) {
		function *fun = DECL_STRUCT_FUNCTION(node->decl);

		if (!fun || !fun->cfg || gimple_in_ssa_p(fun))
			continue;

		const std::vector<gimple *> markers = find_markers(fun);

		/* Callees must be summarised before they have probes of their own. */
		if (std::any_of(markers.begin(), markers.end(), is_of_interest))
			for_each_statement(fun, [](const gimple *statement) {
				if (const gcall *call = dyn_cast<const gcall *>(statement))
					call_effects(call);
			});
		if (std::any_of(markers.begin(), markers.end(), is_of_interest))
			summarise_callees();
		if (tunes_functions())
			study_calls(fun);
		/* With "main", a program without loops still leaves a profile that says so. */
		if (!markers.empty() || options.count_statements || is_main(node) ||
		    (is_probing() && has_escapes(fun)) || tunes_functions() || !uses[fun].empty())
			functions.push_back(node);
		marker_count += markers.size();
	}

	const bool reports = target_suits_runtime() && (is_probing() || options.count_statements) &&
			     !functions.empty();

	if (reports)
		start_unit_table(is_probing() ? marker_count : 0);
	for (cgraph_node *one : functions) {
		push_cfun(DECL_STRUCT_FUNCTION(one->decl));
		changed |= instrument_function(one, uses[cfun]);
		pop_cfun();
	}
	if (options.mode == MODE_APPLY || target_suits_runtime())
		tune_initial_values(uses[NULL]);
	if (reports)
		finish_unit_table();
	if (changed && !follows_requests())
		silence_unit();
}
