/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A text as the original program prints it, with what varies by itself told apart. */
#ifndef PERFORATE_JUDGE_VARIATION_H
#define PERFORATE_JUDGE_VARIATION_H

#include "judge/bundle.h"
#include "judge/text.h"

struct pf_text_model {
	struct pf_layout layout;
	struct pf_text text; /* of the first run */
	size_t form_count;   /* that the original prints; a trial may add more to the layout */
	bool is_ordered;     /* its lines always come in one order */
};

/*
 * Studies the COUNT VERSIONS that plain runs gave, and that of a HURRIED run, which may be NULL.
 * The caller owes a pf_text_model_free() even after a failure.
 */
bool pf_text_model_make(struct pf_text_model *model, const struct pf_file *const *versions,
			size_t count, const struct pf_file *hurried, struct pf_error *error);
void pf_text_model_free(struct pf_text_model *model);

/* The first form at which TEXT leaves the original's order of lines, or NULL. */
const struct pf_form *pf_first_out_of_order(const struct pf_text_model *model,
					    const struct pf_text *text);

/* The numbers of the LINES of FORM that are judged, line after line. */
struct pf_numbers pf_judged_numbers(const struct pf_form *form, const struct pf_lines *lines);

#endif
