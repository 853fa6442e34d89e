/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Chooses each loop's probes.  Timing a loop of a few cycles says more about the
 * clock than about the loop, and a probe within a nest keeps it from being
 * unrolled.  So a nest whose time lies in one place is timed as a whole.
 */
#include "analysis/effects.h"
#include "options.h"
#include "probe/probes.h"

const unsigned CALL_WEIGHT = 4, ARITHMETIC_CALL_WEIGHT = 24;
const unsigned LIGHT_WEIGHT = 24;
const uint64_t TINY_ITERATIONS = 64;
const size_t MOST_MEMBERS = 6;
const size_t MOST_BLOCKS_FROM_GUIDE = 64;
const unsigned CONTROL_WEIGHT = 4;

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

	loop.back = loop_latch_edge(natural);

	const basic_block first = loop.iteration ? loop.iteration->dest : gimple_bb(loop.marker);
	basic_block *blocks = get_loop_body(natural);

	for (unsigned i = 0; i < natural->num_nodes; i++)
		for (const edge next : blocks[i]->succs) {
			if (flow_bb_inside_loop_p(natural, next->dest))
				continue;
			if (next->flags & EDGE_ABNORMAL) {
				loop.has_calls = true;
				continue;
			}
			loop.exits.push_back(next);
			if (dominated_by_p(CDI_DOMINATORS, blocks[i], first))
				loop.late_exits.push_back(next);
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
		if (size_of_copy(statement))
			owner->copies.push_back(statement);
		owner->has_uneven_calls |= size_of_copy(statement) || scans_memory(statement);
		owner->weight += weigh(statement);
		owner->calls_library = owner->calls_library || needs_watching(statement);
		owner->has_calls =
			owner->has_calls || owner->calls_library || makes_real_call(statement);
	});
}

/* The constant that VARIABLE was given on the straight way to ENTRY, or else itself. */
static tree last_constant(tree variable, edge entry)
{
	for (basic_block block = entry->src;; block = single_pred(block)) {
		for (gimple_stmt_iterator at = gsi_last_bb(block); !gsi_end_p(at); gsi_prev(&at)) {
			const gimple *statement = gsi_stmt(at);

			if (gimple_code(statement) == GIMPLE_ASM)
				return variable;
			if (gimple_get_lhs(statement) == variable)
				return is_gimple_assign(statement) &&
						       gimple_assign_rhs_code(statement) ==
							       INTEGER_CST
					       ? gimple_assign_rhs1(statement)
					       : variable;
		}
		if (!single_pred_p(block))
			return variable;
	}
}

static tree value_on_entry(tree expression, edge entry)
{
	const tree_code code = TREE_CODE(expression);
	const auto operand = [&](int i) {
		return value_on_entry(TREE_OPERAND(expression, i), entry);
	};

	if (VAR_P(expression) && is_gimple_reg(expression))
		return last_constant(expression, entry);
	if (UNARY_CLASS_P(expression))
		return fold_build1(code, TREE_TYPE(expression), operand(0));
	if (BINARY_CLASS_P(expression))
		return fold_build2(code, TREE_TYPE(expression), operand(0), operand(1));
	return expression;
}

/* More than TINY_ITERATIONS, unless the source shows otherwise. */
static uint64_t most_trips(const probed_loop &loop)
{
	uint64_t most = TINY_ITERATIONS + 1;

	for (const counted_exit &count : loop.analysis->counts) {
		const tree low = value_on_entry(count.low, loop.entry);
		const tree high = value_on_entry(count.high, loop.entry);

		if (!tree_fits_shwi_p(low) || !tree_fits_shwi_p(high) ||
		    !tree_fits_uhwi_p(count.closing) || integer_zerop(count.closing))
			continue;

		const uint64_t distance = static_cast<uint64_t>(tree_to_shwi(high)) -
					  static_cast<uint64_t>(tree_to_shwi(low));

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
	size_t innermost_large; /* or 0 */
	bool has_timed_loops;
};

} // namespace

/* Returns each loop's nest.  Calls within it become the loop's own. */
static std::vector<nest> survey_nests(std::vector<probed_loop> &loops)
{
	std::vector<nest> nests(loops.size());

	for (size_t i = loops.size(); i--;) {
		const probed_loop &loop = loops[i];
		nest &own = nests[i];

		own.has_timed_loops |= own.loops > MOST_MEMBERS || own.large_children > 1 ||
				       (own.large_children && loop.weight > LIGHT_WEIGHT);
		own.has_timed_loops |= own.loops && loop.has_uneven_calls;
		if (!loop.natural || loop.parent == NO_INDEX)
			continue;

		const uint64_t iterations =
			most_trips(loop) * std::max(own.tiny_iterations, uint64_t{1});
		const bool is_tiny = !own.large_children && iterations <= TINY_ITERATIONS;
		nest &outer = nests[loop.parent];

		loops[loop.parent].has_calls |= loop.has_calls;
		outer.loops += own.loops + 1;
		outer.tiny_iterations += is_tiny ? iterations : 0;
		outer.large_children += !is_tiny;
		outer.has_timed_loops |=
			own.has_timed_loops || (!is_tiny && !loop.is_in_every_pass);
		outer.has_timed_loops |= loop.has_uneven_calls;
		if (!is_tiny)
			outer.innermost_large = own.innermost_large ? own.innermost_large : i;
	}
	return nests;
}

