/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Loops with a plain counter, which an author would change in their head: "i += 4", "k < 38". */
#include "patch/loop.h"
#include "analysis/effects.h"
#include "analysis/evolution.h"
#include "patch/spell.h"

static const char ADDS_OR_LOOSER[] = "+ - << >> < > <= >= == != & ^ | && || ? , =";

static size_t position_named(const loop_analysis &loop, const std::string &name)
{
	for (size_t i = 0; i < loop.flow.cells.size(); i++) {
		const cell &place = loop.flow.cells[i];
		const tree variable = place.reference;

		if (variable && DECL_P(variable) && DECL_NAME(variable) &&
		    id_equal(DECL_NAME(variable), name.c_str()) && place.definitions.size() == 1 &&
		    !place.lent &&
		    (TREE_CODE(TREE_TYPE(variable)) == INTEGER_TYPE ||
		     POINTER_TYPE_P(TREE_TYPE(variable))))
			return i;
	}
	return NO_INDEX;
}

/* Its name is empty if TOKENS are no step. */
static step read_step(const written_loop &loop, span tokens)
{
	const passage &code = loop.code;
	const size_t at = tokens.first, size = tokens.end - at;
	const bool is_prefix = is_one_of(code[at], "++ --");
	const std::string &sign = code[at + !is_prefix];
	step found = {tokens, code[at + is_prefix], sign[0] == '-', {at + 2, tokens.end}, NO_INDEX};

	if (tokens.empty() || !is_one_of(sign, size == 2 ? "++ --" : "+= -=") ||
	    has_word(code, found.amount, "++ -- = ,"))
		return {};
	if (loop.analysis.where->is_shared_work)
		return found;
	found.cell = position_named(loop.analysis, found.name);
	return found.cell == NO_INDEX ? step{} : found;
}

/* -1 if it is no plain number. */
static long literal(const passage &code, span tokens)
{
	const std::string text = text_of(code, tokens);

	if (text.empty() || text.size() > 9 || (text[0] == '0' && text.size() > 1) ||
	    text.find_first_not_of("0123456789") != std::string::npos)
		return -1;
	return atol(text.c_str());
}

static long amount_of(const passage &code, const step &one)
{
	return one.amount.empty() ? 1 : literal(code, one.amount);
}

static span find_start(const written_loop &loop, const std::string &name)
{
	for (const span part : split(loop.code, loop.setup, ",")) {
		const size_t equals = find_outside_brackets(loop.code, part, "=");

		if (equals < part.end && loop.code[equals - 1] == name)
			return {equals + 1, part.end};
	}
	return {};
}

static bool may_continue(const written_loop &loop)
{
	return has_word(loop.code, loop.whole.whole, "continue");
}

/* Adds the steps that end the body, and returns whether those are all of its slice. */
static bool add_last_steps(const written_loop &loop, counter &count)
{
	size_t rest = loop.body.size();

	for (; rest > 0 && !may_continue(loop); rest--) {
		const span last = loop.body[rest - 1].whole;
		const step one = read_step(loop, {last.first, last.end - 1});

		if (one.name.empty() || !contents_of(loop, last).has_kept)
			break;
		count.steps.push_back(one);
	}
	return rest == 0 ||
	       !contents_of(loop, {loop.body[0].whole.first, loop.body[rest - 1].whole.end})
			.has_kept;
}

counter find_counter(const written_loop &loop)
{
	const passage &code = loop.code;
	const size_t at = loop.test.first;
	counter count = {false, {}, code[at + 1], {at + 2, loop.test.end}, {}, {}, true};

	if (loop.whole.kind != NODE_LOOP || count.bound.empty() ||
	    !is_one_of(count.relation, "< <= > >= !=") ||
	    find_outside_brackets(code, count.bound, "< > <= >= == != & ^ | && || ? , =") <
		    count.bound.end ||
	    has_word(code, count.bound, "++ -- ="))
		return count;
	for (const span part : split(code, loop.advance, ",")) {
		if (part.empty())
			continue;
		count.steps.push_back(read_step(loop, part));
		count.is_alone &= !count.steps.back().name.empty();
	}
	count.is_alone &=
		add_last_steps(loop, count) && !contents_of(loop, loop.whole.head).has_work;
	for (const step &one : count.steps) {
		count.is_alone &= amount_of(code, one) > 0 || !loop.analysis.strides.empty();
		if (one.name == code[at])
			count.own = one;
	}
	count.is_found =
		!count.own.name.empty() &&
		(count.relation == "!=" || count.own.is_down == (count.relation[0] == '>'));
	count.start = find_start(loop, count.own.name);
	return count;
}

