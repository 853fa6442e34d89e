/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "judge/text.h"

#include <ctype.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include "base/array.h"

/* In a form's key; text never has them. */
#define NUMBER_MARK '\1'
#define STAMP_MARK '\2'

/* A longer run of digits is a bit string or a checksum, whose last digit counts like its first. */
#define MOST_DIGITS 20

struct reader {
	struct pf_text *text;
	struct pf_layout *layout;
	const struct pf_form *heading, *title;

	/* Of the line at hand. */
	FILE *key_stream, *place_stream;
	char *key, *places;
	size_t key_size, width;
	struct pf_numbers numbers;
	bool has_words;
};

bool pf_is_text(const struct pf_bytes *bytes)
{
	size_t foreign = 0;

	for (size_t i = 0; i < bytes->length; i++) {
		const unsigned char c = (unsigned char)bytes->data[i];

		if (c < ' ' && (c < '\a' || c > '\r') && c != '\033')
			return false;
		foreign += c > '~';
	}

	/* Raw samples may happen to have no control byte, but then they have no line end either. */
	return bytes->length < 256 || memchr(bytes->data, '\n', bytes->length) ||
	       foreign < bytes->length / 8;
}

struct pf_layout pf_layout_for(const char *name, const struct pf_bytes *bytes)
{
	const char *const ending = strrchr(name, '.'), *const end = bytes->data + bytes->length;
	struct pf_layout layout = {.commas_separate = ending && !strcasecmp(ending, ".csv")};

	for (const char *line = bytes->data, *next; line < end && !layout.commas_separate;
	     line = next + 1) {
		next = strchrnul(line, '\n');
		layout.commas_separate = pf_commas_in(line, next) == PF_COMMAS_SEPARATE;
	}
	return layout;
}

struct pf_scanner pf_layout_scanner(const struct pf_layout *layout, const char *line)
{
	const char *const end = strchr(line, '\0');

	return layout->commas_separate ? (struct pf_scanner){line, line, end, false}
				       : pf_scanner_of(line, end);
}

static bool read_stamp(const char *text, struct pf_number *stamp)
{
	static const char *const formats[] = {
		"%a %b %d %T %Y", "%a %b %d %T %Z %Y", "%a, %d %b %Y %T", "%b %d %T",
		"%b %d %Y",	  "%Y-%m-%dT%T",       "%Y-%m-%d",	  "%Y/%m/%d",
		"%m/%d/%Y",	  "%d/%m/%Y",	       "%d.%m.%Y",	  "%T",
	};

	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		struct tm time = {.tm_year = 70, .tm_mday = 1};
		const char *end = strptime(text, formats[i], &time);

		/* "1/2/3" is no date. */
		if (!end || isdigit((unsigned char)*end) || time.tm_year < 0 || end - text < 7)
			continue;
		*stamp = (struct pf_number){text, end, (double)timegm(&time), 1, false};
		if (*end == '.' && isdigit((unsigned char)end[1])) {
			stamp->value += strtod(end, NULL);
			stamp->end += 1 + strspn(end + 1, "0123456789");
		}
		return true;
	}
	return false;
}

/* A stamp starts at its first number, or at the names of a day and a month just before that. */
static bool find_stamp(const char *gap, struct pf_number *number)
{
	const char *const first = number->start;

	for (const char *word = first - gap > 16 ? first - 16 : gap; word < first; word++)
		if (isupper((unsigned char)*word) &&
		    (word == gap || !pf_is_word_character(word[-1])) && read_stamp(word, number))
			return true;
	return *number->end && strchr(":-/.", *number->end) && read_stamp(first, number);
}

bool pf_scan_place(struct pf_scanner *scanner, struct pf_number *number, bool *is_stamp)
{
	const char *const gap = scanner->at;

	do {
		if (!pf_scan_number(scanner, number))
			return false;
	} while (number->is_whole && number->end - number->start > MOST_DIGITS &&
		 strspn(number->start + 1, "0123456789") >= MOST_DIGITS);
	*is_stamp = find_stamp(gap, number);
	scanner->at = number->end;
	return true;
}

/* Padding changes with a number's width, so a key has blanks only between words. */
static void put_words(struct reader *reader, const char *start, const char *end)
{
	for (const char *c = start; c < end; c++) {
		if (!isspace((unsigned char)*c))
			fputc_unlocked(*c, reader->key_stream);
		else if (c > start && pf_is_word_character(c[-1]) && c + strspn(c, " \t") < end &&
			 pf_is_word_character(c[strspn(c, " \t")]))
			fputc_unlocked(' ', reader->key_stream);
		reader->has_words |= pf_is_word_character(*c) || *c & 0x80;
	}
}

static bool split_line(struct reader *reader, const char *line)
{
	struct pf_scanner scanner = pf_layout_scanner(reader->layout, line);
	const bool may_list = pf_commas_in(line, scanner.end) != PF_COMMAS_UNCLEAR;
	const char *gap = line;
	struct pf_number number;
	int last = PF_STAMP;
	bool is_stamp;

	for (; pf_scan_place(&scanner, &number, &is_stamp); gap = number.end) {
		const int flags = is_stamp ? PF_STAMP : number.is_whole ? PF_WHOLE : 0;
		const bool adjoins = gap + strspn(gap, " \t,;") == number.start;
		bool listed = may_list && adjoins && flags == last && !is_stamp;

		/* Fortran writes "2*0.5" for "0.5, 0.5", so commas cannot tell forms apart. */
		if (!adjoins)
			put_words(reader, gap, number.start);
		for (; number.copies--; listed = true) {
			fputc_unlocked(is_stamp ? STAMP_MARK : NUMBER_MARK, reader->key_stream);
			fputc_unlocked(flags | (listed ? PF_LISTED : 0), reader->place_stream);
			if (!pf_numbers_append(&reader->numbers, number.value))
				return false;
		}
		last = flags;
	}
	put_words(reader, gap, scanner.end);
	return true;
}

