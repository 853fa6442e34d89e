/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Rewrites a file so that libconfig cannot misread it: includes are inlined,
 * comments and trailing commas go, integers get an L, and arrays become lists,
 * whose items may differ in type.
 *
 * Each token gets a line of its own.  libconfig reports nothing finer than a
 * line, and this way a line leads back to a file, a line and a token.
 */
#include "plan/config-clean.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/path.h"
#include "base/text-file.h"
#include "plan/config-token.h"

/* doc/application-files.md states these. */
enum {
	MOST_BYTES = 1 << 20, /* includes and all */
	MOST_FILES = 100,
	MOST_KEYS = 1000, /* in one group, which libconfig searches anew for each */
	DEEPEST_NESTING = 32,
	DEEPEST_INCLUDE = 10,
};

struct bracket {
	struct pf_token token;
	char closer;
	unsigned keys;
};

struct cleaner {
	struct pf_config *config;
	struct pf_error *error;
	FILE *out;
	struct pf_token previous;
	struct pf_token spanning; /* the latest string to run over several lines */
	unsigned spanning_end;	  /* its last line */
	struct bracket brackets[DEEPEST_NESTING + 1]; /* [0] stands for the whole file */
	unsigned nesting;
	unsigned include_depth;
	unsigned files;
	size_t bytes;
};

static bool clean_file(struct cleaner *cleaner, const struct pf_config_file *file);

static bool in_list(const struct cleaner *cleaner)
{
	return cleaner->nesting && cleaner->brackets[cleaner->nesting].closer != '}';
}

static bool is_number(const struct pf_token *token)
{
	return token->kind == PF_TOKEN_INTEGER || token->kind == PF_TOKEN_FLOAT;
}

static bool ends_value(const struct pf_token *token)
{
	return is_number(token) || token->kind == PF_TOKEN_STRING ||
	       token->kind == PF_TOKEN_BOOLEAN || token->kind == PF_TOKEN_CLOSE;
}

static bool start_line(struct cleaner *cleaner, const struct pf_token *token)
{
	struct pf_config *const config = cleaner->config;
	struct pf_origin *const origins =
		pf_array_grow(config->origins, config->origin_count, sizeof(*origins));

	if (!origins)
		return pf_out_of_memory(cleaner->error);
	if (config->origin_count)
		fputc('\n', cleaner->out);
	config->origins = origins;
	origins[config->origin_count++] = (struct pf_origin){token->file, token->line, false,
							     token->start, pf_token_shown(token)};
	return true;
}

static bool write_string(struct cleaner *cleaner, const struct pf_token *token)
{
	char *const string = pf_token_string(token);

	if (!string)
		return pf_out_of_memory(cleaner->error);
	pf_config_quote(cleaner->out, string);
	free(string);
	return true;
}

static bool write_token(struct cleaner *cleaner, const struct pf_token *token)
{
	const bool after_string = cleaner->previous.kind == PF_TOKEN_STRING;

	/* libconfig gives a string in a list the line of the token that follows it. */
	if (after_string && token->kind == PF_TOKEN_STRING)
		cleaner->config->origins[cleaner->config->origin_count - 1].joined = true;
	else if (!after_string || (token->kind != PF_TOKEN_COMMA && token->kind != PF_TOKEN_CLOSE))
		if (!start_line(cleaner, token))
			return false;

	cleaner->previous = *token;
	if (token->kind == PF_TOKEN_STRING)
		return write_string(cleaner, token);
	if (token->kind == PF_TOKEN_INTEGER)
		fprintf(cleaner->out, "%lldL", token->integer);
	else if (*token->start == '[' || *token->start == ']')
		fputc(*token->start == '[' ? '(' : ')', cleaner->out);
	else
		fwrite(token->start, 1, token->length, cleaner->out);
	return true;
}

static bool open_bracket(struct cleaner *cleaner, const struct pf_token *token)
{
	static const char pairs[] = "{}[]()";

	if (cleaner->nesting == DEEPEST_NESTING)
		return pf_token_fail(token, cleaner->error, "brackets are nested more than %d deep",
				     DEEPEST_NESTING);
	cleaner->brackets[++cleaner->nesting] =
		(struct bracket){*token, strchr(pairs, *token->start)[1], 0};
	return true;
}

