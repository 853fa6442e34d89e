/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The code that "#if 0" and "#if 1" rule out.  Any other condition may go either way. */
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "noise/spec.h"

struct group {
	bool is_plain;	 /* it began with a number, so its directives are blanked too */
	bool is_decided; /* a branch so far is sure to be taken */
	bool is_dead;
};

struct nesting {
	struct group *groups;
	size_t depth;
};

/* 0 or 1 for a CONDITION that is one such digit, and otherwise -1. */
static int truth_of(const char *condition)
{
	const char *const digit = condition + strspn(condition, " \t(");

	if (*digit != '0' && *digit != '1')
		return -1;
	return strchr("\n", digit[1 + strspn(digit + 1, " \t)")]) ? *digit - '0' : -1;
}

static void enter_branch(struct nesting *nesting, int truth)
{
	struct group *const group = &nesting->groups[nesting->depth - 1];

	group->is_dead = !truth || group->is_decided || (nesting->depth > 1 && group[-1].is_dead);
	group->is_decided |= truth > 0;
}

/* Sets whether the LINE is to be blanked; false if memory runs out. */
static bool read_line(struct nesting *nesting, const char *line, bool *is_blanked)
{
	const char *const mark = line + strspn(line, " \t");
	const char *const word = *mark == '#' ? mark + 1 + strspn(mark + 1, " \t") : "";
	const int truth = truth_of(word + strspn(word, "abcdefghijklmnopqrstuvwxyz"));
	const bool opens = !strncmp(word, "if", 2), goes_on = !strncmp(word, "el", 2);
	const bool closes = !strncmp(word, "endif", 5);

	if (opens) {
		struct group *const groups =
			pf_array_grow(nesting->groups, nesting->depth, sizeof(*groups));

		if (!groups)
			return false;
		nesting->groups = groups;
		groups[nesting->depth++] = (struct group){.is_plain = truth >= 0};
	}
	*is_blanked = false;
	if (!nesting->depth)
		return true;
	if (opens || goes_on)
		enter_branch(nesting, strncmp(word, "else", 4) ? truth : 1);

	const struct group *const group = &nesting->groups[nesting->depth - 1];

	*is_blanked = group->is_dead || (group->is_plain && (opens || goes_on || closes));
	nesting->depth -= closes;
	return true;
}

bool pf_blank_dead_code(char *text, struct pf_error *error)
{
	char *const code = strdup(text);
	struct nesting nesting = {0};
	bool done = code, is_blanked;

	if (code)
		pf_blank_comments(code);
	for (size_t at = 0, length; done && code[at]; at += length + (code[at + length] == '\n')) {
		length = strcspn(code + at, "\n");
		done = read_line(&nesting, code + at, &is_blanked);
		if (done && is_blanked)
			memset(text + at, ' ', length);
	}
	free(nesting.groups);
	free(code);
	return done || pf_out_of_memory(error);
}
