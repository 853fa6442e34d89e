/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "extract/csv.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/bytes.h"
#include "base/text-file.h"

struct parser {
	struct pf_csv *csv;
	char *at;
	unsigned line;
	size_t count; /* of fields */
	struct pf_error *error;
};

/* "#1" and "#ff0000" are data. */
static bool is_blank_or_comment(const char *line)
{
	if (*line == '#')
		return strchr(" \n", line[1]) != NULL;
	return line[strspn(line, " \t")] == '\n';
}

static void skip_line(struct parser *parser)
{
	parser->at = strchrnul(parser->at, '\n');
	parser->at += *parser->at == '\n';
	parser->line++;
}

/* A comma may be a decimal one, so it comes last; but a tab after a comma only aligns. */
static char separator_of(const char *record)
{
	bool quoted = false, tab = false;

	for (const char *c = record; *c && (quoted || *c != '\n'); c++) {
		quoted ^= *c == '"';
		if (!quoted && *c == ';')
			return ';';
		tab |= !quoted && *c == '\t' && (c == record || c[-1] != ',');
	}
	return tab ? '\t' : ',';
}

/* Spreadsheets may name the separator in a line of its own. */
static void find_separator(struct parser *parser)
{
	const char *const line = parser->at;

	if (strncmp(line, "sep=", 4) || strspn(line + 4, ",;\t") != 1 || line[5] != '\n') {
		parser->csv->separator = separator_of(line);
		return;
	}
	parser->csv->separator = line[4];
	skip_line(parser);
}

static bool is_padding(const struct parser *parser, char c)
{
	return c == ' ' || (c == '\t' && parser->csv->separator != '\t');
}

static void skip_padding(struct parser *parser)
{
	while (is_padding(parser, *parser->at))
		parser->at++;
}

static bool at_field_end(const struct parser *parser)
{
	return !*parser->at || *parser->at == '\n' || *parser->at == parser->csv->separator;
}

/* Moves the content over the opening quote, and sets END to where it stops. */
static bool unquote(struct parser *parser, char **end)
{
	const unsigned opened = parser->line;

	for (*end = parser->at++;; *(*end)++ = *parser->at++) {
		if (!*parser->at)
			return pf_fail_at(parser->error, parser->csv->name, opened,
					  "a quote is never closed");
		if (*parser->at == '"' && *++parser->at != '"')
			break;
		parser->line += *parser->at == '\n';
	}
	skip_padding(parser);
	return at_field_end(parser) || pf_fail_at(parser->error, parser->csv->name, parser->line,
						  "text follows a closing quote");
}

static bool append(struct parser *parser, struct pf_csv_field field)
{
	struct pf_csv_field *const fields =
		pf_array_grow(parser->csv->fields, parser->count, sizeof(*fields));

	if (!fields)
		return pf_out_of_memory(parser->error);
	parser->csv->fields = fields;
	fields[parser->count++] = field;
	return true;
}

/* Sets MORE if the record goes on. */
static bool parse_field(struct parser *parser, bool *more)
{
	skip_padding(parser);

	struct pf_csv_field field = {parser->at, parser->line};
	char *end;

	if (*parser->at != '"') {
		while (!at_field_end(parser))
			parser->at++;
		end = parser->at;
	} else if (!unquote(parser, &end)) {
		return false;
	}
	*more = *parser->at == parser->csv->separator;
	parser->line += *parser->at == '\n';
	parser->at += *parser->at != '\0';

	while (end > field.text && is_padding(parser, end[-1]))
		end--;
	*end = '\0';
	field.text += strspn(field.text, " ");
	return append(parser, field);
}

static bool parse_record(struct parser *parser)
{
	struct pf_csv *const csv = parser->csv;
	const size_t start = parser->count;
	bool empty = true;

	for (bool more = true; more; empty &= !*csv->fields[parser->count - 1].text)
		if (!parse_field(parser, &more))
			return false;
	if (empty) {
		parser->count = start;
		return true;
	}

	const size_t count = parser->count - start;

	if (!csv->records++)
		csv->columns = count;
	return count == csv->columns ||
	       pf_fail_at(parser->error, csv->name, csv->fields[start].line,
			  "%zu field%s, but line %u has %zu", count, count == 1 ? "" : "s",
			  csv->fields[0].line, csv->columns);
}

bool pf_csv_read(struct pf_csv *csv, const char *path, struct pf_error *error)
{
	*csv = (struct pf_csv){.name = pf_input_name(path)};
	if (!pf_text_file_read(&csv->text, path, PF_MOST_OUTPUT_BYTES, error))
		return false;

	struct parser parser = {.csv = csv, .at = csv->text, .line = 1, .error = error};

	while (*parser.at)
		if (is_blank_or_comment(parser.at))
			skip_line(&parser);
		else if (!csv->separator)
			find_separator(&parser);
		else if (!parse_record(&parser))
			return false;
	return csv->records || pf_fail_at(error, csv->name, 0, "the table is empty");
}

void pf_csv_free(struct pf_csv *csv)
{
	free(csv->fields);
	free(csv->text);
}
