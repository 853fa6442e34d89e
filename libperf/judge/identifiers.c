/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "judge/identifiers.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "qos/scanner.h"

#define SHORTEST_IDENTIFIER 6
#define SHORTEST_LEAD 3

static size_t word_length(const char *text)
{
	size_t length = 0;

	while (pf_is_word_character(text[length]))
		length++;
	return length;
}

/* A digit follows a letter, which in a number happens only at an exponent or between groups. */
static bool is_identifier(const char *word, size_t length)
{
	struct pf_scanner scanner = {word, word, word + length, false};
	struct pf_number number;
	const char *rest = word;

	if (pf_scan_number(&scanner, &number) && number.start == word)
		rest = number.end;
	while (rest < word + length && !isdigit((unsigned char)*rest))
		rest++;
	return length >= SHORTEST_IDENTIFIER && rest < word + length;
}

static void add_lead(struct pf_identifiers *identifiers, const char *text, const char *word)
{
	char lead[sizeof(*identifiers->leads)];
	const char *start = word;

	while (start > text && (size_t)(word - start) < sizeof(lead) - 1 &&
	       !isdigit((unsigned char)start[-1]) && !iscntrl((unsigned char)start[-1]))
		start--;
	start += strspn(start, " ");
	snprintf(lead, sizeof(lead), "%.*s", (int)(word - start), start);
	for (size_t i = 0; i < identifiers->count; i++)
		if (!strcmp(lead, identifiers->leads[i]))
			return;
	if (strlen(lead) >= SHORTEST_LEAD && identifiers->count < PF_MOST_IDENTIFIERS)
		strcpy(identifiers->leads[identifiers->count++], lead);
}

static const char *next_word(const char *text)
{
	while (*text && *text != '\n' && !pf_is_word_character(*text))
		text++;
	return text;
}

void pf_identifiers_learn(struct pf_identifiers *identifiers, const char *one, const char *other)
{
	const char *const text = one;

	while (*(one = next_word(one)) && *(other = next_word(other))) {
		const size_t length = word_length(one), other_length = word_length(other);

		/* The end of either line is the end of both. */
		if (!length || !other_length) {
			one = strchrnul(one, '\n');
			other = strchrnul(other, '\n');
			one += *one != '\0';
			other += *other != '\0';
			continue;
		}
		if ((length != other_length || memcmp(one, other, length)) &&
		    (is_identifier(one, length) || is_identifier(other, other_length)))
			add_lead(identifiers, text, one);
		one += length;
		other += other_length;
	}
}

void pf_identifiers_hide(const struct pf_identifiers *identifiers, char *line)
{
	for (size_t i = 0; i < identifiers->count; i++)
		for (char *word = line; (word = strstr(word, identifiers->leads[i]));) {
			word += strlen(identifiers->leads[i]);

			const size_t length = word_length(word);

			if (length < SHORTEST_IDENTIFIER)
				continue;
			*word = '?';
			memmove(word + 1, word + length, strlen(word + length) + 1);
		}
}
