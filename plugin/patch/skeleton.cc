/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The slice, as copies of the statements that have it: the twin of rewrite/skeleton.cc. */
#include "patch/loop.h"
#include "analysis/effects.h"

namespace
{

struct copier {
	written_loop &loop;
	const std::multimap<size_t, std::string> &at_anchors;
};

} // namespace

static const char inseparable[] =
	"one statement both does its work and moves it on, in a way that cannot be taken apart";

bool is_declaration(const passage &code, const node &statement)
{
	size_t at = statement.whole.first, names = 0;

	if (statement.kind != NODE_SIMPLE || is_one_of(code[at], "return goto throw delete"))
		return false;
	for (; at < statement.whole.end; at++) {
		if (code[at] == "<" && names)
			at = find_word(code, {at, statement.whole.end}, "> >>");
		else if (is_name(code[at]))
			names += code[at - 1] != "::";
		else if (!names || !is_one_of(code[at], "* & ::"))
			break;
	}
	return names >= 2;
}

static bool is_jump(const passage &code, const node &statement)
{
	return is_one_of(code[statement.whole.first], "break continue goto return throw");
}

static bool is_kept(const written_loop &loop, size_t statement)
{
	return loop.knob.filling ? loop.analysis.filling.statements[statement]
				 : loop.analysis.slice.statements[statement];
}

/* An iterator is moved through its address. */
static tree moved_by(const gimple *statement)
{
	if (is_step_operator(statement) && TREE_CODE(gimple_call_arg(statement, 0)) == ADDR_EXPR)
		return TREE_OPERAND(gimple_call_arg(statement, 0), 0);
	return gimple_get_lhs(statement);
}

/* Of "sum += *p++", the "p++". */
static std::string extract_steps(written_loop &loop, span tokens)
{
	const passage &code = loop.code;
	const size_t choice = find_word(code, tokens, "? && ||");
	std::set<std::string> moved;
	std::string lines;

	for (const size_t index : contents_of(loop, tokens).all) {
		const tree target = moved_by(loop.analysis.body.statements[index]);

		if (!is_kept(loop, index) || (target && is_temporary(target)))
			continue;
		if (target && DECL_P(target) && DECL_NAME(target))
			moved.insert(IDENTIFIER_POINTER(DECL_NAME(target)));
		else
			refuse(loop.out.made, inseparable);
	}
	for (const std::string &name : moved) {
		const size_t before = lines.size();

		for (size_t i = tokens.first; i < tokens.end; i++) {
			if (code[i] != name || is_one_of(code[i - 1], ". ->"))
				continue;
			if (i > choice && has_word(code, {i - 1, i + 2}, "++ --"))
				refuse(loop.out.made, inseparable);
			if (is_one_of(code[i + 1], "++ --"))
				lines += name + code[i + 1] + ";\n";
			else if (is_one_of(code[i - 1], "++ --") &&
				 !is_one_of(code[i + 1], "[ . ->"))
				lines += code[i - 1] + name + ";\n";
		}
		if (lines.size() == before)
			refuse(loop.out.made, inseparable);
	}
	return lines;
}

static std::string anchored_in(const copier &state, span tokens)
{
	std::string lines;

	for (auto one = state.at_anchors.lower_bound(tokens.first);
	     one != state.at_anchors.end() && one->first < tokens.end; ++one)
		lines += one->second;
	return lines;
}

static std::string copy_whole(const passage &code, const node &statement)
{
	const bool lacks_end = statement.whole.end == code.tokens.size() &&
			       !is_one_of(code[statement.whole.end - 1], "; }");

	return text_of(code, statement.whole) + (lacks_end ? ";\n" : "\n");
}

static std::string copy_statements(const copier &state, const std::vector<node> &statements,
				   size_t first);

static bool has_mention(const std::string &lines, const std::string &name)
{
	for (size_t at = 0; (at = lines.find(name, at)) != std::string::npos; at++)
		if ((at == 0 || !ISIDNUM(lines[at - 1])) && !ISIDNUM(lines[at + name.size()]))
			return true;
	return false;
}

/* One without code of its own, such as "int t;". */
static bool declares_for(const passage &code, const node &statement, const std::string &lines)
{
	for (size_t i = statement.whole.first + 1; i < statement.whole.end; i++)
		if (is_name(code[i]) && is_one_of(code[i + 1], ", ; = [") &&
		    has_mention(lines, code[i]))
			return true;
	return false;
}

