/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "patch/fortran.h"

static const std::string &line_of(const source_statement &statement, size_t index)
{
	return source_lines(statement.file)[statement.tokens[index].line - 1];
}

static size_t line_limit(const source_statement &statement)
{
	return is_fixed_form(statement.file) ? 72 : 132;
}

static std::string continuation(const source_statement &statement)
{
	return is_fixed_form(statement.file) ? "\n     &    " : " &\n          ";
}

passage as_passage(const source_statement &statement)
{
	return {statement.file, statement.tokens, false};
}

static spot end_of(const token &word)
{
	return {word.line, word.column + static_cast<unsigned>(word.text.size())};
}

std::string text_of(const source_statement &statement, span tokens)
{
	const token_list &all = statement.tokens;
	std::string text;

	for (size_t first = tokens.first, last; first < tokens.end; first = last + 1) {
		for (last = first; last + 1 < tokens.end && all[last + 1].line == all[first].line;)
			last++;
		text += edited_text(statement.file, {all[first].line, all[first].column},
				    end_of(all[last]));
	}
	return text;
}

static std::string in_case_of(const source_statement &model, std::string text)
{
	if (ISUPPER(line_of(model, 0)[model.tokens[0].column - 1]))
		for (char &c : text)
			c = static_cast<char>(TOUPPER(c));
	return text;
}

/* TEXT, which starts after USED columns and has REST more behind it, broken at its blanks. */
static std::string fit(const source_statement &statement, size_t used, const std::string &text,
		       size_t rest)
{
	const std::string next_line = continuation(statement);
	const size_t limit = line_limit(statement) - (is_fixed_form(statement.file) ? 0 : 2);
	std::string fitted;

	for (size_t first = 0, end; first < text.size(); first = end) {
		end = std::min(text.find(' ', first + 1), text.size());
		if (used + end - first + (end == text.size() ? rest : 0) > limit) {
			fitted += next_line;
			used = next_line.size() - next_line.find('\n') - 1;
		}
		fitted += text.substr(first, end - first);
		used += end - first;
	}
	return fitted;
}

void replace(fortran_editor &out, const source_statement &statement, span tokens,
	     const std::string &text)
{
	const token &last = statement.tokens[tokens.end - 1];
	const spot to = end_of(last);
	const spot from = tokens.empty() ? to
					 : spot{statement.tokens[tokens.first].line,
						statement.tokens[tokens.first].column};
	size_t rest = 0;

	for (const token &word : statement.tokens)
		if (word.line == to.line && word.column >= to.column)
			rest = end_of(word).column - to.column;

	/* Other knobs may lengthen the line too. */
	const bool grows = from.line != to.line || text.size() > to.column - from.column;
	const size_t slack = 8;
	const std::string cased = in_case_of(out.model, text);

	out.made.edits.push_back(
		{EDIT_TEXT, "", statement.file, from, to, BEGINS,
		 grows ? fit(statement, from.column - 1, cased, rest + slack) : cased});
}

static std::string margin_of(const source_statement &statement)
{
	std::string margin = line_of(statement, 0).substr(0, statement.tokens[0].column - 1);

	margin.erase(std::min(margin.find_first_not_of(" \t0123456789"), margin.size()));
	std::replace_if(
		margin.begin(), margin.end(), [](char c) { return ISDIGIT(c); }, ' ');
	return margin;
}

static void insert(fortran_editor &out, unsigned number, edit_order order, const std::string &text)
{
	out.made.edits.push_back(
		{EDIT_TEXT, "", out.model.file, {number, 1}, {number, 1}, order, text});
}

/* Above any directive of OpenMP, which belongs to the statement. */
void add_comment(fortran_editor &out, const source_statement &statement, const std::string &what)
{
	const std::string margin = margin_of(statement);
	unsigned number = statement.tokens[0].line;

	while (number > 1 && strcasestr(source_lines(statement.file)[number - 2].c_str(), "$omp"))
		number--;
	insert(out, number, BEGINS,
	       (is_fixed_form(statement.file) ? "C" + margin.substr(!margin.empty())
					      : margin + "! ") +
		       remark_on(out.made, what) + "\n");
}

void insert_lines(fortran_editor &out, const source_statement &level, unsigned number,
		  edit_order order, const std::string &lines)
{
	std::string text;

	for (size_t first = 0, end; first < lines.size(); first = end + 1) {
		std::string margin = margin_of(level);

		for (; lines[first] == '\t'; first++)
			margin += "  ";
		end = lines.find('\n', first);
		text += margin +
			fit(level, margin.size(),
			    in_case_of(out.model, lines.substr(first, end - first)), 0) +
			"\n";
	}
	if (!text.empty())
		insert(out, number, order, text);
}

void patch_fortran_token(change &made, token_ref at, const std::string &text,
			 const std::string &what)
{
	fortran_editor out = {made, *at.statement};

	add_comment(out, *at.statement, what);
	replace(out, *at.statement, {at.index, at.index + 1}, text);
}

void patch_fortran_call(change &made, token_ref name)
{
	const source_statement &call = *name.statement;
	const passage code = as_passage(call);
	const pf_knob &knob = made.wanted.knob;
	const std::string count = fresh_name(made, call.file, "ncalls"),
			  period = std::to_string(knob.count);
	const std::vector<span> arguments = split(code, {3, code.tokens.size() - 1}, ",");
	fortran_editor out = {made, call};

	if (name.index != 1 || code[0] != "call" || knob.scaled_argument > arguments.size() ||
	    line_of(call, 0).find_first_not_of(" \t") + 1 != call.tokens[0].column)
		return refuse(made,
			      "in Fortran, only a call statement by itself can be made less often");
	add_comment(out, call, "Called 1 time in " + period);
	insert_lines(out, call, call.tokens[0].line, BEGINS,
		     "block\ninteger, save :: " + count + " = 0\nif (" + count + " .eq. 0) then\n");
	insert_lines(out, call, call.tokens.back().line + 1, ENDS,
		     "end if\n" + count + " = mod(" + count + " + 1, " + period + ")\nend block\n");
	if (knob.scaled_argument) {
		const span argument = arguments[knob.scaled_argument - 1];

		replace(out, call, argument, "(" + text_of(call, argument) + ") * " + period);
	}
}
