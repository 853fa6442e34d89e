/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Gives each loop its name and its shape. */
#include "source/site.h"
#include "source/function.h"
#include "options.h"
#include "source/trace.h"

namespace
{

/* Where a loop comes from. */
struct provenance {
	place keyword;
	place use;	    /* of the macro that has the keyword, or the keyword again */
	bool is_traced;	    /* if not, those are places in the preprocessor's output */
	bool is_renamed;    /* by #line */
	loop_text compiled; /* in that output, if there is one */
};

/* What tells a loop from others at its position in the function. */
struct likeness {
	std::string use; /* a hash of the macro's name and arguments */
	std::string code;
};

} // namespace

std::vector<site> sites;

std::string format_place(const source_position &position)
{
	return position.file + ":" + std::to_string(position.line) + ":" +
	       std::to_string(position.column);
}

std::string format_shape(const site &loop)
{
	std::string shape = loop.shape + loop.unworded;

	if (!loop.is_as_written)
		shape.replace(0, SHAPE_TEXT_LENGTH, SHAPE_TEXT_LENGTH, '0');
	if (loop.needs_member || loop.needs_code)
		shape += "-" + loop.member.family + loop.member.tag;
	return loop.needs_code ? shape + loop.member.code : shape;
}

std::string text_shape(const source_position &position)
{
	return hexadecimal(text_at(position).hash, SHAPE_TEXT_LENGTH);
}

source_position position_of(location_t location, location_resolution_kind kind)
{
	const expanded_location where =
		expand_location(linemap_resolve_location(line_table, location, kind, NULL));

	return {source_path(where.file ? where.file : "unknown"),
		static_cast<unsigned>(std::max(where.line, 1)),
		static_cast<unsigned>(std::max(where.column, 1))};
}

