/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "request.h"
#include "options.h"

typedef std::vector<site *> site_list;

/* A plan that has gone stale must not break a build, even under -Werror. */
static bool warn_about_entry(location_t location, const request &wanted, const char *cause)
{
	const bool were_errors = exchange_warnings_are_errors(false);
	const bool shown = warning_at(location, 0, "perforate: %s:%u: ignoring %qs: %s",
				      wanted.plan, wanted.plan_line, wanted.text, cause);

	exchange_warnings_are_errors(were_errors);
	return shown;
}

static std::vector<const request *> matched, unmatched;

static void report_refusal(const site &loop)
{
	if (!loop.wanted)
		inform(loop.location, "perforate: this loop of %qs cannot be perforated: %s",
		       loop.function.c_str(), loop.refusal);
	else if (loop.wanted->plan)
		warn_about_entry(loop.location, *loop.wanted, loop.refusal);
	else
		error_at(loop.location, "perforate: cannot perforate %qs: %s", loop.wanted->text,
			 loop.refusal);
}

static bool names_file(const request &wanted, const std::string &file)
{
	return pf_knob_names_file(&wanted.knob, pf_text_of(file.c_str()));
}

static bool names_position(const request &wanted, const site &loop)
{
	for (const place &at : loop.places) {
		const pf_place candidate = {pf_text_of(at.file.c_str()), at.line, at.column,
					    at.first_of_line};

		if (pf_knob_names_place(&wanted.knob, &candidate))
			return true;
	}
	return false;
}

static bool names_function(const request &wanted, const site &loop)
{
	return pf_knob_names_function(&wanted.knob, pf_text_of(loop.function.c_str()));
}

static bool has_planned_text(const request &wanted, const std::string &shape)
{
	return strncmp(wanted.shape, shape.c_str(), SHAPE_TEXT_LENGTH) == 0;
}

static site_list find_in_place(const request &wanted)
{
	site_list found;

	for (site &loop : sites)
		if (names_position(wanted, loop) && names_function(wanted, loop) &&
		    (!wanted.shape || loop.shape == wanted.shape))
			found.push_back(&loop);
	return found;
}

/*
 * Overloads share a name, and may share a loop's text.  So in C++ a loop has not
 * moved while its text is still in place: this unit just does not use its function.
 */
static site_list find_moved(const request &wanted)
{
	site_list found;

	for (site &loop : sites) {
		const place &at = loop.places[0];

		if (loop.shape != wanted.shape || !names_file(wanted, at.file) ||
		    !names_function(wanted, loop))
			continue;
		if (!found.empty() && format_place(found[0]->places[0]) != format_place(at))
			return {};
		if (lang_GNU_CXX() &&
		    has_planned_text(wanted,
				     text_shape({at.file, wanted.knob.line, wanted.knob.column})))
			return {};
		found.push_back(&loop);
	}
	return found;
}

/* The file of this unit that the knob names, or "". */
static std::string find_named_file(const request &wanted)
{
	static const std::set<std::string> files = unit_files();

	for (const std::string &file : files)
		if (names_file(wanted, file))
			return file;
	return "";
}

/* Whether the planned loop is still in FILE, in code that this unit does not compile. */
static bool is_merely_unused(const request &wanted, const std::string &file)
{
	bool twin_compiled = false;

	for (const site &loop : sites) {
		if (loop.places[0].file != file || !has_planned_text(wanted, loop.shape))
			continue;
		if (loop.shape == wanted.shape && !names_function(wanted, loop))
			return true;
		twin_compiled = true;
	}
	if (twin_compiled)
		return false;
	for (const source_position &start :
	     lang_GNU_Fortran() ? fortran_statement_starts(file) : c_statement_starts(file))
		if (has_planned_text(wanted, text_shape(start)))
			return true;
	return false;
}

static void suggest_nearest_loop(const request &wanted, const std::string &file)
{
	const site *nearest = NULL;
	const auto distance = [&](const site *loop) {
		return labs(static_cast<long>(loop->places[0].line) - wanted.knob.line);
	};

	for (const site &loop : sites)
		if (loop.places[0].file == file &&
		    (!nearest || distance(&loop) < distance(nearest)))
			nearest = &loop;
	if (nearest)
		inform(nearest->location, "the nearest loop is %<%s:%u:%u@%s%>",
		       lbasename(file.c_str()), nearest->places[0].line, nearest->places[0].column,
		       nearest->function.c_str());
}

/* Every unit of a build gets every knob, and most knobs are for other units. */
static void report_unmatched(const request &wanted)
{
	const std::string file = find_named_file(wanted);

	if (file.empty())
		return;
	if (wanted.shape) {
		if (!is_merely_unused(wanted, file))
			warn_about_entry(UNKNOWN_LOCATION, wanted,
					 "the loop has changed or gone since the plan was made");
		return;
	}
	if (file != absolute_path(main_input_filename))
		return;
	if (!wanted.plan)
		error_at(UNKNOWN_LOCATION, "perforate: %qs: no loop is compiled at that position",
			 wanted.text);
	else if (!warn_about_entry(UNKNOWN_LOCATION, wanted,
				   "no loop is compiled at that position"))
		return;
	suggest_nearest_loop(wanted, file);
}

/* The last knob that names a loop wins, as in a switch build. */
void match_requests()
{
	for (const request &wanted : options.requests) {
		site_list found = find_in_place(wanted);

		if (found.empty() && wanted.shape)
			found = find_moved(wanted);
		(found.empty() ? unmatched : matched).push_back(&wanted);
		for (site *loop : found)
			loop->wanted = loop->levels[wanted.level] = &wanted;
	}
}

/* Many compilers may add to the file at once, so each does with one write. */
static void add_to_tally()
{
	std::map<const request *, const char *> refusals;
	std::string lines;

	for (const site &loop : sites)
		if (loop.wanted && loop.refusal)
			refusals[loop.wanted] = loop.refusal;
	for (const request *wanted : matched)
		lines += std::string(wanted->text) + '\t' +
			 (refusals.count(wanted) ? refusals[wanted] : "") + '\n';
	if (lines.empty())
		return;

	const int file = open(options.tally, O_WRONLY | O_CREAT | O_APPEND, 0666);

	if (file < 0 ||
	    write(file, lines.data(), lines.size()) != static_cast<ssize_t>(lines.size()))
		error_at(UNKNOWN_LOCATION, "perforate: cannot write %qs: %m", options.tally);
	if (file >= 0)
		close(file);
}

void report_requests()
{
	if (options.tally)
		add_to_tally();
	for (const request *wanted : unmatched)
		report_unmatched(*wanted);
	for (const site &loop : sites)
		if (loop.refusal && (loop.wanted || (options.explain && !loop.in_system_header)))
			report_refusal(loop);
}
