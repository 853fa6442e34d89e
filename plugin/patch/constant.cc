/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A number gets its new value.  But a name for it may also be a size or an index, which a knob
 * leaves alone; then the mentions that do change get the value, and the definition stays.  Only all
 * units together can tell, so each gives both edits, and says whether it has such a mention.
 */
#include "patch/editor.h"
#include "patch/fortran.h"
#include "patch/patch.h"
#include "patch/spell.h"
#include "source/files.h"

namespace
{

struct tuned_number {
	bool is_used_in_place;
	std::map<const token *, std::pair<token_ref, tree>> mentions; /* with their new values */
};

} // namespace

static const token &token_of(token_ref at)
{
	return at.statement->tokens[at.index];
}

static double to_double(const std::string &digits)
{
	return strtod(digits.c_str(), NULL);
}

/* VALUE in the manner of the literal OLD, with its suffix or kind. */
static std::string spell_like(const std::string &old, const std::string &value)
{
	const bool is_fortran = lang_GNU_Fortran();
	const size_t kind = old.find('_');
	const size_t suffix = is_fortran || kind != std::string::npos
				      ? std::min(kind, old.size())
				      : old.find_last_not_of("fFlLuU") + 1;
	const std::string number = old.substr(0, suffix);
	std::string text = value;

	if (number.find_first_of("eEd") != std::string::npos && text.compare(0, 4, "0.00") == 0) {
		const size_t first = text.find_first_not_of("0.");

		text = text.substr(first, 1) +
		       (first + 1 < text.size() ? "." + text.substr(first + 1) : "") + "e-" +
		       std::to_string(first - 1);
	}
	if (is_fortran && number.find('d') != std::string::npos) {
		std::replace(text.begin(), text.end(), 'e', 'd');
		text += text.find('d') == std::string::npos ? "d0" : "";
	}
	return text + old.substr(suffix);
}

static std::string spell_value(const request &wanted, const std::string &old)
{
	const pf_decimal value = wanted.knob.value;
	uint64_t whole = 0;

	if (old.substr(0, old.find('_')).find_first_of(".eEd") == std::string::npos &&
	    pf_decimal_is_whole(value, &whole))
		return spell_like(old, std::to_string(whole));
	return spell_like(old, spell_real(to_double(std::to_string(value.digits) + "e" +
						    std::to_string(value.exponent)),
					  false));
}

static std::string spell_constant(tree value)
{
	const bool is_float = TYPE_PRECISION(TREE_TYPE(value)) == 32;
	char digits[64];
	std::string text;

	if (TREE_CODE(value) == INTEGER_CST) {
		text = std::to_string(tree_to_shwi(value));
	} else {
		real_to_hexadecimal(digits, TREE_REAL_CST_PTR(value), sizeof(digits), 0, 1);
		text = spell_like(lang_GNU_Fortran() ? (is_float ? "0." : "0d0")
						     : (is_float ? "0.f" : "0."),
				  spell_real(to_double(digits), is_float));
	}
	return text[0] == '-' ? "(" + text + ")" : text;
}

static const request *knob_on(const formula &number)
{
	const token_site &site = site_at(number.number, PF_CONSTANT);

	return site.levels.empty() ? NULL : site.levels.at(0);
}

static tree tuned_value(const formula &whole, const constant_use &use)
{
	return evaluate(whole, [&](const formula &number) {
		if (!is_tuned(number, use))
			return number.value;

		const pf_decimal value = knob_on(number)->knob.value;

		return convert_number(number.type,
				      real_constant(std::to_string(value.digits) + "e" +
							    std::to_string(value.exponent),
						    double_type_node));
	});
}

static void note_use(std::map<const request *, tuned_number> &numbers, const constant_use &use)
{
	for (const auto &[statement, whole] : use.written) {
		for (const written_formula &part : formulas_in(*statement)) {
			const token_ref at = {statement, part.first};
			const tree value = part.end == part.first + 1 ? tuned_value(part.whole, use)
								      : NULL_TREE;

			if (part.first < whole->first || part.end > whole->end || !value ||
			    !CONSTANT_CLASS_P(value))
				continue;
			for_each_number(part.whole, [&](const formula &number) {
				if (is_tuned(number, use) && number.is_named)
					numbers[knob_on(number)].mentions[&token_of(at)] = {at,
											    value};
				else if (is_tuned(number, use))
					numbers[knob_on(number)].is_used_in_place = true;
			});
		}
	}
}

