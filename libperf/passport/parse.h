/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the scanner and the parser share. */
#ifndef PERFORATE_PASSPORT_PARSE_H
#define PERFORATE_PASSPORT_PARSE_H

#include "passport/syntax.h"

struct cal_parse {
	struct cal_session *session;
	struct cal_program *program; /* NULL if the text is one value */
	struct cal_node *value;	     /* then, that */
	struct cal_place at;	     /* where the next token starts */
	bool has_started;
	int depth, signs;
};

void cal_parse_text(struct cal_parse *parse, const char *text);

#endif
