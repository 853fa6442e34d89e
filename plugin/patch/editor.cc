/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "patch/editor.h"
#include "source/statements.h"

const char ANY_OPERATOR[] = "+ - * / % << >> < > <= >= == != & ^ | && || ? , = += -=";
const char LOOSER_THAN_AND[] = "|| ? , = += -= *= /= %= &= |= ^= <<= >>=";

spot start_of(const passage &code, size_t index)
{
	const token &word = code.tokens[std::min(index, code.tokens.size() - 1)];

	return {word.line, word.column};
}

spot end_of(const passage &code, size_t index)
{
	const token &word = code.tokens[std::min(index, code.tokens.size() - 1)];

	return {word.line, word.column + static_cast<unsigned>(word.text.size())};
}

static const std::string &line_of(const passage &code, unsigned number)
{
	return source_lines(code.file)[number - 1];
}

static std::string indent_in(const std::string &line)
{
	return line.substr(0, line.find_first_not_of(" \t"));
}

std::string indent_of(const passage &code, size_t index)
{
	return indent_in(line_of(code, start_of(code, index).line));
}

static bool starts_line(const passage &code, size_t index)
{
	return index == 0 || start_of(code, index - 1).line != start_of(code, index).line;
}

static std::string gap_before(const passage &code, size_t index)
{
	return start_of(code, index).column > end_of(code, index - 1).column ? " " : "";
}

/* From the nearest line that stands deeper than the one before it, after a head or a brace. */
static std::string find_unit(const passage &code, size_t near)
{
	const size_t count = code.tokens.size();

	for (size_t step = 1; step < count; step++) {
		const size_t i = (near + step) % count;

		if (i == 0 || !starts_line(code, i) || !is_one_of(code[i - 1], "{ )"))
			continue;

		const std::string outer = indent_of(code, i - 1), inner = indent_of(code, i);

		if (inner.size() > outer.size() && inner.compare(0, outer.size(), outer) == 0)
			return inner.substr(outer.size());
	}
	return indent_of(code, near).find('\t') == std::string::npos ? "    " : "\t";
}

editor open_editor(change &made, const passage &code, size_t near)
{
	editor out = {made, code, find_unit(code, near), " ", "", false};
	const passage &file = passage_at({code.file, UINT_MAX, 0});
	int padded = 0, gapped = 0, alone = 0;

	for (const passage *text : {&code, &file}) {
		for (size_t i = 0; i + 2 < text->tokens.size(); i++) {
			if (!is_one_of((*text)[i], "if for while") || (*text)[i + 1] != "(")
				continue;

			const size_t after = matching(*text, i + 1) + 1;

			gapped += gap_before(*text, i + 1).empty() ? -1 : 1;
			padded += gap_before(*text, i + 2).empty() ? -1 : 1;
			if ((*text)[after] == "{")
				alone += starts_line(*text, after) ? 1 : -1;
		}
	}
	out.gap = gapped < 0 ? "" : " ";
	out.padding = padded > 0 ? " " : "";
	out.braces_stand_alone = alone > 0;
	return out;
}

std::string text_of(const passage &code, span tokens)
{
	std::string text;

	tokens.end = std::min(tokens.end, code.tokens.size());
	for (size_t first = tokens.first, last; first < tokens.end; first = last + 1) {
		for (last = first; last + 1 < tokens.end && !starts_line(code, last + 1);)
			last++;
		text += (text.empty() ? "" : " ") +
			edited_text(code.file, start_of(code, first), end_of(code, last));
	}
	return text;
}

/* As after "#define CELLS ROWS + 2". */
static bool is_bare_formula(const std::string &name)
{
	for (const std::string &file : own_files())
		for (const source_statement &one : statements_of(file))
			if (text_of(one, 1) == "define" && text_of(one, 2) == name &&
			    !one.in_function_macro &&
			    find_outside_brackets({file, one.tokens, true}, {4, one.tokens.size()},
						  ANY_OPERATOR) < one.tokens.size() &&
			    (text_of(one, 3) != "(" || one.tokens.back().text != ")"))
				return true;
	return false;
}

