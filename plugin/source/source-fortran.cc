/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Just enough of Fortran, in free and fixed form, to tell where a loop starts and ends. */
#include "source/source.h"

namespace
{

struct statement {
	unsigned line;
	unsigned last_line;
	unsigned column; /* after any label and construct name */
	std::string label;
	std::string text; /* in lower case, without blanks */
	bool directed;	  /* follows an OpenMP DO directive */
};

typedef std::vector<statement> statement_list;

} // namespace

const size_t FIXED_FORM_MARGIN = 6;

bool is_fixed_form(const std::string &file)
{
	const char *extension = strrchr(file.c_str(), '.');

	for (const char *fixed : {".f", ".for", ".ftn", ".fpp", ".f77"})
		if (extension && strcasecmp(extension, fixed) == 0)
			return true;
	return false;
}

/* LINE from START up to its comment, in lower case and without blanks. */
static std::string squeeze(const std::string &line, size_t start)
{
	std::string text;
	char quote = 0;

	for (size_t i = start; i < line.size() && (quote || line[i] != '!'); i++) {
		if (line[i] == quote)
			quote = 0;
		else if (!quote && (line[i] == '"' || line[i] == '\''))
			quote = line[i];
		if (!ISSPACE(line[i]))
			text += static_cast<char>(TOLOWER(line[i]));
	}
	return text;
}

static size_t skip(const std::string &line, size_t start, const char *characters)
{
	return start + strspn(line.c_str() + start, characters);
}

static statement start_statement(const std::string &line, unsigned number)
{
	const size_t label = skip(line, 0, " \t"), label_end = skip(line, label, "0123456789");
	size_t start = skip(line, label_end, " \t"), name_end = start;

	while (ISIDNUM(line[name_end]))
		name_end++;
	name_end = skip(line, name_end, " \t");
	if (line[name_end] == ':' && line[name_end + 1] != ':')
		start = skip(line, name_end + 1, " \t");
	return {number,
		number,
		static_cast<unsigned>(start + 1),
		line.substr(label, label_end - label),
		squeeze(line, start),
		false};
}

static bool continues_fixed_form(const std::string &line)
{
	return skip(line, 0, " ") == FIXED_FORM_MARGIN - 1 && line[FIXED_FORM_MARGIN - 1] != '0';
}

static void add_line(statement_list &statements, const std::string &line, unsigned number,
		     bool fixed)
{
	const bool ampersand = !statements.empty() && !statements.back().text.empty() &&
			       statements.back().text.back() == '&';

	if (fixed && !statements.empty() && continues_fixed_form(line)) {
		statements.back().text += squeeze(line, FIXED_FORM_MARGIN);
	} else if (squeeze(line, 0).empty() || line[0] == '#' ||
		   (fixed && strchr("cC*", line[0]))) {
		return;
	} else if (ampersand) {
		statements.back().text.pop_back();
		statements.back().text += squeeze(line, skip(line, 0, " \t&"));
	} else {
		statements.push_back(start_statement(line, number));
	}
	statements.back().last_line = number;
}

static bool is_do_directive(const std::string &line)
{
	const size_t sentinel = skip(line, 0, " \t");
	const std::string text = squeeze(line, sentinel + 1);

	return text.compare(0, 4, "$omp") == 0 && text.compare(4, 3, "end") != 0 &&
	       text.find("do") != std::string::npos;
}

static statement_list read_statements(const std::string &file)
{
	statement_list statements;
	unsigned number = 0;
	bool directed = false;

	for (const std::string &line : source_lines(file)) {
		const size_t count = statements.size();

		add_line(statements, line, ++number, is_fixed_form(file));
		if (statements.size() > count)
			statements.back().directed = directed;
		directed = statements.size() == count && (directed || is_do_directive(line));
	}
	return statements;
}

static const statement_list &source_statements(const std::string &file)
{
	static std::map<std::string, statement_list> files;
	const auto [entry, is_new] = files.try_emplace(file);

	if (is_new)
		entry->second = read_statements(file);
	return entry->second;
}

static statement_list::const_iterator statement_at(const statement_list &statements, unsigned line)
{
	return std::partition_point(statements.begin(), statements.end(),
				    [=](const statement &one) { return one.last_line < line; });
}

/* Tells "do i = 1, n" from the assignments "done = f(a, b)" and "dot(i) = 0". */
static bool is_do(const std::string &text)
{
	int depth = 0;
	bool assigns = false;

	if (text.compare(0, 2, "do") != 0)
		return false;
	for (const char c : text) {
		depth += (c == '(') - (c == ')');
		if (depth == 0 && c == '=')
			assigns = true;
		if (depth == 0 && c == ',' && assigns)
			return true;
	}
	return !assigns;
}

static std::string without_strings(const std::string &text)
{
	std::string rest;
	char quote = 0;

	for (const char c : text) {
		if (quote)
			quote = c == quote ? 0 : quote;
		else if (c == '"' || c == '\'')
			quote = c;
		else
			rest += c;
	}
	return rest;
}

loop_text fortran_loop_text(const source_position &position)
{
	const statement_list &statements = source_statements(position.file);
	loop_text found = {};
	std::vector<std::string> open; /* the label that ends each loop; "" for "end do" */
	auto next = statement_at(statements, position.line);

	if (next == statements.end() || next->line != position.line)
		return found;
	found.hash = found.unworded = EMPTY_HASH;
	found.lacks_keyword = !is_do(next->text);
	do {
		const size_t open_before = open.size();

		found.hash = extend_hash(found.hash, next->text);
		found.unworded = extend_hash(found.unworded, without_strings(next->text));
		found.last_line = next->last_line;
		while (!open.empty() && !next->label.empty() && open.back() == next->label)
			open.pop_back();
		if (is_do(next->text))
			open.push_back(next->text.substr(2, skip(next->text, 2, "0123456789") - 2));
		if (open.size() >= open_before && !open.empty() &&
		    next->text.find("enddo") != std::string::npos)
			open.pop_back();
	} while (!open.empty() && ++next != statements.end());
	return found;
}

std::vector<source_position> fortran_statement_starts(const std::string &file)
{
	std::vector<source_position> starts;

	for (const statement &one : source_statements(file))
		starts.push_back({file, one.line, one.column});
	return starts;
}

source_position fortran_keyword_position(const source_position &near, bool directed)
{
	const statement_list &statements = source_statements(near.file);
	auto found = statement_at(statements, near.line);

	if (found == statements.end())
		return near;
	while (directed && !found->directed && found != statements.begin())
		--found;
	return {near.file, found->line, found->column};
}

std::vector<source_position> fortran_concurrent_loops(const source_position &last)
{
	const statement_list &statements = source_statements(last.file);
	auto before = statement_at(statements, last.line), after = before;
	std::vector<source_position> loops;

	if (before == statements.end() || is_do(before->text))
		return loops;
	while (++after != statements.end() && after->text.compare(0, 5, "enddo") == 0) {
		for (int depth = 1; depth && before != statements.begin();) {
			--before;
			depth += (before->text.compare(0, 5, "enddo") == 0) - is_do(before->text);
		}
		if (before->text.compare(0, 12, "doconcurrent") != 0)
			break;

		/* An index is the only thing in the header that a lone "=" follows. */
		unsigned indexes = 0;

		for (size_t i = 1; i + 1 < before->text.size(); i++)
			indexes += before->text[i] == '=' && ISIDNUM(before->text[i - 1]) &&
				   before->text[i + 1] != '=';
		while (indexes--)
			loops.insert(loops.begin(),
				     {last.file, before->line, before->column + indexes});
	}
	return loops;
}
