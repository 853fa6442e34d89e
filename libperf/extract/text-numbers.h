/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Chosen numbers of a log or a report. */
#ifndef PERFORATE_EXTRACT_TEXT_NUMBERS_H
#define PERFORATE_EXTRACT_TEXT_NUMBERS_H

#include <regex.h>

#include "qos/numbers.h"

struct pf_text_choice {
	const regex_t *lines;	   /* or NULL for all */
	const char *const *labels; /* none is empty; without any, every number is taken */
	size_t label_count;
	bool last; /* only the last line, or each label's last number */
};

/* Gives a row for each line that yields numbers, and fails if none does.  NULL is stdin. */
bool pf_text_numbers(struct pf_numbers *numbers, const char *path,
		     const struct pf_text_choice *choice, struct pf_error *error);

#endif
