/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * One iteration can affect another by ending the loop, through a variable, or through
 * memory.  A loop is independent once all three are ruled out.
 */
#include "parallel/dependence.h"
#include "parallel/overlap.h"
#include "probe/probes.h"
#include "parallel/reduction.h"
#include "parallel/spelling.h"

const unsigned MOST_BLOCKS = 500;
const size_t LONGEST_CHAIN = 200;

namespace
{

struct inquiry {
	symbolic_nest nest;
	hint verdict = {HINT_INDEPENDENT, ""};
	std::set<std::string> reductions = {};
	std::set<tree> totals = {}; /* what reductions carry to the next iteration */
};

typedef std::vector<const memory_access *> access_group;

} // namespace

static void conclude(inquiry &asked, hint_kind kind, const std::string &detail)
{
	if (kind > asked.verdict.kind)
		asked.verdict = {kind, detail};
}

static void note_reduction(inquiry &asked, const std::string &name, const char *operation)
{
	asked.reductions.insert((name.empty() ? "a temporary" : name) + " (" + operation + ")");
}

static std::string describe_variable(const std::string &name)
{
	return name.empty() ? "a temporary" : "variable " + name;
}

/*
 * Whether the program uses NAME, outside of EXCEPT if that is a loop.  A probe's counter
 * cannot be told by its name: GCC may have merged it with one of the user's.
 */
static bool is_needed(tree name, const class loop *except, std::set<tree> &seen)
{
	imm_use_iterator uses;
	use_operand_p use;

	if (!seen.insert(name).second)
		return false;
	FOR_EACH_IMM_USE_FAST(use, uses, name)
	{
		gimple *user = USE_STMT(use);

		if (is_gimple_debug(user) || is_probe(user) ||
		    (except && flow_bb_inside_loop_p(except, gimple_bb(user))))
			continue;

		const tree result = is_a<gphi *>(user)	    ? gimple_phi_result(user)
				    : is_a<gassign *>(user) ? gimple_assign_lhs(user)
							    : NULL_TREE;

		if (!result || TREE_CODE(result) != SSA_NAME || seen.size() > LONGEST_CHAIN ||
		    is_needed(result, except, seen))
			return true;
	}
	return false;
}

static bool is_needed(tree name, const class loop *except)
{
	std::set<tree> seen;

	return !virtual_operand_p(name) && is_needed(name, except, seen);
}

/* NULL if there are several.  Since GCC 15, size() of a vector has one that is never taken. */
static edge real_exit(const class loop *loop)
{
	edge found = NULL;

	for (const edge exit : get_loop_exit_edges(loop)) {
		if (gimple_seq_unreachable_p(bb_seq(exit->dest)))
			continue;
		if (found)
			return NULL;
		found = exit;
	}
	return found;
}

/* As does "do { before = sum; sum += x; } while (...);", with "before" used afterwards. */
static bool leaves_partial_result(const class loop *loop, const gphi *phi, tree total)
{
	return dominated_by_p(CDI_DOMINATORS, real_exit(loop)->src,
			      gimple_bb(SSA_NAME_DEF_STMT(total))) &&
	       is_needed(gimple_phi_result(phi), loop);
}

static void check_carried_variables(inquiry &asked)
{
	const class loop *loop = asked.nest.loop;

	for (gphi_iterator at = gsi_start_phis(loop->header); !gsi_end_p(at); gsi_next(&at)) {
		const gphi *phi = at.phi();

		if (!is_needed(gimple_phi_result(phi), NULL))
			continue;

		const char *operation = find_scalar_reduction(loop, phi);
		const tree total = PHI_ARG_DEF_FROM_EDGE(phi, loop_latch_edge(loop));

		if (operation && !leaves_partial_result(loop, phi, total)) {
			note_reduction(asked, spell_phi(phi), operation);
			asked.totals.insert(total);
		} else if (!step_of(asked.nest, phi).known) {
			conclude(asked, HINT_DEPENDENT, describe_variable(spell_phi(phi)));
		}
	}
}

/* A "do" loop can leave the value of its last iteration behind without carrying it. */
static void check_result(inquiry &asked, tree name)
{
	if (name && TREE_CODE(name) == SSA_NAME && !asked.totals.count(name) &&
	    is_needed(name, asked.nest.loop) && !value_of(asked.nest, name).known)
		conclude(asked, HINT_DEPENDENT, describe_variable(spell(name)));
}

static void check_results(inquiry &asked, const std::vector<basic_block> &blocks, edge exit)
{
	for (const basic_block block : blocks) {
		if (!dominated_by_p(CDI_DOMINATORS, exit->src, block))
			continue;
		for (gphi_iterator at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at))
			if (block != asked.nest.loop->header)
				check_result(asked, gimple_phi_result(at.phi()));
		for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
			if (!is_probe(gsi_stmt(at)))
				check_result(asked, gimple_get_lhs(gsi_stmt(at)));
	}
}

static std::string name_memory(const memory_access &access)
{
	const std::string name = spell(access.reference ? access.reference : access.pointer);

	if (!name.empty())
		return name;
	if (const gcall *call = dyn_cast<gcall *>(access.statement))
		return "memory used by " + spell_callee(call);
	return "unnamed memory";
}

static bool is_element(inquiry &asked, const memory_access &access)
{
	const tree variable = accessed_variable(access);

	if (access.reference && TREE_CODE(access.reference) == COMPONENT_REF)
		return false;
	return (variable && TREE_CODE(TREE_TYPE(variable)) == ARRAY_TYPE) ||
	       !is_fixed(asked.nest, address_of(asked.nest, access));
}