static bool reads(gimple *statement, tree variable)
{
	const auto finds = [](tree *operand, int *, void *wanted) {
		return *operand == wanted ? *operand : NULL_TREE;
	};

	for (unsigned i = gimple_get_lhs(statement) == variable; i < gimple_num_ops(statement); i++)
		if (walk_tree(gimple_op_ptr(statement, i), finds, variable, NULL))
			return true;
	return false;
}

bool is_read_later(const loop_analysis &loop, size_t cell_index)
{
	const tree variable =
		cell_index == NO_INDEX ? NULL_TREE : loop.flow.cells[cell_index].reference;
	std::vector<basic_block> pending;
	std::set<basic_block> seen;

	/* Fortran takes the address of each argument, and keeps none. */
	if (variable && (!DECL_P(variable) || is_global_var(variable) || DECL_NONLOCAL(variable) ||
			 (TREE_ADDRESSABLE(variable) && !lang_GNU_Fortran())))
		return true;
	for (size_t i = 0; variable && i < loop.body.exits.size(); i++)
		pending.push_back(loop.body.exits[i].out->dest);
	while (!pending.empty()) {
		const basic_block block = pending.back();
		gimple_stmt_iterator at = gsi_start_bb(block);

		pending.pop_back();
		if (!seen.insert(block).second)
			continue;
		for (; !gsi_end_p(at); gsi_next(&at)) {
			if (!is_gimple_debug(gsi_stmt(at)) && reads(gsi_stmt(at), variable))
				return true;
			if (gimple_get_lhs(gsi_stmt(at)) == variable)
				break;
		}
		for (unsigned i = 0; gsi_end_p(at) && i < EDGE_COUNT(block->succs); i++)
			pending.push_back(EDGE_SUCC(block, i)->dest);
	}
	return false;
}

static bool has_lasting_position(const written_loop &loop)
{
	return std::any_of(loop.count.steps.begin(), loop.count.steps.end(),
			   [&](const step &one) { return is_read_later(loop.analysis, one.cell); });
}

static tree counter_type(const written_loop &loop)
{
	const size_t index = loop.count.own.cell;

	return index == NO_INDEX ? integer_type_node : cell_type(loop.analysis.flow.cells[index]);
}

/*
 * Whether the counter can go a little beyond its bound.  An index is taken to end well short of
 * 2^31; another counter of that size might be told to run as far as it can.
 */
static bool has_room(const written_loop &loop)
{
	const counter &count = loop.count;
	const tree type = counter_type(loop);

	if (POINTER_TYPE_P(type) || TYPE_PRECISION(type) < 32 || count.relation == "!=" ||
	    (count.own.is_down && TYPE_UNSIGNED(type)) || amount_of(loop.code, count.own) > 4096)
		return false;
	if (count.own.cell == NO_INDEX || literal(loop.code, count.bound) >= 0 ||
	    std::any_of(count.steps.begin(), count.steps.end(), [&](const step &one) {
		    return one.cell != NO_INDEX &&
			   loop.analysis.slice.study.purpose.feeds_address[one.cell];
	    }))
		return true;
	if (amount_of(loop.code, count.own) < 0 || loop.analysis.counts.size() != 1)
		return false;

	const counted_exit &test = loop.analysis.counts[0];
	const tree bound = count.own.is_down ? test.low : test.high;

	return tree_fits_shwi_p(bound)
		       ? abs_hwi(tree_to_shwi(bound) / 2) < INT32_MAX / 4
		       : TYPE_PRECISION(type) == 64 && literal(loop.code, count.start) >= 0;
}

static bool counts_up_from_zero(const written_loop &loop)
{
	const counter &count = loop.count;

	return count.is_found && literal(loop.code, count.start) == 0 && !count.own.is_down &&
	       amount_of(loop.code, count.own) == 1 && count.relation == "<";
}

