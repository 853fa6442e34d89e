/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A loop's trip count as source: in its own words if it has a plain counter. */
#include "analysis/evolution.h"
#include "patch/counter.h"
#include "patch/spell.h"

std::string share_of(const std::string &whole, pf_rate rate)
{
	return whole + (rate.skipped == 1 ? "" : " * " + std::to_string(rate.skipped)) + " / " +
	       std::to_string(rate.out_of);
}

/* As in rewrite/trips.cc. */
static tree trips_to_exit(const counted_exit &count)
{
	const tree wide = counting_type(TREE_TYPE(count.low)), one = build_one_cst(wide);
	tree distance = fold_build2(MINUS_EXPR, wide, fold_convert(wide, count.high),
				    fold_convert(wide, count.low));
	tree closing = fold_convert(wide, count.closing);
	const auto choose = [](tree condition, tree a, tree b) {
		return fold_build3(COND_EXPR, TREE_TYPE(a), condition, a, b);
	};

	if (TREE_CODE(closing) != INTEGER_CST && count.relation == NE_EXPR) {
		const tree backward =
			fold_build2(GT_EXPR, boolean_type_node, closing,
				    fold_convert(wide, TYPE_MAX_VALUE(signed_type_for(wide))));

		distance = choose(backward, fold_build1(NEGATE_EXPR, wide, distance), distance);
		closing = choose(backward, fold_build1(NEGATE_EXPR, wide, closing), closing);
	}
	if (count.wraps_down)
		distance = fold_convert(wide, count.low);
	else if (count.relation != LE_EXPR)
		distance = fold_build2(MINUS_EXPR, wide, distance, one);

	const tree last = fold_build2(TRUNC_DIV_EXPR, wide, distance,
				      fold_build2(MAX_EXPR, wide, closing, one));

	return choose(fold_build2(count.relation, boolean_type_node, count.low, count.high),
		      fold_build2(PLUS_EXPR, uint64_type_node, fold_convert(uint64_type_node, last),
				  build_int_cst(uint64_type_node, 1 + count.is_iteration)),
		      build_int_cst(uint64_type_node, count.is_iteration));
}

bool has_plain_count(const written_loop &loop)
{
	const std::vector<counted_exit> &counts = loop.analysis.counts;

	return loop.count.is_found && counts.size() == 1 &&
	       amount_of(loop.code, loop.count.own) > 0 &&
	       TREE_CODE(counts[0].closing) == INTEGER_CST && !counts[0].wraps_soon &&
	       !counts[0].wraps_down &&
	       std::all_of(loop.count.steps.begin(), loop.count.steps.end(), [&](const step &one) {
		       return !has_word(loop.code, loop.count.bound, one.name.c_str());
	       });
}

bool has_repeatable_start(const written_loop &loop)
{
	const span start = loop.count.start;

	for (size_t i = start.first; i < start.end; i++)
		if (is_name(loop.code[i]) && loop.code[i + 1] == "(")
			return false;
	return !start.empty() && split(loop.code, loop.setup, ",").size() == 1 &&
	       !has_word(loop.code, start, "++ -- =") &&
	       (literal(loop.code, start) >= 0 ||
		(declares_counter(loop) &&
		 TYPE_MAIN_VARIANT(counter_type(loop)) == integer_type_node));
}

bool only_sets_zero(const written_loop &loop)
{
	return counts_up_from_zero(loop) && split(loop.code, loop.setup, ",").size() == 1 &&
	       !POINTER_TYPE_P(counter_type(loop));
}

/* Compilers warn of "!a < b". */
static std::string start_as_operand(const written_loop &loop)
{
	const span start = loop.count.start;

	return operand(loop.code, start, loop.code[start.first] == "!" ? "!" : ANY_OPERATOR);
}

static std::string written_trips(const written_loop &loop)
{
	const counter &count = loop.count;
	const long amount = amount_of(loop.code, count.own);
	const bool is_inclusive = is_one_of(count.relation, "<= >=");
	const bool may_overflow =
		!TYPE_UNSIGNED(counter_type(loop)) && literal(loop.code, count.start) < 0;
	const std::string cast = may_overflow ? "(" + wide_type() + ")" : "";
	const std::string bound = operand(loop.code, count.bound, ADDS_OR_LOOSER),
			  name = has_repeatable_start(loop) ? start_as_operand(loop)
							    : count.own.name;
	std::string trips = count.own.is_down ? (bound == "0" ? name : cast + name + " - " + bound)
					      : bound + " - " + cast + name;

	if (amount > 1)
		trips = "(" + trips + (is_inclusive ? "" : " - 1") + ") / " +
			std::to_string(amount) + " + 1";
	else if (is_inclusive)
		trips += " + 1";
	return name + " " + count.relation + " " + text_of(loop.code, count.bound) + " ? " + trips +
	       " : 0";
}

static std::string analysed_trips(const loop_analysis &loop)
{
	tree trips = NULL_TREE;

	for (const counted_exit &count : loop.counts)
		trips = trips ? fold_build2(MIN_EXPR, uint64_type_node, trips, trips_to_exit(count))
			      : trips_to_exit(count);
	return trips ? spell_number(trips) : "";
}

std::string count_trips(written_loop &loop)
{
	const std::string name = new_name(loop, "trips"), line = wide_type() + " " + name + ";\n";

	if (loop.declarations.find(line) != std::string::npos)
		return name;

	const bool is_bound = has_plain_count(loop) && only_sets_zero(loop);
	const std::string trips = is_bound		  ? text_of(loop.code, loop.count.bound)
				  : has_plain_count(loop) ? written_trips(loop)
							  : analysed_trips(loop.analysis);

	if (trips.empty() || (!is_one_of(loop.code[loop.whole.whole.first], "for while do") &&
			      loop.whole.kind != NODE_LABEL))
		refuse(loop.out.made,
		       "its trip count rests on values that the source has no names for");
	loop.declarations += line;
	loop.ahead += name + " = " + trips + ";\n";
	loop.starts_ahead |= !has_plain_count(loop) || !has_repeatable_start(loop);
	return name;
}
