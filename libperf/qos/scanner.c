/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "qos/scanner.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/array.h"

#define ESCAPE '\033'

/* Of a repeat count: a few bytes must not stand for more numbers than a file could hold. */
#define MOST_COUNT_DIGITS 7

static bool is_digit(char c)
{
	return isdigit((unsigned char)c);
}

static bool is_letter(char c)
{
	return isalpha((unsigned char)c);
}

static bool is_one_of(char c, const char *set)
{
	return c && strchr(set, c);
}

bool pf_is_word_character(char c)
{
	return isalnum((unsigned char)c) || c == '_';
}

static size_t digits_at(const char *text)
{
	size_t length = 0;

	while (is_digit(text[length]))
		length++;
	return length;
}

static size_t word_length(const char *text)
{
	size_t length = 0;

	while (pf_is_word_character(text[length]))
		length++;
	return length;
}

static size_t sign_length(const char *text)
{
	return *text == '+' || *text == '-';
}

static size_t non_finite_length(const char *text)
{
	static const char *const names[] = {"nan", "inf", "infinity"};
	const size_t length = word_length(text);

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (length == strlen(names[i]) && !strncasecmp(text, names[i], length))
			return length;
	return 0;
}

/* The spaces are Unicode's no-break, thin and narrow ones. */
static size_t group_mark_length(const char *text, bool commas_group)
{
	static const char *const marks[] = {",",	   "'", "_", "\xc2\xa0", "\xe2\x80\x89",
					    "\xe2\x80\xaf"};

	if (!is_one_of(*text, ",'_\xc2\xe2"))
		return 0;
	for (size_t i = !commas_group; i < ARRAY_SIZE(marks); i++)
		if (!strncmp(text, marks[i], strlen(marks[i])))
			return strlen(marks[i]);
	return 0;
}

/* Of the digits before any point, with their groups. */
static size_t whole_length(const char *text, bool commas_group)
{
	size_t length = digits_at(text), mark;

	if (!length || length > 3 || *text == '0')
		return length;
	while ((mark = group_mark_length(text + length, commas_group)) &&
	       digits_at(text + length + mark) == 3)
		length += mark + 3;
	return length;
}

/* At the end of "1.5000" or "0.15": "-108" is an exponent, but "-10" and "-108.5" are not. */
static size_t bare_exponent_length(const char *text)
{
	const size_t digits = sign_length(text) ? digits_at(text + 1) : 0;

	if ((digits != 3 && digits != 4) || !strncmp(text + 1, "00", 2) ||
	    (digits == 3 && text[1] == '0') || is_letter(text[1 + digits]) ||
	    (text[1 + digits] == '.' && is_digit(text[2 + digits])))
		return 0;
	return 1 + digits;
}

static size_t exponent_length(const char *text)
{
	if (!is_one_of(*text, "eEdD"))
		return 0;

	const size_t head = 1 + sign_length(text + 1), digits = digits_at(text + head);

	return digits ? head + digits : 0;
}

static size_t decimal_length(const char *text, bool commas_group)
{
	const size_t whole = whole_length(text, commas_group);
	size_t length = whole;

	if (text[0] == '0' && is_one_of(text[1], "xX") && isxdigit((unsigned char)text[2]))
		return 0;
	if (text[length] == '.')
		length += 1 + digits_at(text + length + 1);
	if (!whole && length < 2)
		return 0;
	if (whole <= 1 && length > whole + 1 && bare_exponent_length(text + length))
		return length + bare_exponent_length(text + length);
	return length + exponent_length(text + length);
}

/* Respells the number for strtod(). */
static double convert(const char *text, size_t length)
{
	char room[64];
	char *const spelt = length + 2 > sizeof(room) ? malloc(length + 2) : room;
	char *to = spelt;

	if (!spelt || is_letter(text[sign_length(text)]))
		return strtod(text, NULL);
	for (size_t i = 0; i < length; i++) {
		if (is_letter(text[i]) || (i && sign_length(text + i) && is_digit(text[i - 1])))
			*to++ = 'e';
		if (is_digit(text[i]) || is_one_of(text[i], "+-."))
			*to++ = text[i];
	}
	*to = '\0';

	const double value = strtod(spelt, NULL);

	if (spelt != room)
		free(spelt);
	return value;
}

