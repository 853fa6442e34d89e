/* SPDX-License-Identifier: GPL-3.0-or-later */
/* perforate-tool stop PID SECONDS: prints "stopped" if the process had not ended by then. */
#include <stdio.h>
#include <time.h>

#include "measure/family.h"
#include "tool/commands.h"

static time_t now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

int cmd_stop(int argc, char **argv)
{
	static const struct timespec pause = {.tv_nsec = 50000000};
	const time_t start = now();
	long seconds;
	char extra;
	pid_t pid;

	if (argc != 3 || sscanf(argv[1], "%d%c", &pid, &extra) != 1 || pid <= 1 ||
	    sscanf(argv[2], "%ld%c", &seconds, &extra) != 1)
		return complain(STATUS_USAGE, "usage: stop PID SECONDS");
	while (pf_process_is_alive(pid) && (now() - start) / 1000 < seconds)
		nanosleep(&pause, NULL);
	if (pf_process_is_alive(pid)) {
		pf_family_stop(pid);
		puts("stopped");
	}
	return STATUS_DONE;
}
