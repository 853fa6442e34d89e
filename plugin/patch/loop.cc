/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "patch/loop.h"
#include "analysis/effects.h"
#include "patch/patch.h"
#include "patch/spell.h"

contents contents_of(const written_loop &loop, span tokens)
{
	const loop_analysis &analysis = loop.analysis;
	contents found = {};

	for (auto one = loop.statements.lower_bound(tokens.first);
	     one != loop.statements.end() && one->first < tokens.end; ++one) {
		const size_t index = one->second;

		found.all.push_back(index);
		if (is_ctrl_stmt(analysis.body.statements[index]))
			found.tests.push_back(index);
		if (analysis.refusal || loop.knob.kind == PF_CAP)
			continue;
		if (loop.knob.filling ? analysis.filling.statements[index]
				      : analysis.slice.statements[index])
			found.has_kept = true;
		else if (is_skipped_effect(analysis.slice, analysis.body, analysis.flow, index))
			found.has_work = true;
	}
	std::sort(found.tests.begin(), found.tests.end());
	return found;
}

size_t token_of(const written_loop &loop, size_t statement)
{
	for (const auto &[index, located] : loop.statements)
		if (located == statement)
			return index;
	return NO_INDEX;
}

std::string new_name(written_loop &loop, const std::string &base)
{
	return fresh_name(loop.out.made, loop.code.file, base);
}

std::string either(const written_loop &loop, const std::string &wanted,
		   const std::string &otherwise)
{
	return loop.instance.empty()
		       ? wanted
		       : "(" + loop.instance + " ? " + wanted + " : " + otherwise + ")";
}

bool declares_counter(const written_loop &loop)
{
	return is_declaration(loop.code, {NODE_SIMPLE, loop.setup, {}, {}});
}

static span find_statement(const std::vector<node> &statements, size_t index)
{
	for (const node &one : statements)
		if (one.whole.first <= index && index < one.whole.end)
			return one.kind == NODE_SIMPLE ? one.whole
						       : find_statement(one.parts, index);
	return {};
}

span statement_around(const written_loop &loop, size_t index)
{
	return find_statement(loop.body, index);
}

/* Its own token, or that of the macro or the parameter through which it comes. */
static size_t locate(const written_loop &loop, location_t location)
{
	while (LOCATION_LOCUS(location) > BUILTINS_LOCATION) {
		for (const auto kind : {LRK_SPELLING_LOCATION, LRK_MACRO_DEFINITION_LOCATION}) {
			const source_position at = position_of(location, kind);
			const size_t index = token_at(loop.code, at);

			if (at.file == loop.code.file && &passage_at(at) == &loop.code &&
			    index >= loop.whole.whole.first && index < loop.whole.whole.end)
				return index;
		}

		const line_map *map = linemap_lookup(line_table, location);

		if (!linemap_macro_expansion_map_p(map))
			break;
		location = linemap_unwind_toward_expansion(line_table, location, &map);
	}
	return NO_INDEX;
}

/* An element is located at its last operator, which lies in an argument if the macro adds none. */
span stored_argument(const written_loop &loop, size_t store)
{
	const span whole = statement_around(loop, token_of(loop, store));
	const location_t location =
		EXPR_LOCATION(gimple_get_lhs(loop.analysis.body.statements[store]));

	if (whole.empty() || loop.code[whole.first + 1] != "(" ||
	    !from_macro_expansion_at(location))
		return {};

	const size_t index = locate(loop, location);

	for (const span argument :
	     split(loop.code, {whole.first + 2, matching(loop.code, whole.first + 1)}, ","))
		if (argument.first <= index && index < argument.end)
			return has_word(loop.code, argument, "++ --") ? span{} : argument;
	return {};
}

