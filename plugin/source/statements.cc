/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "source/statements.h"
#include "source/site.h"

namespace
{

typedef std::vector<source_statement> statement_list;

/* Cuts C at ";", at the braces of blocks, and after the head of an "if" or a loop. */
struct splitter {
	source_statement open;
	int parentheses;
	int braces; /* of an initialiser or an enumeration */
};

struct statement_index {
	statement_list all;
	std::map<unsigned, std::vector<const source_statement *>> by_line;
};

} // namespace

const std::string &text_of(const source_statement &statement, size_t index)
{
	static const std::string none;

	return index < statement.tokens.size() ? statement.tokens[index].text : none;
}

bool is_number(const std::string &word)
{
	return ISDIGIT(word[0]) || (word[0] == '.' && ISDIGIT(word[1]));
}

/* As in "1.eq.n". */
static bool starts_dotted_operator(const std::string &line, size_t dot)
{
	size_t end = dot + 1;

	while (ISALPHA(line[end]))
		end++;
	return lang_GNU_Fortran() && end > dot + 1 && line[end] == '.';
}

static size_t number_end(const std::string &line, size_t at)
{
	for (;; at++) {
		const char c = line[at];
		const bool is_sign = (c == '+' || c == '-') && strchr("eEdD", line[at - 1]) &&
				     (ISDIGIT(line[at - 2]) || line[at - 2] == '.');

		if (!ISIDNUM(c) && !is_sign && !(c == '\'' && !lang_GNU_Fortran()) &&
		    !(c == '.' && !starts_dotted_operator(line, at)))
			return at;
	}
}

static token_list with_whole_numbers(const std::string &file)
{
	token_list tokens;

	for (token next : source_tokens(file)) {
		const std::string &line = source_lines(file)[next.line - 1];
		const size_t start = next.column - 1;

		if (!tokens.empty() && tokens.back().line == next.line &&
		    next.column < tokens.back().column + tokens.back().text.size())
			continue;
		if (is_number(line.substr(start, 2)))
			next.text = line.substr(start, number_end(line, start + 1) - start);
		tokens.push_back(next);
	}
	return tokens;
}

static void end_statement(statement_list &all, splitter &state)
{
	if (!state.open.tokens.empty())
		all.push_back(state.open);
	state.open.tokens.clear();
	state.parentheses = state.braces = 0;
}

static bool opens_list(const splitter &state)
{
	const size_t count = state.open.tokens.size();

	return state.braces || text_of(state.open, count - 1) == "=" ||
	       text_of(state.open, count - 1) == "enum" || text_of(state.open, count - 2) == "enum";
}

static void split_at(statement_list &all, splitter &state, const token &next)
{
	const std::string &word = next.text, &first = text_of(state.open, 0);
	const bool is_head = first == "if" || first == "while" || first == "switch";

	if (word == ";" || word == "else" || word == "do" || (word == "{" && !opens_list(state)) ||
	    (word == "}" && !state.braces))
		return end_statement(all, state);
	state.braces += (word == "{") - (word == "}");
	state.parentheses += (word == "(") - (word == ")");

	const bool ends_head =
		word == ")" && (state.parentheses < 0 || (is_head && !state.parentheses));

	state.open.tokens.push_back(next);
	if (ends_head)
		end_statement(all, state);
}

static bool defines_function_macro(const token_list &tokens, size_t hash)
{
	if (hash + 3 >= tokens.size())
		return false;

	const token &name = tokens[hash + 2], &after = tokens[hash + 3];

	return tokens[hash + 1].text == "define" && after.text == "(" &&
	       after.column == name.column + name.text.size();
}

/* A directive may stand in the middle of a statement. */
static statement_list read_c(const std::string &file)
{
	const token_list tokens = with_whole_numbers(file);
	splitter code = {{file, {}, false}, 0, 0}, directive = code;
	statement_list all;

	for (size_t i = 0; i < tokens.size(); i++) {
		if (i == 0 || tokens[i].directive != tokens[i - 1].directive) {
			end_statement(all, directive);
			directive.open.in_function_macro = defines_function_macro(tokens, i);
		}
		split_at(all, tokens[i].directive ? directive : code, tokens[i]);
	}
	end_statement(all, directive);
	end_statement(all, code);
	return all;
}

static size_t fortran_token_end(const std::string &line, size_t start)
{
	size_t end = start + 1;

	if (line[start] == '"' || line[start] == '\'')
		return std::min(line.find(line[start], end), line.size() - 1) + 1;
	if (is_number(line.substr(start, 2)))
		return number_end(line, end);
	if (line[start] == '.' && starts_dotted_operator(line, start))
		return line.find('.', end) + 1;
	while (ISIDST(line[start]) && ISIDNUM(line[end]))
		end++;
	return end;
}

static void lex_fortran(token_list &tokens, const std::string &line, unsigned number, size_t at)
{
	while (at < line.size() && line[at] != '!') {
		const size_t end = fortran_token_end(line, at);
		std::string text = line.substr(at, end - at);

		for (char &c : text)
			c = static_cast<char>(TOLOWER(c));
		if (!ISSPACE(line[at]) && text != "&")
			tokens.push_back({text, number, static_cast<unsigned>(at + 1), 0});
		at = end;
	}
}

static statement_list read_fortran(const std::string &file)
{
	const std::vector<source_position> starts = fortran_statement_starts(file);
	const bool is_fixed = is_fixed_form(file);
	const size_t margin = is_fixed ? 6 : 0;
	statement_list all;
	unsigned number = 0;

	for (const std::string &line : source_lines(file)) {
		number++;
		if (all.size() < starts.size() && starts[all.size()].line == number) {
			all.push_back({file, {}, false});
			lex_fortran(all.back().tokens, line, number,
				    starts[all.size() - 1].column - 1);
		} else if (!all.empty() && !strchr(is_fixed ? "#!cC*" : "#", line[0])) {
			lex_fortran(all.back().tokens, line, number,
				    std::min(margin, line.find('!')));
		}
	}
	return all;
}

static const statement_index &index_of(const std::string &file)
{
	static std::map<std::string, statement_index> files;
	const auto [entry, is_new] = files.try_emplace(file);
	statement_index &index = entry->second;

	if (!is_new)
		return index;
	index.all = lang_GNU_Fortran() ? read_fortran(file) : read_c(file);
	for (const source_statement &one : index.all) {
		for (const token &word : one.tokens) {
			std::vector<const source_statement *> &here = index.by_line[word.line];

			if (here.empty() || here.back() != &one)
				here.push_back(&one);
		}
	}
	return index;
}

const std::vector<source_statement> &statements_of(const std::string &file)
{
	return index_of(file).all;
}

const std::vector<const source_statement *> &statements_on_line(const std::string &file,
								unsigned line)
{
	static const std::vector<const source_statement *> none;
	const statement_index &index = index_of(file);

	return index.by_line.count(line) ? index.by_line.at(line) : none;
}

std::vector<const source_statement *> statements_at(location_t location)
{
	static const std::set<std::string> own = own_files();
	std::vector<const source_statement *> found;

	if (LOCATION_LOCUS(location) <= BUILTINS_LOCATION)
		return found;
	for (const location_resolution_kind kind :
	     {LRK_MACRO_EXPANSION_POINT, LRK_SPELLING_LOCATION, LRK_MACRO_DEFINITION_LOCATION}) {
		const source_position at = position_of(location, kind);

		if (own.count(at.file))
			for (const source_statement *one : statements_on_line(at.file, at.line))
				if (!std::count(found.begin(), found.end(), one))
					found.push_back(one);
		if (!from_macro_expansion_at(location))
			break;
	}
	return found;
}