/* An arm in which the loop has no statement lies on the way out of it. */
static std::string copy_arm(const copier &state, const node &arm)
{
	const passage &code = state.loop.code;
	const std::vector<node> statements =
		arm.kind == NODE_BLOCK ? arm.parts : std::vector<node>{arm};
	std::string lines;

	if (!contents_of(state.loop, arm.whole).all.empty())
		return copy_statements(state, statements, 0);
	for (const node &one : statements)
		lines += copy_whole(code, one);
	return lines;
}

/* Of "at_end || cost > best", only the first is tested. */
static std::string kept_condition(written_loop &loop, const node &branch, const contents &found)
{
	const std::vector<span> operands = split(loop.code, branch.head, "||");
	const auto is_tested = [&](size_t test) { return is_kept(loop, test); };
	std::string condition;

	if (!found.has_work && std::all_of(found.tests.begin(), found.tests.end(), is_tested))
		return text_of(loop.code, branch.head);
	for (size_t i = 0; operands.size() == found.tests.size() && i < operands.size(); i++)
		if (is_tested(found.tests[i]) && !contents_of(loop, operands[i]).has_work)
			condition +=
				(condition.empty() ? "" : " || ") + text_of(loop.code, operands[i]);
	if (condition.empty())
		refuse(loop.out.made, inseparable);
	return condition;
}

static std::string copy_branch(const copier &state, const node &branch)
{
	written_loop &loop = state.loop;
	const span top = {branch.whole.first, branch.head.end + 1};
	const contents found = contents_of(loop, top);
	const bool is_tested = std::any_of(found.tests.begin(), found.tests.end(),
					   [&](size_t test) { return is_kept(loop, test); });

	/* The compiler has settled a condition without a test, so the arm that is left has none. */
	if (!is_tested && !(found.tests.empty() && contents_of(loop, branch.whole).has_kept)) {
		if (contents_of(loop, {top.end, branch.whole.end}).has_kept)
			refuse(loop.out.made, inseparable);
		return anchored_in(state, branch.whole) + extract_steps(loop, top);
	}

	const std::string start = head(loop.out, "if", kept_condition(loop, branch, found));
	const std::string first = copy_arm(state, branch.parts[0]);
	const std::string second = branch.parts.size() > 1 ? copy_arm(state, branch.parts[1]) : "";

	if (second.empty())
		return attach(start, first);
	return start + " {\n" + indented(first) + "} else {\n" + indented(second) + "}\n";
}

static std::string copy_inner_loop(const copier &state, const node &inner)
{
	written_loop &loop = state.loop;
	const span top = {inner.whole.first, inner.parts[0].whole.first};

	if (contents_of(loop, top).has_work)
		refuse(loop.out.made, inseparable);
	return attach(text_of(loop.code, top), copy_arm(state, inner.parts[0]));
}

static std::string copy_statement(const copier &state, const node &statement)
{
	written_loop &loop = state.loop;
	const contents found = contents_of(loop, statement.whole);
	const std::string anchored = anchored_in(state, statement.whole);

	if (statement.kind == NODE_LABEL)
		return copy_statement(state, statement.parts[0]);
	if (is_jump(loop.code, statement))
		return copy_whole(loop.code, statement);
	if (statement.kind == NODE_BLOCK) {
		const std::string lines = copy_statements(state, statement.parts, 0);

		return lines.empty() ? "" : "{\n" + indented(lines) + "}\n";
	}
	if (!found.has_kept)
		return anchored;
	if (statement.kind == NODE_IF)
		return copy_branch(state, statement);
	if (statement.kind == NODE_LOOP)
		return copy_inner_loop(state, statement);
	if (!found.has_work)
		return copy_whole(loop.code, statement);
	if (statement.kind != NODE_SIMPLE)
		refuse(loop.out.made, inseparable);
	return anchored + extract_steps(loop, statement.whole);
}

/* From the last to the first, so that a declaration knows whether it is needed. */
static std::string copy_statements(const copier &state, const std::vector<node> &statements,
				   size_t first)
{
	const passage &code = state.loop.code;
	std::string lines;

	for (size_t i = statements.size(); i-- > first;) {
		const node &one = statements[i];
		const contents found = contents_of(state.loop, one.whole);

		if (is_declaration(code, one) && !found.has_kept && !found.has_work &&
		    declares_for(code, one, lines))
			lines = copy_whole(code, one) + lines;
		else
			lines = copy_statement(state, one) + lines;
	}
	return lines;
}

std::string write_skeleton(written_loop &loop, size_t first,
			   const std::multimap<size_t, std::string> &at_anchors)
{
	if (loop.analysis.where->is_shared_work)
		return "";
	if (contents_of(loop, loop.advance).has_work)
		refuse(loop.out.made, "its head does some of its work");
	return copy_statements({loop, at_anchors}, loop.body, first);
}
