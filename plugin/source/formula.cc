/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "source/formula.h"
#include "options.h"

/* Longer statements are tables of data. */
const size_t MOST_TOKENS = 1000;
const size_t LONGEST_FORMULA = 24;

/* With those of the names that it uses.  This also ends a name that stands for itself. */
const unsigned MOST_PARTS = 64;

namespace
{

struct definition {
	const source_statement *statement;
	size_t first, end;
};

struct parser {
	const source_statement &statement;
	size_t next, end;
	unsigned &parts;
	bool is_named;
};

} // namespace

static bool has_word(const source_statement &statement, const char *word)
{
	return std::any_of(statement.tokens.begin(), statement.tokens.end(),
			   [&](const token &one) { return one.text == word; });
}

static size_t end_of_value(const source_statement &statement, size_t at)
{
	for (int depth = 0; at < statement.tokens.size(); at++) {
		const std::string &word = statement.tokens[at].text;

		depth += (word == "(") - (word == ")" || word == "}");
		if (depth < 0 || (depth == 0 && word == ","))
			break;
	}
	return at;
}

static std::multimap<std::string, definition> find_definitions()
{
	std::multimap<std::string, definition> found;

	for (const std::string &file : own_files()) {
		for (const source_statement &one : statements_of(file)) {
			const size_t count = one.tokens.size();

			if (text_of(one, 0) == "#" && text_of(one, 1) == "define" && count > 3 &&
			    !one.in_function_macro)
				found.insert({text_of(one, 2), {&one, 3, count}});
			if (!has_word(one, "const") && !has_word(one, "constexpr") &&
			    !has_word(one, "enum") && !has_word(one, "parameter"))
				continue;
			for (size_t i = 1; i < count; i++)
				if (one.tokens[i].text == "=" && ISIDST(one.tokens[i - 1].text[0]))
					found.insert({one.tokens[i - 1].text,
						      {&one, i + 1, end_of_value(one, i + 1)}});
		}
	}
	return found;
}

/* The last before USE in its file, or else any.  One that is not in force has another value. */
static const definition *find_definition(const std::string &name, const source_statement &use)
{
	static const std::multimap<std::string, definition> definitions = find_definitions();
	const auto [first, end] = definitions.equal_range(name);
	const definition *found = NULL;

	for (auto one = first; one != end; ++one)
		if (!found ||
		    (one->second.statement->file == use.file && one->second.statement <= &use))
			found = &one->second;
	return found;
}

tree convert_number(tree type, tree number)
{
	return INTEGRAL_TYPE_P(type) && FLOAT_TYPE_P(TREE_TYPE(number))
		       ? fold_build1(FIX_TRUNC_EXPR, type, number)
		       : fold_convert(type, number);
}

tree real_constant(const std::string &text, tree type)
{
	REAL_VALUE_TYPE value;

	real_from_string3(&value, text.c_str(), TYPE_MODE(type));
	return build_real(type, value);
}

/* NULL for one in another base, which is seldom a quantity. */
static tree read_number(std::string text)
{
	const bool has_kind = text.find_first_of("_dD") != std::string::npos;
	const bool is_float = lang_GNU_Fortran()
				      ? !has_kind && !option_argument({OPT_fdefault_real_8})
				      : TOLOWER(text.back()) == 'f';

	text.erase(std::remove(text.begin(), text.end(), '\''), text.end());
	std::replace(text.begin(), text.end(), 'd', 'e');
	if (text[0] == '0' && !lang_GNU_Fortran() && text.size() > 1 &&
	    (strchr("xXbB", text[1]) || text.find_first_of(".eE") == std::string::npos))
		return NULL_TREE;
	text.erase(std::min(text.find_first_not_of("0123456789.eE+-"), text.size()));
	if (text.find_first_of(".eE") != std::string::npos)
		return real_constant(text, is_float ? float_type_node : double_type_node);
	return text.size() > 18 ? NULL_TREE
				: build_int_cst(long_long_integer_type_node, atoll(text.c_str()));
}

static bool take(parser &state, const char *word)
{
	const bool found = state.next < state.end && text_of(state.statement, state.next) == word;

	state.next += found;
	return found;
}

static formula combine(tree_code code, const formula &a, const formula &b)
{
	const tree type = !FLOAT_TYPE_P(b.type) || a.type == double_type_node ? a.type : b.type;

	return {code == RDIV_EXPR && !FLOAT_TYPE_P(type) ? TRUNC_DIV_EXPR : code,
		type,
		{a, b},
		{},
		NULL_TREE,
		false};
}

static void wrap(formula &inner, tree_code code, tree type)
{
	inner = {code, type, {inner}, {}, NULL_TREE, false};
}

