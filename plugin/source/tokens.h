/* SPDX-License-Identifier: GPL-3.0-or-later */
/* C and C++ as words and single punctuators, without comments.  No macro is expanded. */
#ifndef PERFORATE_TOKENS_H
#define PERFORATE_TOKENS_H

#include "source/source.h"

struct token {
	std::string text;
	unsigned line;
	unsigned column;
	size_t directive; /* one more than the index of its directive's "#"; 0 outside any */
};

typedef std::vector<token> token_list;

const token_list &source_tokens(const std::string &file);

/* Of compiled_lines(), so lines may repeat and be out of order. */
const token_list &compiled_tokens(const std::string &file);

/* The index of the first of a source's TOKENS that does not come before that position. */
size_t first_token_from(const token_list &tokens, unsigned line, unsigned column);

bool is_loop_keyword(const std::string &word);

/* source-c.cc: the loop that starts at a token. */
loop_text c_loop_text(const token_list &tokens, size_t start);

#endif
