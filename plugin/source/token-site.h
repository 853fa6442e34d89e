/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The sites that are one token of the source: a number, or the name in a call or in a function's
 * definition.  A knob on one is an edit of that token, and so holds for all that macros and
 * templates make of it.  Its shape goes by the text alone: that of its statement, its place there,
 * and the statement's rank among any twins in the file.
 */
#ifndef PERFORATE_TOKEN_SITE_H
#define PERFORATE_TOKEN_SITE_H

#include "options.h"
#include "source/statements.h"

struct token_site {
	token_ref at;
	std::map<unsigned, const request *> levels; /* an apply build has only level 0 */
	bool is_applied;
	const char *refusal; /* why it was left alone somewhere */
	location_t location; /* of that */
};

token_site &site_at(token_ref at, pf_kind kind);

/* Whether the unit has a site of that kind that a knob asks for. */
bool wants_tokens(pf_kind kind);

/* Whether this build is to change SITE, or to make it switchable. */
bool is_wanted(const token_site &site);

void refuse_site(token_site &site, location_t location, const char *cause);

/* The token of FILE that the knob names. */
token_ref find_token(const request &wanted, const std::string &file);

/* The text by which a switch build's runtime knows it; see abi.h. */
std::string token_label(token_ref at, pf_kind kind, char tag);

/* "KIND FILE LINE COLUMN TEXT SHAPE UNIT FUNCTION NOTES", with tabs between. */
std::string survey_row(token_ref at, const char *kind, const std::string &notes);

void match_token_request(const request &wanted);
void report_token_requests();

/* The lines for tally= and for shapes=. */
std::string tally_token_requests();
std::string list_token_shapes();

#endif