/* The constant in whose definition a token stands, or "". */
static std::string name_defined_by(token_ref at)
{
	const source_statement &statement = *at.statement;
	const auto is_constant = [](const token &word) {
		return is_one_of(word.text, "const constexpr enum parameter");
	};

	if (text_of(statement, 1) == "define")
		return statement.in_function_macro || at.index < 3 ? "" : text_of(statement, 2);
	for (size_t i = at.index; i-- > 0 && !is_one_of(text_of(statement, i), ", [");)
		if (text_of(statement, i) == "=")
			return std::any_of(statement.tokens.begin(), statement.tokens.end(),
					   is_constant)
				       ? text_of(statement, i - 1)
				       : "";
	return "";
}

/* In "enum { A = 4, B }", B goes by A. */
static bool has_follower(token_ref at)
{
	const source_statement &statement = *at.statement;
	size_t next = at.index;

	while (next < statement.tokens.size() && text_of(statement, next) != ",")
		next++;
	return is_one_of("enum", (text_of(statement, 0) + " " + text_of(statement, 1)).c_str()) &&
	       is_name(text_of(statement, next + 1)) && text_of(statement, next + 2) != "=";
}

/* Whether the name that AT helps to define is anywhere that the knob leaves alone. */
static bool has_other_mention(token_ref at, const tuned_number &number, std::set<std::string> &seen)
{
	const std::string name = name_defined_by(at);

	if (name.empty() || has_follower(at))
		return true;
	if (!seen.insert(name).second)
		return false;
	for (const std::string &file : own_files()) {
		for (const source_statement &statement : statements_of(file)) {
			for (size_t i = 0; i < statement.tokens.size(); i++) {
				const bool is_declared =
					&statement == at.statement || text_of(statement, 0) == "#";

				if (statement.tokens[i].text != name ||
				    number.mentions.count(&statement.tokens[i]) ||
				    (is_declared && (i == 2 || text_of(statement, i + 1) == "=")))
					continue;
				if (has_other_mention({&statement, i}, number, seen))
					return true;
			}
		}
	}
	return false;
}

static void write_number(const request &wanted, token_ref at, const std::string &text,
			 edit_role role)
{
	const token &word = token_of(at);
	const source_position where = {at.statement->file, word.line, word.column};
	const spot end = {word.line, word.column + static_cast<unsigned>(word.text.size())};
	const std::string what = "Was " + edited_text(where.file, {word.line, word.column}, end);
	change made = {wanted, format_place(where)};

	if (lang_GNU_Fortran()) {
		patch_fortran_token(made, at, text, what);
	} else {
		const passage &code = passage_at(where);
		editor out = open_editor(made, code, token_at(code, where));

		insert_before(out, first_token_from(code.tokens, word.line, 0), comment(out, what));
		made.edits.push_back(
			{role, "", where.file, {word.line, word.column}, end, BEGINS, text});

		/* The comment before a directive is no part of it. */
		if (code.is_macro && word.line == code.tokens[0].line)
			made.edits[0].text = comment(out, what) + indent_of(code, 0);
	}
	for (edit &one : made.edits)
		one.role = role;
	finish(made);
}

static void patch_number(const request &wanted, token_ref at, const tuned_number &number)
{
	const std::string value = spell_value(wanted, token_of(at).text);
	std::set<std::string> seen;

	if (number.is_used_in_place)
		return write_number(wanted, at, value, EDIT_TEXT);
	if (name_defined_by(at).empty())
		return;
	if (has_other_mention(at, number, seen))
		finish({wanted,
			"other",
			"",
			NULL,
			{{EDIT_OTHER_MENTION, "", "", {}, {}, BEGINS, ""}}});
	if (!number.mentions.empty())
		write_number(wanted, at, value, EDIT_DEFINITION);
	for (const auto &mention : number.mentions)
		write_number(wanted, mention.second.first, spell_constant(mention.second.second),
			     EDIT_MENTION);
}

void patch_constants(const use_table &uses)
{
	std::map<const request *, tuned_number> numbers;

	for (const auto &in_function : uses)
		for (const constant_use &use : in_function.second)
			note_use(numbers, use);
	for (const request &wanted : options.requests) {
		for (const std::string &file : wanted.knob.kind == PF_CONSTANT
						       ? named_files(wanted)
						       : std::vector<std::string>()) {
			const token_ref at = find_token(wanted, file);

			if (at.statement && site_at(at, PF_CONSTANT).levels.count(0) &&
			    site_at(at, PF_CONSTANT).levels.at(0) == &wanted)
				patch_number(wanted, at, numbers[&wanted]);
		}
	}
}
