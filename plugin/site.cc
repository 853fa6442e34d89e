/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Gives each loop its name and its shape. */
#include "site.h"

std::vector<site> sites;

const size_t LONGEST_FUNCTION_NAME = 120;

static std::string hexadecimal(uint64_t hash, size_t digits)
{
	char text[17];

	snprintf(text, sizeof(text), "%016" PRIx64, hash ^ (hash << 32));
	return std::string(text, digits);
}

std::string format_place(const source_position &position)
{
	return position.file + ":" + std::to_string(position.line) + ":" +
	       std::to_string(position.column);
}

static loop_text text_at(const source_position &position)
{
	return lang_GNU_Fortran() ? fortran_loop_text(position) : c_loop_text(position);
}

std::string text_shape(const source_position &position)
{
	return hexadecimal(text_at(position).hash, SHAPE_TEXT_LENGTH);
}

/* Blanks and commas separate knobs and their fields, so a name can hold neither. */
static std::string without_separators(const char *name)
{
	std::string result;

	for (const char *c = name; *c; c++) {
		if (*c == ',')
			result += ';';
		else if (!ISSPACE(*c))
			result += *c;
		else if (c > name && ISIDNUM(c[-1]) && ISIDNUM(c[1]))
			result += '_';
	}
	return result;
}

/* Replaces the arguments of every template by one hash of them all. */
static std::string abbreviate_templates(const std::string &name)
{
	const std::string digest = "<" + hexadecimal(extend_hash(EMPTY_HASH, name), 6) + ">";
	std::string result;
	int depth = 0;

	for (const char c : name) {
		if (c == '<' && depth++ == 0)
			result += digest;
		else if (c == '>' && depth > 0)
			depth--;
		else if (depth == 0)
			result += c;
	}
	return result;
}

static std::string function_name(tree function)
{
	if (!DECL_NAME(function))
		return "unnamed";
	if (!lang_GNU_CXX())
		return without_separators(IDENTIFIER_POINTER(DECL_NAME(function)));

	const std::string name = without_separators(lang_hooks.decl_printable_name(function, 1));

	return name.size() > LONGEST_FUNCTION_NAME ? abbreviate_templates(name) : name;
}

static place resolve_place(location_t location, location_resolution_kind kind)
{
	const expanded_location where =
		expand_location(linemap_resolve_location(line_table, location, kind, NULL));
	const source_position position = {absolute_path(where.file ? where.file : "unknown"),
					  static_cast<unsigned>(std::max(where.line, 1)),
					  static_cast<unsigned>(std::max(where.column, 1))};

	return {position, true};
}

/* The token after a keyword may open a macro of its own, so each enclosing expansion is tried. */
static place find_keyword(const found_loop &loop, location_resolution_kind kind)
{
	const place given = resolve_place(loop.location, kind);

	if (lang_GNU_Fortran())
		return {fortran_keyword_position(given, loop.kind == NEAR_DIRECTIVE), true};
	if (loop.kind == NEAR_DIRECTIVE && !from_macro_expansion_at(loop.location))
		return {c_directed_loop(given), true};
	for (location_t location = loop.location; loop.kind == AFTER_KEYWORD;) {
		place keyword = resolve_place(location, kind);
		const line_map *expansion = linemap_lookup(line_table, location);

		if (step_back_to_keyword(keyword))
			return keyword;
		if (!linemap_macro_expansion_map_p(expansion))
			break;
		location = linemap_unwind_toward_expansion(line_table, location, &expansion);
	}
	return given;
}

/*
 * A loop from a macro is named by its keyword, in the definition; the first loop
 * of each use can be named by that use as well.  Where the macro is only a loop's
 * head, its uses are different loops to a reader, so the use is the name.
 */
