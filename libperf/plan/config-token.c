/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plan/config-token.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"

/* Spelled out because <ctype.h> follows the locale, which inside GCC is the user's. */
#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

enum {
	LONGEST_SHOWN = 60
};

static const char no_break_space[] = "\xc2\xa0";
static const char *const curly_quotes[] = {"“", "”", "„", "‘", "’", "«", "»"};

static bool is_one_of(char c, const char *set)
{
	return c && strchr(set, c);
}

static bool starts_with(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

static bool is_curly_quote(const char *text)
{
	for (size_t i = 0; i < ARRAY_SIZE(curly_quotes); i++)
		if (starts_with(text, curly_quotes[i]))
			return true;
	return false;
}

bool pf_token_fail(const struct pf_token *token, struct pf_error *error, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	pf_vfail_at(error, token->file->name, token->line, format, arguments);
	va_end(arguments);
	return false;
}

int pf_token_shown(const struct pf_token *token)
{
	size_t length = 0;

	while (length < token->length && length < LONGEST_SHOWN && token->start[length] != '\n')
		length++;
	return (int)length;
}

static void advance(struct pf_scanner *scanner, size_t count)
{
	for (; count; count--)
		scanner->line += *scanner->cursor++ == '\n';
}

/* The length of the blank or whole comment at TEXT, or 0. */
static size_t blank_length(const char *text)
{
	if (is_one_of(*text, " \t\n\f"))
		return 1;
	if (starts_with(text, no_break_space))
		return strlen(no_break_space);
	if (*text == '#' || starts_with(text, "//"))
		return strcspn(text, "\n");
	if (starts_with(text, "/*")) {
		const char *const end = strstr(text + 2, "*/");

		return end ? (size_t)(end + 2 - text) : 0;
	}
	return 0;
}

static bool scan_string(struct pf_token *token, struct pf_error *error)
{
	const char *end = token->start + 1;
	bool has_curly_quote = false;

	for (; *end && *end != '"'; end++) {
		has_curly_quote |= is_curly_quote(end);
		if (starts_with(end, "\\x00") || starts_with(end, "\\X00"))
			return pf_token_fail(token, error, "a string cannot hold \\x00");
		if (end[0] == '\\' && is_one_of(end[1], "\"\\"))
			end++;
	}
	if (!*end)
		return pf_token_fail(token, error, "this string is never closed%s",
				     has_curly_quote ? "; a curly quote does not close it" : "");
	token->kind = PF_TOKEN_STRING;
	token->length = (size_t)(end + 1 - token->start);
	return true;
}

/* Takes one character or escape from *CURSOR.  As in libconfig, any other backslash is itself. */
static char take_character(const char **cursor)
{
	static const char names[] = "nrtf\\\"", meanings[] = "\n\r\t\f\\\"";
	const char *const at = (*cursor)++;

	if (at[0] != '\\')
		return at[0];
	if (is_one_of(at[1], names)) {
		*cursor = at + 2;
		return meanings[strchr(names, at[1]) - names];
	}
	if (is_one_of(at[1], "xX") && is_one_of(at[2], HEX_DIGITS) &&
	    is_one_of(at[3], HEX_DIGITS)) {
		const char digits[] = {at[2], at[3], '\0'};

		*cursor = at + 4;
		return (char)strtol(digits, NULL, 16);
	}
	return '\\';
}

char *pf_token_string(const struct pf_token *token)
{
	const char *const closing_quote = token->start + token->length - 1;
	char *const string = malloc(token->length);
	size_t length = 0;

	if (!string)
		return NULL;
	for (const char *cursor = token->start + 1; cursor < closing_quote;)
		string[length++] = take_character(&cursor);
	string[length] = '\0';
	return string;
}

static bool is_float(const struct pf_token *token)
{
	const char *cursor = token->start + is_one_of(*token->start, "+-");
	size_t digits = strspn(cursor, DIGITS);

	cursor += digits;
	if (*cursor == '.') {
		const size_t decimals = strspn(cursor + 1, DIGITS);

		digits += decimals;
		cursor += 1 + decimals;
	}
	if (is_one_of(*cursor, "eE")) {
		cursor += 1 + is_one_of(cursor[1], "+-");
		if (!is_one_of(*cursor, DIGITS))
			return false;
		cursor += strspn(cursor, DIGITS);
	}
	return digits && cursor == token->start + token->length;
}

static bool scan_number(struct pf_token *token, struct pf_error *error)
{
	const bool is_hex = starts_with(token->start, "0x") || starts_with(token->start, "0X");
	char *end;

	token->length = strspn(token->start, DIGITS LETTERS "+-._%");
	errno = 0;
	token->integer = strtoll(token->start, &end, is_hex ? 16 : 10);
	if (end + strspn(end, "L") == token->start + token->length) {
		token->kind = PF_TOKEN_INTEGER;
		return !errno || pf_token_fail(token, error, "%.*s does not fit in 64 bits",
					       pf_token_shown(token), token->start);
	}
	token->kind = PF_TOKEN_FLOAT;
	return is_float(token) ||
	       pf_token_fail(token, error, "'%.*s' is not a number; text goes in double quotes",
			     pf_token_shown(token), token->start);
}

static bool spells(const struct pf_token *token, const char *lower_case)
{
	if (token->length != strlen(lower_case))
		return false;
	for (size_t i = 0; i < token->length; i++)
		if ((token->start[i] | ('a' - 'A')) != lower_case[i])
			return false;
	return true;
}

/* No key has an accent, but a message should quote the whole of a word that does. */
static bool continues_word(const char *text)
{
	if ((unsigned char)*text > '~')
		return !blank_length(text) && !is_curly_quote(text);
	return is_one_of(*text, LETTERS DIGITS "-_*");
}

static void scan_word(struct pf_token *token)
{
	token->length = 0;
	while (continues_word(token->start + token->length))
		token->length++;
	token->kind =
		spells(token, "true") || spells(token, "false") ? PF_TOKEN_BOOLEAN : PF_TOKEN_NAME;
}

static bool refuse_character(const struct pf_token *token, struct pf_error *error)
{
	const unsigned char c = (unsigned char)*token->start;

	if (starts_with(token->start, "/*"))
		return pf_token_fail(token, error, "this comment is never closed with */");
	if (is_curly_quote(token->start))
		return pf_token_fail(token, error, "a curly quote; text goes in straight ones: \"");
	if (c == '\'')
		return pf_token_fail(token, error, "a single quote; text goes in double ones: \"");
	if (c < ' ' || c > '~')
		return pf_token_fail(token, error, "stray byte 0x%02x; text goes in double quotes",
				     c);
	return pf_token_fail(token, error,
			     "stray '%c' outside a string; within one, a quote is written \\\"", c);
}

static bool scan_mark(struct pf_token *token, struct pf_error *error)
{
	static const struct {
		const char *spelling;
		enum pf_token_kind kind;
	} marks[] = {
		{"=", PF_TOKEN_EQUALS},	   {":", PF_TOKEN_EQUALS},	   {",", PF_TOKEN_COMMA},
		{";", PF_TOKEN_SEMICOLON}, {"{", PF_TOKEN_OPEN},	   {"[", PF_TOKEN_OPEN},
		{"(", PF_TOKEN_OPEN},	   {"}", PF_TOKEN_CLOSE},	   {"]", PF_TOKEN_CLOSE},
		{")", PF_TOKEN_CLOSE},	   {"@include", PF_TOKEN_INCLUDE},
	};

	for (size_t i = 0; i < ARRAY_SIZE(marks); i++) {
		if (starts_with(token->start, marks[i].spelling)) {
			token->kind = marks[i].kind;
			token->length = strlen(marks[i].spelling);
			return true;
		}
	}
	return refuse_character(token, error);
}

bool pf_token_next(struct pf_scanner *scanner, struct pf_token *token, struct pf_error *error)
{
	bool done = true;

	for (size_t length; (length = blank_length(scanner->cursor));)
		advance(scanner, length);
	*token = (struct pf_token){.kind = PF_TOKEN_END,
				   .file = scanner->file,
				   .line = scanner->line,
				   .start = scanner->cursor};

	const char first = *token->start;

	if (first == '"')
		done = scan_string(token, error);
	else if (is_one_of(first, DIGITS "+-."))
		done = scan_number(token, error);
	else if (is_one_of(first, LETTERS "*"))
		scan_word(token);
	else if (first)
		done = scan_mark(token, error);
	advance(scanner, token->length);
	return done;
}
