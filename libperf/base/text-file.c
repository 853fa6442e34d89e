/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/text-file.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

#include "base/bytes.h"

static bool starts_with(const struct pf_bytes *bytes, const char *mark)
{
	return bytes->length >= strlen(mark) && !memcmp(bytes->data, mark, strlen(mark));
}

static bool convert_utf16(struct pf_bytes *bytes, const char *path, struct pf_error *error)
{
	const iconv_t converter = iconv_open("UTF-8", "UTF-16");

	if (converter == (iconv_t)-1)
		return pf_fail(error, "%s: the file is in UTF-16; save it as UTF-8", path);

	size_t unread = bytes->length, room = 2 * bytes->length;
	char *const converted = malloc(room + 1);
	char *from = bytes->data, *to = converted;
	const bool done = converted && iconv(converter, &from, &unread, &to, &room) != (size_t)-1;

	iconv_close(converter);
	if (!done) {
		free(converted);
		return pf_fail(error, "%s: the file starts as UTF-16 but is not; save it as UTF-8",
			       path);
	}
	free(bytes->data);
	*bytes = (struct pf_bytes){converted, (size_t)(to - converted)};
	return true;
}

static bool make_string(struct pf_bytes *bytes, const char *path, struct pf_error *error)
{
	static const char utf8_mark[] = "\xef\xbb\xbf";
	char *const data = bytes->data;
	size_t kept = 0;
	unsigned line = 1;

	data[bytes->length] = '\0';
	for (size_t i = starts_with(bytes, utf8_mark) ? strlen(utf8_mark) : 0; i < bytes->length;
	     i++) {
		if (!data[i])
			return pf_fail(error, "%s:%u: a NUL byte; the file must be text, in UTF-8",
				       path, line);
		if (data[i] == '\r' && data[i + 1] == '\n')
			continue;
		data[kept] = data[i] == '\r' ? '\n' : data[i];
		line += data[kept++] == '\n';
	}
	data[kept] = '\0';
	return true;
}

bool pf_text_file_read(char **text, const char *path, size_t limit, struct pf_error *error)
{
	const char *const name = pf_input_name(path);
	struct pf_bytes bytes;
	bool done = pf_bytes_read(&bytes, path, limit, error);

	if (done && (starts_with(&bytes, "\xff\xfe") || starts_with(&bytes, "\xfe\xff")))
		done = convert_utf16(&bytes, name, error);
	if (!done || !make_string(&bytes, name, error)) {
		free(bytes.data);
		return false;
	}
	*text = bytes.data;
	return true;
}
