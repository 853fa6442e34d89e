/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

bool pf_fail(struct pf_error *error, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(error->message, sizeof(error->message), format, arguments);
	va_end(arguments);
	return false;
}

bool pf_vfail_at(struct pf_error *error, const char *file, unsigned line, const char *format,
		 va_list arguments)
{
	char cause[sizeof(error->message)];

	vsnprintf(cause, sizeof(cause), format, arguments);
	if (!line)
		return pf_fail(error, "%s: %s", file, cause);
	return pf_fail(error, "%s:%u: %s", file, line, cause);
}

bool pf_fail_at(struct pf_error *error, const char *file, unsigned line, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	pf_vfail_at(error, file, line, format, arguments);
	va_end(arguments);
	return false;
}

bool pf_out_of_memory(struct pf_error *error)
{
	return pf_fail(error, "out of memory");
}
