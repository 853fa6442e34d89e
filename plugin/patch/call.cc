/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The knobs on a name: a call that is made every k-th time, and a function's arithmetic. */
#include "analysis/effects.h"
#include "patch/editor.h"
#include "patch/fortran.h"
#include "patch/patch.h"
#include "patch/spell.h"

static source_position position_of(const token_site &site)
{
	const token &word = site.at.statement->tokens[site.at.index];

	return {site.at.statement->file, word.line, word.column};
}

/* With the object or the namespace before its name. */
static size_t start_of_call(const passage &code, size_t at)
{
	while (is_one_of(code[at - 1], ". -> ::")) {
		for (at -= 2; is_one_of(code[at], ") ]"); at--)
			at = matching(code, at);
		if (!is_name(code[at]) || is_one_of(code[at], "return else"))
			return at + 1;
	}
	return at;
}

static bool may_reach(cgraph_node *from, tree function, std::set<cgraph_node *> &seen)
{
	if (!from || !seen.insert(from).second)
		return false;
	for (const cgraph_edge *call = from->callees; call; call = call->next_callee)
		if (may_reach(call->callee, function, seen))
			return true;
	return from->decl == function;
}

/* Such a call may be met again before it has a result. */
static bool may_not_return_first(const gcall *call)
{
	std::set<cgraph_node *> seen;

	return may_reach(cgraph_node::get(gimple_call_fndecl(call)), current_function_decl, seen) ||
	       (gimple_call_lhs(call) && call_effects(call).may_throw && flag_exceptions);
}

/* A call that is left out still has its arguments worked out. */
static bool has_effects(const passage &code, span arguments, const gcall *own)
{
	bool found = has_word(code, arguments, "++ -- = += -= *= /=");

	for_each_statement(cfun, [&](const gimple *statement) {
		const gcall *call = dyn_cast<const gcall *>(statement);

		if (call && call != own &&
		    gimple_lineno(call) >= static_cast<int>(start_of(code, arguments.first).line) &&
		    gimple_lineno(call) <= static_cast<int>(end_of(code, arguments.end).line) &&
		    has_word(code, arguments, callee_name(call)))
			found |= call_effects(call).opaque || call_effects(call).written_arguments;
	});
	return found;
}

static const char *thread_storage()
{
	if (is_one_of(lang_hooks.name + strlen("GNU "), "C89 C99 C++98"))
		return "static __thread ";
	return lang_GNU_CXX() ? "static thread_local " : "static _Thread_local ";
}

static size_t first_on_line(const passage &code, size_t index)
{
	return first_token_from(code.tokens, start_of(code, index).line, 0);
}

static void write_call(editor &out, const gcall *call, size_t name, span arguments)
{
	const passage &code = out.code;
	const std::string period = std::to_string(out.made.wanted.knob.count);
	const span whole = {start_of_call(code, name), arguments.end + 1};
	const size_t block = enclosing_brace(code, whole.first);
	const bool is_exact = may_not_return_first(call);
	const std::string count =
		fresh_name(out.made, code.file, code[name] + (is_exact ? "_wait" : "_calls"));
	const std::string last = gimple_call_lhs(call)
					 ? fresh_name(out.made, code.file, code[name] + "_result")
					 : "";
	const std::string type = spell_type(gimple_call_return_type(call));
	const std::string rewind = count + " = " + std::to_string(out.made.wanted.knob.count - 1);

	if (block >= code.tokens.size() || code[block - 1] == "=" ||
	    (!last.empty() && type.empty()))
		return refuse(out.made,
			      "it is in a macro or a list that has no room for its count");
	insert_after(out, block, indent_of(code, block + 1),
		     thread_storage() + ("unsigned long " + count) + ";\n" +
			     (last.empty() ? "" : thread_storage() + declare(type, last) + ";\n"));
	insert_before(out, std::max(first_on_line(code, whole.first), block + 1),
		      comment(out, "Calls " + code[name] + " 1 time in " + period));
	if (is_exact && !last.empty())
		surround(out, whole, "(" + count + " ? " + count + "-- : (" + last + " = ",
			 ", " + rewind + "), " + last + ")");
	else if (is_exact)
		surround(out, whole, "(void)(" + count + " ? " + count + "-- : (",
			 ", " + rewind + "))");
	else if (!last.empty())
		surround(out, whole,
			 "(" + count + "++ % " + period + " ? " + last + " : (" + last + " = ",
			 "))");
	else if (is_in_block(code, whole.first) && code[whole.end] == ";")
		surround(out, whole,
			 head(out, "if", count + "++ % " + period + " == 0") +
				 (code.is_macro ? " "
						: "\n" + indent_of(code, whole.first) + out.unit),
			 "");
	else
		surround(out, whole, "(" + count + "++ % " + period + " ? (void)0 : (void)", ")");
}

