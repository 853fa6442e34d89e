/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/path.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static size_t length_without_slashes(const char *folder)
{
	size_t length = strlen(folder);

	while (length && folder[length - 1] == '/')
		length--;
	return length;
}

char *pf_path_join(const char *folder, const char *path)
{
	char *joined;

	if (path[0] == '/')
		return strdup(path);
	while (path[0] == '.' && path[1] == '/')
		path += 1 + strspn(path + 1, "/");
	if (asprintf(&joined, "%.*s/%s", (int)length_without_slashes(folder), folder, path) < 0)
		return NULL;
	return joined;
}

char *pf_path_folder(const char *file)
{
	char *folder = realpath(file, NULL);

	if (!folder)
		return realpath(".", NULL);

	char *const slash = strrchr(folder, '/');

	slash[slash == folder] = '\0';
	return folder;
}

const char *pf_path_below(const char *folder, const char *path)
{
	const size_t length = length_without_slashes(folder);

	if (strncmp(folder, path, length) || path[length] != '/')
		return NULL;
	return path + length + 1;
}

const char *pf_path_within(const char *folder, const char *path)
{
	return strcmp(folder, path) ? pf_path_below(folder, path) : ".";
}