/* Its body runs from the label to the last jump back. */
static void read_goto_loop(written_loop &loop)
{
	const passage &code = loop.code;
	const size_t label = loop.whole.whole.first, block = enclosing_brace(code, label);
	const auto jumps_back = [&](size_t i) {
		return code[i] == "goto" && code[i + 1] == code[label];
	};
	size_t last = label;

	for (size_t i = block; i < matching(code, block); i++) {
		if (jumps_back(i) && i < label)
			refuse(loop.out.made, "a goto enters it from above");
		last = jumps_back(i) ? i : last;
	}
	for (size_t next = label + 2; next <= last; next = loop.body.back().whole.end)
		loop.body.push_back(parse_statement(code, next));
	if (!loop.body.empty())
		loop.whole.whole.end = loop.body.back().whole.end;
}

static void read_loop(written_loop &loop)
{
	const node &whole = loop.whole;
	const std::string &keyword = loop.code[whole.whole.first];
	const std::vector<span> clauses = split(loop.code, whole.head, ";");

	if (whole.kind == NODE_LABEL)
		read_goto_loop(loop);
	if (whole.kind == NODE_SIMPLE && loop.code[whole.whole.first + 1] == "{") {
		const node body = parse_statement(loop.code, whole.whole.first + 1);

		loop.whole = {NODE_LOOP, {whole.whole.first, body.whole.end}, {}, {body}};
	}
	if (whole.kind == NODE_LOOP || whole.kind == NODE_DO)
		loop.body = whole.parts[0].kind == NODE_BLOCK ? whole.parts[0].parts : whole.parts;
	if (loop.body.empty() || whole.whole.end > loop.code.tokens.size())
		return refuse(loop.out.made,
			      "macros or directives hide where its body begins and ends");
	if (keyword == "for" && clauses.size() == 3) {
		loop.setup = clauses[0];
		loop.test = clauses[1];
		loop.advance = clauses[2];
	} else if (keyword == "while" || keyword == "do") {
		loop.test = whole.head;
	}
	for (size_t i = 0; i < loop.analysis.body.statements.size(); i++) {
		const gimple *statement = loop.analysis.body.statements[i];
		const size_t index =
			is_idle(statement) ? NO_INDEX : locate(loop, gimple_location(statement));

		if (index != NO_INDEX)
			loop.statements.insert({index, i});
	}
}

/* C++ lets no jump pass a declaration. */
static bool has_label_after(const passage &code, span statement)
{
	const size_t end = matching(code, enclosing_brace(code, statement.first));

	return find_outside_brackets(code, {statement.end, end}, ":") < end;
}

/* Makes "long n;" and a later "n = ...;" one line. */
static std::string join_declarations(const std::string &declarations, std::string ahead)
{
	std::string rest;

	ahead.insert(0, "\n");
	for (size_t first = 0, end; first < declarations.size(); first = end + 2) {
		end = declarations.find(";\n", first);

		const std::string line = declarations.substr(first, end - first);
		const size_t name = line.find_last_of(" *") + 1,
			     use = ahead.find("\n" + line.substr(name) + " = ");

		if (use == std::string::npos)
			rest += line + ";\n";
		else
			ahead.insert(use + 1, line.substr(0, name));
	}
	return rest + ahead.substr(1);
}

/* Makes "long n = 0;" a declaration, and an assignment that goes before AHEAD. */
static void split_declarations(std::string &declarations, std::string &ahead)
{
	std::string bare, values;

	for (size_t first = 0, end; first < declarations.size(); first = end + 2) {
		end = declarations.find(";\n", first);

		const std::string line = declarations.substr(first, end - first);
		const size_t equals = line.find(" = ");

		bare += line.substr(0, equals) + ";\n";
		if (equals != std::string::npos)
			values += line.substr(line.find_last_of(" *", equals - 1) + 1) + ";\n";
	}
	declarations = bare;
	ahead = values + ahead;
}

