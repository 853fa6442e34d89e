/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Just enough of C and C++ to tell where a statement ends, before preprocessing. */
#include "source/tokens.h"

namespace
{

/* Walks the tokens of one statement, hashing them. */
struct reader {
	const token_list &tokens;
	size_t next;
	size_t directive;
	uint64_t hash;
	bool body_follows;
	bool is_reworded;
	size_t last;
};

} // namespace

/* The next token, or "" at the end of the file or of the macro. */
static const std::string &peek(reader &text)
{
	static const std::string none;

	for (; !text.directive && text.next < text.tokens.size(); text.next++) {
		const token &next = text.tokens[text.next];

		if (!next.directive)
			break;
		text.is_reworded |= next.directive == text.next && next.text != "pragma";
	}
	if (text.next == text.tokens.size() || text.tokens[text.next].directive != text.directive)
		return none;
	return text.tokens[text.next].text;
}

static const std::string &take(reader &text)
{
	const std::string &word = peek(text);

	if (!word.empty()) {
		text.hash = extend_hash(text.hash, word);
		text.is_reworded |=
			word == "_Pragma" || (word.compare(0, 2, "__") == 0 && ISUPPER(word[2]));
		text.last = text.next++;
	}
	return word;
}

static void take_brackets(reader &text, const char *opening, const char *closing)
{
	for (int depth = 0; peek(text) == opening || depth;) {
		const std::string &word = take(text);

		if (word.empty()) {
			text.body_follows = true;
			return;
		}
		depth += (word == opening) - (word == closing);
		if (!depth)
			return;
	}
}

/* Up to a semicolon, or through the braces after a macro that stands for a loop's head. */
static void take_simple_statement(reader &text)
{
	while (!peek(text).empty() && peek(text) != "}") {
		if (peek(text) == "{")
			return take_brackets(text, "{", "}");
		if (peek(text) == "(")
			take_brackets(text, "(", ")");
		else if (take(text) == ";")
			return;
	}
}

static void take_statement(reader &text)
{
	const std::string &first = peek(text);

	if (first.empty()) {
		text.body_follows = true;
	} else if (first == "for" || first == "while" || first == "switch" || first == "if") {
		take(text);
		take_brackets(text, "(", ")");
		take_statement(text);
		if (first == "if" && peek(text) == "else") {
			take(text);
			take_statement(text);
		}
	} else if (first == "do") {
		take(text);
		take_statement(text);
		take_simple_statement(text);
	} else {
		take_simple_statement(text);
	}
}

static bool is_label(const token_list &tokens, size_t index)
{
	return index + 2 < tokens.size() && tokens[index + 1].text == ":" &&
	       tokens[index + 2].text != ":";
}

/* A loop made of a label runs to the first jump back, or to the end of its block. */
static void take_goto_loop(reader &text)
{
	const std::string &label = take(text);

	for (int depth = 0; depth >= 0 && !peek(text).empty();) {
		const std::string &word = take(text);

		if (word == "goto" && take(text) == label)
			return;
		depth += (word == "{") - (word == "}");
	}
}

static bool line_has_keyword(const token_list &tokens, size_t index)
{
	const unsigned line = tokens[index].line;

	while (index && tokens[index - 1].line == line)
		index--;
	for (; index < tokens.size() && tokens[index].line == line; index++)
		if (is_loop_keyword(tokens[index].text))
			return true;
	return false;
}

/* A message may be in several strings, or in one. */
static uint64_t hash_unworded(const token_list &tokens, size_t first, size_t last)
{
	uint64_t hash = EMPTY_HASH;

	for (size_t i = first; i <= last; i++)
		if (tokens[i].directive == tokens[first].directive && tokens[i].text[0] != '"')
			hash = extend_hash(hash, tokens[i].text);
	return hash;
}

loop_text c_loop_text(const token_list &tokens, size_t start)
{
	reader text = {tokens, start, tokens[start].directive, EMPTY_HASH, false, false, start};
	loop_text found = {};

	if (is_label(tokens, start))
		take_goto_loop(text);
	else
		take_statement(text);
	found.hash = text.hash;
	found.unworded = hash_unworded(tokens, start, text.last);
	if (text.directive && text.directive + 1 < start) {
		found.macro = tokens[text.directive + 1].text;
		found.body_follows = text.body_follows;
	}
	found.lacks_keyword = !line_has_keyword(tokens, start);
	found.is_reworded = text.is_reworded;
	found.last_line = tokens[text.last].line;
	found.last_column = tokens[text.last].column;
	return found;
}

loop_text c_loop_text(const source_position &position)
{
	const token_list &tokens = source_tokens(position.file);
	const size_t start = first_token_from(tokens, position.line, position.column);

	if (start == tokens.size() || tokens[start].line != position.line)
		return {};
	return c_loop_text(tokens, start);
}

uint64_t c_macro_use_hash(const source_position &position)
{
	const token_list &tokens = source_tokens(position.file);
	const size_t start = first_token_from(tokens, position.line, position.column);
	reader text = {tokens, start, 0, EMPTY_HASH, false, false, start};

	take(text);
	take_brackets(text, "(", ")");
	return text.hash;
}

std::vector<source_position> c_statement_starts(const std::string &file)
{
	const token_list &tokens = source_tokens(file);
	std::vector<source_position> starts;

	for (size_t i = 1; i < tokens.size(); i++) {
		const token &before = tokens[i - 1], &here = tokens[i];
		const bool follows_break =
			before.line != here.line || strchr(";{})", before.text[0]);

		if (is_loop_keyword(here.text) || (follows_break && ISIDST(here.text[0])))
			starts.push_back({file, here.line, here.column});
	}
	return starts;
}

bool step_back_to_keyword(source_position &position)
{
	const token_list &tokens = source_tokens(position.file);
	const size_t here = first_token_from(tokens, position.line, position.column);

	if (here == 0 || here == tokens.size() ||
	    (tokens[here - 1].text != "do" && tokens[here - 1].text != "while"))
		return false;
	position.line = tokens[here - 1].line;
	position.column = tokens[here - 1].column;
	return true;
}

source_position c_directed_loop(const source_position &position)
{
	const token_list &tokens = source_tokens(position.file);

	for (size_t i = first_token_from(tokens, position.line, position.column); i < tokens.size();
	     i++) {
		const size_t directive = tokens[i].directive;

		if (tokens[i].text == "for" && (!directive || tokens[directive].text != "pragma"))
			return {position.file, tokens[i].line, tokens[i].column};
	}
	return position;
}
