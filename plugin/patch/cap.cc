/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A cap joins the test of the exit that analysis/cap.cc has chosen. */
#include "patch/loop.h"
#include "patch/spell.h"

/* The "if" whose head has a token, or NULL. */
static const node *find_branch(const std::vector<node> &statements, size_t index)
{
	for (const node &one : statements)
		if (one.whole.first <= index && index < one.whole.end)
			return one.kind == NODE_IF && index <= one.head.end
				       ? &one
				       : find_branch(one.parts, index);
	return NULL;
}

static void join(written_loop &loop, span test, const char *looser, const std::string &more)
{
	/* A lone name may be a macro. */
	const bool is_loose = find_outside_brackets(loop.code, test, looser) < test.end ||
			      (test.end == test.first + 1 && ISUPPER(loop.code[test.first][0]));

	surround(loop.out, test, is_loose ? "(" : "", (is_loose ? ")" : "") + more);
}

/* Whether ARM ends in a jump that leaves the loop. */
static bool leaves(const written_loop &loop, const node &arm)
{
	const node &last = arm.kind == NODE_BLOCK && !arm.parts.empty() ? arm.parts.back() : arm;
	const size_t first = last.whole.first;

	return is_one_of(loop.code[first], "break return goto") &&
	       loop.code[first + 1] != loop.code[loop.whole.whole.first];
}

void write_cap(written_loop &loop)
{
	const loop_cap &cap = loop.analysis.cap;
	const size_t test = token_of(loop, loop.analysis.body.exits[cap.exit].statement);
	const node *branch = find_branch(loop.body, test);
	const bool is_own = test != NO_INDEX &&
			    (test < loop.body[0].whole.first || test >= loop.body.back().whole.end);
	const std::string most = std::to_string(loop.knob.count);
	std::string number =
		is_own && loop.count.own.name == counted_iteration(loop) ? loop.count.own.name : "";

	if (is_own ? loop.test.empty() && (!cap.leads || loop.whole.kind != NODE_LOOP) : !branch)
		return refuse(loop.out.made, "its test is in a macro, or is the compiler's own");
	if (number.empty()) {
		const std::string pass = new_name(loop, "pass");

		loop.declarations += wide_type() + " " + pass + " = 0;\n";
		number = cap.leads ? pass + "++" : "++" + pass;
	}
	if (is_own && loop.test.empty())
		add_to_body(
			loop, 0,
			attach(head(loop.out, "if", either(loop, number + " >= " + most, "false")),
			       "break;\n"),
			"");
	else if (!is_own && leaves(loop, branch->parts[0]))
		join(loop, branch->head, "? , = &&",
		     " || " + either(loop, number + " >= " + most, "false"));
	else
		join(loop, is_own ? loop.test : branch->head, LOOSER_THAN_AND,
		     " && " + either(loop, number + " < " + most, "true"));
}
