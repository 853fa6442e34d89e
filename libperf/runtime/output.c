/* SPDX-License-Identifier: MIT */
#include "runtime/output.h"
#include "runtime/host.h"

#include <errno.h>
#include <fcntl.h>

COLD bool pf_name_output_directory(struct writer *directory)
{
	const char *const given = environment_value("PERFORATE_OUT=");
	const char *const name = given && *given ? given : "perforate.out";

	pf_start_writer(directory, -1);
	if (*name != '/' && SYSCALL(getcwd, (long)directory->buffer, PATH_MAX) > 0) {
		directory->length = pf_text_of(directory->buffer).length;
		pf_put_char(directory, '/');
	}
	pf_put_string(directory, name);
	return name == given;
}

COLD void pf_make_parents(char *path)
{
	for (char *end = path + 1; *end; end++) {
		if (*end != '/')
			continue;
		*end = '\0';
		SYSCALL(mkdirat, AT_FDCWD, (long)path, 0777);
		*end = '/';
	}
}

COLD const char *pf_describe_error(long error)
{
	switch (-error) {
	case EACCES:
	case EPERM:
	case EROFS:
		return "permission denied";
	case ENOSPC:
	case EDQUOT:
		return "no space left";
	case EFBIG:
		return "the limit on file size is too low";
	case EMFILE:
	case ENFILE:
		return "too many open files";
	case ENOMEM:
		return "out of memory";
	case ENODEV:
		return "its files cannot be mapped, so a run that is killed leaves none";
	case ENAMETOOLONG:
		return "the path is too long";
	case ENOTDIR:
		return "not a directory";
	case ENOENT:
		return "the directory cannot be created";
	default:
		return "write error";
	}
}
