/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Preprocessing keeps a loop's line, but not its column, nor the macro that it came from:
 *
 *	if (WANTED) SWEEP(a); while (n--) ...		as written
 *	if (1) for (...) a++; while (n--) ...		as compiled
 *
 * So the loop keywords that the written line would give, through any macros, are listed.
 * If they are those of the compiled line, the two lists pair off.
 */
#include "source/trace.h"
#include "source/tokens.h"

namespace
{

/* Some tokens of a file. */
struct stretch {
	const std::string *file;
	const token_list *tokens;
	size_t first, end;
};

struct written_keyword {
	std::string word;
	source_position keyword, use;
};

typedef std::vector<written_keyword> keyword_list;

struct expansion {
	keyword_list keywords;
	bool is_certain;
};

} // namespace

/* Every definition of each macro, from after its name.  Which of them was in force is unknown. */
static std::multimap<std::string, stretch> find_definitions()
{
	static const std::set<std::string> files = unit_files();
	std::multimap<std::string, stretch> definitions;

	for (const std::string &file : files) {
		const token_list &tokens = source_tokens(file);

		for (size_t i = 1; i + 1 < tokens.size(); i++) {
			size_t end = i + 2;

			if (tokens[i].directive != i || tokens[i].text != "define")
				continue;
			while (end < tokens.size() && tokens[end].directive == i)
				end++;
			definitions.insert({tokens[i + 1].text, {&file, &tokens, i + 2, end}});
		}
	}
	return definitions;
}

static expansion expand(const stretch &text);

/* While a macro is being expanded its entry is empty, which ends any recursion. */
static const expansion &expand_macro(const std::string &name)
{
	static const std::multimap<std::string, stretch> definitions = find_definitions();
	static std::map<std::string, expansion> known;
	const auto [entry, is_new] = known.try_emplace(name, expansion{{}, true});
	const auto [first, end] = definitions.equal_range(name);
	expansion result = {{}, true};

	if (!is_new)
		return entry->second;
	for (auto definition = first; definition != end; ++definition) {
		const expansion one = expand(definition->second);

		result.is_certain &=
			one.is_certain && (one.keywords.empty() || result.keywords.empty());
		if (!one.keywords.empty())
			result.keywords = one.keywords;
	}
	return entry->second = result;
}

/* The end of the arguments that follow the token at INDEX, if any do. */
static size_t skip_arguments(const stretch &text, size_t index)
{
	int depth = 0;

	while (++index < text.end && (depth || (*text.tokens)[index].text == "(")) {
		depth += ((*text.tokens)[index].text == "(") - ((*text.tokens)[index].text == ")");
		if (!depth)
			return index + 1;
	}
	return index;
}

static expansion expand(const stretch &text)
{
	/* Each level of macros can multiply the list. */
	const size_t most_keywords = 1000;
	expansion result = {{}, true};
	size_t arguments_end = 0;

	for (size_t i = text.first; i < text.end && result.is_certain; i++) {
		const token &word = (*text.tokens)[i];
		const source_position here = {*text.file, word.line, word.column};
		const expansion made = is_loop_keyword(word.text)
					       ? expansion{{{word.text, here, here}}, true}
					       : expand_macro(word.text);

		/* A macro may put the loops of its arguments anywhere among its own. */
		result.is_certain = made.is_certain &&
				    (made.keywords.empty() || i >= arguments_end) &&
				    result.keywords.size() < most_keywords;
		for (const written_keyword &one : made.keywords)
			result.keywords.push_back({one.word, one.keyword, here});
		if (!made.keywords.empty() && !is_loop_keyword(word.text))
			arguments_end = skip_arguments(text, i);
	}
	return result;
}

static stretch line_around(const std::string &file, const token_list &tokens, size_t index)
{
	stretch line = {&file, &tokens, index, index};

	while (line.first && tokens[line.first - 1].line == tokens[index].line)
		line.first--;
	while (line.end < tokens.size() && tokens[line.end].line == tokens[index].line)
		line.end++;
	return line;
}

