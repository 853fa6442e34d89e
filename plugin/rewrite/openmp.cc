/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Each thread runs its share of an OpenMP loop as a loop of its own, so counting
 * passes would make the result depend on the schedule and on the number of threads.
 * While the loop is still whole, its body is wrapped instead:
 *
 *	iteration = (i - first) / step;
 *	trips = ...;
 *	keeps = iteration < trips;	<- the marker; always true
 *	if (keeps)
 *		body;
 *
 * Perforating it means computing "keeps" another way.
 */
#include "rewrite/openmp.h"
#include "analysis/evolution.h"
#include "emit/runtime.h"
#include "rewrite/rewrite.h"

/* A combined construct is a nest of these, of which the innermost has the body. */
bool is_openmp_loop(const gimple *statement)
{
	return gimple_code(statement) == GIMPLE_OMP_FOR && !is_gimple_omp_oacc(statement) &&
	       !gimple_omp_for_combined_p(statement);
}

static const char *judge_loop(const gomp_for *loop)
{
	const tree clauses = gimple_omp_for_clauses(loop);
	const tree ordered = omp_find_clause(clauses, OMP_CLAUSE_ORDERED);

	if (gimple_omp_for_kind(loop) != GF_OMP_FOR_KIND_FOR ||
	    gimple_omp_for_combined_into_p(loop))
		return "it is an OpenMP simd, taskloop or distribute loop";
	if (ordered && OMP_CLAUSE_ORDERED_EXPR(ordered))
		return "its iterations wait for each other";
	if (omp_find_clause(clauses, OMP_CLAUSE_LINEAR))
		return "it has an OpenMP linear clause";
	for (tree clause = clauses; clause; clause = OMP_CLAUSE_CHAIN(clause))
		if (OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_REDUCTION &&
		    OMP_CLAUSE_REDUCTION_INSCAN(clause))
			return "it computes an OpenMP scan";
	if (TYPE_PRECISION(TREE_TYPE(gimple_omp_for_index(loop, 0))) > 64)
		return "its counter is wider than 64 bits";
	return NULL;
}

namespace
{

/* Statements and the variables that they need, for a GIMPLE_BIND. */
struct prologue {
	gimple_seq statements;
	tree variables;
};

} // namespace

static tree compute(prologue &code, tree type, tree_code operation, tree a, tree b = NULL_TREE)
{
	const tree result = create_tmp_var_raw(type);

	DECL_CONTEXT(result) = current_function_decl;
	DECL_SEEN_IN_BIND_EXPR_P(result) = 1;
	DECL_CHAIN(result) = code.variables;
	code.variables = result;
	gimple_seq_add_stmt(&code.statements,
			    gimple_build_assign(result, operation, unshare_expr(a), b));
	return result;
}

/* OPERAND, which may be in memory, as an unsigned number of its own width. */
static tree compute_unsigned(prologue &code, tree operand, tree type)
{
	const tree copy =
		compute(code, TYPE_MAIN_VARIANT(TREE_TYPE(operand)), TREE_CODE(operand), operand);

	return compute(code, type, NOP_EXPR, copy);
}

/* Of the outermost loop, if several are collapsed. */
static gimple *compute_keeps(prologue &code, const gomp_for *loop)
{
	const tree counter = gimple_omp_for_index(loop, 0),
		   increment = gimple_omp_for_incr(loop, 0);
	const tree type = counting_type(TREE_TYPE(counter));
	const tree_code relation = gimple_omp_for_cond(loop, 0);
	const tree amount = TREE_OPERAND(increment, 1);
	const bool subtracts = TREE_CODE(increment) == MINUS_EXPR;
	const bool downward = relation == NE_EXPR
				      ? subtracts != (tree_int_cst_sign_bit(amount) != 0)
				      : relation == GT_EXPR || relation == GE_EXPR;
	const tree first = compute_unsigned(code, gimple_omp_for_initial(loop, 0), type);
	const auto distance_to = [&](tree point) {
		const tree there = compute_unsigned(code, point, type);

		return compute(code, type, MINUS_EXPR, downward ? first : there,
			       downward ? there : first);
	};
	tree step = compute_unsigned(code, amount, type);
	tree span = distance_to(gimple_omp_for_final(loop, 0));

	if (downward != subtracts)
		step = compute(code, type, NEGATE_EXPR, step);
	if (relation != LE_EXPR && relation != GE_EXPR)
		span = compute(code, type, MINUS_EXPR, span, build_one_cst(type));

	const auto steps_in = [&](tree distance) {
		return compute(code, uint64_type_node, NOP_EXPR,
			       compute(code, type, TRUNC_DIV_EXPR, distance, step));
	};
	const tree iteration = steps_in(distance_to(counter));
	const tree trips = compute(code, uint64_type_node, PLUS_EXPR, steps_in(span),
				   build_one_cst(uint64_type_node));

	compute(code, boolean_type_node, LT_EXPR, iteration, trips);
	return gimple_seq_last_stmt(code.statements);
}

void mark_openmp_loop(gomp_for *loop, int site_index)
{
	site &where = sites[static_cast<size_t>(site_index)];
	prologue code = {NULL, NULL_TREE};

	where.is_shared_work = true;
	where.refusal = judge_loop(loop);
	if (where.refusal || !(options.mode == MODE_SWITCH || follows_requests())) {
		gimple_seq_add_stmt(&code.statements, gimple_build_nop());
		make_marker(gimple_seq_last_stmt(code.statements), site_index);
		gimple_seq_add_seq(&code.statements, gimple_omp_body(loop));
		gimple_omp_set_body(loop, code.statements);
		return;
	}

	gimple *marker = compute_keeps(code, loop);
	const tree keep = create_artificial_label(UNKNOWN_LOCATION),
		   skip = create_artificial_label(UNKNOWN_LOCATION);

	make_marker(marker, site_index);
	gimple_seq_add_stmt(&code.statements, gimple_build_cond(NE_EXPR, gimple_assign_lhs(marker),
								boolean_false_node, keep, skip));
	gimple_seq_add_stmt(&code.statements, gimple_build_label(keep));
	gimple_seq_add_seq(&code.statements, gimple_omp_body(loop));
	gimple_seq_add_stmt(&code.statements, gimple_build_label(skip));

	gimple_seq body = NULL;

	gimple_seq_add_stmt(&body, gimple_build_bind(code.variables, code.statements, NULL_TREE));
	gimple_omp_set_body(loop, body);
}

void guard_openmp_loop(const site &where, gimple *marker, const pf_knob *knob, tree condition)
{
	cursor at = cursor_on_edge(split_block(gimple_bb(marker), marker), gimple_location(marker));

	if (condition)
		at = emit_if(at, condition);

	const schedule plan = start_schedule(at, where, knob, gimple_assign_rhs2(marker),
					     UNSCALABLE_SHARED_WORK, PF_CAN_SKIP);
	const tree skips = emit_skips(at, plan, gimple_assign_rhs1(marker));

	emit_assign(at, gimple_assign_lhs(marker), invert_truthvalue(skips));
}
