/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Values as CAL spells them. */
#ifndef PERFORATE_PASSPORT_PRINT_H
#define PERFORATE_PASSPORT_PRINT_H

#include "passport/value.h"

/* False if memory ran out. */
bool cal_put(FILE *out, cal_ref value);

/* MEMBERS, sorted bytewise, each between BEFORE and AFTER, and apart by SEPARATOR. */
bool cal_put_members(FILE *out, const cal_ref *members, size_t count, const char *before,
		     const char *after, const char *separator);

/* For a message: a long one is left out. */
void cal_put_brief(FILE *out, cal_ref value);
const char *cal_brief(struct cal_session *session, cal_ref value);

#endif
