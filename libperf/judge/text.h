/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Text as quantities.  Lines are alike if they have the same words, with numbers in the same
 * places.  The numbers in one place of like lines are a quantity:
 *
 *	step 1 energy 5.2	two quantities of two numbers each,
 *	step 2 energy 5.1	in the form "step # energy #"
 *
 * Lines without words are alike only under like headings.
 */
#ifndef PERFORATE_JUDGE_TEXT_H
#define PERFORATE_JUDGE_TEXT_H

#include <stdint.h>

#include "base/bytes.h"
#include "judge/identifiers.h"
#include "qos/numbers.h"

/* What a place of a form is; all but the first three come from studying the original. */
enum pf_place_flag {
	PF_WHOLE = 1 << 0,     /* written without a fraction */
	PF_STAMP = 1 << 1,     /* a date, or a time as hh:mm:ss */
	PF_LISTED = 1 << 2,    /* like the number before it, with just blanks or a comma between */
	PF_POOLED = 1 << 3,    /* of one quantity with the place before it */
	PF_VARIES = 1 << 4,    /* between runs of the original */
	PF_LEFT_OUT = 1 << 5,  /* it tells of the run, and not of its result */
	PF_UNBOUNDED = 1 << 6, /* a limit holds it in place of the bound */
};

struct pf_form {
	char *key;
	size_t number; /* of forms before it in the layout */
	size_t width;  /* places */
	uint8_t *places;
	bool has_words;
	char *example;		       /* the first line that had it */
	const struct pf_form *heading; /* the last before that with words, or NULL */
	const struct pf_form *title;   /* and the last with words alone */
	enum pf_coverage {
		PF_EVERY_LINE,
		PF_LAST_LINE,	/* their number varies */
		PF_LAST_IF_ANY, /* down to none */
		PF_NO_LINE,	/* the first run had none, but another did */
	} coverage;
	bool is_series;	  /* its lines are steps in time, whose last is the result */
	bool is_progress; /* a timer prints it */
};

/* The forms of all the versions of one file. */
struct pf_layout {
	void *tree;
	struct pf_form **forms;
	size_t count;
	bool commas_separate;
	struct pf_identifiers identifiers;
};

/* One version. */
struct pf_text {
	struct pf_lines {
		size_t count;
		struct pf_numbers numbers; /* line after line */
	} * by_form;
	size_t form_count;
	uint32_t *order; /* the form of each line that is not blank */
	size_t line_count;
};

/* Whether BYTES are text, perhaps with a terminal's controls. */
bool pf_is_text(const struct pf_bytes *bytes);

/* Settles how commas are read, by the first version. */
struct pf_layout pf_layout_for(const char *name, const struct pf_bytes *bytes);
void pf_layout_free(struct pf_layout *layout);

/* Adds any new forms to LAYOUT.  The caller owes a pf_text_free() even after a failure. */
bool pf_text_read(struct pf_text *text, struct pf_layout *layout, const struct pf_bytes *bytes,
		  struct pf_error *error);
void pf_text_free(struct pf_text *text);

/* None, if FORM came later than TEXT. */
const struct pf_lines *pf_lines_of(const struct pf_text *text, const struct pf_form *form);

/* Finds the numbers and stamps of a line, as pf_scan_number() finds numbers. */
bool pf_scan_place(struct pf_scanner *scanner, struct pf_number *number, bool *is_stamp);
struct pf_scanner pf_layout_scanner(const struct pf_layout *layout, const char *line);

#endif
