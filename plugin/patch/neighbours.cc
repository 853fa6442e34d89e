/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Holding and interpolating where an element's place follows from the counter alone:
 *
 *	if (y % 2 != 0) {
 *		for (x = 0; x < w; x++)
 *			out[y][x] = out[y - 1][x];
 *		continue;
 *	}
 */
#include "patch/loop.h"

namespace
{

struct plain_store {
	span target;
	std::vector<span> heads; /* of the loops around it */
	size_t anchor;		 /* a token */
	tree type;
};

} // namespace

/* Adds the loops on the way to a token, and returns whether there is nothing else on it. */
static bool find_heads(const std::vector<node> &statements, size_t index, std::vector<span> &heads)
{
	for (const node &one : statements) {
		if (index < one.whole.first || index >= one.whole.end)
			continue;
		if (one.kind == NODE_LOOP)
			heads.push_back({one.whole.first, one.parts[0].whole.first});
		return one.kind == NODE_SIMPLE ||
		       ((one.kind == NODE_LOOP || one.kind == NODE_BLOCK) &&
			find_heads(one.parts, index, heads));
	}
	return false;
}

/* Its target is empty if the cell is filled in any other way. */
static plain_store read_store(const written_loop &loop, const filled_cell &cell)
{
	const passage &code = loop.code;
	const char *counter = loop.count.own.name.c_str();
	const span whole = statement_around(loop, token_of(loop, cell.stores[0]));
	const span argument = stored_argument(loop, cell.stores[0]);
	plain_store store = {
		argument.empty() ? span{whole.first, find_outside_brackets(code, whole, "=")}
				 : argument,
		{},
		whole.first,
		TREE_TYPE(gimple_get_lhs(loop.analysis.body.statements[cell.stores[0]]))};

	if (cell.stores.size() > 1 || store.target.end >= whole.end ||
	    !has_word(code, store.target, counter) || has_word(code, whole, "++ --") ||
	    !find_heads(loop.body, whole.first, store.heads) ||
	    std::any_of(store.heads.begin(), store.heads.end(),
			[&](span head) { return has_word(code, head, counter); }))
		return {};
	return store;
}

/* Whether a skipped iteration runs nothing but those heads, and what is in those stores. */
static bool covers_slice(const written_loop &loop, const std::vector<plain_store> &stores)
{
	for (const auto &[index, statement] : loop.statements) {
		const auto holds = [at = index](span tokens) {
			return tokens.first <= at && at < tokens.end;
		};
		const auto explains = [&](const plain_store &store) {
			return holds(statement_around(loop, store.anchor)) ||
			       std::any_of(store.heads.begin(), store.heads.end(), holds);
		};

		if (loop.analysis.filling.statements[statement] &&
		    holds({loop.body[0].whole.first, loop.body.back().whole.end}) &&
		    std::none_of(stores.begin(), stores.end(), explains))
			return false;
	}
	return true;
}

/* The place as it was DISTANCE iterations ago. */
static std::string earlier(const written_loop &loop, span target, const std::string &distance)
{
	const passage &code = loop.code;
	std::string text;

	for (size_t i = target.first; i < target.end; i++) {
		const bool is_counter =
			code[i] == loop.count.own.name && !is_one_of(code[i - 1], ". ->");
		const bool is_term =
			is_one_of(code[i - 1], "[ ( +") && is_one_of(code[i + 1], "] ) +");
		const std::string moved = code[i] + " - " + distance;

		if (i > target.first && start_of(code, i).column != end_of(code, i - 1).column)
			text += " ";
		text += !is_counter ? code[i] : is_term ? moved : "(" + moved + ")";
	}
	return text;
}

static std::string blend_gap(written_loop &loop, const plain_store &store)
{
	const pf_rate rate = loop.knob.rate;
	const uint32_t period = pf_modulo_period(rate),
		       gap = pf_modulo_keeps_one(rate) ? period - 1 : 1;
	const std::string back = gap == 1 ? "1" : new_name(loop, "back"),
			  whole = std::to_string(gap + 1);
	std::string lines = blend(store.type, earlier(loop, store.target, back),
				  text_of(loop.code, store.target),
				  gap == 1 ? "1" : "(" + whole + " - " + back + ")", whole);

	for (size_t i = store.heads.size(); i-- > 0;)
		lines = text_of(loop.code, store.heads[i]) + "\n" + indented(lines);
	if (gap == 1)
		return lines;
	if (loop.declarations.find(back) == std::string::npos)
		loop.declarations += "int " + back + ";\n";
	return head(loop.out, "for", back + " = 1; " + back + " < " + whole + "; " + back + "++") +
	       "\n" + indented(lines);
}

bool fill_from_neighbours(written_loop &loop, filling_code &lines)
{
	const std::string &counter = loop.count.own.name;
	const bool blends = loop.knob.filling == PF_INTERPOLATE;
	std::vector<plain_store> stores;
	std::string blending;

	if (counted_iteration(loop) != counter || loop.count.steps.size() != 1 ||
	    loop.knob.extrapolate || loop.knob.strategy == PF_TRUNCATE_START ||
	    loop.knob.min_trips ||
	    (blends &&
	     (!loop.instance.empty() || has_word(loop.code, loop.whole.whole, "continue"))))
		return false;
	for (const filled_cell &cell : loop.analysis.filling.cells) {
		stores.push_back(read_store(loop, cell));
		if (stores.back().target.empty())
			return false;
	}
	if (!covers_slice(loop, stores))
		return false;
	for (const plain_store &store : stores) {
		lines.at_anchors.insert({store.anchor, text_of(loop.code, store.target) + " = " +
							       earlier(loop, store.target, "1") +
							       ";\n"});
		if (blends && can_blend(store.type))
			blending += blend_gap(loop, store);
	}
	if (!blending.empty())
		lines.after_kept =
			attach(head(loop.out, "if",
				    counter + " > 0" +
					    (pf_modulo_keeps_one(loop.knob.rate)
						     ? ""
						     : " && " + counter + " % " +
							       std::to_string(pf_modulo_period(
								       loop.knob.rate)) +
							       " == 0")),
			       blending);
	return true;
}
