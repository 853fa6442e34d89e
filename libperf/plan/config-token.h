/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The tokens of a libconfig file.  Private to config*.c. */
#ifndef PERFORATE_PLAN_CONFIG_TOKEN_H
#define PERFORATE_PLAN_CONFIG_TOKEN_H

#include "plan/config.h"

enum pf_token_kind {
	PF_TOKEN_END,
	PF_TOKEN_NAME,
	PF_TOKEN_BOOLEAN,
	PF_TOKEN_INTEGER,
	PF_TOKEN_FLOAT,
	PF_TOKEN_STRING,
	PF_TOKEN_INCLUDE,
	PF_TOKEN_EQUALS,
	PF_TOKEN_COMMA,
	PF_TOKEN_SEMICOLON,
	PF_TOKEN_OPEN,
	PF_TOKEN_CLOSE,
};

struct pf_token {
	enum pf_token_kind kind;
	const struct pf_config_file *file;
	unsigned line;
	const char *start;
	size_t length;
	long long integer;
};

struct pf_scanner {
	const struct pf_config_file *file;
	const char *cursor;
	unsigned line;
};

bool pf_token_next(struct pf_scanner *scanner, struct pf_token *token, struct pf_error *error);

/* What a string token stands for; the caller frees it.  NULL if memory ran out. */
char *pf_token_string(const struct pf_token *token);

/* How much of TOKEN a message should show. */
int pf_token_shown(const struct pf_token *token);

/* As pf_fail(), at the file and line of TOKEN. */
bool pf_token_fail(const struct pf_token *token, struct pf_error *error, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

#endif
