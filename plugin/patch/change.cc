/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "patch/change.h"
#include "patch/patch.h"
#include "source/request.h"

static std::vector<change> changes;

void refuse(change &made, const char *cause)
{
	made.refusal = made.refusal ?: cause;
}

static std::string escape(const std::string &text)
{
	std::string escaped;

	for (const char c : text)
		escaped += c == '\n'   ? "\\n"
			   : c == '\t' ? "\\t"
			   : c == '\\' ? "\\b"
				       : std::string(1, c);
	return escaped;
}

/* Ranks count on from FIRST_RANK. */
static std::string format_rows(const change &made, size_t first_rank)
{
	static const char *const roles[] = {"text",	  "indent",  "dedent", "clone",	  "rename",
					    "definition", "mention", "other",  "refusal", "fact"};
	const std::vector<edit> refusal = {
		{EDIT_REFUSAL, "", "", {}, {}, BEGINS, made.refusal ?: ""}};
	const std::string unit = source_path(main_input_filename);
	std::string rows;
	size_t index = 0;

	for (const edit &one : made.refusal ? refusal : made.edits) {
		const long rank = static_cast<long>(++index), base = static_cast<long>(first_rank);

		for (const std::string &field :
		     {std::string(made.wanted.text), made.key, unit, std::string(roles[one.role]),
		      one.context, one.file})
			rows += escape(field) + '\t';
		for (const unsigned number :
		     {one.from.line, one.from.column, one.to.line, one.to.column})
			rows += std::to_string(number) + '\t';
		rows += std::to_string((one.order == ENDS ? -base : base) + rank) + '\t' +
			escape(one.text) + '\n';
	}
	return rows;
}

void finish(const change &made)
{
	for (change &earlier : changes) {
		if (&earlier.wanted != &made.wanted || earlier.key != made.key)
			continue;
		if (format_rows(earlier, 0) != format_rows(made, 0))
			refuse(earlier, made.refusal
						?: "its text makes several pieces of code, which "
						   "would need different edits");
		return;
	}
	changes.push_back(made);
}

void write_edits(const char *path)
{
	const size_t most_edits = 10000;
	std::string rows;

	for (size_t i = 0; i < changes.size(); i++)
		rows += format_rows(changes[i], (i + 1) * most_edits);
	append_to_file(path, rows);
}

static bool is_used_in(const std::string &file, const std::string &name)
{
	const auto has_name = [&](const source_statement &statement) {
		return std::any_of(statement.tokens.begin(), statement.tokens.end(),
				   [&](const token &word) { return word.text == name; });
	};

	return std::any_of(statements_of(file).begin(), statements_of(file).end(), has_name);
}

std::string fresh_name(const change &made, const std::string &file, const std::string &base)
{
	static std::map<std::pair<std::string, std::string>, std::string> given;
	static std::set<std::pair<tree, std::string>> taken;
	std::string &name = given[{made.key, base}];

	for (unsigned number = 1; name.empty(); number++) {
		const std::string candidate = base + (number > 1 ? std::to_string(number) : "");

		if (!taken.count({current_function_decl, candidate}) &&
		    !is_used_in(file, candidate))
			name = candidate;
	}
	taken.insert({current_function_decl, name});
	return name;
}

std::string remark_on(const change &made, const std::string &what)
{
	return what + "\001" + made.wanted.text + "\002";
}

std::string edited_text(const std::string &file, spot from, spot to)
{
	std::map<unsigned, const edit *> numbers;
	std::string line = source_lines(file)[from.line - 1];

	line.erase(std::min<size_t>(to.column - 1, line.size()));
	for (const change &made : changes)
		for (const edit &one : made.edits)
			if (made.wanted.knob.kind == PF_CONSTANT && one.role != EDIT_DEFINITION &&
			    one.file == file && one.from.line == from.line &&
			    one.from.column >= from.column && one.to.column > one.from.column &&
			    one.to.column <= line.size() + 1)
				numbers[one.from.column] = &one;
	for (auto one = numbers.rbegin(); one != numbers.rend(); ++one)
		line.replace(one->first - 1, one->second->to.column - one->first,
			     one->second->text);
	return line.substr(std::min<size_t>(from.column - 1, line.size()));
}

static std::string describe_share(const pf_knob &knob)
{
	const uint32_t period = pf_modulo_period(knob.rate);
	const std::string kept = std::to_string(knob.rate.out_of - knob.rate.skipped) + "/" +
				 std::to_string(knob.rate.out_of);

	switch (knob.strategy) {
	case PF_MODULO:
		return std::string(pf_modulo_keeps_one(knob.rate) ? "Runs" : "Skips") +
		       " 1 iteration in " + std::to_string(period);
	case PF_TRUNCATE_END:
		return "Runs the first " + kept;
	case PF_TRUNCATE_START:
		return "Runs the last " + kept;
	case PF_RANDOM:
		break;
	}
	return "Runs a random " + kept;
}

std::string describe_knob(const pf_knob &knob)
{
	if (knob.kind == PF_CAP)
		return "At most " + std::to_string(knob.count) +
		       (knob.count == 1 ? " iteration" : " iterations");
	return describe_share(knob) + (knob.extrapolate			? ", scaled up"
				       : knob.filling == PF_HOLD	? ", holding values"
				       : knob.filling == PF_INTERPOLATE ? ", interpolating"
									: "");
}