/* Whether the two lines are the same up to and with the token at INDEX of COMPILED. */
static bool start_alike(const stretch &written, const stretch &compiled, size_t index)
{
	if (index - compiled.first >= written.end - written.first)
		return false;
	for (size_t i = compiled.first; i <= index; i++)
		if ((*compiled.tokens)[i].text !=
		    (*written.tokens)[written.first + i - compiled.first].text)
			return false;
	return true;
}

static void pair_keywords(traced_loop &loop, const stretch &written, const stretch &compiled,
			  size_t index)
{
	const expansion expected = expand(written);
	const written_keyword *paired = NULL;
	size_t count = 0;

	for (size_t i = compiled.first; i < compiled.end; i++) {
		const token &word = (*compiled.tokens)[i];

		if (word.directive || !is_loop_keyword(word.text))
			continue;
		if (count == expected.keywords.size() || expected.keywords[count].word != word.text)
			return;
		if (i == index)
			paired = &expected.keywords[count];
		count++;
	}
	if (paired && expected.is_certain && count == expected.keywords.size())
		loop = {true, paired->keyword, paired->use, loop.compiled};
}

/* INDEX is that of the loop's first token, among the compiled ones of FILE. */
static traced_loop trace_token(const std::string &file, size_t index)
{
	const token_list &compiled = compiled_tokens(file), &written = source_tokens(file);
	const source_position here = {file, compiled[index].line, compiled[index].column};
	const size_t start = first_token_from(written, here.line, 0);
	traced_loop loop = {false, here, here, c_loop_text(compiled, index)};

	if (file_lines(file).empty() || start == written.size() || written[start].line != here.line)
		return loop;

	const stretch written_line = line_around(file, written, start),
		      compiled_line = line_around(file, compiled, index);

	if (start_alike(written_line, compiled_line, index)) {
		loop.is_found = true;
		loop.keyword.column = loop.use.column =
			written[start + index - compiled_line.first].column;
	} else {
		pair_keywords(loop, written_line, compiled_line, index);
	}
	return loop;
}

/* The tokens at a position.  There may be several: markers can start one line again and again. */
static std::vector<size_t> tokens_at(const source_position &position)
{
	static std::map<std::string, std::multimap<unsigned, size_t>> files;
	const token_list &tokens = compiled_tokens(position.file);
	const auto [entry, is_new] = files.try_emplace(position.file);
	std::vector<size_t> found;

	for (size_t i = 0; is_new && i < tokens.size(); i++)
		if (!i || tokens[i - 1].line != tokens[i].line)
			entry->second.insert({tokens[i].line, i});

	const auto [first, end] = entry->second.equal_range(position.line);

	for (auto line = first; line != end; ++line)
		for (size_t i = line->second; i < tokens.size() && tokens[i].line == position.line;
		     i++)
			if (tokens[i].column == position.column)
				found.push_back(i);
	return found;
}

/* The loop's first token, given the one that the front end points at; or the end of TOKENS. */
static size_t find_start(const token_list &tokens, size_t index, anchor kind)
{
	if (kind == AFTER_KEYWORD && index &&
	    (tokens[index - 1].text == "do" || tokens[index - 1].text == "while"))
		return index - 1;
	while (kind == NEAR_DIRECTIVE && index < tokens.size() &&
	       (tokens[index].directive || tokens[index].text != "for"))
		index++;
	return index;
}

traced_loop trace_loop(const source_position &given, anchor kind)
{
	const token_list &tokens = compiled_tokens(given.file);
	std::vector<size_t> starts, keywords;

	for (const size_t index : tokens_at(given)) {
		const size_t start = find_start(tokens, index, kind);

		if (start < tokens.size())
			(is_loop_keyword(tokens[start].text) ? keywords : starts).push_back(start);
	}
	if (!keywords.empty())
		starts = keywords;
	if (starts.empty())
		return {false, given, given, {}};

	const traced_loop loop = trace_token(given.file, starts[0]);

	for (size_t i = 1; i < starts.size(); i++) {
		const traced_loop other = trace_token(given.file, starts[i]);

		if (other.compiled.hash != loop.compiled.hash ||
		    format_place(other.keyword) != format_place(loop.keyword) ||
		    format_place(other.use) != format_place(loop.use))
			return {false, given, given, {}};
	}
	return loop;
}
