/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Chooses each loop's probes.  Timing a loop of a few cycles says more about the
 * clock than about the loop, and a probe within a nest keeps it from being
 * unrolled.  So a nest whose time lies in one place is timed as a whole.
 */
#include "analysis/effects.h"
#include "options.h"
#include "probe/probes.h"

#include "builtins.h"

const unsigned DEEPEST_PLAIN_CALL = 16;
const unsigned CALL_WEIGHT = 4, ARITHMETIC_CALL_WEIGHT = 24;
const unsigned LIGHT_WEIGHT = 24;
const uint64_t TINY_ITERATIONS = 64;
const size_t MOST_MEMBERS = 6;

/* After these there is no profile to keep right. */
static bool is_crash(const gcall *call)
{
	for (const char *name : {"abort", "__builtin_abort", "__assert_fail", "__builtin_trap",
				 "__builtin_unreachable"})
		if (strcmp(callee_name(call), name) == 0)
			return true;
	return false;
}

static bool makes_real_call(const gimple *statement, unsigned depth = 0);

static bool has_loop_or_real_call(function *callee, unsigned depth)
{
	static std::map<unsigned, bool> known;
	/* A recursive call finds this entry. */
	const auto [entry, is_new] = known.try_emplace(DECL_UID(callee->decl), true);

	if (!is_new || !loops_for_fn(callee) || number_of_loops(callee) > 1 ||
	    callee->can_throw_non_call_exceptions)
		return entry->second;

	bool found = false;

	for_each_statement(callee, [&](const gimple *statement) {
		found = found || makes_real_call(statement, depth + 1);
	});
	return entry->second = found;
}

/* One that may run a loop, or not return. */
static bool makes_real_call(const gimple *statement, unsigned depth)
{
	const gcall *call = dyn_cast<const gcall *>(statement);

	if (!call || gimple_call_internal_p(call) || is_probe(call) || is_crash(call))
		return false;

	const tree declaration = gimple_call_fndecl(call);
	const int flags = gimple_call_flags(call);

	if (!declaration || (flags & (ECF_NORETURN | ECF_RETURNS_TWICE)) || is_abrupt_end(call))
		return true;
	if (function *body = find_body(declaration))
		return depth == DEEPEST_PLAIN_CALL || has_loop_or_real_call(body, depth);
	if (gimple_call_builtin_p(call, BUILT_IN_FORK) || !(flags & ECF_LEAF))
		return true;
	return !gimple_call_builtin_p(call, BUILT_IN_NORMAL) && !(flags & (ECF_CONST | ECF_PURE));
}

static bool has_pointer_argument(const gcall *call)
{
	for (unsigned i = 0; i < gimple_call_num_args(call); i++)
		if (POINTER_TYPE_P(TREE_TYPE(gimple_call_arg(call, i))))
			return true;
	return false;
}

/* A library's function that is given memory or a stream, and so any amount of work. */
static bool takes_any_time(const gcall *call, tree declaration)
{
	if (!has_pointer_argument(call) || gimple_call_noreturn_p(call) ||
	    (gimple_call_flags(call) & (ECF_CONST | ECF_NOVOPS)))
		return false;
	if (!gimple_call_builtin_p(call, BUILT_IN_NORMAL))
		return DECL_IN_SYSTEM_HEADER(declaration) ||
		       (lang_GNU_Fortran() && DECL_ARTIFICIAL(declaration));

	/* Such as memcpy, unless its size is a constant; but no atomic or arithmetic operation. */
	const tree last = gimple_call_arg(call, gimple_call_num_args(call) - 1);

	return TREE_CODE(last) != INTEGER_CST && !is_inexpensive_builtin(declaration) &&
	       !FLOAT_TYPE_P(TREE_TYPE(gimple_call_arg(call, 0)));
}

/* Directly, or through functions of this unit; a loop on the way looks after itself. */
static bool calls_library(const gimple *statement, unsigned depth = 0)
{
	static std::map<unsigned, bool> known;
	const gcall *call = dyn_cast<const gcall *>(statement);
	const tree declaration = call ? gimple_call_fndecl(call) : NULL_TREE;
	function *body = declaration ? find_body(declaration) : NULL;

	if (!body)
		return declaration && !is_probe(call) && takes_any_time(call, declaration);

	const auto [entry, is_new] = known.try_emplace(DECL_UID(body->decl), false);
	bool found = entry->second;

	if (is_new && depth < DEEPEST_PLAIN_CALL && loops_for_fn(body))
		for_each_statement(body, [&](const gimple *inner) {
			found = found || (!loop_outer(gimple_bb(inner)->loop_father) &&
					  calls_library(inner, depth + 1));
		});
	return entry->second = found;
}

/* An implied DO tests whether its I/O statement has failed, ahead of its own test. */
static bool tests_io_status(basic_block block)
{
	for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
		const tree base = gimple_assign_load_p(gsi_stmt(at))
					  ? get_base_address(gimple_assign_rhs1(gsi_stmt(at)))
					  : NULL_TREE;

		if (base && VAR_P(base) && DECL_NAME(base) &&
		    std::string(IDENTIFIER_POINTER(DECL_NAME(base))).rfind("dt_parm.", 0) == 0)
			return true;
	}
	return false;
}