/* A block of its own is the last resort, since that changes every line of the loop. */
static void add_surroundings(written_loop &loop)
{
	editor &out = loop.out;
	const passage &code = loop.code;
	const span whole = loop.whole.whole;
	const size_t block = enclosing_brace(code, whole.first);
	const bool moves_setup = loop.starts_ahead && !loop.setup.empty();
	const bool moves_declaration = moves_setup && declares_counter(loop);
	const bool adds_code = !(loop.declarations + loop.ahead + loop.afterwards).empty();
	const std::string remark = comment(out, describe_knob(loop.knob));
	std::string ahead = (moves_setup ? text_of(code, loop.setup) + ";\n" : "") + loop.ahead;

	if (loop.analysis.where->is_shared_work && adds_code)
		refuse(out.made,
		       "OpenMP shares it, and its head is not of the form 'i = 0; i < n; i++'");
	if (moves_setup)
		replace(out, loop.setup, "");
	if (block < code.tokens.size() && !moves_declaration &&
	    loop.declarations.find("decltype") == std::string::npos &&
	    (declares_first() || (lang_GNU_CXX() && has_label_after(code, whole)))) {
		split_declarations(loop.declarations, ahead);
		insert_after(out, block, indent_of(code, block + 1), loop.declarations);
	} else if (!declares_first()) {
		ahead = join_declarations(loop.declarations, ahead);
	} else {
		ahead = loop.declarations + ahead;
	}
	if (adds_code && block < code.tokens.size() &&
	    is_one_of(code[whole.first - 1], ") else do"))
		return add_braces(out, owner_of(code, whole.first), whole, remark + ahead,
				  loop.afterwards);
	if (adds_code && (moves_declaration || !is_in_block(code, whole.first)))
		return enclose(out, whole, remark + "{\n" + indented(ahead), loop.afterwards);
	insert_before(out, whole.first, remark + ahead);
	insert_after(out, whole.end - 1, indent_of(code, whole.first), loop.afterwards);
}

static void patch_c_loop(change &made, const loop_analysis &analysis)
{
	const site &where = *analysis.where;
	const passage &code = passage_at(where.places[0]);
	const size_t first = token_at(code, where.places[0]);

	if (first >= code.tokens.size())
		return refuse(made, "its text cannot be found");

	editor out = open_editor(made, code, first);
	const std::string instance = single_out(made, where, code);
	written_loop loop = {analysis,
			     made.wanted.knob,
			     code,
			     out,
			     parse_statement(code, first),
			     {},
			     {},
			     {},
			     {},
			     instance,
			     {},
			     {},
			     "",
			     "",
			     "",
			     false};

	read_loop(loop);
	if (made.refusal)
		return;
	loop.count = find_counter(loop);
	if (loop.knob.kind == PF_CAP)
		write_cap(loop);
	else if (!write_in_head(loop))
		write_guard(loop);
	add_surroundings(loop);
}

/* For the report, which says why a loop is forgiving. */
static void note_facts(const loop_analysis &loop)
{
	const request &wanted = *loop.where->wanted;
	change facts = {wanted, "facts"};
	const auto add = [&](const std::string &text) {
		facts.edits.push_back({EDIT_FACT, "", "", {}, {}, BEGINS, text});
	};

	for (const size_t sum : loop.sums)
		if (!spell_place(loop.flow.cells[sum].reference).empty())
			add("sum " + spell_place(loop.flow.cells[sum].reference));
	if (pf_is_argmin(loop.pattern.kind))
		add("choice");
	if (refines_same_data(loop))
		add("repeats");
	facts.key += loop.where->function + loop.where->member.tag;
	finish(facts);
}

void patch_loop(const loop_analysis &loop)
{
	const site &where = *loop.where;
	change made = {*where.wanted, format_place(where.places[0])};

	if (!where.is_as_written)
		refuse(made, "it is generated or preprocessed, and is not in the source as it is "
			     "compiled");
	else if (lang_GNU_Fortran())
		patch_fortran_loop(made, loop);
	else
		patch_c_loop(made, loop);
	finish(made);
	note_facts(loop);
}