static void patch_c_call(change &made, const gcall *call, const source_position &at)
{
	const passage &code = passage_at(at);
	const size_t name = token_at(code, at),
		     open = find_word(code, {name, code.tokens.size()}, "( ;");
	const span arguments = {open + 1, matching(code, open)};
	const uint32_t scaled = made.wanted.knob.scaled_argument;

	if (code[open] != "(" || arguments.end >= code.tokens.size() ||
	    scaled > split(code, arguments, ",").size())
		return refuse(made, "a macro hides its arguments");
	if (has_effects(code, arguments, call))
		return refuse(made, "its arguments have effects, which must go on");

	editor out = open_editor(made, code, name);

	write_call(out, call, name, arguments);
	if (!scaled)
		return;

	const span argument = split(code, arguments, ",")[scaled - 1];
	const bool is_loose = find_outside_brackets(code, argument, ANY_OPERATOR) < argument.end;

	surround(out, argument, is_loose ? "(" : "",
		 (is_loose ? ") * " : " * ") + std::to_string(made.wanted.knob.count));
}

/* After "#define draw draw_c", the call is written where that macro is used. */
static source_position written_call(const gcall *call, const source_position &name)
{
	const passage &code = passage_at(name);
	const source_position use = position_of(gimple_location(call));
	const passage &user = passage_at(use);
	const size_t at = token_at(user, use) - (user[token_at(user, use)] == "(");

	if (!code.is_macro || code.tokens.size() != 4 || user[at] != code[2])
		return name;
	return {use.file, user.tokens[at].line, user.tokens[at].column};
}

void patch_call(const gcall *call, const token_site &site)
{
	const source_position at =
		lang_GNU_Fortran() ? position_of(site) : written_call(call, position_of(site));
	change made = {*site.levels.at(0), format_place(at)};

	if (lang_GNU_Fortran())
		patch_fortran_call(made, site.at);
	else
		patch_c_call(made, call, at);
	finish(made);
}

/* Behind the ">" that matches the "<" at FIRST. */
static size_t end_of_parameters(const passage &code, size_t first)
{
	int depth = 0;

	do
		depth += (code[first] == "<") - (code[first] == ">") - 2 * (code[first] == ">>");
	while (!code[++first].empty() && depth > 0);
	return first;
}

/* The attribute follows any "template <...>". */
static void patch_c_function(change &made, const source_position &at)
{
	const passage &code = passage_at(at);
	size_t first = token_at(code, at);

	while (first > 0 && !is_one_of(code[first - 1], "; { } :"))
		first--;
	while (code[first] == "template")
		first = end_of_parameters(code, first + 1);
	if (code.is_macro || first >= code.tokens.size() || first_on_line(code, first) != first)
		return refuse(made, "its definition is in a macro, or does not start a line");

	editor out = open_editor(made, code, first);

	insert_before(out, first,
		      comment(out, "Arithmetic in any order") +
			      "#if defined(__GNUC__) && !defined(__clang__)\n"
			      "__attribute__((optimize(\"unsafe-math-optimizations\", "
			      "\"no-math-errno\")))\n"
			      "#endif\n");
}

void patch_function(const token_site &site)
{
	change made = {*site.levels.at(0), format_place(position_of(site))};

	if (lang_GNU_Fortran())
		refuse(made, "Fortran has no way to relax one procedure's arithmetic");
	else
		patch_c_function(made, position_of(site));
	finish(made);
}
