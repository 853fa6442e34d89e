/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * perforate-tool await FILE PULSE SECONDS: waits for another node to make FILE.  That node shows
 * that it lives by making PULSE longer.  The wait fails once PULSE has not grown for SECONDS, or
 * when it or the folder of FILE is gone.
 */
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

#include "tool/commands.h"

/* Between looks, in milliseconds.  A long wait has long pauses, which spares the file server. */
#define LEAST_PAUSE 10
#define MOST_PAUSE 500
#define WAIT_PER_PAUSE 30

/* NFS answers stat() from its cache, for up to a minute.  Only open() has it ask the server. */
static bool is_there(const char *path, off_t *size)
{
	const int fd = open(path, O_RDONLY);

	if (fd < 0)
		return errno != ENOENT && errno != ESTALE;
	if (size)
		*size = lseek(fd, 0, SEEK_END);
	close(fd);
	return true;
}

/* Time is the sum of our pauses, so that being suspended ourselves is not the other's silence. */
static bool await_file(const char *file, const char *folder, const char *pulse, long patience)
{
	long waited = 0, heard = 0;
	off_t size = 0, last_size = 0;

	while (is_there(folder, NULL)) {
		if (!access(file, F_OK))
			return true;
		if (!is_there(pulse, &size) || (size == last_size && waited - heard > patience))
			break;
		if (size != last_size)
			heard = waited;
		last_size = size;

		const long step = LEAST_PAUSE + waited / WAIT_PER_PAUSE;
		const long pause = step < MOST_PAUSE ? step : MOST_PAUSE;

		nanosleep(&(struct timespec){.tv_nsec = pause * 1000000}, NULL);
		waited += pause;
	}
	return false;
}

int cmd_await(int argc, char **argv)
{
	int seconds;
	char extra;

	if (argc != 4 || sscanf(argv[3], "%d%c", &seconds, &extra) != 1)
		return complain(STATUS_USAGE, "usage: await FILE PULSE SECONDS");

	char *const copy = strdup(argv[1]);

	if (!copy)
		return complain(STATUS_FAILED, "out of memory");
	prctl(PR_SET_PDEATHSIG, SIGKILL);

	const bool has_come = await_file(argv[1], dirname(copy), argv[2], seconds * 1000L);

	free(copy);
	return has_come ? STATUS_DONE : STATUS_FAILED;
}
