/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Holding and interpolating, as rewrite/fill.cc does, for rows that are filled upwards:
 *
 *	if (skipped) {
 *		if (held)
 *			out[i] = *held;
 *		continue;
 *	}
 *	held = &out[i];
 *	out[i] = f(i);
 */
#include "patch/loop.h"
#include "patch/spell.h"

namespace
{

struct holder {
	written_loop &loop;
	filling_code &lines;
	const filled_cell &cell;
	tree type;
	std::string pointer; /* its type */
	std::string held;    /* what the last kept iteration stored first, */
	std::string end;     /* and in a row, last */
	std::string suffix;  /* of this cell's names */
};

} // namespace

static std::string name_for(holder &state, const char *base)
{
	return new_name(state.loop, base + state.suffix);
}

static std::string when(const holder &state, const std::string &condition, const std::string &line)
{
	return head(state.loop.out, "if", condition) + "\n\t" + line + "\n";
}

static span target_of(written_loop &loop, size_t store)
{
	const span whole = statement_around(loop, token_of(loop, store));
	const size_t sign = find_outside_brackets(loop.code, whole, "= += -= *= /= |= &= ^=");
	const span argument = stored_argument(loop, store);

	if (!argument.empty())
		return argument;
	if (sign >= whole.end)
		refuse(loop.out.made, "it stores through a macro or a call");
	return {whole.first, std::min(sign, whole.end)};
}

/* The skeleton makes the steps in "*out++" by itself. */
static std::string place_of(written_loop &loop, span target)
{
	std::string text;

	for (size_t first = target.first, step; first < target.end; first = step + 1) {
		step = find_word(loop.code, {first, target.end}, "++ --");
		if (step < target.end && !is_name(loop.code[step - 1]))
			refuse(loop.out.made, "it steps a pointer before it stores through it");
		text += text_of(loop.code, {first, step});
	}
	return text;
}

static std::string address_of(const std::string &place)
{
	return place[0] == '*' ? place.substr(1) : "&" + place;
}

static void note_stores(holder &state)
{
	written_loop &loop = state.loop;

	for (const size_t store : state.cell.stores) {
		const span target = target_of(loop, store),
			   whole = statement_around(loop, target.first);

		if (target.empty())
			continue;

		const std::string address = address_of(place_of(loop, target));
		const std::string lines =
			state.cell.is_row ? state.end + " = " + address + ";\n" +
						    when(state, "!" + state.held,
							 state.held + " = " + state.end + ";")
					  : state.held + " = " + address + ";\n";

		if (is_in_block(loop.code, whole.first) || whole.first == loop.body[0].whole.first)
			insert_before(loop.out, whole.first, lines);
		else
			add_braces(loop.out, owner_of(loop.code, whole.first), whole, lines, "");
	}
}

bool can_blend(tree type)
{
	return TREE_CODE(type) == INTEGER_TYPE || SCALAR_FLOAT_TYPE_P(type);
}

std::string blend(tree type, const std::string &held, const std::string &kept,
		  const std::string &part, const std::string &whole)
{
	const std::string cast = FLOAT_TYPE_P(type) || TYPE_PRECISION(type) < 32 ? ""
				 : TYPE_PRECISION(type) < 64 ? "(" + wide_type() + ")"
							     : "(long double)";
	const std::string step = "(" + cast + kept + " - " + held + ")" +
				 (part == "1" ? "" : " * " + part) + " / " + whole;

	return held +
	       " += " + (cast == "(long double)" ? "(" + wide_type() + ")(" + step + ")" : step) +
	       ";\n";
}

static void interpolate(holder &state, const std::string &first, const std::string &last,
			const std::string &stride, std::string &at_anchor)
{
	written_loop &loop = state.loop;
	const pf_rate rate = loop.knob.rate;
	const std::string gap = name_for(state, "gap"), length = name_for(state, "gap_length"),
			  index = name_for(state, "between"), at = name_for(state, "element"),
			  extent = name_for(state, "gap_extent");
	const std::string longest =
		std::to_string(pf_modulo_keeps_one(rate) ? pf_modulo_period(rate) - 1 : 1);
	const std::string part = "(" + index + " + 1)", whole = "(" + length + " + 1)";
	const std::string each =
		head(loop.out, "for",
		     index + " = 0; " + index + " < " + length + "; " + index + "++") +
		"\n";
	const std::string entry = gap + "[" + index + "]";
	const std::string has_room = state.held + " && " + length + " < " + longest;

	if (has_word(loop.code, loop.whole.whole, "continue"))
		refuse(loop.out.made, "a continue would pass the code that interpolates");
	loop.declarations += state.pointer + gap + "[" + longest + "];\nint " + length +
			     " = 0;\nint " + index + ";\n";
	if (!state.cell.is_row) {
		at_anchor += when(state, has_room, gap + "[" + length + "++] = " + first + ";");
		state.lines.after_kept += each + indented(blend(state.type, "*" + entry,
								"*" + state.held, part, whole));
	} else {
		const std::string own = state.end + " - " + state.held;

		loop.declarations +=
			wide_type() + " " + at + ";\n" + wide_type() + " " + extent + " = 0;\n";
		state.lines.after_skipped += when(
			state,
			has_room + " && " + first + " && " + last + " - " + first + " == " + own,
			gap + "[" + length + "++] = " + first + ", " + extent + " = " + own + ";");
		state.lines.after_kept +=
			head(loop.out, "if", state.held + " && " + own + " == " + extent) + "\n" +
			indented(each + indented(head(loop.out, "for",
						      at + " = 0; " + at + " <= " + extent + "; " +
							      at + " += " + stride) +
						 "\n" +
						 indented(blend(state.type, entry + "[" + at + "]",
								state.held + "[" + at + "]", part,
								whole))));
	}
	state.lines.after_kept += length + " = 0;\n";
}

