/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "source/tokens.h"

namespace
{

struct lexer {
	token_list tokens;
	std::string awaited; /* the end of the comment or raw string that is open */
	size_t directive;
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

const token_list &source_tokens(const std::string &file)
{
	static std::map<std::string, lexer> files;
	const auto [entry, is_new] = files.try_emplace(file);
	unsigned number = 0;

	if (is_new)
		for (const std::string &line : source_lines(file))
			lex_line(entry->second, line, ++number);
	return entry->second.tokens;
}

const token_list &compiled_tokens(const std::string &file)
{
	static std::map<std::string, lexer> files;
	const auto [entry, is_new] = files.try_emplace(file);

	if (is_new)
		for (const numbered_line &line : compiled_lines(file))
			lex_line(entry->second, line.text, line.number);
	return entry->second.tokens;
}

bool is_loop_keyword(const std::string &word)
{
	return word == "for" || word == "while" || word == "do";
}

size_t first_token_from(const token_list &tokens, unsigned line, unsigned column)
{
	const auto is_earlier = [=](const token &candidate) {
		return candidate.line < line ||
		       (candidate.line == line && candidate.column < column);
	};

	return static_cast<size_t>(std::partition_point(tokens.begin(), tokens.end(), is_earlier) -
				   tokens.begin());
}
