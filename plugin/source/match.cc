/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * An entry with a shape looks for its loop's text: in its place, and then elsewhere in the file.
 * Where preprocessing has hidden that text, now or when the plan was made, it goes by the code.
 */
#include "source/match.h"
#include "source/files.h"

namespace
{

struct entry {
	const request &wanted;
	planned_shape shape;
};

} // namespace

static bool is_in_named_file(const request &wanted, const source_position &at)
{
	const std::vector<std::string> &files = named_files(wanted);

	return std::count(files.begin(), files.end(), at.file);
}

/* The column of a loop that is not as it was written means little, and a shape makes up for it. */
static bool names_position(const request &wanted, const site &loop)
{
	const pf_knob &knob = wanted.knob;

	for (const place &at : loop.places)
		if (at.line == knob.line && is_in_named_file(wanted, at) &&
		    ((knob.column ? knob.column == at.column : at.first_of_line) ||
		     (wanted.shape && !loop.is_as_written && !lacks_text(loop.shape))))
			return true;
	return false;
}

bool names_function(const request &wanted, const site &loop)
{
	return pf_knob_names_function(&wanted.knob, pf_text_of(loop.function.c_str()));
}

/* A knob that leaves out some of the function's name stands for all the loops that it fits. */
static bool is_for_members_only(const entry &planned, const site &loop)
{
	const pf_text function = pf_knob_function(&planned.wanted.knob);

	return !planned.shape.members.empty() &&
	       (planned.shape.is_group ||
		loop.function == std::string(function.start, function.length));
}

static bool has_member(const entry &planned, std::string shape_member::*part, const site &loop)
{
	return std::any_of(planned.shape.members.begin(), planned.shape.members.end(),
			   [&](const shape_member &one) { return one.*part == loop.member.*part; });
}

/* In all but its position. */
static bool fits(const entry &planned, const site &loop)
{
	const request &wanted = planned.wanted;

	return names_function(wanted, loop) &&
	       pf_knob_names_tag(&wanted.knob, pf_text_of(loop.member.tag.c_str())) &&
	       (!wanted.shape || loop.shape == planned.shape.text_and_owner) &&
	       (!is_for_members_only(planned, loop) ||
		has_member(planned, &shape_member::tag, loop));
}

static site_list find_in_place(const entry &planned)
{
	site_list found;

	for (site &loop : sites)
		if (names_position(planned.wanted, loop) && fits(planned, loop))
			found.push_back(&loop);
	return found;
}

static bool has_text_in_place(const request &wanted, const std::string &file)
{
	return have_same_text(wanted.shape,
			      text_shape({file, wanted.knob.line, wanted.knob.column}));
}

/*
 * Overloads share a name, and may share a loop's text.  So in C++, unless a member says which is
 * meant, a loop has not moved while its text is still in place: this unit just does not use it.
 */
static site_list find_moved(const entry &planned)
{
	site_list found;

	for (site &loop : sites) {
		const place &at = loop.places[0];

		if (!is_in_named_file(planned.wanted, at) || !fits(planned, loop))
			continue;
		if (!found.empty() && format_place(found[0]->places[0]) != format_place(at))
			return {};
		if (lang_GNU_CXX() && !is_for_members_only(planned, loop) &&
		    has_text_in_place(planned.wanted, at.file))
			return {};
		found.push_back(&loop);
	}
	return found;
}

/* Its members' tags have changed with its text, so this is only for a function with one such loop.
 */
static site_list find_reworded(const entry &planned)
{
	std::set<std::string> functions;
	site_list found;

	for (site &loop : sites) {
		if (loop.unworded != planned.shape.unworded ||
		    !names_function(planned.wanted, loop) ||
		    !is_in_named_file(planned.wanted, loop.places[0]) ||
		    has_planned_text(planned.wanted, loop.places[0].file) ||
		    (is_for_members_only(planned, loop) &&
		     !has_member(planned, &shape_member::family, loop)))
			continue;
		if (pf_knob_tag(&planned.wanted.knob).length ||
		    !functions.insert(loop.function).second)
			return {};
		found.push_back(&loop);
	}
	return found;
}

