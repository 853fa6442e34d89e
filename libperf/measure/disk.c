/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "measure/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* Writes begin to fail a little before the last block is taken. */
#define LEAST_FREE_BYTES (1 << 20)

#define PROBE_BYTES (1 << 16)

bool pf_disk_is_full(const char *directory)
{
	struct statvfs disk;

	if (statvfs(directory, &disk) || (disk.f_flag & ST_RDONLY))
		return false;

	const fsblkcnt_t free_blocks = geteuid() ? disk.f_bavail : disk.f_bfree;

	/* A file system that keeps no count gives a total of 0. */
	return (disk.f_blocks && free_blocks * disk.f_frsize < LEAST_FREE_BYTES) ||
	       (disk.f_files && !disk.f_ffree);
}

static bool name_with(char path[PATH_MAX], const char *start, const char *suffix)
{
	if (snprintf(path, PATH_MAX, "%s%s", start, suffix) < PATH_MAX)
		return true;
	errno = ENAMETOOLONG;
	return false;
}

/* Over NFS, an error may show only when the file is closed. */
static bool write_and_close(FILE *file, const void *bytes, size_t size)
{
	const bool written = file && fwrite(bytes, 1, size, file) == size;

	return file && !fclose(file) && written;
}

bool pf_disk_refuses_more(const char *directory)
{
	static const char zeros[PROBE_BYTES];
	char path[PATH_MAX];
	const int fd = name_with(path, directory, "/probe.XXXXXX") ? mkstemp(path) : -1;
	const bool written = fd >= 0 && write_and_close(fdopen(fd, "w"), zeros, sizeof(zeros));
	const bool refused = !written && (errno == ENOSPC || errno == EDQUOT);

	if (fd >= 0)
		unlink(path);
	return refused;
}

static bool flush_file(const char *path)
{
	const int fd = open(path, O_WRONLY);
	const bool flushed = fd >= 0 && !fsync(fd);

	return fd >= 0 && !close(fd) && flushed;
}

static bool has_contents(const char *path)
{
	struct stat status;

	return !stat(path, &status) && status.st_size > 0;
}

static bool keep_origin(const char *partial, const char *record, const char *origin)
{
	char draft[PATH_MAX], path[PATH_MAX], line[1024];

	snprintf(line, sizeof(line), "%.1000s\n", origin);
	return name_with(draft, partial, ".origin") && name_with(path, record, ".origin") &&
	       write_and_close(fopen(draft, "w"), line, strlen(line)) && !rename(draft, path);
}

/*
 * Unlike rename(), link() never replaces a file that another node may be reading.  But
 * not every file system has it, and a loss of power can leave an empty file in the way.
 */
static bool give_name(const char *partial, const char *record)
{
	if (link(partial, record) && !has_contents(record))
		return !rename(partial, record);
	return !unlink(partial);
}

bool pf_keep_record(const char *partial, const char *record, const char *origin,
		    struct pf_error *error)
{
	if (flush_file(partial) && (has_contents(record) || keep_origin(partial, record, origin)) &&
	    give_name(partial, record))
		return true;
	return pf_fail(error, "cannot store %s: %s", record, strerror(errno));
}
