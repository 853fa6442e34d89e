/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The general way, for any loop:
 *
 *	long pass = 0;
 *	while (node) {
 *		if (pass++ % 4 != 0) {
 *			node = node->next;
 *			continue;
 *		}
 *		...
 */
#include "patch/loop.h"
#include "patch/spell.h"

static std::string hexadecimal_literal(uint64_t value)
{
	char text[24];

	snprintf(text, sizeof(text), "0x%" PRIx64 "U", value);
	return text + std::string(wide_type() == "long" ? "L" : "LL");
}

/* As pf_keeps() has it.  A random choice adds a line to AHEAD. */
static std::string skips(written_loop &loop, const std::string &number, std::string &ahead)
{
	const pf_rate rate = loop.knob.rate;
	const uint32_t period = pf_modulo_period(rate);

	if (loop.knob.strategy == PF_MODULO)
		return number + " % " + std::to_string(period) +
		       (pf_modulo_keeps_one(rate) ? " != 0" : " == " + std::to_string(period - 1));
	if (loop.knob.strategy == PF_RANDOM) {
		const std::string draw = new_name(loop, "draw");

		loop.declarations += "unsigned " + wide_type() + " " + draw + ";\n";
		ahead += draw + " = (" + number + " + " + hexadecimal_literal(PF_RANDOM_SEED) +
			 ") * " + hexadecimal_literal(PF_RANDOM_MULTIPLIER_1) + ";\n";
		return "(" + draw + " ^ " + draw + " >> 32) * " +
		       hexadecimal_literal(PF_RANDOM_MULTIPLIER_2) + " < " +
		       hexadecimal_literal(pf_random_threshold(rate));
	}

	const std::string trips = count_trips(loop);
	const std::string dropped = share_of(trips, rate);

	return loop.knob.strategy == PF_TRUNCATE_END ? number + " >= " + trips + " - " + dropped
						     : number + " < " + dropped;
}

static std::string whole_condition(written_loop &loop, const std::string &number,
				   std::string &ahead)
{
	std::string condition = skips(loop, number, ahead);

	if (loop.knob.min_trips)
		condition +=
			" && " + count_trips(loop) + " >= " + std::to_string(loop.knob.min_trips);
	return loop.instance.empty() ? condition : condition + " && " + loop.instance;
}

/* Of "i < n && error > eps", a skipped iteration tests only the first. */
static void spare_work_in_test(written_loop &loop, const std::string &number)
{
	const span top = loop.whole.kind == NODE_DO
				 ? span{loop.whole.parts[0].whole.end, loop.whole.whole.end}
				 : span{loop.whole.whole.first, loop.test.end + 1};
	const index_list tests = contents_of(loop, top).tests;
	const std::vector<span> operands = split(loop.code, loop.test, "&&");

	for (size_t i = 0; !loop.test.empty() && i < tests.size(); i++) {
		std::string ahead;

		if (loop.analysis.slice.statements[tests[i]])
			continue;

		const std::string is_skipped = whole_condition(loop, number, ahead);

		if (tests.size() != operands.size() || loop.whole.kind == NODE_DO || !ahead.empty())
			return refuse(loop.out.made,
				      "part of its condition depends on skipped work");
		surround(loop.out, operands[i], "(" + is_skipped + " || ", ")");
	}
}

/* Those that every iteration runs anyway need no copy. */
static size_t count_leading_statements(const written_loop &loop)
{
	size_t count = 0;

	for (; count + 1 < loop.body.size() && !loop.knob.filling; count++) {
		const node &one = loop.body[count];
		const contents found = contents_of(loop, one.whole);
		const auto is_kept = [&](size_t index) {
			return loop.analysis.slice.statements[index];
		};

		if (found.all.empty() ? !is_declaration(loop.code, one)
				      : !std::all_of(found.all.begin(), found.all.end(), is_kept) ||
						has_word(loop.code, one.whole, "continue") ||
						(loop.whole.kind == NODE_LABEL &&
						 has_word(loop.code, one.whole, "goto")))
			break;
	}
	return count;
}

/* After the last kept iteration nothing is left to do. */
static bool may_leave_early(const written_loop &loop)
{
	const loop_analysis &analysis = loop.analysis;

	if (loop.knob.strategy != PF_TRUNCATE_END || loop.knob.extrapolate || loop.knob.filling ||
	    analysis.strides.empty() || loop.whole.kind != NODE_LOOP || loop.test.empty())
		return false;
	for (size_t i = 0; i < analysis.flow.cells.size(); i++)
		if (analysis.slice.study.is_position[i] && is_read_later(analysis, i))
			return false;
	return true;
}

void add_to_body(written_loop &loop, size_t at, const std::string &first, const std::string &last)
{
	const passage &code = loop.code;
	const span rest = {loop.body[at].whole.first, loop.body.back().whole.end};
	const bool shares_line =
		start_of(code, rest.first).line == start_of(code, loop.whole.whole.first).line;
	const std::string indent = indent_of(code, rest.first) + (shares_line ? loop.out.unit : "");

	if (loop.whole.parts[0].kind != NODE_BLOCK)
		return add_braces(loop.out, loop.whole.whole.first, rest, first, last);
	insert_after(loop.out, rest.first - 1, indent, first);
	insert_after(loop.out, rest.end - 1, indent, last);
}

void write_guard(written_loop &loop)
{
	const size_t at = count_leading_statements(loop);
	const span rest = {loop.body[at].whole.first, loop.body.back().whole.end};
	const bool scales = loop.knob.extrapolate && !loop.analysis.sums.empty();
	const std::string counted = scales ? "" : counted_iteration(loop);
	const std::string number = counted.empty() ? new_name(loop, "pass") : counted;
	filling_code filling = loop.knob.filling ? write_filling(loop) : filling_code();
	std::string ahead;

	if (counted.empty())
		loop.declarations += wide_type() + " " + number + " = 0;\n";
	if (scales) {
		const std::string kept = new_name(loop, "kept");
		std::string first_pass;

		loop.declarations += wide_type() + " " + kept + " = 0;\n";
		write_scaling(loop, number, kept, first_pass);
		if (!first_pass.empty())
			filling.before_kept +=
				attach(head(loop.out, "if", kept + " == 0"), first_pass);
		filling.before_kept += kept + "++;\n";
	}
	spare_work_in_test(loop, number);

	const std::string test =
		head(loop.out, "if",
		     whole_condition(loop, number + (counted.empty() ? "++" : ""), ahead));
	const std::string skeleton = filling.before_skipped +
				     write_skeleton(loop, at, filling.at_anchors) +
				     filling.after_skipped;
	const bool declares =
		std::any_of(loop.body.begin() + static_cast<ptrdiff_t>(at), loop.body.end(),
			    [&](const node &one) { return is_declaration(loop.code, one); });

	if (loop.whole.kind == NODE_LABEL || (declares && declares_first()))
		enclose(loop.out, rest,
			ahead + test + " {\n" +
				indented(skeleton +
					 (loop.whole.kind == NODE_LABEL ? "" : "continue;\n")) +
				"} else {\n" + indented(filling.before_kept),
			filling.after_kept);
	else
		add_to_body(loop, at,
			    ahead +
				    attach(test, may_leave_early(loop) ? "break;\n"
								       : skeleton + "continue;\n") +
				    filling.before_kept,
			    filling.after_kept);
}
