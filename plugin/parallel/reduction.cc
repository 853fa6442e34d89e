/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Follows the accumulated value forwards through the loop.  All that it reaches must be
 * one kind of operation, with the value as just one operand.  GCC's own test is the
 * vectoriser's, which wants if-converted code and -ffast-math.
 */
#include "parallel/reduction.h"
#include "probe/probes.h"

namespace
{

struct chain {
	const class loop *loop;
	std::set<const gimple *> ends; /* the PHI that carries it, or its loads and stores */
	std::set<tree> names = {};
	std::set<gimple *> users = {};
	std::set<const gimple *> selections = {}; /* PHIs that choose a minimum or maximum */
	tree_code operation = ERROR_MARK;
	bool converts = false;
};

} // namespace

static void follow(chain &found, tree start)
{
	std::vector<tree> pending = {start};

	while (!pending.empty()) {
		const tree name = pending.back();
		imm_use_iterator uses;
		use_operand_p use;

		pending.pop_back();
		if (!found.names.insert(name).second)
			continue;
		FOR_EACH_IMM_USE_FAST(use, uses, name)
		{
			gimple *user = USE_STMT(use);

			if (is_gimple_debug(user) || found.ends.count(user) ||
			    !flow_bb_inside_loop_p(found.loop, gimple_bb(user)))
				continue;
			found.users.insert(user);

			const tree result =
				is_a<gphi *>(user) ? gimple_phi_result(user) : gimple_get_lhs(user);

			if (result && TREE_CODE(result) == SSA_NAME)
				pending.push_back(result);
		}
	}
}

static bool agrees(chain &found, tree_code operation)
{
	if (found.operation == ERROR_MARK)
		found.operation = operation;
	return found.operation == operation;
}

/* "short s; s += x" computes in int, and "float s; s += 1.0" in double. */
static bool is_harmless_conversion(tree to, tree accumulator)
{
	return ((INTEGRAL_TYPE_P(to) && INTEGRAL_TYPE_P(accumulator)) ||
		(SCALAR_FLOAT_TYPE_P(to) && SCALAR_FLOAT_TYPE_P(accumulator))) &&
	       TYPE_PRECISION(to) >= TYPE_PRECISION(accumulator);
}

/* Whether "LEFT CODE RIGHT ? CHOSEN : OTHER" is a minimum or maximum with the value on one side. */
static bool accepts_selection(chain &found, tree_code code, tree left, tree right, tree chosen,
			      tree other)
{
	const bool is_greater = code == GT_EXPR || code == GE_EXPR;

	return (is_greater || code == LT_EXPR || code == LE_EXPR) &&
	       found.names.count(left) != found.names.count(right) &&
	       ((chosen == left && other == right) || (chosen == right && other == left)) &&
	       agrees(found, is_greater == (chosen == left) ? MAX_EXPR : MIN_EXPR);
}

/* GCC 16 makes "more = x > most; most = more ? x : most;" of a branch. */
static bool accepts_comparison(chain &found, const gassign *comparison)
{
	const tree result = gimple_assign_lhs(comparison);
	use_operand_p use;
	gimple *choice;

	return single_imm_use(result, &use, &choice) && is_gimple_assign(choice) &&
	       gimple_assign_rhs_code(choice) == COND_EXPR &&
	       accepts_selection(found, gimple_assign_rhs_code(comparison),
				 gimple_assign_rhs1(comparison), gimple_assign_rhs2(comparison),
				 gimple_assign_rhs2(choice), gimple_assign_rhs3(choice));
}

static bool is_comparison(const gimple *statement)
{
	return is_gimple_assign(statement) &&
	       TREE_CODE_CLASS(gimple_assign_rhs_code(statement)) == tcc_comparison;
}

static bool accepts_assignment(chain &found, const gassign *assignment, tree type)
{
	const tree result = gimple_assign_lhs(assignment);
	const tree_code code = gimple_assign_rhs_code(assignment);
	const bool is_first = found.names.count(gimple_assign_rhs1(assignment));
	const bool is_second = found.names.count(gimple_assign_rhs2(assignment));

	if (TREE_CODE(result) != SSA_NAME)
		return false;
	if (is_comparison(assignment))
		return accepts_comparison(found, assignment);
	if (code == COND_EXPR)
		return is_first && is_comparison(SSA_NAME_DEF_STMT(gimple_assign_rhs1(assignment)));
	if (is_first == is_second)
		return false;
	switch (code) {
	case SSA_NAME:
	case PAREN_EXPR:
		return true;
	case NOP_EXPR:
	case CONVERT_EXPR:
		found.converts = true;
		return is_harmless_conversion(TREE_TYPE(result), type);
	case MINUS_EXPR:
		return is_first && agrees(found, PLUS_EXPR);
	default:
		return agrees(found, code);
	}
}

