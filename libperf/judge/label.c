/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "judge/label.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define MOST_QUOTED 48

static bool is_of_name(char c)
{
	return pf_is_word_character(c) || c & 0x80;
}

/* Without the blanks and punctuation around it. */
static struct pf_span name_within(const char *start, const char *end)
{
	while (start < end && !is_of_name(*start))
		start++;
	while (end > start && !is_of_name(end[-1]) && !strchr(")]", end[-1]))
		end--;
	return (struct pf_span){start, (int)(end - start)};
}

/* Moves AT over one field; a blank as the SEPARATOR stands for any run of them. */
static struct pf_span next_field(const char **at, char separator)
{
	const char *const start = *at + (separator == ' ' ? strspn(*at, " \t") : 0);
	const char *const end =
		separator == ' ' ? start + strcspn(start, " \t") : strchrnul(start, separator);

	*at = end + (*end != '\0');
	return name_within(start, end);
}

static size_t count_fields(const char *line, char separator)
{
	size_t count = 0;

	for (; *line; count++)
		next_field(&line, separator);
	return count;
}

static void find_columns(struct pf_labeller *labeller)
{
	const char *const row = labeller->form->example;
	const char *title = labeller->form->title->example;

	title += strspn(title, "#% ");
	for (const char *separator = ";\t,| "; *separator && !labeller->separator; separator++)
		if (count_fields(row, *separator) > 1 &&
		    count_fields(row, *separator) == count_fields(title, *separator))
			labeller->separator = *separator;
	labeller->field_end = row;
	labeller->title_end = title;
}

struct pf_labeller pf_labeller_of(const struct pf_layout *layout, const struct pf_form *form)
{
	struct pf_labeller labeller = {form, .scanner = pf_layout_scanner(layout, form->example)};

	if (form->title)
		find_columns(&labeller);
	if (!labeller.separator && !form->has_words && form->heading && !form->heading->width)
		labeller.label.before =
			name_within(form->heading->example, strchr(form->heading->example, '\0'));
	return labeller;
}

/* In "5 kb/s, 30 fps", what precedes the comma belongs to the number before. */
static const char *last_clause(const char *start, const char *end)
{
	for (const char *c = start; c + 1 < end; c++)
		if (strchr(",;|", *c) && (c[1] == ' ' || c[1] == '"'))
			start = c + 1;
	return start;
}

struct pf_label pf_next_label(struct pf_labeller *labeller)
{
	struct pf_label *const label = &labeller->label;
	const char *const gap = labeller->scanner.at;
	struct pf_number number;
	bool is_stamp;

	if (labeller->copies > 1 || !pf_scan_place(&labeller->scanner, &number, &is_stamp)) {
		labeller->copies--;
		return *label;
	}
	labeller->copies = number.copies;

	/* In "position 1.5 2.5", both numbers are the position. */
	const struct pf_span words = name_within(last_clause(gap, number.start), number.start);
	const char *const unit = number.end + strspn(number.end, " ");

	if (name_within(gap, number.start).length)
		label->before = words;
	label->after = (struct pf_span){
		unit, isdigit((unsigned char)*unit) ? 0 : (int)strcspn(unit, " \t,;")};
	while (labeller->separator && labeller->field_end <= number.start) {
		next_field(&labeller->field_end, labeller->separator);
		label->column = next_field(&labeller->title_end, labeller->separator);
	}
	return *label;
}

bool pf_span_has(struct pf_span span, const char *name)
{
	const int length = (int)strlen(name);

	for (int at = 0; at + length <= span.length; at++)
		if (!strncasecmp(span.start + at, name, (size_t)length) &&
		    (!at || !is_of_name(span.start[at - 1])) &&
		    (at + length == span.length || !is_of_name(span.start[at + length])))
			return true;
	return false;
}

/* Squeezes blanks, and ends with "..." once it is full; a character of UTF-8 stays whole. */
static void append(struct pf_phrase *phrase, const char *start, const char *end)
{
	size_t length = strlen(phrase->text);

	for (const char *c = start; c < end && !strstr(phrase->text, "..."); c++) {
		const char shown = iscntrl((unsigned char)*c) ? ' ' : *c;

		if (length >= MOST_QUOTED && ((*c & 0xc0) != 0x80 || length > MOST_QUOTED + 3))
			strcpy(phrase->text + length, "...");
		else if (shown != ' ' || (length && phrase->text[length - 1] != ' '))
			phrase->text[length++] = shown;
	}
}

struct pf_phrase pf_form_phrase(const struct pf_layout *layout, const struct pf_form *form)
{
	static const char mark[] = "#";
	struct pf_scanner scanner = pf_layout_scanner(layout, form->example);
	struct pf_phrase phrase = {""};
	const char *gap = form->example;
	struct pf_number number;
	bool is_stamp;

	for (; strlen(phrase.text) <= MOST_QUOTED && pf_scan_place(&scanner, &number, &is_stamp);
	     gap = number.end) {
		append(&phrase, gap, number.start);
		append(&phrase, mark, mark + 1);
	}
	append(&phrase, gap, scanner.end);
	return phrase;
}

struct pf_phrase pf_place_phrase(const struct pf_layout *layout, const struct pf_form *form,
				 size_t place)
{
	struct pf_labeller labeller = pf_labeller_of(layout, form);
	struct pf_label label = pf_next_label(&labeller);
	struct pf_phrase phrase = {""};
	bool shares_words = false;

	for (size_t i = 0; i < place; i++) {
		const char *const last = label.before.start;

		label = pf_next_label(&labeller);
		shares_words = label.before.start == last;
	}

	const bool is_row = label.column.length && (!form->has_words || labeller.separator != ' ');
	const struct pf_span unit =
		name_within(label.after.start, label.after.start + label.after.length);
	const struct pf_span name = is_row		  ? label.column
				    : label.before.length ? label.before
							  : unit;

	if (name.length && (is_row || !shares_words))
		append(&phrase, name.start, name.start + name.length);
	else if (form->width == 1)
		snprintf(phrase.text, sizeof(phrase.text), "'%.100s'",
			 pf_form_phrase(layout, form).text);
	else
		snprintf(phrase.text, sizeof(phrase.text), "number %zu of '%.100s'", place + 1,
			 pf_form_phrase(layout, form).text);
	return phrase;
}

struct pf_phrase pf_form_pattern(const struct pf_layout *layout, const struct pf_form *form)
{
	const struct pf_phrase shown = pf_form_phrase(layout, form);
	struct pf_phrase pattern = {""};
	char *to = pattern.text;

	/* With letters and ".*" alone, it needs no escapes in any shell or file. */
	for (const char *c = shown.text; *c && to < pattern.text + MOST_QUOTED; c++) {
		if (!isalpha((unsigned char)*c))
			continue;
		if (to > pattern.text && !isalpha((unsigned char)c[-1]))
			to = stpcpy(to, ".*");
		*to++ = *c;
	}
	return pattern;
}
