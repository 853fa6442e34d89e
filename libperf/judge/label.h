/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a text calls its numbers: the words beside them, or the title of their column. */
#ifndef PERFORATE_JUDGE_LABEL_H
#define PERFORATE_JUDGE_LABEL_H

#include "judge/text.h"

struct pf_span {
	const char *start;
	int length;
};

/* Any of them may be empty. */
struct pf_label {
	struct pf_span before; /* "energy", or the heading above a line without words */
	struct pf_span after;  /* the next word, which may be a unit */
	struct pf_span column;
};

/* Gives the labels of a form's places in turn. */
struct pf_labeller {
	const struct pf_form *form;
	struct pf_scanner scanner;
	struct pf_label label;
	size_t copies;

	/* If the form is a row of a table: how far its fields and their titles have been read. */
	char separator;
	const char *field_end, *title_end;
};

struct pf_labeller pf_labeller_of(const struct pf_layout *layout, const struct pf_form *form);
struct pf_label pf_next_label(struct pf_labeller *labeller);

/* Whether SPAN has NAME as whole words, in either case. */
bool pf_span_has(struct pf_span span, const char *name);

/* For messages: short, and on one line. */
struct pf_phrase {
	char text[200];
};

/* "step # energy #" */
struct pf_phrase pf_form_phrase(const struct pf_layout *layout, const struct pf_form *form);

/* "energy", or else "number 2 of 'step # # #'" */
struct pf_phrase pf_place_phrase(const struct pf_layout *layout, const struct pf_form *form,
				 size_t place);

/* For grep -E: matches the form's lines, by their first words.  Empty if they have none. */
struct pf_phrase pf_form_pattern(const struct pf_layout *layout, const struct pf_form *form);

#endif
