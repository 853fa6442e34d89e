/* SPDX-License-Identifier: MIT */
/* Taking a pf_text apart, for knob.c and knob-match.c. */
#ifndef PERFORATE_RUNTIME_SCAN_H
#define PERFORATE_RUNTIME_SCAN_H

#include "runtime/knob.h"

static inline bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline struct pf_text text_after(struct pf_text text, size_t count)
{
	return (struct pf_text){text.start + count, text.length - count};
}

static inline bool same_text(struct pf_text a, struct pf_text b)
{
	if (a.length != b.length)
		return false;
	for (size_t i = 0; i < a.length; i++)
		if (a.start[i] != b.start[i])
			return false;
	return true;
}

static inline bool take_char(struct pf_text *rest, char c)
{
	if (!rest->length || rest->start[0] != c)
		return false;
	*rest = text_after(*rest, 1);
	return true;
}

static inline struct pf_text take_until(struct pf_text *rest, char separator)
{
	struct pf_text field = {rest->start, 0};

	while (field.length < rest->length && field.start[field.length] != separator)
		field.length++;
	*rest = text_after(*rest, field.length);
	return field;
}

#endif