std::string operand(const passage &code, span tokens, const char *operators)
{
	const std::string text = text_of(code, tokens);

	return find_outside_brackets(code, tokens, operators) < tokens.end || is_bare_formula(text)
		       ? "(" + text + ")"
		       : text;
}

std::string head(const editor &out, const char *keyword, const std::string &condition)
{
	return keyword + out.gap + "(" + out.padding + condition + out.padding + ")";
}

std::string indented(const std::string &lines)
{
	std::string deeper;

	for (size_t i = 0; i < lines.size(); i++)
		deeper += std::string(i == 0 || lines[i - 1] == '\n' ? "\t" : "") + lines[i];
	return deeper;
}

std::string attach(const std::string &start, const std::string &lines)
{
	if (std::count(lines.begin(), lines.end(), '\n') == 1 && lines.find("if") != 0)
		return start + "\n" + indented(lines);
	return start + " {\n" + indented(lines) + "}\n";
}

std::string comment(const editor &out, const std::string &what)
{
	return "/* " + remark_on(out.made, what) + " */\n";
}

static std::string line_break(const editor &out)
{
	return out.code.is_macro ? " \\\n" : "\n";
}

/* Each of LINES after a line break.  A "{" that ends one moves down if the file's do. */
static std::string lay_out(const editor &out, const std::string &indent, const std::string &lines)
{
	std::string text;

	for (size_t first = 0, end; first < lines.size(); first = end + 1) {
		std::string margin = line_break(out) + indent;

		for (; lines[first] == '\t'; first++)
			margin += out.unit;
		end = std::min(lines.find('\n', first), lines.size());

		std::string line = lines.substr(first, end - first);

		if (out.braces_stand_alone && line.size() > 2 &&
		    line.substr(line.size() - 2) == " {")
			line.replace(line.size() - 2, 1, margin);
		if (out.braces_stand_alone && line.compare(0, 6, "} else") == 0)
			line.replace(1, 1, margin);
		text += margin + line;
	}
	return text;
}

static void add(editor &out, edit_role role, spot from, spot to, edit_order order,
		const std::string &text)
{
	out.made.edits.push_back({role, out.made.context, out.code.file, from, to, order, text});
}

static void insert(editor &out, spot at, edit_order order, const std::string &text)
{
	if (!text.empty())
		add(out, EDIT_TEXT, at, at, order, text);
}

void replace(editor &out, span tokens, const std::string &text, edit_role role)
{
	add(out, role, start_of(out.code, tokens.first), end_of(out.code, tokens.end - 1), BEGINS,
	    text);
}

void surround(editor &out, span tokens, const std::string &before, const std::string &after)
{
	insert(out, start_of(out.code, tokens.first), BEGINS, before);
	insert(out, end_of(out.code, tokens.end - 1), ENDS, after);
}

static bool is_pragma(const std::string &line)
{
	const size_t hash = line.find_first_not_of(" \t");

	return hash != std::string::npos && line[hash] == '#' &&
	       line.compare(std::min(line.find_first_not_of(" \t", hash + 1), line.size()), 6,
			    "pragma") == 0;
}

/* The line of the first pragma between a token and the one before it, or 0. */
static unsigned first_pragma(const passage &code, size_t index)
{
	const unsigned own = start_of(code, index).line;
	unsigned found = 0;

	for (unsigned line = own - 1; index && line > start_of(code, index - 1).line; line--) {
		const std::string &text = line_of(code, line);

		if (is_pragma(text))
			found = line;
		else if (text.find('#') != std::string::npos && !found)
			break;
	}
	return found;
}

