/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Extrapolation, with the arithmetic of rewrite/extrapolate.cc. */
#include "patch/loop.h"
#include "patch/spell.h"

/* What the sum's first statement adds to. */
static std::string name_of_sum(const written_loop &loop, const cell &place)
{
	const passage &code = loop.code;
	const span whole = statement_around(loop, token_of(loop, place.definitions[0]));
	const size_t sign = find_outside_brackets(code, whole, "+= -= = ++ --");

	if (DECL_P(place.reference) && DECL_NAME(place.reference))
		return IDENTIFIER_POINTER(DECL_NAME(place.reference));
	if (sign >= whole.end)
		return "";
	return text_of(code, sign == whole.first ? span{sign + 1, whole.end - 1}
						 : span{whole.first, sign});
}

/* Whether it has just been set to 0, in the loop's own block. */
static bool starts_at_zero(const written_loop &loop, const std::string &sum)
{
	const passage &code = loop.code;
	size_t at = loop.whole.whole.first;

	if (has_word(code, loop.setup, sum.c_str()) || !is_in_block(code, at))
		return false;
	while (--at < code.tokens.size() && code[at] != sum)
		if (is_one_of(code[at], "{ } : ("))
			return false;

	const size_t end = find_word(code, {at, loop.whole.whole.first}, "; ,");
	const size_t first = find_word(code, {enclosing_brace(code, at), at}, "static");

	return code[at + 1] == "=" && !is_one_of(code[at - 1], ") else . -> ? &&") && first == at &&
	       is_one_of(text_of(code, {at + 2, end}), "0 0. 0.0 0.f 0.0f 0.0L");
}

/* BEFORE is empty for 0. */
static std::string scale(tree type, const std::string &sum, const std::string &before,
			 const std::string &trips, const std::string &kept)
{
	const std::string added = before.empty() ? sum : "(" + sum + " - " + before + ")";
	const std::string start = sum + " = " + (before.empty() ? "" : before + " + ");
	const std::string wide = "(" + wide_type() + ")";

	if (ISDIGIT(trips[0]) && atol(trips.c_str()) % atol(kept.c_str()) == 0) {
		const std::string factor = std::to_string(atol(trips.c_str()) / atol(kept.c_str()));

		return before.empty() ? sum + " *= " + factor : start + added + " * " + factor;
	}
	if (!INTEGRAL_TYPE_P(type)) {
		const std::string factor = "(double)" + trips + " / " + kept;
		const std::string own = TYPE_MAIN_VARIANT(type) == float_type_node
						? "(float)(" + factor + ")"
						: factor;

		return before.empty() ? sum + " *= " + own : start + added + " * (" + own + ")";
	}
	if (TYPE_PRECISION(type) <= 32)
		return start +
		       (before.empty() ? wide + sum : "(" + wide + sum + " - " + before + ")") +
		       " * " + trips + " / " + kept;
	return start + wide + added + " / " + kept + " * " + trips + " + " + wide + added + " % " +
	       kept + " * " + trips + " / " + kept;
}

/* Returns the variable that keeps what the sum was. */
static std::string note_start(written_loop &loop, size_t index, const std::string &sum,
			      std::string &first_pass)
{
	const cell &place = loop.analysis.flow.cells[index];
	const bool is_variable = DECL_P(place.reference),
		   is_template = loop.analysis.where->function.find('<') != std::string::npos;
	const std::string type = is_variable && is_template ? "decltype(+" + sum + ")"
							    : spell_type(cell_type(place));
	const std::string other =
		loop.analysis.sums.size() == 1 ? "sum" : "sum" + std::to_string(index);
	const std::string before = new_name(loop, (is_variable ? sum : other) + "_before");

	/* A pointer to a sum may be good only where the loop uses it. */
	if (sum.empty() || type.empty() ||
	    (sum.find_first_of("*>[") != std::string::npos &&
	     !on_every_path(loop.analysis.body, place.definitions)))
		refuse(loop.out.made, "one of its sums cannot be read ahead of the loop");
	loop.declarations += type + " " + before + (is_variable ? "" : " = 0") + ";\n";
	(is_variable ? loop.ahead : first_pass) += before + " = " + sum + ";\n";
	loop.starts_ahead |= is_variable && has_word(loop.code, loop.setup, sum.c_str());
	return before;
}

void write_scaling(written_loop &loop, const std::string &trips, const std::string &kept,
		   std::string &first_pass)
{
	const loop_analysis &analysis = loop.analysis;
	std::string lines;

	if (has_word(loop.code, loop.whole.whole, "return goto"))
		refuse(loop.out.made,
		       "a return or a goto would leave it before its sums are scaled");
	for (const size_t index : analysis.sums) {
		const cell &place = analysis.flow.cells[index];
		const std::string sum = name_of_sum(loop, place);
		const bool is_fresh =
			DECL_P(place.reference) && !place.in_memory && starts_at_zero(loop, sum);

		lines += scale(cell_type(place), sum,
			       is_fresh ? "" : note_start(loop, index, sum, first_pass), trips,
			       kept) +
			 ";\n";
	}
	loop.afterwards +=
		ISDIGIT(trips[0])
			? lines
			: attach(head(loop.out, "if", kept + " > 0 && " + kept + " < " + trips),
				 lines);
}