std::string counted_iteration(const written_loop &loop)
{
	const counter &count = loop.count;
	const long start = literal(loop.code, count.start);

	if (!count.is_found || start < 0 || count.own.is_down ||
	    amount_of(loop.code, count.own) != 1 || count.relation == "!=" ||
	    TYPE_PRECISION(counter_type(loop)) < 32 || POINTER_TYPE_P(counter_type(loop)))
		return "";
	return start ? "(" + count.own.name + " - " + std::to_string(start) + ")" : count.own.name;
}

/* FACTOR steps. */
static std::string multiple(const passage &code, const step &one, const std::string &factor)
{
	const long amount = amount_of(code, one);

	if (amount > 0 && ISDIGIT(factor[0]))
		return std::to_string(amount * atol(factor.c_str()));
	return amount == 1 ? factor : factor + " * " + operand(code, one.amount, ANY_OPERATOR);
}

static std::string advance_by(const passage &code, const step &one, const std::string &factor)
{
	return one.name + (one.is_down ? " -= " : " += ") + multiple(code, one, factor);
}

static bool write_stride(written_loop &loop)
{
	const counter &count = loop.count;
	const std::string period =
		either(loop, std::to_string(pf_modulo_period(loop.knob.rate)), "1");
	const std::string &name = count.own.name;

	if (has_room(loop) && !has_lasting_position(loop)) {
		for (const step &one : count.steps)
			replace(loop.out, one.whole, advance_by(loop.code, one, period));
		return true;
	}

	/* This ends where the original does, and cannot overflow. */
	if (count.steps.size() != 1 || !counts_up_from_zero(loop) ||
	    loop.analysis.counts.size() != 1 || TYPE_PRECISION(counter_type(loop)) < 32)
		return false;

	const std::string bound = operand(loop.code, count.bound, ADDS_OR_LOOSER);

	replace(loop.out, count.own.whole,
		name + " = " + bound + " - " + name + " > " + period + " ? " + name + " + " +
			period + " : " + bound);
	return true;
}

std::string share_of(const std::string &whole, pf_rate rate)
{
	return whole + (rate.skipped == 1 ? "" : " * " + std::to_string(rate.skipped)) + " / " +
	       std::to_string(rate.out_of);
}

/* "i < (n + 3) / 4", or "i = n / 2". */
static bool truncate_in_place(written_loop &loop)
{
	const counter &count = loop.count;
	const pf_rate rate = loop.knob.rate;
	const bool at_end = loop.knob.strategy == PF_TRUNCATE_END;
	const long trips = literal(loop.code, count.bound);
	const std::string bound = operand(loop.code, count.bound, ANY_OPERATOR);
	std::string kept, dropped;

	if (!counts_up_from_zero(loop) || POINTER_TYPE_P(counter_type(loop)) ||
	    (at_end ? has_lasting_position(loop) : count.steps.size() > 1))
		return false;
	if (trips >= 0) {
		const uint64_t all = static_cast<uint64_t>(trips);

		dropped = std::to_string(pf_truncated(rate, all));
		kept = std::to_string(all - pf_truncated(rate, all));
	} else if (rate.skipped + 1 == rate.out_of && has_room(loop) &&
		   (at_end || rate.skipped > 1)) {
		kept = "(" + operand(loop.code, count.bound, "<< >>") + " + " +
		       std::to_string(rate.skipped) + ") / " + std::to_string(rate.out_of);
		dropped = bound + " - " + kept;
	} else if (rate.skipped == 1) {
		dropped = share_of(bound, rate);
		kept = bound + " - " + dropped;
	} else {
		return false;
	}
	if (at_end)
		replace(loop.out, count.bound, either(loop, kept, bound));
	else
		replace(loop.out, count.start, either(loop, dropped, "0"));
	return true;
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

static bool has_plain_count(const written_loop &loop)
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

/* Whether the start may be worked out once more, ahead of the head, which then stays whole. */
static bool has_repeatable_start(const written_loop &loop)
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

/* Its bound is then its trip count, if that is not negative. */
static bool only_sets_zero(const written_loop &loop)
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

	if (trips.empty())
		refuse(loop.out.made,
		       "its trip count rests on values that the source has no names for");
	loop.declarations += line;
	loop.ahead += name + " = " + trips + ";\n";
	loop.starts_ahead |= !has_plain_count(loop) || !has_repeatable_start(loop);
	return name;
}