/* Leaves the statement on a line of its own, DEEPER than it was. */
static void insert_ahead(editor &out, size_t first, const std::string &lines,
			 const std::string &deeper)
{
	const std::string indent = indent_of(out.code, first);
	const std::string text = lay_out(out, indent, lines).substr(line_break(out).size());
	const unsigned pragma = first_pragma(out.code, first);

	if (pragma) {
		insert(out, {pragma, 1}, BEGINS, text + "\n");
		insert(out, start_of(out.code, first), BEGINS, deeper);
	} else {
		insert(out, start_of(out.code, first), BEGINS,
		       text.substr(indent.size()) + line_break(out) + indent + deeper);
	}
}

void insert_before(editor &out, size_t first, const std::string &lines)
{
	if (!lines.empty())
		insert_ahead(out, first, lines, "");
}

/* A comment that ends the token's line stays with it. */
static spot behind(const passage &code, size_t index)
{
	const spot end = end_of(code, index);
	const std::string &line = line_of(code, end.line);
	const size_t opening = line.rfind("/*");

	if (code.is_macro || (index + 1 < code.tokens.size() && !starts_line(code, index + 1)) ||
	    (opening != std::string::npos && line.find("*/", opening) == std::string::npos))
		return end;
	return {end.line, static_cast<unsigned>(line.size() + 1)};
}

void insert_after(editor &out, size_t last, const std::string &indent, const std::string &lines)
{
	const size_t next = last + 1;

	if (lines.empty())
		return;
	insert(out, behind(out.code, last), ENDS, lay_out(out, indent, lines));
	if (out.code[last] == "{" && next < out.code.tokens.size() && !starts_line(out.code, next))
		add(out, EDIT_TEXT, end_of(out.code, last), start_of(out.code, next), BEGINS,
		    line_break(out) + indent);
}

/* A macro may leave its last ";" to its user. */
static void terminate(editor &out, size_t last)
{
	if (!is_one_of(out.code[last], "; }"))
		insert(out, end_of(out.code, last), ENDS, ";");
}

void enclose(editor &out, span statements, const std::string &opening, const std::string &closing)
{
	const size_t last = statements.end - 1;
	const spot first = start_of(out.code, statements.first), end = behind(out.code, last);

	insert_ahead(out, statements.first, opening, out.unit);
	add(out, EDIT_INDENT, first, first, BEGINS, out.unit);
	terminate(out, last);
	add(out, EDIT_DEDENT, end, end, ENDS, "");
	insert(out, end, ENDS,
	       lay_out(out, indent_of(out.code, statements.first), indented(closing) + "}\n"));
}

void add_braces(editor &out, size_t owner, span body, const std::string &first,
		const std::string &last)
{
	const passage &code = out.code;
	const std::string indent = indent_of(code, owner);
	const size_t before = body.first - 1;

	if (out.braces_stand_alone)
		insert(out, behind(code, before), BEGINS, lay_out(out, indent, "{\n"));
	else
		insert(out, end_of(code, before), BEGINS, " {");
	insert(out, behind(code, before), BEGINS, lay_out(out, indent, indented(first)));
	if (!starts_line(code, body.first))
		add(out, EDIT_TEXT, end_of(code, before), start_of(code, body.first), BEGINS,
		    line_break(out) + indent + out.unit);
	terminate(out, body.end - 1);
	insert(out, behind(code, body.end - 1), ENDS, lay_out(out, indent, indented(last) + "}\n"));
}

size_t owner_of(const passage &code, size_t first)
{
	return code[first - 1] == ")" ? matching(code, first - 1) : first - 1;
}

bool is_in_block(const passage &code, size_t first)
{
	return is_one_of(code[first - 1], "; { }") &&
	       enclosing_brace(code, first) < code.tokens.size();
}

bool declares_first()
{
	return strcmp(lang_hooks.name, "GNU C89") == 0 ||
	       (lang_GNU_C() && global_options.x_warn_declaration_after_statement > 0);
}