static bool parse_sum(parser &state, formula &result);

static bool parse_name(parser &state, const std::string &name, formula &result)
{
	const definition *meaning = find_definition(name, state.statement);

	if (!meaning)
		return false;

	const source_statement &home = *meaning->statement;
	parser inner = {home, meaning->first, meaning->end, state.parts, true};

	if (!parse_sum(inner, result) || inner.next != inner.end)
		return false;
	if (has_word(home, "float") || has_word(home, "double"))
		wrap(result, NOP_EXPR,
		     has_word(home, "float") ? float_type_node : double_type_node);
	return true;
}

/* "(real)0.5" and "real(0.5)" pass for 0.5.  If that is wrong, the value will show it. */
static bool parse_factor(parser &state, formula &result)
{
	const source_statement &statement = state.statement;

	if (state.next >= state.end || ++state.parts > MOST_PARTS)
		return false;

	const size_t at = state.next++;
	const std::string &word = text_of(statement, at), &after = text_of(statement, at + 1);

	if (is_number(word)) {
		const tree value = read_number(word);

		result = {ERROR_MARK, value ? TREE_TYPE(value) : NULL_TREE,
			  {},	      {&statement, at},
			  value,      state.is_named};
		return value != NULL_TREE;
	}
	if (word == "-") {
		if (!parse_factor(state, result))
			return false;
		wrap(result, NEGATE_EXPR, result.type);
		return true;
	}
	if (word == "(" && ISIDST(after[0]) && text_of(statement, at + 2) == ")" &&
	    !find_definition(after, statement)) {
		state.next += 2;
		if (!parse_factor(state, result))
			return false;
		if (after == "double" || after == "float")
			wrap(result, NOP_EXPR,
			     after == "float" ? float_type_node : double_type_node);
		return true;
	}
	if (word == "(" || (ISIDST(word[0]) && take(state, "(")))
		return parse_sum(state, result) && take(state, ")");
	return ISIDST(word[0]) && parse_name(state, word, result);
}

static bool parse_product(parser &state, formula &result)
{
	if (!parse_factor(state, result))
		return false;
	for (bool divides; (divides = take(state, "/")) || take(state, "*");) {
		formula other;

		if (!parse_factor(state, other))
			return false;
		result = combine(divides ? RDIV_EXPR : MULT_EXPR, result, other);
	}
	return true;
}

static bool parse_sum(parser &state, formula &result)
{
	if (!parse_product(state, result))
		return false;
	for (bool subtracts; (subtracts = take(state, "-")) || take(state, "+");) {
		formula other;

		if (!parse_product(state, other))
			return false;
		result = combine(subtracts ? MINUS_EXPR : PLUS_EXPR, result, other);
	}
	return true;
}

static void add_formulas_from(std::vector<written_formula> &found,
			      const source_statement &statement, size_t first)
{
	const size_t last = std::min(first + LONGEST_FORMULA, statement.tokens.size());

	for (size_t end = first + 1; end <= last; end++) {
		unsigned parts = 0;
		parser state = {statement, first, end, parts, false};
		formula whole;
		const bool is_parsed = parse_sum(state, whole);

		/* It stopped at something that no later token can make arithmetic. */
		if (state.next + 3 < end)
			return;
		if (!is_parsed || state.next != end)
			continue;

		const tree value =
			evaluate(whole, [](const formula &number) { return number.value; });

		if (CONSTANT_CLASS_P(value))
			found.push_back({first, end, whole, value});
	}
}

const std::vector<written_formula> &formulas_in(const source_statement &statement)
{
	static std::map<const source_statement *, std::vector<written_formula>> known;
	const auto [entry, is_new] = known.try_emplace(&statement);
	int depth = 0;

	if (!is_new || statement.tokens.size() > MOST_TOKENS)
		return entry->second;
	for (size_t i = 0; i < statement.tokens.size(); i++) {
		depth += (text_of(statement, i) == "[") - (text_of(statement, i) == "]");
		if (depth <= 0)
			add_formulas_from(entry->second, statement, i);
	}
	return entry->second;
}

bool is_same_formula(const formula &a, const formula &b)
{
	if (a.code == NOP_EXPR || b.code == NOP_EXPR)
		return a.code == NOP_EXPR ? is_same_formula(a.operands[0], b)
					  : is_same_formula(b, a);
	return a.code == b.code && a.number.statement == b.number.statement &&
	       a.number.index == b.number.index &&
	       std::equal(a.operands.begin(), a.operands.end(), b.operands.begin(),
			  b.operands.end(), is_same_formula);
}