/* GCC's own flag for this is not set until SSA form. */
static bool is_volatile(const gimple *statement)
{
	if (gimple_code(statement) == GIMPLE_ASM)
		return true;
	if (gimple_call_builtin_p(statement, BUILT_IN_NORMAL))
		return strncmp(callee_name(as_a<const gcall *>(statement)), "__atomic_", 9) == 0;
	return gimple_assign_single_p(statement) && !gimple_clobber_p(statement) &&
	       (TREE_THIS_VOLATILE(gimple_assign_lhs(statement)) ||
		TREE_THIS_VOLATILE(gimple_assign_rhs1(statement)));
}

/* Such as the state of a random generator. */
static bool has_recurrence(const loop_analysis &loop)
{
	const auto carried =
		std::count_if(loop.flow.cells.begin(), loop.flow.cells.end(),
			      [](const cell &one) { return one.carried && !one.scoped; });

	return static_cast<size_t>(carried) > loop.strides.size() + loop.sums.size();
}

/*
 * A check-in saves the counts and the time of a long entry, in case the process is killed in it.
 * But it costs an instruction in each pass, and keeps the loop from being vectorised.
 */
static bool should_check_in(const probed_loop &leaf)
{
	const loop_analysis &loop = *leaf.analysis;
	const bool walks_memory =
		std::any_of(loop.flow.cells.begin(), loop.flow.cells.end(),
			    [](const cell &one) { return one.in_memory && !one.fixed; });

	if (loop.flow.cells.empty() || most_trips(leaf) <= TINY_ITERATIONS)
		return false;
	if (std::any_of(loop.body.statements.begin(), loop.body.statements.end(), is_volatile))
		return true;
	/* Most such loops are soon at the end of that memory. */
	if (walks_memory)
		return leaf.weight > LIGHT_WEIGHT && has_open_end(loop);
	return !flag_tree_loop_vectorize || loop.counts.empty() || leaf.exits.size() > 1 ||
	       has_recurrence(loop);
}

/* In the outermost loop it costs little, unless GCC might have interchanged the loops. */
static bool should_nest_check_in(const probed_loop &leaf, const nest &within)
{
	const std::vector<linear_position> &strides = leaf.analysis->strides;
	const bool walks_rows = std::any_of(strides.begin(), strides.end(), [](const auto &one) {
		return POINTER_TYPE_P(TREE_TYPE(one.reference));
	});

	return !walks_rows &&
	       !(flag_loop_interchange && within.loops == 1 && leaf.weight <= CONTROL_WEIGHT);
}

static size_t find_pacer(const probed_loop &leaf, size_t index, const nest &within)
{
	if (within.innermost_large)
		return should_nest_check_in(leaf, within) ? within.innermost_large : NO_INDEX;
	return should_check_in(leaf) ? index : NO_INDEX;
}

/* Whether every way to LOOP comes from the start of EARLIER, and makes no call after that. */
static bool follows_plainly(const probed_loop &loop, const probed_loop &earlier)
{
	std::vector<basic_block> blocks = {loop.entry->src};

	for (size_t i = 0; i < blocks.size(); i++) {
		if (flow_bb_inside_loop_p(earlier.natural, blocks[i]))
			continue;
		if (blocks[i] == ENTRY_BLOCK_PTR_FOR_FN(cfun) || i == MOST_BLOCKS_FROM_GUIDE)
			return false;
		for (gimple_stmt_iterator at = gsi_start_bb(blocks[i]); !gsi_end_p(at);
		     gsi_next(&at))
			if (makes_real_call(gsi_stmt(at)))
				return false;
		for (const edge incoming : blocks[i]->preds) {
			if (incoming->flags & EDGE_COMPLEX)
				return false;
			if (!std::count(blocks.begin(), blocks.end(), incoming->src))
				blocks.push_back(incoming->src);
		}
	}
	return true;
}

/* LAST is the plain loop before it, if there is one. */
static size_t find_guide(const std::vector<probed_loop> &loops, const probed_loop &loop,
			 size_t last)
{
	if (loop.parent != NO_INDEX && loops[loop.parent].kind == BRANCH)
		return loop.parent;
	while (last != NO_INDEX && loops[last].parent != NO_INDEX &&
	       loops[loops[last].parent].kind == BRANCH)
		last = loops[last].parent;
	return last != NO_INDEX && follows_plainly(loop, loops[last]) ? last : NO_INDEX;
}

static probe_kind choose_kind(const probed_loop &loop, const probed_loop *parent,
			      const nest &within)
{
	if (!loop.natural)
		return SHAPELESS;
	if (parent && (parent->kind == LEAF || parent->kind == MEMBER))
		return MEMBER;
	if (loop.has_calls || options.mode == MODE_COUNT)
		return FRAMED;
	return within.has_timed_loops ? BRANCH : LEAF;
}

void plan_probes(probe_plan &plan)
{
	std::vector<probed_loop> &loops = plan.loops;

	for (probed_loop &loop : loops)
		if (loop.natural)
			find_edges(loop);
	survey_statements(plan);

	const std::vector<nest> nests = survey_nests(loops);

	for (size_t i = 0, last_plain = NO_INDEX; i < loops.size(); i++) {
		probed_loop &loop = loops[i];

		loop.kind = choose_kind(loop, loop.parent == NO_INDEX ? NULL : &loops[loop.parent],
					nests[i]);
		if (loop.kind == LEAF)
			loop.pacer = find_pacer(loop, i, nests[i]);
		if (loop.kind == LEAF || loop.kind == BRANCH) {
			loop.guide = find_guide(loops, loop, last_plain);
			last_plain = i;
		}
	}
}
