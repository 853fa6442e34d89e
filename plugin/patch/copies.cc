/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * One text may make many loops, and a knob be for one of them.  That use of a macro then gets a
 * copy of the macro, and that instance of a template is told by its arguments.
 */
#include "patch/loop.h"
#include "patch/spell.h"

/* The expansion of the macro in whose definition a token is written, or NULL. */
static const line_map_macro *defining_expansion(location_t location)
{
	const line_map_macro *found = NULL;

	for (const line_map *map;
	     linemap_macro_expansion_map_p(map = linemap_lookup(line_table, location));) {
		found = linemap_check_macro(map);
		location = linemap_macro_map_loc_unwind_toward_spelling(
			line_table, found, get_pure_location(location));
	}
	return found;
}

/* Where the macro that DEFINITION is was named, on the way to LOCATION; or UNKNOWN_LOCATION. */
static location_t find_use(location_t location, const passage &definition)
{
	for (const line_map_macro *map; (map = defining_expansion(location));) {
		location = macro_use_location(map);
		if (definition[2] == linemap_map_get_macro_name(map))
			return location;
	}
	return UNKNOWN_LOCATION;
}

/* Returns the context of the copy, which is named by the uses that lead to it. */
static std::string copy_macro(change &made, location_t location, const passage &definition)
{
	const location_t use = find_use(location, definition);
	const source_position at = position_of(use, LRK_SPELLING_LOCATION);
	const passage &user = passage_at(at);
	const size_t name = token_at(user, at);

	if (use == UNKNOWN_LOCATION || user[name] != definition[2]) {
		refuse(made, "it is for one use of a macro whose name is made by other macros");
		return "";
	}

	const std::string outer = user.is_macro ? copy_macro(made, use, user) : "";
	const std::string context = outer + "<" + format_place(at);
	const spot first = {start_of(definition, 0).line, 1}, last = end_of(definition, NO_INDEX);

	made.edits.push_back({EDIT_RENAME, outer, user.file, start_of(user, name),
			      end_of(user, name), BEGINS, context});
	made.edits.push_back({EDIT_RENAME, context, definition.file, start_of(definition, 2),
			      end_of(definition, 2), BEGINS, context});
	made.edits.push_back(
		{EDIT_CLONE, context, definition.file, first, last, BEGINS, definition[2]});
	return context;
}

/* Whether another loop of this unit is made of the same text, and is not for the same knob. */
static bool has_rival(const site &loop, bool at_same_use)
{
	return std::any_of(sites.begin(), sites.end(), [&](const site &other) {
		return other.wanted != loop.wanted &&
		       format_place(other.places[0]) == format_place(loop.places[0]) &&
		       (!at_same_use || other.function != loop.function) &&
		       (!at_same_use || format_place(position_of(other.location)) ==
						format_place(position_of(loop.location)));
	});
}

static void include_type_traits(change &made, const std::string &file)
{
	const std::vector<std::string> &lines = source_lines(file);
	const token_list &tokens = source_tokens(file);
	size_t at = 0;

	if (std::any_of(lines.begin(), lines.end(), [](const std::string &line) {
		    return line.find("<type_traits>") != std::string::npos;
	    }))
		return;
	while (at + 1 < tokens.size() && tokens[at].directive && tokens[at + 1].text != "include")
		at++;

	const spot start = {tokens[at].line, 1};

	made.edits.push_back({EDIT_TEXT, "", file, start, start, ENDS, "#include <type_traits>\n"});
}

std::string single_out(change &made, const site &loop, const passage &code)
{
	const pf_text named = made.wanted.knob.function;
	const std::string function(named.start, named.length);

	/* Other units may make more of a header's text. */
	const bool is_for_one = code.file != source_path(main_input_filename) && !function.empty();

	if (code.is_macro && (is_for_one || has_rival(loop, false))) {
		made.context = copy_macro(made, loop.location, code);
		made.key += made.context;
	}
	if (!has_rival(loop, true) && !(is_for_one && function.find('<') != std::string::npos))
		return "";

	const std::string instance = spell_instance();

	if (instance.empty())
		refuse(made,
		       "its text makes several loops, and no plain condition tells this one from "
		       "the others");
	if (instance.find("std::is_same") != std::string::npos)
		include_type_traits(made, code.file);
	made.key += instance;
	return instance;
}