static void fill_cell(holder &state)
{
	written_loop &loop = state.loop;
	const std::string place = place_of(loop, target_of(loop, state.cell.stores[0]));
	const bool blends = loop.knob.filling == PF_INTERPOLATE && can_blend(state.type);
	std::string at_anchor, first = address_of(place), last, stride;

	loop.declarations += state.pointer + state.held + " = 0;\n";
	if (state.cell.is_row) {
		first = name_for(state, "row");
		last = name_for(state, "to");
		loop.declarations += state.pointer + state.end + " = 0;\n";
		state.lines.before_kept += state.held + " = 0;\n";
		state.lines.before_skipped += state.pointer + first + " = 0, *" + last + " = 0;\n";
		if (blends) {
			stride = name_for(state, "spacing");
			loop.declarations += wide_type() + " " + stride + " = 1;\n";
			at_anchor = when(state, first + " && " + address_of(place) + " > " + last,
					 stride + " = " + address_of(place) + " - " + last + ";");
		}
		at_anchor += last + " = " + address_of(place) + ";\n" +
			     when(state, "!" + first, first + " = " + last + ";") +
			     when(state, state.held,
				  "*" + last + " = " + last + " - " + first + " < " + state.end +
					  " - " + state.held + " ? " + state.held + "[" + last +
					  " - " + first + "] : *" + state.end + ";");
	} else {
		at_anchor = when(state, state.held, place + " = *" + state.held + ";");
	}
	if (blends)
		interpolate(state, first, last, stride, at_anchor);
	state.lines.at_anchors.insert({token_of(loop, state.cell.anchor), at_anchor});
	note_stores(state);
}

static size_t cells_filled_in(const written_loop &loop, span tokens)
{
	size_t count = 0;

	for (const filled_cell &cell : loop.analysis.filling.cells) {
		const size_t index = token_of(loop, cell.stores[0]);

		count += tokens.first <= index && index < tokens.end;
	}
	return count;
}

/* As in "COPY(to, from);".  It can hold with the same words; the proof shows whether they copy. */
static bool fill_by_copy(holder &state)
{
	written_loop &loop = state.loop;
	const passage &code = loop.code;
	const span whole = statement_around(loop, token_of(loop, state.cell.stores[0]));
	const std::vector<span> arguments = split(code, {whole.first + 2, whole.end - 2}, ",");

	if (whole.empty() || code[whole.first + 1] != "(" ||
	    matching(code, whole.first + 1) != whole.end - 2 || arguments.size() < 2 ||
	    state.cell.is_row || state.cell.stores.size() > 1 || has_word(code, whole, "++ --") ||
	    !is_in_block(code, whole.first) || cells_filled_in(loop, whole) > 1 ||
	    !stored_argument(loop, state.cell.stores[0]).empty())
		return false;

	const std::string target = text_of(code, arguments[0]);

	loop.declarations += "void *" + state.held + " = 0;\n";
	insert_before(loop.out, whole.first, state.held + " = " + target + ";\n");
	state.lines.at_anchors.insert(
		{whole.first,
		 when(state, state.held,
		      code[whole.first] + "(" + loop.out.padding + target + ", " + state.held +
			      (arguments.size() > 2 ? text_of(code, {arguments[1].end, whole.end})
						    : loop.out.padding + ");"))});
	return true;
}

filling_code write_filling(written_loop &loop)
{
	const std::vector<filled_cell> &cells = loop.analysis.filling.cells;
	filling_code lines;

	if (fill_from_neighbours(loop, lines))
		return lines;
	for (size_t i = 0; i < cells.size(); i++) {
		const tree type = TREE_TYPE(
			gimple_get_lhs(loop.analysis.body.statements[cells[i].stores[0]]));
		const std::string suffix = cells.size() > 1 ? "_" + std::to_string(i + 1) : "";
		holder state = {loop, lines, cells[i], type, spell_type(type) + " *",
				"",   "",    suffix};

		state.held = name_for(state, "held");
		state.end = name_for(state, "held_end");
		if (fill_by_copy(state))
			continue;
		if (spell_type(type).empty())
			refuse(loop.out.made, "the type of what it stores has no name");
		fill_cell(state);
	}
	return lines;
}
