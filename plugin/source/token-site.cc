/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "source/token-site.h"
#include "source/files.h"
#include "source/function.h"
#include "source/request.h"

#include "runtime/abi.h"

namespace
{

struct outcome {
	const request *wanted;
	token_site *site;  /* NULL if it is not in the text */
	std::string rival; /* another file that the knob fits */
};

/* A statement's text, and its rank among those of its file that have the same. */
struct identity {
	uint64_t hash;
	size_t rank;
};

struct file_identities {
	std::vector<identity> of_statement;
	std::map<uint64_t, size_t> twins;
};

} // namespace

static std::map<std::pair<pf_kind, const token *>, token_site> token_sites;
static std::vector<outcome> outcomes;

static const token &token_of(token_ref at)
{
	return at.statement->tokens[at.index];
}

token_site &site_at(token_ref at, pf_kind kind)
{
	token_site &site = token_sites[{kind, &token_of(at)}];

	site.at = at;
	return site;
}

bool wants_tokens(pf_kind kind)
{
	return std::any_of(outcomes.begin(), outcomes.end(), [&](const outcome &result) {
		return result.wanted->knob.kind == kind && result.site &&
		       !result.site->levels.empty();
	});
}

bool is_wanted(const token_site &site)
{
	return options.mode == MODE_SWITCH || !site.levels.empty();
}

void refuse_site(token_site &site, location_t location, const char *cause)
{
	site.refusal = cause;
	site.location = location;
}

static const file_identities &identities_in(const std::string &file)
{
	static std::map<std::string, file_identities> files;
	const auto [entry, is_new] = files.try_emplace(file);

	if (!is_new)
		return entry->second;
	for (const source_statement &statement : statements_of(file)) {
		uint64_t hash = EMPTY_HASH;

		for (const token &word : statement.tokens)
			hash = extend_hash(hash, word.text);
		entry->second.of_statement.push_back({hash, entry->second.twins[hash]++});
	}
	return entry->second;
}

static identity identity_of(const source_statement &statement)
{
	const ptrdiff_t index = &statement - statements_of(statement.file).data();

	return identities_in(statement.file).of_statement[static_cast<size_t>(index)];
}

static std::string token_shape(token_ref at)
{
	const identity own = identity_of(*at.statement);
	const size_t twins = identities_in(at.statement->file).twins.at(own.hash);

	return hexadecimal(own.hash, SHAPE_TEXT_LENGTH) +
	       digest(std::to_string(at.index) + "/" + std::to_string(own.rank) + "/" +
			      std::to_string(twins),
		      SHAPE_OWNER_LENGTH);
}

static bool suits_kind(token_ref at, pf_kind kind)
{
	static const std::set<std::string> keywords = {"if",	 "while",  "for",	   "switch",
						       "return", "sizeof", "__attribute__"};
	const std::string &word = token_of(at).text, &next = text_of(*at.statement, at.index + 1);

	if (kind == PF_CONSTANT)
		return is_number(word);
	return ISIDST(word[0]) && !keywords.count(word) &&
	       (next == "(" || (next == "<" && text_of(*at.statement, at.index + 3) == ">") ||
		text_of(*at.statement, at.index - 1) == "call" ||
		text_of(*at.statement, at.index - 1) == "subroutine");
}

static token_ref first_on_line(const std::string &file, unsigned line, unsigned column,
			       pf_kind kind)
{
	for (const source_statement *statement : statements_on_line(file, line))
		for (size_t i = 0; i < statement->tokens.size(); i++)
			if (statement->tokens[i].line == line &&
			    (column ? statement->tokens[i].column == column
				    : suits_kind({statement, i}, kind)))
				return {statement, i};
	return {};
}

token_ref find_token(const request &wanted, const std::string &file)
{
	if (!wanted.shape)
		return first_on_line(file, wanted.knob.line, wanted.knob.column, wanted.knob.kind);
	for (const source_statement &statement : statements_of(file)) {
		if (!have_same_text(wanted.shape,
				    hexadecimal(identity_of(statement).hash, SHAPE_TEXT_LENGTH)))
			continue;
		for (size_t i = 0; i < statement.tokens.size(); i++)
			if (token_shape({&statement, i}) == wanted.shape)
				return {&statement, i};
	}
	return {};
}

