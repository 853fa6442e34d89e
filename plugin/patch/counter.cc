/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads a plain counter from a loop's head. */
#include "patch/counter.h"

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

long literal(const passage &code, span tokens)
{
	const std::string text = text_of(code, tokens);

	if (text.empty() || text.size() > 9 || (text[0] == '0' && text.size() > 1) ||
	    text.find_first_not_of("0123456789") != std::string::npos)
		return -1;
	return atol(text.c_str());
}

long amount_of(const passage &code, const step &one)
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

tree counter_type(const written_loop &loop)
{
	const size_t index = loop.count.own.cell;

	return index == NO_INDEX ? integer_type_node : cell_type(loop.analysis.flow.cells[index]);
}

bool counts_up_from_zero(const written_loop &loop)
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
