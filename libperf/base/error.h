/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Library code reports a failure to its caller, which may be a compiler; it never exits. */
#ifndef PERFORATE_BASE_ERROR_H
#define PERFORATE_BASE_ERROR_H

#include <stdarg.h>
#include <stdbool.h>

struct pf_error {
	char message[8192];
};

/* Sets the message and returns false, so that a check reads "return pf_fail(...)". */
bool pf_fail(struct pf_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/*
 * Likewise, with "FILE:LINE: " in front, or "FILE: " if LINE is 0.  The present
 * message may be among the arguments.
 */
bool pf_fail_at(struct pf_error *error, const char *file, unsigned line, const char *format, ...)
	__attribute__((format(printf, 4, 5)));
bool pf_vfail_at(struct pf_error *error, const char *file, unsigned line, const char *format,
		 va_list arguments) __attribute__((format(printf, 4, 0)));

bool pf_out_of_memory(struct pf_error *error);

#endif