/* A plan may have the column of the preprocessed text, and the shape of what is written there. */
static site_list find_by_compiled_position(const entry &planned)
{
	const request &wanted = planned.wanted;
	site_list found;

	for (site &loop : sites) {
		const source_position at = position_of(loop.location);

		if (at.line == wanted.knob.line && at.column == wanted.knob.column &&
		    is_in_named_file(wanted, at) && names_function(wanted, loop) &&
		    has_text_in_place(wanted, at.file))
			found.push_back(&loop);
	}
	return found;
}

static bool is_found(const site_list &found, const entry &planned, const shape_member &member)
{
	for (const site *loop : found)
		for (const shape_member &copy : planned.shape.members)
			if (copy.tag == member.tag &&
			    (loop->member.tag == copy.tag || loop->member.code == copy.code))
				return true;
	return false;
}

static void add_by_code(site_list &found, const entry &planned)
{
	const bool is_text_hidden = is_preprocessed() || lacks_text(planned.shape.text_and_owner);
	const site_list by_text = found;

	for (const shape_member &member : planned.shape.members) {
		if (is_found(by_text, planned, member))
			continue;
		for (site &loop : sites)
			if (loop.member.code == member.code &&
			    (is_text_hidden || !loop.is_as_written) &&
			    names_function(planned.wanted, loop))
				found.push_back(&loop);
	}
}

/* Whether the function of a member is here with a loop like it, which is yet another. */
static bool misses_member(const site_list &found, const entry &planned)
{
	const std::string &text = planned.shape.text_and_owner;

	for (const shape_member &member : planned.shape.members) {
		if (is_found(found, planned, member))
			continue;
		for (const site &loop : sites)
			if (loop.member.family == member.family &&
			    (!loop.is_as_written || lacks_text(text) ||
			     have_same_text(text, loop.shape)))
				return true;
	}
	return false;
}

/* Whether the planned loop is still in FILE, in code that this unit does not compile. */
static bool is_merely_unused(const entry &planned, const std::string &file)
{
	const request &wanted = planned.wanted;
	const bool is_header = file != source_path(main_input_filename);
	bool twin_compiled = false, sibling_compiled = false;

	for (const site &loop : sites) {
		const bool is_named = names_function(wanted, loop) &&
				      (!is_for_members_only(planned, loop) ||
				       has_member(planned, &shape_member::family, loop));

		if (is_named && !loop.is_as_written)
			return false;
		if (loop.places[0].file != file || !have_same_text(wanted.shape, loop.shape))
			continue;
		sibling_compiled |= loop.shape == planned.shape.text_and_owner && !is_named;
		twin_compiled = true;
	}

	/* What a header's macro or template makes for other units, they find. */
	if (twin_compiled)
		return sibling_compiled && is_header;
	if (lacks_text(wanted.shape) || file_lines(file).empty())
		return is_header;
	return has_planned_text(wanted, file);
}

match find_match(const request &wanted)
{
	const std::vector<std::string> &files = named_files(wanted);
	const entry planned = {wanted, parse_shape(wanted.shape ? wanted.shape : "")};

	if (files.empty())
		return {};

	site_list found = find_in_place(planned);

	if (!wanted.shape)
		return {found, false};
	if (found.empty())
		found = find_moved(planned);
	if (found.empty() && !planned.shape.unworded.empty()) {
		found = find_reworded(planned);
		if (!found.empty())
			return {found, false};
	}
	if (found.empty() && planned.shape.members.empty() && is_expanded())
		found = find_by_compiled_position(planned);
	add_by_code(found, planned);

	const auto is_unused = [&](const std::string &file) {
		return is_merely_unused(planned, file);
	};

	return {found,
		misses_member(found, planned) ||
			(found.empty() && std::none_of(files.begin(), files.end(), is_unused))};
}