static std::vector<place> find_places(const found_loop &loop, std::set<std::string> &taken)
{
	place keyword = find_keyword(loop, LRK_SPELLING_LOCATION);
	const place use = find_keyword(loop, LRK_MACRO_EXPANSION_POINT);

	if (lang_GNU_Fortran())
		for (const source_position &concurrent : fortran_concurrent_loops(keyword))
			if (taken.insert(format_place(concurrent)).second)
				return {{concurrent, true}};

	/* One array statement makes a whole nest. */
	while (lang_GNU_Fortran() && !taken.insert(format_place(keyword)).second)
		keyword.column++;
	if (lang_GNU_Fortran() || format_place(use) == format_place(keyword))
		return {keyword};

	const loop_text text = text_at(keyword);

	if (text.macro.empty() || !taken.insert(format_place(use)).second)
		return {keyword};
	if (text.body_follows)
		return {use, keyword};
	return {keyword, use};
}

static void find_first_of_lines(size_t first_site)
{
	std::map<std::pair<std::string, unsigned>, unsigned> least_column;

	for (size_t i = first_site; i < sites.size(); i++) {
		for (const place &at : sites[i].places) {
			unsigned &least = least_column[{at.file, at.line}];

			least = least ? std::min(least, at.column) : at.column;
		}
	}
	for (size_t i = first_site; i < sites.size(); i++)
		for (place &at : sites[i].places)
			at.first_of_line = at.column == least_column[{at.file, at.line}];
}

/*
 * Loops with the same text differ in their owner, the macro or function that holds
 * them, or else in their rank among their twins.  A new twin changes the shape of
 * the others, since nothing then tells which of them a plan meant.
 */
static void complete_shapes(size_t first_site)
{
	const tree name = DECL_NAME(DECL_ORIGIN(current_function_decl));
	std::map<std::string, std::vector<std::string>> twins;

	for (size_t i = first_site; i < sites.size(); i++) {
		std::vector<std::string> &positions = twins[sites[i].shape];
		const std::string position = format_place(sites[i].places[0]);

		if (std::find(positions.begin(), positions.end(), position) == positions.end())
			positions.push_back(position);
	}
	for (size_t i = first_site; i < sites.size(); i++) {
		const place &at = sites[i].places[0];
		const std::vector<std::string> &positions = twins[sites[i].shape];
		const auto rank = std::find(positions.begin(), positions.end(), format_place(at)) -
				  positions.begin();
		std::string owner = text_at(at).macro;

		if (owner.empty() && name)
			owner = IDENTIFIER_POINTER(name);
		owner += "/" + std::to_string(rank) + "/" + std::to_string(positions.size());
		sites[i].shape += hexadecimal(extend_hash(EMPTY_HASH, owner), 8);
	}
}

/* The C++ front end builds arrays with "for" statements of its own. */
static bool is_made_up(const found_loop &loop)
{
	return lang_GNU_CXX() && loop.kind == AT_KEYWORD &&
	       text_at(resolve_place(loop.location, LRK_SPELLING_LOCATION)).lacks_keyword;
}

std::vector<int> add_sites(const std::vector<found_loop> &loops)
{
	const size_t first_site = sites.size();
	const std::string function = function_name(current_function_decl);
	std::set<std::string> taken;
	std::vector<int> indexes;

	for (const found_loop &loop : loops) {
		if (is_made_up(loop)) {
			indexes.push_back(-1);
			continue;
		}

		site added = {};

		added.location = loop.location;
		added.places = find_places(loop, taken);
		added.function = function;
		added.is_label = loop.kind == AT_LABEL && !lang_GNU_Fortran();
		added.shape = text_shape(added.places[0]);
		added.in_system_header = in_system_header_at(linemap_resolve_location(
			line_table, loop.location, LRK_MACRO_EXPANSION_POINT, NULL));
		indexes.push_back(static_cast<int>(sites.size()));
		sites.push_back(added);
	}
	find_first_of_lines(first_site);
	complete_shapes(first_site);
	return indexes;
}
