/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A limit on some of the output's numbers, beside the bound:
 *
 *	[last] NAME (within N% | within +-N | under N | over N)
 */
#ifndef PERFORATE_JUDGE_LIMIT_H
#define PERFORATE_JUDGE_LIMIT_H

#include "base/error.h"

struct pf_limit {
	char text[256];
	char name[256]; /* empty for "each" */
	bool is_for_last;
	enum pf_limit_kind {
		PF_WITHIN_SHARE,
		PF_WITHIN_DISTANCE,
		PF_UNDER,
		PF_OVER,
	} kind;
	double amount;
};

bool pf_limit_parse(struct pf_limit *limit, const char *text, struct pf_error *error);
bool pf_limit_holds(const struct pf_limit *limit, double original, double perforated);

#endif
