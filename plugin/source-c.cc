/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Just enough of C and C++ to tell where a statement ends, before preprocessing. */
#include "source.h"

namespace
{

struct token {
	std::string text;
	unsigned line;
	unsigned column;
	size_t directive; /* one more than the index of its directive's "#"; 0 outside any */
};

typedef std::vector<token> token_list;

struct lexer {
	token_list tokens;
	std::string awaited; /* the end of the comment or raw string that is open */
	size_t directive;
};

/* Walks the tokens of one statement, hashing them. */
struct reader {
	const token_list &tokens;
	size_t next;
	size_t directive;
	uint64_t hash;
	bool body_follows;
};

} // namespace

static bool is_word_char(char c)
{
	return ISIDNUM(c) || c == '$' || (c & 0x80);
}

static size_t token_end(const std::string &line, size_t start)
{
	const char first = line[start];
	size_t end = start + 1;

	if (first == '"' || first == '\'') {
		while (end < line.size() && line[end] != first)
			end += line[end] == '\\' ? 2 : 1;
		return std::min(end + 1, line.size());
	}
	while (is_word_char(first) && end < line.size() &&
	       (is_word_char(line[end]) || (ISDIGIT(first) && line[end] == '\'')))
		end++;
	return end;
}

static void lex_line(lexer &state, const std::string &line, unsigned number)
{
	const size_t last = line.find_last_not_of(" \t");
	const bool continued = last != std::string::npos && line[last] == '\\';
	bool first = true;

	for (size_t at = 0; at < line.size();) {
		if (!state.awaited.empty()) {
			at = line.find(state.awaited, at);
			if (at == std::string::npos)
				break;
			at += state.awaited.size();
			state.awaited.clear();
		} else if (ISSPACE(line[at]) || line[at] == '\\') {
			at++;
		} else if (line.compare(at, 2, "//") == 0) {
			break;
		} else if (line.compare(at, 2, "/*") == 0) {
			state.awaited = "*/";
			at += 2;
		} else if (line[at] == '"' && at && line[at - 1] == 'R' &&
			   line.find('(', at) != std::string::npos) {
			state.awaited =
				")" + line.substr(at + 1, line.find('(', at) - at - 1) + "\"";
		} else {
			const size_t end = token_end(line, at);

			if (first && line[at] == '#' && !state.directive)
				state.directive = state.tokens.size() + 1;
			state.tokens.push_back({line.substr(at, end - at), number,
						static_cast<unsigned>(at + 1), state.directive});
			first = false;
			at = end;
		}
	}
	if (!continued && state.awaited.empty())
		state.directive = 0;
}

static const token_list &source_tokens(const std::string &file)
{
	static std::map<std::string, lexer> files;
	const auto [entry, is_new] = files.try_emplace(file);
	unsigned number = 0;

	if (is_new)
		for (const std::string &line : source_lines(file))
			lex_line(entry->second, line, ++number);
	return entry->second.tokens;
}

/* The next token, or "" at the end of the file or of the macro. */
static const std::string &peek(reader &text)
{
	static const std::string none;

	while (!text.directive && text.next < text.tokens.size() &&
	       text.tokens[text.next].directive)
		text.next++;
	if (text.next == text.tokens.size() || text.tokens[text.next].directive != text.directive)
		return none;
	return text.tokens[text.next].text;
}

static const std::string &take(reader &text)
{
	const std::string &word = peek(text);

	if (!word.empty()) {
		text.hash = extend_hash(text.hash, word);
		text.next++;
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

static bool is_loop_keyword(const std::string &word)
{
	return word == "for" || word == "while" || word == "do";
}

static size_t first_token_from(const token_list &tokens, unsigned line, unsigned column)
{
	const auto is_earlier = [=](const token &candidate) {
		return candidate.line < line ||
		       (candidate.line == line && candidate.column < column);
	};

	return static_cast<size_t>(std::partition_point(tokens.begin(), tokens.end(), is_earlier) -
				   tokens.begin());
}

loop_text c_loop_text(const source_position &position)
{
	const token_list &tokens = source_tokens(position.file);
	const size_t start = first_token_from(tokens, position.line, position.column);
	loop_text found = {0, "", false, false};

	if (start == tokens.size() || tokens[start].line != position.line)
		return found;

	reader text = {tokens, start, tokens[start].directive, EMPTY_HASH, false};

	if (is_label(tokens, start))
		take_goto_loop(text);
	else
		take_statement(text);
	found.hash = text.hash;
	if (text.directive && text.directive + 1 < start) {
		found.macro = tokens[text.directive + 1].text;
		found.body_follows = text.body_follows;
	}
	found.lacks_keyword = true;
	for (size_t i = first_token_from(tokens, position.line, 0);
	     i < tokens.size() && tokens[i].line == position.line; i++)
		if (is_loop_keyword(tokens[i].text))
			found.lacks_keyword = false;
	return found;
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
