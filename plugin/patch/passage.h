/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The code of a file, or of one macro's definition, and its statements.  No macro is expanded. */
#ifndef PERFORATE_PASSAGE_H
#define PERFORATE_PASSAGE_H

#include "source/tokens.h"

/* Here an operator such as "+=" is one token. */
struct passage {
	std::string file;
	token_list tokens;
	bool is_macro;

	/* "" beyond either end. */
	const std::string &operator[](size_t index) const;
};

/* The tokens from "first" up to "end". */
struct span {
	size_t first, end;

	bool empty() const
	{
		return first >= end;
	}
};

enum node_kind {
	NODE_SIMPLE,
	NODE_BLOCK,
	NODE_IF,
	NODE_LOOP, /* "for", "while", or a macro that stands for such a head */
	NODE_DO,
	NODE_SWITCH,
	NODE_LABEL,
};

struct node {
	node_kind kind;
	span whole;
	span head; /* within its parentheses */
	std::vector<node> parts;
};

/* The one that holds POSITION. */
const passage &passage_at(const source_position &position);

/* The last token that starts no later than POSITION. */
size_t token_at(const passage &code, const source_position &position);

bool is_name(const std::string &word);

/* The bracket that matches the one at INDEX; beyond the end if there is none. */
size_t matching(const passage &code, size_t index);

/* The "{" around INDEX, likewise. */
size_t enclosing_brace(const passage &code, size_t index);

/* The first of WORDS, which have blanks between them, that is in no brackets; or the end. */
size_t find_outside_brackets(const passage &code, span within, const char *words);

/* The first of WORDS at any depth, likewise. */
size_t find_word(const passage &code, span within, const char *words);

bool has_word(const passage &code, span within, const char *words);
bool is_one_of(const std::string &word, const char *words);
std::vector<span> split(const passage &code, span within, const char *separator);

node parse_statement(const passage &code, size_t first);

#endif
