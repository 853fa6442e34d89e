/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Library code reports a failure to its caller, which may be a compiler; it never exits. */
#ifndef PERFORATE_BASE_ERROR_H
#define PERFORATE_BASE_ERROR_H

#include <stdbool.h>

struct pf_error {
	char message[8192];
};

/* Sets the message and returns false, so that a check reads "return pf_fail(...)". */
bool pf_fail(struct pf_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