static bool close_bracket(struct cleaner *cleaner, const struct pf_token *token)
{
	const struct bracket *const open = &cleaner->brackets[cleaner->nesting];

	if (!cleaner->nesting)
		return pf_token_fail(token, cleaner->error, "this '%c' closes nothing",
				     *token->start);
	if (*token->start != open->closer)
		return pf_token_fail(token, cleaner->error,
				     "found '%c', but the '%c' of line %u needs a '%c' first",
				     *token->start, *open->token.start, open->token.line,
				     open->closer);
	cleaner->nesting--;
	return true;
}

/* Names the common slips, for which libconfig would say only "syntax error". */
static bool check_token(struct cleaner *cleaner, const struct pf_token *token)
{
	const struct pf_token *const previous = &cleaner->previous;
	const bool wants_value = previous->kind == PF_TOKEN_EQUALS || in_list(cleaner);
	const bool joins_strings =
		previous->kind == PF_TOKEN_STRING && token->kind == previous->kind;
	struct pf_error *const error = cleaner->error;

	if (previous->kind == PF_TOKEN_NAME && token->kind != PF_TOKEN_EQUALS)
		return pf_token_fail(previous, error, "expected '=' after '%.*s'",
				     pf_token_shown(previous), previous->start);
	if (previous->kind == PF_TOKEN_EQUALS &&
	    (token->kind == PF_TOKEN_SEMICOLON || token->kind == PF_TOKEN_END ||
	     (token->kind == PF_TOKEN_NAME && token->line > previous->line)))
		return pf_token_fail(previous, error, "a value is missing after '%c'",
				     *previous->start);
	if (token->kind == PF_TOKEN_NAME && wants_value)
		return pf_token_fail(token, error,
				     "expected a value, found '%.*s'; text goes in double quotes",
				     pf_token_shown(token), token->start);
	if (in_list(cleaner) && ends_value(previous) && !joins_strings &&
	    token->kind != PF_TOKEN_COMMA && token->kind != PF_TOKEN_CLOSE &&
	    token->kind != PF_TOKEN_END)
		return pf_token_fail(token, error, "expected ',' or '%c', found '%.*s'",
				     cleaner->brackets[cleaner->nesting].closer,
				     pf_token_shown(token), token->start);
	if (token->kind == PF_TOKEN_EQUALS &&
	    ++cleaner->brackets[cleaner->nesting].keys > MOST_KEYS)
		return pf_token_fail(token, error, "a group has more than %d keys", MOST_KEYS);
	if (token->kind == PF_TOKEN_OPEN)
		return open_bracket(cleaner, token);
	if (token->kind == PF_TOKEN_CLOSE)
		return close_bracket(cleaner, token);
	return true;
}

/* Checks the COMMA that SCANNER has just passed, and writes it unless it is a trailing one. */
static bool clean_comma(struct cleaner *cleaner, struct pf_scanner scanner,
			const struct pf_token *comma)
{
	const struct pf_token *const before = &cleaner->previous;
	struct pf_token after;

	if (!pf_token_next(&scanner, &after, cleaner->error))
		return false;

	/* In a list "0,5" may well be two numbers, but "0,05" is not. */
	if (before->kind == PF_TOKEN_INTEGER && is_number(&after) &&
	    before->start + before->length == comma->start && after.start == comma->start + 1 &&
	    (!in_list(cleaner) || (after.start[0] == '0' && strspn(after.start, "0123456789") > 1)))
		return pf_token_fail(
			comma, cleaner->error, "a decimal comma; write the number as %.*s.%.*s",
			pf_token_shown(before), before->start, pf_token_shown(&after), after.start);
	if (!in_list(cleaner) && (is_number(&after) || after.kind == PF_TOKEN_STRING))
		return pf_token_fail(comma, cleaner->error,
				     "several values go in brackets: [a, b]");
	if (after.kind == PF_TOKEN_CLOSE && ends_value(before))
		return true;
	return check_token(cleaner, comma) && write_token(cleaner, comma);
}

/* Returns the file at PATH, which now belongs to the configuration, or NULL. */
static const struct pf_config_file *load_file(struct cleaner *cleaner, const char *path)
{
	struct pf_config_file **end = &cleaner->config->files;

	while (*end)
		end = &(*end)->next;

	struct pf_config_file *const file = *end = calloc(1, sizeof(*file));

	if (!file || !(file->name = strdup(path)) || !(file->folder = pf_path_folder(path))) {
		pf_out_of_memory(cleaner->error);
		return NULL;
	}
	if (!pf_text_file_read(&file->text, path, MOST_BYTES, cleaner->error))
		return NULL;
	cleaner->files++;
	cleaner->bytes += strlen(file->text);
	return file;
}

