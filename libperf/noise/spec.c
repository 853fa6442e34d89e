/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "noise/spec.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/text-file.h"

/* A comment that starts with this is ours. */
static const char mark[] = "perforate:";

bool pf_spec_fail(const struct pf_spec *spec, struct pf_span where, const char *format, ...)
{
	char cause[512];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(cause, sizeof(cause), format, arguments);
	va_end(arguments);
	return pf_fail(spec->error, "%s:%u:%u: %s", spec->path, where.line, where.column, cause);
}

bool pf_node_is_named(const struct pf_node *node, const char *name)
{
	return node && node->name && !strcmp(node->name, name);
}

static unsigned depth_below(struct pf_node *const parts[4])
{
	unsigned depth = 0;

	for (int i = 0; i < 4; i++)
		for (const struct pf_node *part = parts[i]; part; part = part->next)
			depth = part->depth > depth ? part->depth : depth;
	return depth;
}

struct pf_node *pf_node_new(struct pf_spec *spec, enum pf_node_kind kind, struct pf_span span,
			    struct pf_node *const parts[4])
{
	const unsigned depth = 1 + depth_below(parts);

	if (depth > PF_MOST_SPEC_DEPTH || spec->node_count == PF_MOST_SPEC_NODES) {
		pf_spec_fail(spec, span, "a specification may be %d deep, and have %d parts",
			     PF_MOST_SPEC_DEPTH, PF_MOST_SPEC_NODES);
		return NULL;
	}

	struct pf_node **const nodes = pf_array_grow(spec->nodes, spec->node_count, sizeof(*nodes));
	struct pf_node *const node = nodes ? malloc(sizeof(*node)) : NULL;

	spec->nodes = nodes ? nodes : spec->nodes;
	if (!node) {
		pf_out_of_memory(spec->error);
		return NULL;
	}
	*node = (struct pf_node){
		.kind = kind, .span = span, .depth = depth, .id = spec->node_count};
	memcpy(node->parts, parts, sizeof(node->parts));
	return nodes[spec->node_count++] = node;
}

static void blank(char *from, const char *to)
{
	for (; from < to; from++)
		if (*from != '\n')
			*from = ' ';
}

static char *after_literal(char *text)
{
	const char quote = *text++;

	while (*text && *text != quote && *text != '\n')
		text += *text == '\\' && text[1] ? 2 : 1;
	return *text == quote ? text + 1 : text;
}

/* Of the comment at TEXT: where its contents end, and where it does. */
static char *end_of_contents(char *text)
{
	char *const end = text[1] == '/' ? strchr(text, '\n') : strstr(text + 2, "*/");

	return end ? end : text + strlen(text);
}

static char *end_of_comment(char *text)
{
	char *const end = end_of_contents(text);

	return *end == '*' ? end + 2 : end;
}

/* The next comment at or after TEXT, or NULL. */
static char *find_comment(char *text)
{
	while (*(text += strcspn(text, "/\"'"))) {
		if (*text != '/')
			text = after_literal(text);
		else if (text[1] == '/' || text[1] == '*')
			return text;
		else
			text++;
	}
	return NULL;
}

void pf_blank_comments(char *text)
{
	while ((text = find_comment(text)))
		blank(text, end_of_comment(text));
}

/* Those that frame a comment, at the start of its lines. */
static void blank_margin_stars(char *from, const char *to)
{
	for (char *line = from; (line = memchr(line, '\n', (size_t)(to - line)));) {
		line += 1 + strspn(line + 1, " \t");
		if (line < to && *line == '*')
			*line = ' ';
	}
}

static bool starts_block(const char *text)
{
	text += strspn(text, " \t\n");
	return !strncmp(text, "block", 5) && text[5 + strspn(text + 5, " \t\n")] == '{';
}

/*
 * Leaves the contents of our comments as if they were code, and blanks all others.  Each
 * block that starts in one gets a form feed before it, which the lexer takes for a blank.
 */
static void unwrap_comments(char *text)
{
	for (char *comment; (comment = find_comment(text));) {
		char *const contents = comment + 2 + strspn(comment + 2, " \t\n*");
		char *const last = end_of_contents(comment);

		text = end_of_comment(comment);
		if (contents >= last || strncmp(contents, mark, strlen(mark))) {
			blank(comment, text);
			continue;
		}
		blank(comment, contents + strlen(mark));
		blank_margin_stars(contents, last);
		blank(last, text);
		if (starts_block(contents))
			*comment = '\f';
	}
}

static void advance(struct pf_span *at, const char *text, size_t offset)
{
	for (; at->end < offset; at->end++) {
		at->column = text[at->end] == '\n' ? 1 : at->column + 1;
		at->line += text[at->end] == '\n';
	}
}

/* In a source, only what our comments start; in a file of blocks, all of it. */
static bool find_block(const struct pf_spec *spec, struct pf_span *at)
{
	const char *const rest = spec->text + at->end;
	const char *const start =
		spec->is_source ? strchr(rest, '\f') : rest + strspn(rest, " \t\n\f");

	if (!start || !*start)
		return false;
	advance(at, spec->text, (size_t)(start - spec->text));
	return true;
}

static bool parse_blocks(struct pf_spec *spec)
{
	struct pf_span at = {.line = 1, .column = 1};
	struct pf_node **last = &spec->blocks;

	for (char *feed = spec->text; (feed = strchr(feed, '\f'));)
		*feed = ' ';
	if (!pf_blank_dead_code(spec->text, spec->error))
		return false;
	unwrap_comments(spec->text);

	spec->is_source = strchr(spec->text, '\f');

	if (!spec->is_source && strncmp(spec->text + strspn(spec->text, " \t\n"), "block", 5))
		return pf_fail_at(spec->error, spec->path, 0,
				  "it does not start with a block, nor has one in a comment "
				  "that starts with '%s' and is not under #if 0",
				  mark);
	for (; find_block(spec, &at); last = &(*last)->next)
		if (!pf_spec_parse_block(spec, &at, last))
			return false;
	return true;
}

bool pf_spec_read(struct pf_spec *spec, const char *path, struct pf_error *error)
{
	*spec = (struct pf_spec){.path = path, .error = error};
	return pf_text_file_read(&spec->text, path, PF_MOST_SPEC_BYTES, error) &&
	       parse_blocks(spec);
}

bool pf_spec_read_text(struct pf_spec *spec, const char *name, const char *text,
		       struct pf_error *error)
{
	*spec = (struct pf_spec){.path = name, .text = strdup(text), .error = error};
	return spec->text ? parse_blocks(spec) : pf_out_of_memory(error);
}

void pf_spec_free(struct pf_spec *spec)
{
	for (size_t i = 0; i < spec->node_count; i++) {
		free(spec->nodes[i]->name);
		free(spec->nodes[i]);
	}
	free(spec->nodes);
	free(spec->text);
}
