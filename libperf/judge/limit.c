/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "judge/limit.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "qos/distortion.h"

/* Copies TEXT with its words one blank apart. */
static bool squeeze(char *to, size_t room, const char *text)
{
	for (const char *const start = to; *(text += strspn(text, " \t\r\n"));) {
		const size_t length = strcspn(text, " \t\r\n");

		if ((size_t)(to - start) + length + 2 > room)
			return false;
		if (to > start)
			*to++ = ' ';
		to = mempcpy(to, text, length);
		text += length;
	}
	*to = '\0';
	return true;
}

/* Ends NAME before the last of the keywords, and returns what follows that; or NULL. */
static const char *cut_at_keyword(char *name, enum pf_limit_kind *kind)
{
	static const char *const keywords[] = {
		[PF_WITHIN_SHARE] = " within ", [PF_UNDER] = " under ", [PF_OVER] = " over "};

	for (char *at = strchr(name, '\0'); at > name; at--)
		for (*kind = PF_WITHIN_SHARE; *kind <= PF_OVER; ++*kind)
			if (keywords[*kind] &&
			    !strncmp(at, keywords[*kind], strlen(keywords[*kind]))) {
				*at = '\0';
				return at + strlen(keywords[*kind]);
			}
	return NULL;
}

static bool skip(const char **text, const char *start)
{
	const bool has_it = !strncmp(*text, start, strlen(start));

	*text += has_it ? strlen(start) : 0;
	return has_it;
}

/* Returns what is wrong, or NULL. */
static const char *parse_amount(struct pf_limit *limit, const char *text)
{
	const bool is_within = limit->kind == PF_WITHIN_SHARE;
	const bool is_distance = is_within && (skip(&text, "+-") || skip(&text, "\xc2\xb1"));
	char *end;

	limit->amount = strtod(text, &end);

	const bool is_percent = is_within && (!strcmp(end, "%") || !strcmp(end, " %"));

	if (*end == ',')
		return "its number has a comma; write it as 0.5 or 1e-6";
	if (end == text || (*end && !is_percent) || !isfinite(limit->amount))
		return "it does not end with a number";
	if (is_within && !is_percent && !is_distance)
		return "'within' needs a share such as 1%, or a distance such as +-0.01";
	if (is_within && limit->amount < 0)
		return "its number is negative";
	if (is_percent)
		limit->amount /= 100;
	else if (is_distance)
		limit->kind = PF_WITHIN_DISTANCE;
	return NULL;
}

bool pf_limit_parse(struct pf_limit *limit, const char *text, struct pf_error *error)
{
	char words[sizeof(limit->text)];
	const char *name = words;

	if (!squeeze(limit->text, sizeof(limit->text), text))
		return pf_fail(error, "a limit may have at most %zu bytes", sizeof(words) - 2);
	strcpy(words, limit->text);

	const char *const amount = cut_at_keyword(words, &limit->kind);
	const char *const fault = amount ? parse_amount(limit, amount)
					 : "write it as 'energy within 1%', 'energy within +-0.5', "
					   "'error under 1e-6' or 'score over 30'";

	if (fault)
		return pf_fail(error, "bad limit '%s': %s", limit->text, fault);
	limit->is_for_last = skip(&name, "last ");
	strcpy(limit->name, strcmp(name, "each") ? name : "");
	return true;
}

bool pf_limit_holds(const struct pf_limit *limit, double original, double perforated)
{
	switch (limit->kind) {
	case PF_WITHIN_SHARE:
		return pf_relative_change(original, perforated) <= limit->amount * (1 + 1e-9);
	case PF_WITHIN_DISTANCE:
		return pf_absolute_change(original, perforated) <= limit->amount * (1 + 1e-9);
	case PF_UNDER:
		/* An error of -5 is not under 1e-6. */
		return (limit->amount > 0 ? fabs(perforated) : perforated) < limit->amount;
	case PF_OVER:
		return perforated > limit->amount;
	}
	return false;
}