static bool make_key(struct reader *reader, const char *line)
{
	rewind(reader->key_stream);
	rewind(reader->place_stream);
	reader->numbers.count = 0;
	reader->has_words = false;
	if (!split_line(reader, line))
		return false;

	/* Without numbers, blanks count too: it may be a drawing. */
	if (!reader->numbers.count) {
		rewind(reader->key_stream);
		fputs(line, reader->key_stream);
	} else if (!reader->has_words && reader->heading) {
		fprintf(reader->key_stream, "\n%zu", reader->heading->number);
	}
	fputc('\0', reader->key_stream);
	return !fflush(reader->key_stream) && !fflush(reader->place_stream);
}

static int by_key(const void *a, const void *b)
{
	return strcmp(((const struct pf_form *)a)->key, ((const struct pf_form *)b)->key);
}

static void free_form(void *data)
{
	struct pf_form *const form = data;

	free(form->key);
	free(form->places);
	free(form->example);
	free(form);
}

static struct pf_form *add_form(struct reader *reader, const char *line)
{
	struct pf_layout *const layout = reader->layout;
	struct pf_form **const forms = pf_array_grow(layout->forms, layout->count, sizeof(*forms));
	struct pf_form *const form = forms ? malloc(sizeof(*form)) : NULL;

	if (forms)
		layout->forms = forms;
	if (!form)
		return NULL;
	*form = (struct pf_form){
		.key = strdup(reader->key),
		.number = layout->count,
		.width = reader->numbers.count,
		.places = malloc(reader->numbers.count + 1),
		.has_words = reader->has_words,
		.example = strdup(line),
		.heading = reader->heading,
		.title = reader->title,
	};
	if (!form->key || !form->places || !form->example ||
	    !tsearch(form, &layout->tree, by_key)) {
		free_form(form);
		return NULL;
	}
	memcpy(form->places, reader->places, form->width);
	return forms[layout->count++] = form;
}

static bool add_line(struct pf_text *text, const struct pf_form *form,
		     const struct pf_numbers *numbers)
{
	while (text->form_count <= form->number) {
		struct pf_lines *const by_form =
			pf_array_grow(text->by_form, text->form_count, sizeof(*by_form));

		if (!by_form)
			return false;
		text->by_form = by_form;
		by_form[text->form_count++] = (struct pf_lines){0};
	}

	uint32_t *const order = pf_array_grow(text->order, text->line_count, sizeof(*order));
	struct pf_lines *const lines = &text->by_form[form->number];

	if (!order)
		return false;
	text->order = order;
	order[text->line_count++] = (uint32_t)form->number;
	lines->count++;
	for (size_t i = 0; i < numbers->count; i++)
		if (!pf_numbers_append(&lines->numbers, numbers->values[i]))
			return false;
	return true;
}

static bool read_line(struct reader *reader, char *line)
{
	char *end = strchr(line, '\0');

	while (end > line && isspace((unsigned char)end[-1]))
		*--end = '\0';

	/* What a carriage return has overwritten was progress. */
	if (strchr(line, '\r'))
		line = strrchr(line, '\r') + 1;
	if (!*line)
		return true;
	pf_identifiers_hide(&reader->layout->identifiers, line);
	if (!make_key(reader, line))
		return false;

	struct pf_form *const *const known =
		tfind(&(struct pf_form){.key = reader->key}, &reader->layout->tree, by_key);
	const struct pf_form *const form = known ? *known : add_form(reader, line);

	if (form && form->has_words)
		reader->heading = form;
	if (form && form->has_words && !form->width)
		reader->title = form;
	return form && add_line(reader->text, form, &reader->numbers);
}

bool pf_text_read(struct pf_text *text, struct pf_layout *layout, const struct pf_bytes *bytes,
		  struct pf_error *error)
{
	struct reader reader = {.text = text, .layout = layout};
	char *const copy = strndup(bytes->data, bytes->length);

	*text = (struct pf_text){0};
	reader.key_stream = open_memstream(&reader.key, &reader.key_size);
	reader.place_stream = open_memstream(&reader.places, &reader.width);

	bool done = copy && reader.key_stream && reader.place_stream;
	const char *const line_end = done && strchr(copy, '\n') ? "\n" : "\r";

	if (done)
		pf_remove_colours(copy, strlen(copy));
	for (char *rest = copy; done && rest;)
		done = read_line(&reader, strsep(&rest, line_end));
	if (reader.key_stream)
		fclose(reader.key_stream);
	if (reader.place_stream)
		fclose(reader.place_stream);
	free(reader.key);
	free(reader.places);
	pf_numbers_free(&reader.numbers);
	free(copy);
	return done || pf_fail(error, "the text has more numbers than fit in memory");
}

const struct pf_lines *pf_lines_of(const struct pf_text *text, const struct pf_form *form)
{
	static const struct pf_lines none;

	return form->number < text->form_count ? &text->by_form[form->number] : &none;
}

void pf_text_free(struct pf_text *text)
{
	for (size_t i = 0; i < text->form_count; i++)
		pf_numbers_free(&text->by_form[i].numbers);
	free(text->by_form);
	free(text->order);
}

void pf_layout_free(struct pf_layout *layout)
{
	tdestroy(layout->tree, free_form);
	free(layout->forms);
}
