/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "patch/passage.h"

const std::string &passage::operator[](size_t index) const
{
	static const std::string none;

	return index < tokens.size() ? tokens[index].text : none;
}

bool is_one_of(const std::string &word, const char *words)
{
	return !word.empty() &&
	       (" " + std::string(words) + " ").find(" " + word + " ") != std::string::npos;
}

bool is_name(const std::string &word)
{
	return ISIDST(word[0]) || (word[0] & 0x80);
}

static bool continues_operator(const token &last, const token &next)
{
	return last.line == next.line && last.column + last.text.size() == next.column &&
	       is_one_of(last.text + next.text,
			 "++ -- += -= *= /= %= &= |= ^= <= >= == != && || -> << >> <<= >>= :: ##");
}

const passage &passage_at(const source_position &position)
{
	static std::map<std::pair<std::string, size_t>, passage> passages;
	const token_list &all = source_tokens(position.file);
	const size_t here = first_token_from(all, position.line, position.column);
	const size_t directive = here < all.size() ? all[here].directive : 0;
	const auto [entry, is_new] = passages.try_emplace({position.file, directive});
	passage &code = entry->second;

	if (!is_new)
		return code;
	code = {position.file, {}, directive != 0};
	for (const token &next : all) {
		if (next.directive != directive)
			continue;
		if (!code.tokens.empty() && continues_operator(code.tokens.back(), next))
			code.tokens.back().text += next.text;
		else
			code.tokens.push_back(next);
	}
	return code;
}

size_t token_at(const passage &code, const source_position &position)
{
	return first_token_from(code.tokens, position.line, position.column + 1) - 1;
}

static int depth_change(const std::string &word)
{
	return word.size() != 1 ? 0 : strchr("([{", word[0]) ? 1 : strchr(")]}", word[0]) ? -1 : 0;
}

size_t matching(const passage &code, size_t index)
{
	const int direction = depth_change(code[index]);

	for (int depth = 0; index<code.tokens.size(); direction> 0 ? index++ : index--)
		if ((depth += depth_change(code[index])) == 0)
			return index;
	return code.tokens.size();
}

size_t enclosing_brace(const passage &code, size_t index)
{
	for (int depth = 0; --index < code.tokens.size();)
		if ((depth += (code[index] == "{") - (code[index] == "}")) > 0)
			return index;
	return code.tokens.size();
}

size_t find_outside_brackets(const passage &code, span within, const char *words)
{
	for (size_t i = within.first; i < within.end; i++) {
		if (is_one_of(code[i], words))
			return i;
		if (depth_change(code[i]) > 0)
			i = matching(code, i);
	}
	return within.end;
}

size_t find_word(const passage &code, span within, const char *words)
{
	for (size_t i = within.first; i < within.end; i++)
		if (is_one_of(code[i], words))
			return i;
	return within.end;
}

bool has_word(const passage &code, span within, const char *words)
{
	return find_word(code, within, words) < within.end;
}

std::vector<span> split(const passage &code, span within, const char *separator)
{
	std::vector<span> parts;

	for (size_t first = within.first; first <= within.end; first = parts.back().end + 1)
		parts.push_back(
			{first, find_outside_brackets(code, {first, within.end}, separator)});
	return parts;
}

/* The parentheses after the word at FIRST; "if constexpr" has one more. */
static span head_after(const passage &code, size_t first)
{
	const size_t open = first + 1 + (code[first + 1] == "constexpr");

	return code[open] == "(" ? span{open + 1, matching(code, open)} : span{open, open};
}

static node with_part(const passage &code, node whole, size_t first)
{
	whole.parts.push_back(parse_statement(code, first));
	whole.whole.end = std::max(whole.whole.end, whole.parts.back().whole.end);
	return whole;
}

static node parse_block(const passage &code, size_t open)
{
	const size_t close = matching(code, open);
	node block = {NODE_BLOCK, {open, close + 1}, {}, {}};

	for (size_t next = open + 1; next < close; next = block.parts.back().whole.end)
		block.parts.push_back(parse_statement(code, next));
	return block;
}

/* "EACH(x) work(x);" is a loop, and "CHECK(x)" with no ";" is a statement: the layout tells. */
static node parse_macro_use(const passage &code, size_t first, span head)
{
	const token &name = code.tokens[first], &next = code.tokens[head.end + 1];

	if (next.text == "{" || next.line == code.tokens[head.end].line ||
	    next.column > name.column)
		return with_part(code, {NODE_LOOP, {first, head.end}, head, {}}, head.end + 1);
	return {NODE_SIMPLE, {first, head.end + 1}, {}, {}};
}

static node parse_simple(const passage &code, size_t first)
{
	const size_t count = code.tokens.size();
	const span head = head_after(code, first);

	if (is_name(code[first]) && code[first + 1] == "(" &&
	    (code[head.end + 1] == "{" || is_name(code[head.end + 1])) &&
	    !is_one_of(code[first],
		       "return throw typeof __typeof__ decltype __attribute__ alignas"))
		return parse_macro_use(code, first, head);
	if (code[first] == "try") {
		size_t end = matching(code, first + 1) + 1;

		while (code[end] == "catch")
			end = matching(code, matching(code, end + 1) + 1) + 1;
		return {NODE_SIMPLE, {first, end}, {}, {}};
	}

	const size_t stop = find_outside_brackets(code, {first, count}, "; }");

	return {NODE_SIMPLE, {first, std::max(stop + (code[stop] == ";"), first + 1)}, {}, {}};
}

node parse_statement(const passage &code, size_t first)
{
	const std::string &word = code[first];
	const span head = head_after(code, first), start = {first, first + 1};

	if (word == "{")
		return parse_block(code, first);
	if (word == "if") {
		const node branch = with_part(code, {NODE_IF, start, head, {}}, head.end + 1);

		return code[branch.whole.end] == "else"
			       ? with_part(code, branch, branch.whole.end + 1)
			       : branch;
	}
	if (is_one_of(word, "for while switch"))
		return with_part(code,
				 {word == "switch" ? NODE_SWITCH : NODE_LOOP, start, head, {}},
				 head.end + 1);
	if (word == "do") {
		node loop = with_part(code, {NODE_DO, start, {}, {}}, first + 1);

		loop.head = head_after(code, loop.whole.end);
		loop.whole.end = loop.head.end + 1 + (code[loop.head.end + 1] == ";");
		return loop;
	}
	if (word == "case" || (is_name(word) && code[first + 1] == ":"))
		return with_part(code, {NODE_LABEL, start, {}, {}},
				 find_outside_brackets(code, {first, code.tokens.size()}, ":") + 1);
	return parse_simple(code, first);
}
