/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Text files as editors save them, brought to one form. */
#ifndef PERFORATE_BASE_TEXT_FILE_H
#define PERFORATE_BASE_TEXT_FILE_H

#include <stddef.h>

#include "base/error.h"

/*
 * Reads as pf_bytes_read() does, into a string that the caller frees.  A
 * byte-order mark is dropped, UTF-16 becomes UTF-8, and CRLF and CR become LF.
 */
bool pf_text_file_read(char **text, const char *path, size_t limit, struct pf_error *error);

#endif