static bool read_plain(const char *text, bool commas_group, struct pf_number *number)
{
	const size_t sign = sign_length(text);
	const size_t length = is_letter(text[sign]) ? non_finite_length(text + sign)
						    : decimal_length(text + sign, commas_group);

	if (!length)
		return false;
	*number = (struct pf_number){
		.start = text,
		.end = text + sign + length,
		.value = convert(text, sign + length),
		.copies = 1,
		.is_whole = whole_length(text + sign, commas_group) == length,
	};
	return true;
}

/* "640*480" is a product, unless a comma follows as in a namelist. */
static bool read_repeated(const struct pf_scanner *scanner, struct pf_number *number)
{
	const char *const text = scanner->at;
	const size_t digits = digits_at(text);

	if (!digits || digits > MOST_COUNT_DIGITS || *text == '0' || text[digits] != '*' ||
	    (text > scanner->line && !is_one_of(text[-1], " \t=,")) ||
	    !read_plain(text + digits + 1, false, number) ||
	    (number->is_whole && number->end[strspn(number->end, " ")] != ','))
		return false;
	number->start = text;
	number->copies = strtoul(text, NULL, 10);
	return true;
}

/* The slash of "3/4" and "3 /4" starts none. */
static size_t path_length(const char *line, const char *text)
{
	if (*text != '/' || (text > line && !is_one_of(text[-1], " \t\"'(=:")) ||
	    !is_letter(text[1]))
		return 0;
	return strcspn(text, " \t\n");
}

bool pf_scan_number(struct pf_scanner *scanner, struct pf_number *number)
{
	while (scanner->at < scanner->end) {
		if (read_repeated(scanner, number) ||
		    read_plain(scanner->at, scanner->commas_group, number)) {
			scanner->at = number->end;
			return true;
		}

		const size_t length =
			word_length(scanner->at) + path_length(scanner->line, scanner->at);

		scanner->at += length ? length : 1;
	}
	return false;
}

/* Whether a comma that is no part of NUMBER touches it, or brackets enclose it as a list. */
static bool is_in_list(const char *line, const struct pf_number *number)
{
	const char before = number->start > line ? number->start[-1] : ' ';

	return is_one_of(before, ",[{") || (before == '(' && *number->end == ')') ||
	       (*number->end == ',' && !isspace((unsigned char)number->end[1]));
}

enum pf_commas pf_commas_in(const char *line, const char *end)
{
	struct pf_scanner scanner = {line, line, end, .commas_group = true};
	struct pf_number number;
	bool has_groups = false;

	if (!memchr(line, ',', (size_t)(end - line)))
		return PF_NO_COMMAS;
	while (pf_scan_number(&scanner, &number)) {
		const bool is_grouped =
			memchr(number.start, ',', (size_t)(number.end - number.start));

		if ((is_grouped && is_in_list(line, &number)) ||
		    (*number.end == ',' && is_digit(number.end[1])))
			return PF_COMMAS_SEPARATE;
		has_groups |= is_grouped;
	}
	if (!has_groups)
		return PF_NO_COMMAS;
	return line + strspn(line, "0123456789+-.,; \t\r\n") < end ? PF_COMMAS_GROUP
								   : PF_COMMAS_UNCLEAR;
}

struct pf_scanner pf_scanner_of(const char *line, const char *end)
{
	return (struct pf_scanner){line, line, end, pf_commas_in(line, end) == PF_COMMAS_GROUP};
}

/* ECMA-48: a control sequence, a command string, or a plain escape such as "ESC ( B". */
static size_t escape_length(const char *text, size_t size)
{
	size_t length = 1;

	if (size > 1 && text[1] == ']') {
		while (length < size && !is_one_of(text[length], "\a\n\033"))
			length++;
		return length + (length < size && text[length] == '\a');
	}

	const bool is_control = size > 1 && text[1] == '[';

	for (length += is_control;
	     length < size && text[length] >= ' ' && text[length] < (is_control ? '@' : '0');)
		length++;
	return length + (length < size && isgraph((unsigned char)text[length]));
}

size_t pf_remove_colours(char *text, size_t size)
{
	const char *const first = memchr(text, ESCAPE, size);
	size_t kept = first ? (size_t)(first - text) : size;

	for (size_t i = kept; i < size;)
		if (text[i] == ESCAPE)
			i += escape_length(text + i, size - i);
		else
			text[kept++] = text[i++];
	text[kept] = '\0';
	return kept;
}