static bool include_path(struct cleaner *cleaner, const struct pf_token *name, const char *path)
{
	if (cleaner->include_depth == DEEPEST_INCLUDE)
		return pf_token_fail(name, cleaner->error,
				     "includes are nested more than %d deep; "
				     "does a file include itself?",
				     DEEPEST_INCLUDE);

	const struct pf_config_file *const file = load_file(cleaner, path);

	if (!file)
		return pf_token_fail(name, cleaner->error, "cannot include %s",
				     cleaner->error->message);
	if (cleaner->files > MOST_FILES || cleaner->bytes > MOST_BYTES)
		return pf_token_fail(name, cleaner->error,
				     "the includes come to more than %d files or %d bytes",
				     MOST_FILES, MOST_BYTES);
	cleaner->include_depth++;

	const bool done = clean_file(cleaner, file);

	cleaner->include_depth--;
	return done;
}

static bool clean_include(struct cleaner *cleaner, struct pf_scanner *scanner,
			  const struct pf_token *directive)
{
	struct pf_token name;

	if (!pf_token_next(scanner, &name, cleaner->error))
		return false;
	if (name.kind != PF_TOKEN_STRING)
		return pf_token_fail(directive, cleaner->error,
				     "@include needs a file name in double quotes");

	char *const relative = pf_token_string(&name);
	char *const path = relative ? pf_path_join(name.file->folder, relative) : NULL;
	const bool done =
		path ? include_path(cleaner, &name, path) : pf_out_of_memory(cleaner->error);

	free(relative);
	free(path);
	return done;
}

static bool clean_token(struct cleaner *cleaner, struct pf_scanner *scanner,
			const struct pf_token *token)
{
	if (token->kind == PF_TOKEN_INCLUDE)
		return clean_include(cleaner, scanner, token);
	if (token->kind == PF_TOKEN_COMMA)
		return clean_comma(cleaner, *scanner, token);
	if (scanner->line > token->line) {
		cleaner->spanning = *token;
		cleaner->spanning_end = scanner->line;
	}
	return check_token(cleaner, token) && write_token(cleaner, token);
}

/*
 * A string that lacks its closing quote runs on to the next quote, and the fault
 * only shows there.  Adds that to an error that arose just after such a string.
 */
static bool blame_spanning_string(struct cleaner *cleaner, const struct pf_scanner *scanner)
{
	const struct pf_token *const string = &cleaner->spanning;
	const struct pf_error fault = *cleaner->error;

	if (string->file != scanner->file || scanner->line != cleaner->spanning_end)
		return false;
	return pf_fail(cleaner->error, "%s (is the string of line %u closed by a straight quote?)",
		       fault.message, string->line);
}

static bool clean_file(struct cleaner *cleaner, const struct pf_config_file *file)
{
	struct pf_scanner scanner = {file, file->text, 1};
	struct pf_token token;

	while (pf_token_next(&scanner, &token, cleaner->error)) {
		if (token.kind == PF_TOKEN_END)
			return true;
		if (!clean_token(cleaner, &scanner, &token))
			break;
	}
	return blame_spanning_string(cleaner, &scanner);
}

static bool finish(struct cleaner *cleaner)
{
	const struct pf_token *const open = &cleaner->brackets[cleaner->nesting].token;
	const struct pf_token end = {.kind = PF_TOKEN_END,
				     .file = cleaner->previous.file,
				     .line = cleaner->previous.line,
				     .start = ""};

	if (cleaner->nesting)
		return pf_token_fail(open, cleaner->error, "this '%c' is never closed",
				     *open->start);
	if (!end.file)
		return pf_fail_at(cleaner->error, cleaner->config->files->name, 0,
				  "the file has no settings");
	return check_token(cleaner, &end) && write_token(cleaner, &end);
}

bool pf_config_clean(struct pf_config *config, const char *path, char **clean,
		     struct pf_error *error)
{
	size_t size;
	struct cleaner cleaner = {
		.config = config, .error = error, .out = open_memstream(clean, &size)};

	if (!cleaner.out)
		return pf_out_of_memory(error);

	const struct pf_config_file *const file = load_file(&cleaner, path);
	const bool done = file && clean_file(&cleaner, file) && finish(&cleaner);
	const bool written = !ferror(cleaner.out);

	if (fclose(cleaner.out) || !written)
		return pf_out_of_memory(error);
	return done;
}