static bool accepts_call(chain &found, const gcall *call)
{
	if (gimple_call_num_args(call) != 2 || found.names.count(gimple_call_arg(call, 0)) ==
						       found.names.count(gimple_call_arg(call, 1)))
		return false;
	switch (gimple_call_combined_fn(call)) {
	case CFN_BUILT_IN_FMAX:
	case CFN_BUILT_IN_FMAXF:
	case CFN_FMAX:
		return agrees(found, MAX_EXPR);
	case CFN_BUILT_IN_FMIN:
	case CFN_BUILT_IN_FMINF:
	case CFN_FMIN:
		return agrees(found, MIN_EXPR);
	default:
		return false;
	}
}

static bool does_nothing(basic_block block)
{
	for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
		if (!is_probe(gsi_stmt(at)) &&
		    (gimple_vdef(gsi_stmt(at)) || gimple_has_side_effects(gsi_stmt(at))))
			return false;
	return true;
}

/* The edge by which BRANCH arrives somewhere, past a block that has no effect of its own. */
static edge arrival(edge branch)
{
	const basic_block next = branch->dest;

	return single_pred_p(next) && single_succ_p(next) && does_nothing(next)
		       ? single_succ_edge(next)
		       : branch;
}

/* "if (x > most) most = x;", and nothing more. */
static bool accepts_test(chain &found, const gcond *test)
{
	const tree left = gimple_cond_lhs(test), right = gimple_cond_rhs(test);
	const tree_code code = gimple_cond_code(test);
	edge yes, no;

	extract_true_false_edges_from_block(gimple_bb(test), &yes, &no);
	yes = arrival(yes);
	no = arrival(no);
	if (yes->dest != no->dest || EDGE_COUNT(yes->dest->preds) != 2)
		return false;
	for (gphi_iterator at = gsi_start_phis(yes->dest); !gsi_end_p(at); gsi_next(&at)) {
		const tree chosen = PHI_ARG_DEF_FROM_EDGE(at.phi(), yes);
		const tree other = PHI_ARG_DEF_FROM_EDGE(at.phi(), no);

		if (chosen == other || virtual_operand_p(chosen))
			continue;
		if (!accepts_selection(found, code, left, right, chosen, other))
			return false;
		found.selections.insert(at.phi());
	}
	return true;
}

static bool accepts(chain &found, const gimple *user, tree type)
{
	if (const gassign *assignment = dyn_cast<const gassign *>(user))
		return accepts_assignment(found, assignment, type);
	if (const gcall *call = dyn_cast<const gcall *>(user))
		return accepts_call(found, call);
	if (const gcond *test = dyn_cast<const gcond *>(user))
		return accepts_test(found, test);
	return is_a<const gphi *>(user);
}

/* Otherwise some path starts the sum afresh. */
static bool joins_partial_results(const chain &found, const gphi *phi)
{
	for (unsigned i = 0; i < gimple_phi_num_args(phi); i++)
		if (!found.names.count(gimple_phi_arg_def(phi, i)))
			return found.selections.count(phi);
	return true;
}

static const char *spell_operation(const chain &found)
{
	switch (found.operation) {
	case PLUS_EXPR:
		return "+";
	case MULT_EXPR:
		return "*";
	case BIT_AND_EXPR:
		return "&";
	case BIT_IOR_EXPR:
		return "|";
	case BIT_XOR_EXPR:
		return "^";
	case MAX_EXPR:
		return found.converts ? NULL : "max";
	case MIN_EXPR:
		return found.converts ? NULL : "min";
	default:
		return NULL;
	}
}

static const char *judge_chain(chain &found, tree type)
{
	for (const gimple *user : found.users)
		if (!accepts(found, user, type))
			return NULL;
	for (const gimple *user : found.users)
		if (is_a<const gphi *>(user) &&
		    !joins_partial_results(found, as_a<const gphi *>(user)))
			return NULL;
	return spell_operation(found);
}

const char *find_scalar_reduction(const class loop *loop, const gphi *phi)
{
	chain found = {loop, {phi}};

	follow(found, gimple_phi_result(phi));
	if (!found.names.count(PHI_ARG_DEF_FROM_EDGE(phi, loop_latch_edge(loop))))
		return NULL;
	return judge_chain(found, TREE_TYPE(gimple_phi_result(phi)));
}

const char *find_memory_reduction(const class loop *loop,
				  const std::vector<const memory_access *> &accesses)
{
	const tree type = TREE_TYPE(accesses[0]->reference);
	chain found = {loop, {}};

	for (const memory_access *access : accesses) {
		if (!gimple_assign_single_p(access->statement) || !is_gimple_reg_type(type) ||
		    !types_compatible_p(type, TREE_TYPE(access->reference)))
			return NULL;
		found.ends.insert(access->statement);
	}
	for (const memory_access *access : accesses)
		if (!access->writes)
			follow(found, gimple_assign_lhs(access->statement));
	for (const memory_access *access : accesses)
		if (access->writes && !found.names.count(gimple_assign_rhs1(access->statement)))
			return NULL;
	return judge_chain(found, type);
}
