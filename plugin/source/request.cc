/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "source/request.h"
#include "source/files.h"
#include "source/match.h"
#include "source/token-site.h"

namespace
{

struct outcome {
	const request *wanted;
	match found;
	std::string file;  /* of loops that were found and left whole, or "" */
	std::string rival; /* the file that the knob may mean instead */
	bool is_ambiguous; /* nothing speaks for either of them */
};

} // namespace

void warn_about_entry(location_t location, const request &wanted, const char *cause)
{
	const bool were_errors = exchange_warnings_are_errors(false);

	if (!warning_at(location, 0, "perforate: %s:%u: ignoring %qs: %s", wanted.plan,
			wanted.plan_line, wanted.text, cause))
		inform(location, "perforate: %s:%u: ignoring %qs: %s", wanted.plan,
		       wanted.plan_line, wanted.text, cause);
	exchange_warnings_are_errors(were_errors);
}

static std::vector<outcome> outcomes;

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

/* A header's loop may be in a function that only other units use. */
static bool should_have_loop(const request &wanted, const std::string &file)
{
	if (file == source_path(main_input_filename))
		return true;
	return std::any_of(sites.begin(), sites.end(), [&](const site &loop) {
		const place &at = loop.places[0];

		return names_function(wanted, loop) &&
		       (wanted.knob.function.length
				? !loop.is_as_written || (wanted.plan && at.file == file)
				: !loop.is_as_written && at.file == file &&
					  at.line == wanted.knob.line);
	});
}

static void report_empty_position(const request &wanted, const std::string &file)
{
	if (!wanted.plan)
		error_at(UNKNOWN_LOCATION, "perforate: %qs: no loop is compiled at that position",
			 wanted.text);
	else
		warn_about_entry(UNKNOWN_LOCATION, wanted, "no loop is compiled at that position");
	suggest_nearest_loop(wanted, file);
}

static void report_rival(const outcome &result)
{
	const request &wanted = *result.wanted;
	const std::string origin = wanted.plan ? std::string(wanted.plan) + ":" +
							 std::to_string(wanted.plan_line) + ": "
					       : "";

	if (!result.is_ambiguous)
		warn_about_entry(
			UNKNOWN_LOCATION, wanted,
			("it is taken to mean " + result.rival + ", not " + result.file).c_str());
	else if (result.rival.empty())
		error_at(UNKNOWN_LOCATION,
			 "perforate: %s%qs cannot be told from its namesakes, since the input does "
			 "not "
			 "say which folder %qs is in; preprocess with %<-fworking-directory%>",
			 origin.c_str(), wanted.text, lbasename(result.file.c_str()));
	else
		error_at(UNKNOWN_LOCATION,
			 "perforate: %s%qs names loops in both %qs and %qs; give more of the path",
			 origin.c_str(), wanted.text, result.file.c_str(), result.rival.c_str());
}

/* After "-E -P", nothing says which files the input came from. */
static bool is_lost_for_want_of_markers(const request &wanted)
{
	return is_preprocessed() && strcmp(main_input_filename, input_name()) == 0 &&
	       unit_files().size() == 1 &&
	       std::any_of(sites.begin(), sites.end(),
			   [&](const site &loop) { return names_function(wanted, loop); });
}

static void report_stale(const request &wanted)
{
	const bool is_hidden = std::any_of(sites.begin(), sites.end(), [&](const site &loop) {
		return !loop.is_as_written && names_function(wanted, loop);
	});

	warn_about_entry(
		UNKNOWN_LOCATION, wanted,
		is_hidden && is_preprocessed()
			? "the loop has changed or gone, or cannot be recognised after "
			  "preprocessing; make the plan again, with the flags of this build"
			: "the loop has changed or gone since the plan was made");
}