/* Moves the start or the bound, ahead of the loop. */
static bool truncate_ahead(written_loop &loop)
{
	const counter &count = loop.count;
	const bool at_end = loop.knob.strategy == PF_TRUNCATE_END;
	const std::string type = spell_type(counter_type(loop));

	if (!has_plain_count(loop) || (at_end && (has_lasting_position(loop) || type.empty())))
		return false;

	const std::string dropped = either(loop, share_of(count_trips(loop), loop.knob.rate), "0");

	if (!at_end && count.steps.size() == 1 && has_repeatable_start(loop)) {
		replace(loop.out, count.start,
			operand(loop.code, count.start, ADDS_OR_LOOSER) +
				(count.own.is_down ? " - " : " + ") +
				multiple(loop.code, count.own, dropped));
		return true;
	}
	for (size_t i = 0; !at_end && i < count.steps.size(); i++)
		loop.ahead += advance_by(loop.code, count.steps[i], dropped) + ";\n";
	loop.starts_ahead |= !at_end;
	if (!at_end)
		return true;

	const std::string limit = new_name(loop, "limit");

	loop.declarations += declare(type, limit) + ";\n";
	const std::string start =
		operand(loop.code, count.bound, "<< >>") + (count.own.is_down ? " + " : " - ");

	loop.ahead += limit + " = " + (start == "0 + " ? "" : start) +
		      multiple(loop.code, count.own, dropped) + ";\n";
	replace(loop.out, count.bound, limit);
	return true;
}

/* The number of kept iterations is then known ahead, if the loop has no other way out. */
static bool can_scale_in_head(const written_loop &loop)
{
	const loop_analysis &analysis = loop.analysis;
	const auto is_in_memory = [&](size_t sum) {
		return !DECL_P(analysis.flow.cells[sum].reference);
	};

	return has_plain_count(loop) && loop.instance.empty() &&
	       std::none_of(analysis.sums.begin(), analysis.sums.end(), is_in_memory) &&
	       std::count_if(analysis.body.exits.begin(), analysis.body.exits.end(),
			     [](const body_exit &way_out) {
				     return classify_exit(way_out) == EXIT_GOES_ON;
			     }) == 1;
}

static void scale_in_head(written_loop &loop)
{
	const pf_rate rate = loop.knob.rate;
	const uint32_t period = pf_modulo_period(rate);
	const long known = only_sets_zero(loop) ? literal(loop.code, loop.count.bound) : -1;
	std::string first_pass;

	if (known > 0) {
		const uint64_t all = static_cast<uint64_t>(known);
		const uint64_t kept = loop.knob.strategy == PF_MODULO
					      ? (all + period - 1) / period
					      : all - pf_truncated(rate, all);

		return write_scaling(loop, std::to_string(all), std::to_string(kept), first_pass);
	}

	const std::string trips = count_trips(loop), kept = new_name(loop, "kept");

	loop.declarations += wide_type() + " " + kept + ";\n";
	loop.ahead += kept + " = " +
		      (loop.knob.strategy == PF_MODULO
			       ? "(" + trips + " + " + std::to_string(period - 1) + ") / " +
					 std::to_string(period)
			       : trips + " - " + share_of(trips, rate)) +
		      ";\n";
	write_scaling(loop, trips, kept, first_pass);
}

bool write_in_head(written_loop &loop)
{
	const pf_knob &knob = loop.knob;
	const bool scales = knob.extrapolate && !loop.analysis.sums.empty();
	bool is_written = false;

	if (!loop.count.is_found || !loop.count.is_alone || knob.filling || knob.min_trips ||
	    (scales && !can_scale_in_head(loop)))
		return false;
	if (pf_needs_trip_count(knob.strategy))
		is_written = truncate_in_place(loop) || truncate_ahead(loop);
	else if (knob.strategy == PF_MODULO && pf_modulo_keeps_one(knob.rate))
		is_written = write_stride(loop);
	if (is_written && scales)
		scale_in_head(loop);
	return is_written;
}