/* As in "a[]", "s->total" or "*sum". */
static std::string describe_memory(inquiry &asked, const memory_access &access)
{
	const std::string name = name_memory(access);

	if (name.find(' ') != std::string::npos)
		return name;
	if (is_element(asked, access) ||
	    (access.reference && TREE_CODE(access.reference) == ARRAY_REF))
		return name + (lang_GNU_Fortran() ? "()" : "[]");
	if (accessed_variable(access) || lang_GNU_Fortran() ||
	    (access.reference && TREE_CODE(access.reference) != MEM_REF))
		return name;
	return "*" + name;
}

static void report_conflict(inquiry &asked, const memory_access &store, const memory_access &other)
{
	const unsigned HOST_WIDE_INT distance = dependence_distance(asked.nest, store, other);
	const std::string place = describe_memory(asked, store);
	const std::string name = name_memory(store), other_name = name_memory(other);

	if (distance && is_fixed(asked.nest, address_of(asked.nest, store)))
		conclude(asked, HINT_DEPENDENT, place == name ? describe_variable(name) : place);
	else if (distance)
		conclude(asked, HINT_DEPENDENT, place + ", distance " + std::to_string(distance));
	else if (name != other_name)
		conclude(asked, HINT_UNKNOWN, name + " and " + other_name + " may overlap");
	else
		conclude(asked, HINT_UNKNOWN, "iterations may share elements of " + place);
}

static bool is_same_place(inquiry &asked, const memory_access &a, const memory_access &b)
{
	if (&a == &b)
		return true;
	if (!a.reference || !b.reference)
		return false;
	if (operand_equal_p(a.reference, b.reference, 0))
		return true;

	const polynomial address = address_of(asked.nest, a);

	return is_fixed(asked.nest, address) && address == address_of(asked.nest, b);
}

/* Once the verdict is "unknown", only a certain dependence can change it. */
static bool conflicts(inquiry &asked, const memory_access &store, const memory_access &other)
{
	return may_alias(store, other, asked.nest.loop) &&
	       (asked.verdict.kind < HINT_UNKNOWN ||
		dependence_distance(asked.nest, store, other)) &&
	       !stay_apart(asked.nest, store, other);
}

/* A variable of the function that each iteration may well set before it reads it. */
static bool is_scratch(const memory_access &store, const access_group &same_place)
{
	const tree variable = accessed_variable(store);

	return variable && !is_global_var(variable) && same_place.front()->writes;
}

static void check_store(inquiry &asked, const memory_access &store)
{
	access_group same_place;
	bool meets_itself = false;

	for (const memory_access &other : asked.nest.accesses.all) {
		if (is_same_place(asked, store, other)) {
			same_place.push_back(&other);
			meets_itself = meets_itself || conflicts(asked, store, other);
		} else if (conflicts(asked, store, other)) {
			report_conflict(asked, store, other);
		}
	}
	if (!meets_itself)
		return;

	const char *operation =
		store.reference ? find_memory_reduction(asked.nest.loop, same_place) : NULL;

	if (operation)
		note_reduction(asked, describe_memory(asked, store), operation);
	else if (is_scratch(store, same_place))
		conclude(asked, HINT_UNKNOWN,
			 "each thread would need its own " + describe_memory(asked, store));
	else
		report_conflict(asked, store, store);
}

static void check_memory(inquiry &asked)
{
	const loop_accesses &accesses = asked.nest.accesses;

	for (const memory_access &access : accesses.all)
		if (access.writes && asked.verdict.kind != HINT_DEPENDENT &&
		    !is_to_local(accesses, access))
			check_store(asked, access);
}

static bool is_counted(symbolic_nest &nest, edge exit)
{
	tree_code code;
	tree left, right;

	if (exit->src->loop_father != nest.loop ||
	    !dominated_by_p(CDI_DOMINATORS, nest.loop->latch, exit->src) ||
	    !find_exit_test(exit, code, left, right))
		return false;

	const symbol counter = counter_of(nest, nest.loop);
	const polynomial gap = value_of(nest, left) - value_of(nest, right);
	const polynomial step = slope(gap, counter);
	tree_niter_desc count;

	return (is_fixed(nest, step) && !step.terms.empty() &&
		is_fixed(nest, gap - step * variable(counter))) ||
	       number_of_iterations_exit(nest.loop, exit, &count, false);
}

static std::vector<basic_block> list_blocks(const class loop *loop)
{
	basic_block *body = get_loop_body_in_dom_order(loop);
	const std::vector<basic_block> blocks(body, body + loop->num_nodes);

	free(body);
	return blocks;
}

hint judge_dependences(class loop *loop)
{
	if (loop->num_nodes > MOST_BLOCKS)
		return {HINT_UNKNOWN, "too large to analyse"};

	const std::vector<basic_block> blocks = list_blocks(loop);
	loop_accesses accesses;
	const std::string obstacle = find_accesses(accesses, blocks);
	const edge exit = real_exit(loop);

	if (!obstacle.empty())
		return {HINT_UNKNOWN, obstacle};
	if (!exit)
		return {HINT_UNKNOWN, "may leave early"};
	for (const basic_block block : blocks)
		if (block->flags & BB_IRREDUCIBLE_LOOP)
			return {HINT_UNKNOWN, "its control flow is irreducible"};

	inquiry asked = {{loop, accesses}};

	check_carried_variables(asked);
	check_memory(asked);
	if (asked.verdict.kind < HINT_UNKNOWN && !is_counted(asked.nest, exit))
		return {HINT_UNKNOWN, "its trip count is not known on entry"};
	if (asked.verdict.kind < HINT_UNKNOWN)
		check_results(asked, blocks, exit);

	std::string list;

	for (const std::string &one : asked.reductions)
		list += (list.empty() ? "" : ", ") + one;
	if (!list.empty())
		conclude(asked, HINT_REDUCTION, list);
	return asked.verdict;
}