static place resolve_place(location_t location, location_resolution_kind kind)
{
	return {position_of(location, kind), true};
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

static provenance find_provenance(const found_loop &loop)
{
	const source_position given = position_of(loop.location);
	const bool is_c = !lang_GNU_Fortran();
	const bool is_renamed = is_c && given.file != source_path(physical_file(loop.location));

	if (!is_c || is_renamed || !is_expanded() || compiled_lines(given.file).empty())
		return {find_keyword(loop, LRK_SPELLING_LOCATION),
			find_keyword(loop, LRK_MACRO_EXPANSION_POINT),
			true,
			is_renamed,
			{}};

	const traced_loop traced = trace_loop(given, loop.kind);

	return {{traced.keyword, true},
		{traced.use, true},
		traced.is_found,
		false,
		traced.compiled};
}

/*
 * A loop from a macro is named by its keyword, in the definition; the first loop
 * of each use can be named by that use as well.  Where the macro is only a loop's
 * head, its uses are different loops to a reader, so the use is the name.
 */
static std::vector<place> find_places(const provenance &from, std::set<std::string> &taken)
{
	place keyword = from.keyword;
	const place &use = from.use;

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
static void add_owners(size_t first_site, std::string site::*text)
{
	const tree name = DECL_NAME(DECL_ORIGIN(current_function_decl));
	std::map<std::string, std::vector<std::string>> twins;

	for (size_t i = first_site; i < sites.size(); i++) {
		std::vector<std::string> &positions = twins[sites[i].*text];
		const std::string position = format_place(sites[i].places[0]);

		if (std::find(positions.begin(), positions.end(), position) == positions.end())
			positions.push_back(position);
	}
	for (size_t i = first_site; i < sites.size(); i++) {
		const place &at = sites[i].places[0];
		const std::vector<std::string> &positions = twins[sites[i].*text];
		const auto rank = std::find(positions.begin(), positions.end(), format_place(at)) -
				  positions.begin();
		std::string owner = text_at(at).macro;

		if (owner.empty() && name)
			owner = IDENTIFIER_POINTER(name);
		owner += "/" + std::to_string(rank) + "/" + std::to_string(positions.size());
		sites[i].*text += digest(owner, SHAPE_OWNER_LENGTH);
	}
}

/* Twins that differ only in their strings could change places unnoticed, so they go by those. */
static void complete_shapes(size_t first_site)
{
	std::map<std::string, std::set<std::string>> wordings;

	for (size_t i = first_site; i < sites.size(); i++)
		wordings[sites[i].unworded].insert(sites[i].shape);

	std::vector<bool> is_worded;

	for (size_t i = first_site; i < sites.size(); i++)
		is_worded.push_back(sites[i].is_as_written && sites[i].unworded != sites[i].shape &&
				    wordings[sites[i].unworded].size() == 1);
	add_owners(first_site, &site::shape);
	add_owners(first_site, &site::unworded);
	for (size_t i = first_site; i < sites.size(); i++)
		sites[i].unworded = is_worded[i - first_site]
					    ? digest(sites[i].unworded, SHAPE_UNWORDED_LENGTH)
					    : "";
}

/* Adds to each of KEYS its rank among those that equal it, and their number. */
static void make_unique(std::vector<std::string> &keys)
{
	std::map<std::string, size_t> counts, ranks;

	for (const std::string &key : keys)
		counts[key]++;
	for (std::string &key : keys) {
		const size_t rank = ranks[key]++;

		key += "/" + std::to_string(rank) + "/" + std::to_string(counts[key]);
	}
}

/*
 * A tag goes by what a loop is, and only last by its rank, so that it does not pass to a
 * neighbour when the uses of a macro or the parts of a generated file change places.
 */
static void complete_members(size_t first_site, const function_identity &function,
			     const std::vector<likeness> &likenesses)
{
	const std::string name = function.name + " " + function.home;
	std::map<std::string, size_t> sharers;
	std::vector<std::string> tags, codes;

	for (size_t i = first_site; i < sites.size(); i++)
		for (const place &at : sites[i].places)
			sharers[format_place(at)]++;
	for (size_t i = first_site; i < sites.size(); i++) {
		const likeness &like = likenesses[i - first_site];
		site &loop = sites[i];

		loop.needs_tag = sharers[format_place(loop.places[0])] > 1;
		loop.needs_member = loop.needs_tag || function.may_have_namesakes;

		const bool goes_by_code =
			lacks_text(loop.shape) || (loop.needs_tag && like.use.empty());

		loop.needs_code |= goes_by_code;
		tags.push_back(loop.shape + like.use + (goes_by_code ? like.code : ""));
		codes.push_back(like.code);
	}
	make_unique(tags);
	make_unique(codes);
	for (size_t i = 0; i < tags.size(); i++)
		sites[first_site + i].member = {
			digest(name, SHAPE_FAMILY_LENGTH),
			digest(name + function.signature + " " + tags[i], PF_TAG_LENGTH),
			digest(name + function.signature + " " + codes[i], SHAPE_CODE_LENGTH)};
}

/* The C++ front end builds arrays with "for" statements of its own. */
static bool is_made_up(const found_loop &loop, const provenance &from)
{
	if (!lang_GNU_CXX() || loop.kind != AT_KEYWORD)
		return false;
	if (from.compiled.hash || !from.is_traced)
		return from.compiled.lacks_keyword;
	return text_at(position_of(loop.location, LRK_SPELLING_LOCATION)).lacks_keyword;
}

/* The lines and columns at which each file uses a macro. */
static std::map<std::string, std::set<std::pair<unsigned, unsigned>>> find_macro_uses()
{
	std::map<std::string, std::set<std::pair<unsigned, unsigned>>> uses;

	for (unsigned i = 0; i < LINEMAPS_MACRO_USED(line_table); i++) {
		const location_t use = macro_use_location(LINEMAPS_MACRO_MAP_AT(line_table, i));

		if (from_macro_expansion_at(use))
			continue;

		const source_position at = position_of(use);

		uses[at.file].insert({at.line, at.column});
	}
	return uses;
}

static bool changes_in_preprocessing(const provenance &from, const loop_text &text)
{
	static auto macro_uses = find_macro_uses();

	/* Its preprocessor leaves no record of macros. */
	if (lang_GNU_Fortran())
		return is_preprocessed() || option_argument({OPT_cpp_});
	if (from.is_renamed || text.lacks_keyword || text.is_reworded ||
	    format_place(from.keyword) != format_place(from.use))
		return true;
	if (is_expanded())
		return text.hash != from.compiled.hash;

	const auto &uses = macro_uses[from.keyword.file];

	return uses.lower_bound({from.keyword.line, from.keyword.column}) !=
	       uses.upper_bound({text.last_line, text.last_column});
}

static site make_site(const found_loop &loop, const provenance &from, std::set<std::string> &taken)
{
	site made = {};

	made.location = loop.location;
	made.places = find_places(from, taken);

	const loop_text text = from.is_traced ? text_at(made.places[0]) : from.compiled;

	made.is_label = loop.kind == AT_LABEL && !lang_GNU_Fortran();
	made.shape = hexadecimal(text.hash, SHAPE_TEXT_LENGTH);
	made.unworded = hexadecimal(text.unworded, SHAPE_TEXT_LENGTH);
	made.is_as_written =
		from.is_traced && text.hash && !file_lines(made.places[0].file).empty();
	made.needs_code = !made.is_as_written || changes_in_preprocessing(from, text);
	made.in_system_header = in_system_header_at(linemap_resolve_location(
		line_table, loop.location, LRK_MACRO_EXPANSION_POINT, NULL));
	return made;
}

static likeness find_likeness(const found_loop &loop, const provenance &from)
{
	const bool from_macro = format_place(from.keyword) != format_place(from.use);

	return {from_macro && !from.is_renamed ? std::to_string(c_macro_use_hash(from.use)) : "",
		std::to_string(loop.code)};
}

std::vector<int> add_sites(const std::vector<found_loop> &loops)
{
	const size_t first_site = sites.size();
	const function_identity function = identify_function(current_function_decl);
	std::vector<likeness> likenesses;
	std::set<std::string> taken;
	std::vector<int> indexes;

	for (const found_loop &loop : loops) {
		const provenance from = find_provenance(loop);

		if (is_made_up(loop, from)) {
			indexes.push_back(-1);
			continue;
		}
		indexes.push_back(static_cast<int>(sites.size()));
		sites.push_back(make_site(loop, from, taken));
		sites.back().function = function.name;
		likenesses.push_back(find_likeness(loop, from));
	}
	find_first_of_lines(first_site);
	complete_shapes(first_site);
	complete_members(first_site, function, likenesses);
	return indexes;
}
