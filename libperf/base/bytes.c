/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/bytes.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *pf_input_name(const char *path)
{
	return path ? path : "standard input";
}

/* Stops once it is past LIMIT.  A failure leaves its cause in errno. */
static bool read_stream(struct pf_bytes *bytes, FILE *stream, size_t limit)
{
	for (size_t step = BUFSIZ; bytes->length <= limit && !feof(stream); step *= 2) {
		const size_t left = limit + 1 - bytes->length, wanted = step < left ? step : left;
		char *const data = realloc(bytes->data, bytes->length + wanted + 1);

		if (!data)
			return false;
		bytes->data = data;
		bytes->length += fread(data + bytes->length, 1, wanted, stream);
		if (ferror(stream))
			return false;
	}
	return true;
}

bool pf_bytes_read(struct pf_bytes *bytes, const char *path, size_t limit, struct pf_error *error)
{
	FILE *const stream = path ? fopen(path, "re") : stdin;

	*bytes = (struct pf_bytes){0};

	const bool done = stream && read_stream(bytes, stream, limit);
	const int cause = errno;

	if (path && stream)
		fclose(stream);
	if (!done)
		return pf_fail(error, "%s: %s", pf_input_name(path), strerror(cause));
	if (bytes->length > limit)
		return pf_fail(error, "%s: the file is larger than the limit of %zu bytes",
			       pf_input_name(path), limit);
	return true;
}