/* A Fortran DO has its test after the marker, so the marker runs once too often. */
static edge find_iteration_edge(class loop *loop, basic_block block)
{
	if (!lang_GNU_Fortran() || EDGE_COUNT(block->succs) != 2)
		return NULL;
	for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
		const gimple *statement = gsi_stmt(at);
		const tree target = gimple_get_lhs(statement);

		if (!is_idle(statement) && !is_ctrl_stmt(gsi_stmt(at)) &&
		    !(target && is_temporary(target)))
			return NULL;
	}
	for (unsigned i = 0; i < 2; i++)
		if (loop_exit_edge_p(loop, EDGE_SUCC(block, i)) &&
		    !(EDGE_SUCC(block, i)->flags & EDGE_EH))
			return tests_io_status(block)
				       ? find_iteration_edge(loop, EDGE_SUCC(block, 1 - i)->dest)
				       : EDGE_SUCC(block, 1 - i);
	return NULL;
}

static unsigned weigh(const gimple *statement)
{
	if (is_idle(statement))
		return 0;
	if (!is_gimple_call(statement))
		return 1;
	return gimple_call_builtin_p(statement, BUILT_IN_NORMAL) ? ARITHMETIC_CALL_WEIGHT
								 : CALL_WEIGHT;
}

static void find_edges(probed_loop &loop)
{
	class loop *natural = loop.natural;

	loop.entry = loop_preheader_edge(natural);
	loop.iteration = find_iteration_edge(natural, gimple_bb(loop.marker));
	loop.is_in_every_pass =
		loop_outer(loop_outer(natural)) &&
		dominated_by_p(CDI_DOMINATORS, loop_outer(natural)->latch, natural->header);

	basic_block *blocks = get_loop_body(natural);

	for (unsigned i = 0; i < natural->num_nodes; i++)
		for (const edge next : blocks[i]->succs) {
			if (flow_bb_inside_loop_p(natural, next->dest))
				continue;
			if (next->flags & EDGE_ABNORMAL)
				loop.has_calls = true;
			else
				loop.exits.push_back(next);
		}
	free(blocks);
}

/* Each goes to the innermost loop that has probes. */
static void survey_statements(probe_plan &plan)
{
	std::map<class loop *, probed_loop *> owners;

	for (probed_loop &loop : plan.loops)
		owners[loop.natural] = &loop;
	owners[NULL] = NULL;
	for_each_statement(cfun, [&](gimple *statement) {
		class loop *around = gimple_bb(statement)->loop_father;

		while (!owners.count(around))
			around = loop_outer(around);

		probed_loop *owner = owners[around];

		if (is_landing(statement))
			(owner ? owner->landings : plan.landings)
				.push_back(as_a<gcall *>(statement));
		if (!owner)
			return;
		owner->weight += weigh(statement);
		owner->calls_library = owner->calls_library || calls_library(statement);
		owner->has_calls =
			owner->has_calls || owner->calls_library || makes_real_call(statement);
	});
}

/* More than TINY_ITERATIONS, unless the source shows otherwise. */
static uint64_t most_trips(const loop_analysis &loop)
{
	uint64_t most = TINY_ITERATIONS + 1;

	for (const counted_exit &count : loop.counts) {
		if (!tree_fits_shwi_p(count.low) || !tree_fits_shwi_p(count.high) ||
		    !tree_fits_uhwi_p(count.closing) || integer_zerop(count.closing))
			continue;

		const uint64_t distance = static_cast<uint64_t>(tree_to_shwi(count.high)) -
					  static_cast<uint64_t>(tree_to_shwi(count.low));

		most = std::min(most, distance / tree_to_uhwi(count.closing) +
					      (count.relation == LE_EXPR || count.is_iteration));
	}
	return most;
}

namespace
{

/* What lies within a loop. */
struct nest {
	size_t loops;
	uint64_t tiny_iterations; /* in one pass */
	size_t large_children;
	bool needs_frame;
};

} // namespace

/* Returns each loop's nest.  Calls within it become the loop's own. */
static std::vector<nest> survey_nests(std::vector<probed_loop> &loops)
{
	std::vector<nest> nests(loops.size());

	for (size_t i = loops.size(); i--;) {
		const probed_loop &loop = loops[i];
		nest &own = nests[i];

		own.needs_frame |= loop.has_calls || options.mode == MODE_COUNT ||
				   own.loops > MOST_MEMBERS || own.large_children > 1 ||
				   (own.large_children && loop.weight > LIGHT_WEIGHT);
		if (!loop.natural || loop.parent == NO_INDEX)
			continue;

		const uint64_t iterations =
			most_trips(*loop.analysis) * std::max(own.tiny_iterations, uint64_t{1});
		const bool is_tiny = !own.large_children && iterations <= TINY_ITERATIONS;
		nest &outer = nests[loop.parent];

		loops[loop.parent].has_calls |= loop.has_calls;
		outer.loops += own.loops + 1;
		outer.tiny_iterations += is_tiny ? iterations : 0;
		outer.large_children += !is_tiny;
		outer.needs_frame |= own.needs_frame || (!is_tiny && !loop.is_in_every_pass);
	}
	return nests;
}

void plan_probes(probe_plan &plan)
{
	std::vector<probed_loop> &loops = plan.loops;

	for (probed_loop &loop : loops)
		if (loop.natural)
			find_edges(loop);
	survey_statements(plan);

	const std::vector<nest> nests = survey_nests(loops);

	for (size_t i = 0; i < loops.size(); i++) {
		const size_t parent = loops[i].parent;

		if (!loops[i].natural)
			loops[i].kind = SHAPELESS;
		else if (parent != NO_INDEX && loops[parent].kind != FRAMED)
			loops[i].kind = MEMBER;
		else
			loops[i].kind = nests[i].needs_frame ? FRAMED : LEAF;
	}
}