std::string token_label(token_ref at, pf_kind kind, char tag)
{
	const token &word = token_of(at);
	const token_ref first = first_on_line(at.statement->file, word.line, 0, kind);
	const bool is_first = first.statement && &token_of(first) == &word;

	return std::string(
		       {tag, '\0', static_cast<char>(is_first ? PF_LABEL_FIRST : PF_LABEL_LATER)}) +
	       format_place({mapped_path(at.statement->file), word.line, word.column}) + '\0';
}

std::string survey_row(token_ref at, const char *kind, const std::string &notes)
{
	const token &word = token_of(at);
	const std::string fields[] = {
		mapped_path(at.statement->file),
		std::to_string(word.line),
		std::to_string(word.column),
		word.text,
		token_shape(at),
		mapped_path(source_path(main_input_filename)),
		current_function_decl ? name_in_knobs(current_function_decl) : "-",
		notes.empty() ? "-" : notes,
	};
	std::string row = kind;

	for (const std::string &field : fields) {
		if (field.find_first_of("\t\r\n") != std::string::npos)
			return "";
		row += '\t' + field;
	}
	return row;
}

void match_token_request(const request &wanted)
{
	const std::vector<std::string> &files = named_files(wanted);
	outcome result = {&wanted, NULL, ""};

	for (const std::string &file : files) {
		const token_ref at = find_token(wanted, file);

		if (at.statement && result.site &&
		    !is_same_file(file, result.site->at.statement->file))
			result.rival = file;
		else if (result.rival.empty() && (at.statement || files.size() == 1))
			result.rival = find_rival(wanted, file);
		if (at.statement && !result.site)
			result.site = &site_at(at, wanted.knob.kind);
	}
	if (result.site && result.rival.empty())
		result.site->levels[wanted.level] = &wanted;
	if (!files.empty())
		outcomes.push_back(result);
}

/* Why the knob has not been applied, if it should have been in this unit. */
static std::string fault_of(const outcome &result)
{
	const request &wanted = *result.wanted;
	const std::string noun = wanted.knob.kind == PF_CONSTANT ? "number"
				 : wanted.knob.kind == PF_EVERY	 ? "call"
								 : "function";

	if (!result.rival.empty())
		return !result.site   ? ""
		       : wanted.shape ? "it is taken to mean " + result.rival
				      : "it also fits " + result.rival + "; give more of the path";
	if (!result.site)
		return wanted.shape ? "the " + noun + " has changed or gone since the plan was made"
				    : "there is no " + noun + " at that position";
	if (result.site->is_applied)
		return "";

	/* Other units may use what a header has, and a file may be compiled in several ways. */
	const bool is_header = result.site->at.statement->file != source_path(main_input_filename);

	if (result.site->refusal && !(wanted.shape && is_header))
		return result.site->refusal;
	if (result.site->at.statement->in_function_macro && is_expanded())
		return "the " + noun +
		       " is in a macro, and cannot be recognised after preprocessing";
	if (wanted.shape || is_header)
		return "";
	return wanted.knob.kind == PF_CONSTANT
		       ? "the number is a size, an index or a label, or is folded away or not "
			 "compiled"
		       : "no direct call or definition of a function is compiled at that position";
}

void report_token_requests()
{
	for (const outcome &result : outcomes) {
		const std::string fault = fault_of(result);
		const location_t location = result.site ? result.site->location : UNKNOWN_LOCATION;

		if (!fault.empty() && result.wanted->plan)
			warn_about_entry(location, *result.wanted, fault.c_str());
		else if (!fault.empty())
			error_at(location, "perforate: cannot apply %qs: %s", result.wanted->text,
				 fault.c_str());
	}
}

std::string tally_token_requests()
{
	std::string lines;

	for (const outcome &result : outcomes)
		if (result.site && result.rival.empty() &&
		    (result.site->is_applied || !fault_of(result).empty()))
			lines += std::string(result.wanted->text) + '\t' + fault_of(result) + '\n';
	return lines;
}

std::string list_token_shapes()
{
	std::string lines;

	for (const outcome &result : outcomes)
		if (result.site && result.site->is_applied)
			lines += std::string(result.wanted->text) + '\t' +
				 token_shape(result.site->at) + '\n';
	return lines;
}