/* Every unit of a build gets every knob, and most knobs are for other units. */
static void report_outcome(const outcome &result)
{
	const request &wanted = *result.wanted;
	const std::vector<std::string> &files = named_files(wanted);
	const auto expects_loop = [&](const std::string &file) {
		return should_have_loop(wanted, file);
	};

	if (!result.file.empty()) {
		report_rival(result);
	} else if (result.found.is_stale) {
		report_stale(wanted);
	} else if (files.empty() && is_lost_for_want_of_markers(wanted)) {
		warn_about_entry(UNKNOWN_LOCATION, wanted,
				 "the input was preprocessed without line markers");
	} else if (!wanted.shape && result.found.loops.empty()) {
		const auto file = std::find_if(files.begin(), files.end(), expects_loop);

		if (file != files.end())
			report_empty_position(wanted, *file);
	}
}

bool may_be_requested(const site &loop)
{
	for (const request &wanted : options.requests) {
		const std::vector<std::string> &files = named_files(wanted);

		if (!pf_is_for_loop(&wanted.knob))
			continue;
		if (!files.empty() && wanted.shape &&
		    strstr(wanted.shape, loop.member.code.c_str()))
			return true;
		for (const place &at : loop.places)
			if (std::count(files.begin(), files.end(), at.file))
				return true;
	}
	return false;
}

/* Of the files that the knob names, the one through which it found LOOP. */
static std::string file_of(const request &wanted, const site &loop)
{
	const std::vector<std::string> &files = named_files(wanted);

	for (const place &at : loop.places)
		if (std::count(files.begin(), files.end(), at.file))
			return at.file;
	return files[0];
}

static outcome find_outcome(const request &wanted)
{
	const match found = find_match(wanted);

	if (found.loops.empty())
		return {&wanted, found, "", "", false};

	const std::string file = file_of(wanted, *found.loops[0]);

	for (const site *loop : found.loops)
		if (!is_same_file(file, file_of(wanted, *loop)))
			return {&wanted, {}, file, file_of(wanted, *loop), true};
	if (wanted.shape && parse_shape(wanted.shape).file_has_namesake &&
	    is_in_doubt(wanted, file))
		return {&wanted, {}, file, "", true};

	const std::string rival = find_rival(wanted, file);

	if (!rival.empty())
		return {&wanted, {}, file, rival, !wanted.shape};
	return {&wanted, found, "", "", false};
}

/* The last knob that names a loop wins, as in a switch build. */
void match_requests()
{
	for (const request &wanted : options.requests) {
		if (!pf_is_for_loop(&wanted.knob)) {
			match_token_request(wanted);
			continue;
		}
		outcomes.push_back(find_outcome(wanted));
		for (site *loop : outcomes.back().found.loops)
			loop->wanted = loop->levels[wanted.level] = &wanted;
	}
}

void append_to_file(const char *path, const std::string &lines)
{
	if (lines.empty())
		return;

	const int file = open(path, O_WRONLY | O_CREAT | O_APPEND, 0666);

	if (file < 0 ||
	    write(file, lines.data(), lines.size()) != static_cast<ssize_t>(lines.size()))
		error_at(UNKNOWN_LOCATION, "perforate: cannot write %qs: %m", path);
	if (file >= 0)
		close(file);
}

static void add_to_tally()
{
	std::map<const request *, const char *> refusals;
	std::string lines = tally_token_requests();

	for (const site &loop : sites)
		if (loop.wanted && loop.refusal)
			refusals[loop.wanted] = loop.refusal;
	for (const outcome &result : outcomes) {
		const request *wanted = result.wanted;

		if (result.found.is_stale)
			refusals.try_emplace(wanted, "one of its loops has changed or gone");
		if (!result.found.loops.empty())
			lines += std::string(wanted->text) + '\t' +
				 (refusals.count(wanted) ? refusals[wanted] : "") + '\n';
	}
	append_to_file(options.tally, lines);
}

void report_requests()
{
	if (options.tally)
		add_to_tally();
	report_token_requests();
	for (const outcome &result : outcomes)
		report_outcome(result);
	for (const site &loop : sites)
		if (loop.refusal && (loop.wanted || (options.explain && !loop.in_system_header)))
			report_refusal(loop);
}
