/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/escape.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum {
	ESCAPE_WIDTH = sizeof("\\xNN") - 1,
	TAB_WIDTH = 8,
};

struct character {
	const char *bytes;
	size_t length;
	uint32_t code;
	bool is_valid; /* if not, it is one stray byte */
};

/* The locale is the user's, or "C", so mbrtowc() cannot be asked. */
static struct character decode(const char *text)
{
	static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
	const uint32_t lead = (unsigned char)*text;
	const struct character single = {text, 1, lead, lead < 0x80};

	if (lead < 0xc0 || lead >= 0xf8)
		return single;

	const size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
	uint32_t code = lead & 0x7fu >> length;

	for (size_t i = 1; i < length; i++) {
		if ((text[i] & 0xc0) != 0x80)
			return single;
		code = code << 6 | (text[i] & 0x3f);
	}
	if (code < least[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
		return single;
	return (struct character){text, length, code, true};
}

static struct character next(struct character c)
{
	return decode(c.bytes + c.length);
}

static bool is_control(struct character c)
{
	return c.code < 0x20 || (c.code >= 0x7f && c.code < 0xa0);
}

static bool is_visible(struct character c)
{
	return c.is_valid && !is_control(c);
}

static bool is_one_of(struct character c, const char *set)
{
	return c.length == 1 && strchr(set, *c.bytes);
}

static size_t width_of(struct character c)
{
	return is_visible(c) ? 1 : c.length * ESCAPE_WIDTH;
}

static void put_raw(FILE *out, struct character c)
{
	for (size_t i = 0; i < c.length; i++)
		fputc_unlocked(c.bytes[i], out);
}

static void put_visible(FILE *out, struct character c)
{
	if (is_visible(c))
		put_raw(out, c);
	else
		for (size_t i = 0; i < c.length; i++)
			fprintf(out, "\\x%02x", (unsigned char)c.bytes[i]);
}

/* Writes what needs no escape in any format, which is most text; returns what follows. */
static struct character put_plain_start(FILE *out, const char *text)
{
	size_t length = 0;

	while (text[length] > '"' && text[length] < 0x7f && text[length] != '\\')
		length++;
	fwrite_unlocked(text, 1, length, out);
	return decode(text + length);
}

void pf_put_visible(FILE *out, const char *text)
{
	for (struct character c = put_plain_start(out, text); c.code; c = next(c))
		put_visible(out, c);
}

void pf_put_cut(FILE *out, const char *text, size_t width)
{
	static const char ellipsis[] = "...";
	size_t used = strlen(ellipsis);

	if (pf_visible_width(text) <= width) {
		pf_put_visible(out, text);
		return;
	}
	for (struct character c = decode(text); (used += width_of(c)) <= width; c = next(c))
		put_visible(out, c);
	fputs(ellipsis, out);
}

void pf_put_source_line(FILE *out, const char *text)
{
	size_t column = 0;

	for (struct character c = decode(text); c.code; c = next(c)) {
		const size_t width = c.code == '\t' ? TAB_WIDTH - column % TAB_WIDTH : width_of(c);

		if (c.code == '\t')
			fprintf(out, "%*s", (int)width, "");
		else
			put_visible(out, c);
		column += width;
	}
}

size_t pf_visible_width(const char *text)
{
	size_t width = 0;

	for (struct character c = decode(text); c.code; c = next(c))
		width += width_of(c);
	return width;
}

/* A name in Latin-1 keeps its bytes, so that it still serves as a knob. */
void pf_put_tsv_field(FILE *out, const char *text)
{
	static const char specials[] = "\\\t\r\n", names[] = "\\trn";

	for (struct character c = put_plain_start(out, text); c.code; c = next(c)) {
		if (is_one_of(c, specials))
			fprintf(out, "\\%c", names[strchr(specials, *c.bytes) - specials]);
		else if (c.is_valid)
			put_visible(out, c);
		else
			put_raw(out, c);
	}
}

void pf_put_csv_field(FILE *out, const char *text)
{
	const bool is_quoted = strpbrk(text, ",;\"\t\r\n");

	if (is_quoted)
		fputc('"', out);
	/* A spreadsheet would take it for a formula. */
	if (strspn(text, "=+-@\t\r"))
		fputc('\'', out);
	for (struct character c = put_plain_start(out, text); c.code; c = next(c)) {
		if (c.code == '"')
			fputs("\"\"", out);
		else if (is_one_of(c, "\t\r\n"))
			put_raw(out, c);
		else
			put_visible(out, c);
	}
	if (is_quoted)
		fputc('"', out);
}

void pf_put_json_string(FILE *out, const char *text)
{
	fputc('"', out);
	for (struct character c = put_plain_start(out, text); c.code; c = next(c)) {
		if (!c.is_valid)
			fputs("\\ufffd", out);
		else if (is_control(c))
			fprintf(out, "\\u%04x", c.code);
		else if (is_one_of(c, "\"\\"))
			fprintf(out, "\\%c", *c.bytes);
		else
			put_raw(out, c);
	}
	fputc('"', out);
}

/* Readers split a line at its semicolons, and some at its first space. */
void pf_put_frame(FILE *out, const char *text)
{
	for (struct character c = decode(text); c.code; c = next(c)) {
		if (is_one_of(c, "; "))
			fputc('_', out);
		else
			put_visible(out, c);
	}
}
