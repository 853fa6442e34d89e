/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Names that a program makes anew in each run, such as "6b348c69" or "run_20261230_045207". */
#ifndef PERFORATE_JUDGE_IDENTIFIERS_H
#define PERFORATE_JUDGE_IDENTIFIERS_H

#include <stddef.h>

#define PF_MOST_IDENTIFIERS 16

/* Each is known by the text just before it. */
struct pf_identifiers {
	char leads[PF_MOST_IDENTIFIERS][16];
	size_t count;
};

/* Adds those in which two versions of a text differ. */
void pf_identifiers_learn(struct pf_identifiers *identifiers, const char *one, const char *other);

/* Puts a "?" in place of each of them. */
void pf_identifiers_hide(const struct pf_identifiers *identifiers, char *line);

#endif
