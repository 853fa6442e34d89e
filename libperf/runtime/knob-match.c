/* SPDX-License-Identifier: MIT */
/* Whether a knob names a file, a place or a function. */
#include "runtime/knob.h"
#include "runtime/scan.h"

/* Whether NAME is all of WHOLE, or its end after a SEPARATOR. */
static bool ends_at_separator(struct pf_text whole, struct pf_text name, char separator)
{
	if (name.length > whole.length)
		return false;

	const size_t start = whole.length - name.length;

	return (start == 0 || whole.start[start - 1] == separator) &&
	       same_text(text_after(whole, start), name);
}

bool pf_path_ends_in(struct pf_text path, struct pf_text end)
{
	return ends_at_separator(path, end, '/');
}

/* Takes a leading "!(A|B)/", and returns "A|B". */
static struct pf_text take_excluded_folders(struct pf_text *file)
{
	struct pf_text rest = *file;

	if (take_char(&rest, '!') && take_char(&rest, '(')) {
		for (size_t i = 0; i + 1 < rest.length; i++) {
			if (rest.start[i] != ')' || rest.start[i + 1] != '/')
				continue;
			*file = text_after(rest, i + 2);
			return (struct pf_text){rest.start, i};
		}
	}
	return (struct pf_text){file->start, 0};
}

struct pf_text pf_knob_path(const struct pf_knob *knob)
{
	struct pf_text file = knob->file;

	take_excluded_folders(&file);
	for (;;) {
		struct pf_text rest = file;

		if (!take_char(&rest, '.'))
			return file;
		take_char(&rest, '.');
		if (!take_char(&rest, '/'))
			return file;
		file = rest;
	}
}

bool pf_knob_names_file(const struct pf_knob *knob, struct pf_text path)
{
	const struct pf_text end = pf_knob_path(knob);
	struct pf_text file = knob->file, excluded = take_excluded_folders(&file);

	if (!pf_path_ends_in(path, end))
		return false;
	if (path.length == end.length)
		return true;

	const struct pf_text folder = {path.start, path.length - end.length - 1};

	for (; excluded.length; take_char(&excluded, '|'))
		if (pf_path_ends_in(folder, take_until(&excluded, '|')))
			return false;
	return true;
}

bool pf_knob_names_place(const struct pf_knob *knob, const struct pf_place *place)
{
	return knob->line == place->line &&
	       (knob->column ? knob->column == place->column : place->first_of_line) &&
	       pf_knob_names_file(knob, place->file);
}

struct pf_text pf_without_template_arguments(struct pf_text function)
{
	size_t depth = 0;

	if (!function.length || function.start[function.length - 1] != '>')
		return function;
	for (size_t i = function.length; i-- > 0;) {
		if (function.start[i] == '>')
			depth++;
		else if (function.start[i] == '<' && --depth == 0)
			return (struct pf_text){function.start, i};
	}
	return function;
}

struct pf_text pf_knob_function(const struct pf_knob *knob)
{
	const struct pf_text whole = knob->function;

	if (whole.length < PF_TAG_LENGTH + 2)
		return whole;

	const size_t tilde = whole.length - PF_TAG_LENGTH - 1;

	/* After a colon, a tilde starts the name of a destructor. */
	if (whole.start[tilde] != '~' || whole.start[tilde - 1] == ':')
		return whole;
	for (size_t i = tilde + 1; i < whole.length; i++)
		if (!is_digit(whole.start[i]) && (whole.start[i] < 'a' || whole.start[i] > 'f'))
			return whole;
	return (struct pf_text){whole.start, tilde};
}

struct pf_text pf_knob_tag(const struct pf_knob *knob)
{
	struct pf_text tag = text_after(knob->function, pf_knob_function(knob).length);

	take_char(&tag, '~');
	return tag;
}

bool pf_knob_names_function(const struct pf_knob *knob, struct pf_text function)
{
	const struct pf_text name = pf_knob_function(knob);

	return !name.length || ends_at_separator(function, name, ':') ||
	       ends_at_separator(pf_without_template_arguments(function), name, ':');
}

bool pf_knob_names_tag(const struct pf_knob *knob, struct pf_text tag)
{
	const struct pf_text wanted = pf_knob_tag(knob);

	return !wanted.length || same_text(wanted, tag);
}
