/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "clock/clock.h"

#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

#define BILLION 1000000000

static int64_t factor = 1, start, start_date;

static int64_t real_time(clockid_t clock)
{
	struct timespec time;

	return syscall(SYS_clock_gettime, clock, &time) ? -1 : time.tv_sec * BILLION + time.tv_nsec;
}

static void sign(const char *list)
{
	char path[PATH_MAX + 1];
	const ssize_t length = readlink("/proc/self/exe", path, PATH_MAX);
	const int fd = open(list, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);

	if (length > 0)
		dprintf(fd, "%.*s\n", (int)length, path);
	close(fd);
}

__attribute__((constructor)) static void set_clocks(void)
{
	const char *const list = getenv(PF_HURRY_VARIABLE);

	start = real_time(CLOCK_MONOTONIC);
	start_date = real_time(CLOCK_REALTIME);
	if (list) {
		factor = PF_HURRY;
		sign(list);
	}
}

static int64_t shown_time(clockid_t clock)
{
	const int64_t real = real_time(clock);

	if (real < 0)
		return real;
	if (clock < 0 || clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID)
		return real * factor;
	if (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI)
		return real + (real_time(CLOCK_REALTIME) - start_date) * (factor - 1) -
		       (int64_t)PF_SECONDS_BACK * BILLION;
	return real + (real_time(CLOCK_MONOTONIC) - start) * (factor - 1);
}

static struct timeval timeval_of(int64_t nanoseconds)
{
	return (struct timeval){nanoseconds / BILLION, nanoseconds % BILLION / 1000};
}

int clock_gettime(clockid_t clock, struct timespec *time)
{
	const int64_t shown = shown_time(clock);

	if (shown < 0)
		return -1;
	*time = (struct timespec){shown / BILLION, shown % BILLION};
	return 0;
}

int timespec_get(struct timespec *time, int base)
{
	return base == TIME_UTC && !clock_gettime(CLOCK_REALTIME, time) ? base : 0;
}

/* Under another name, since glibc 2.31 changed the type of ZONE. */
int time_of_day(struct timeval *time, void *zone) __asm__("gettimeofday");

int time_of_day(struct timeval *time, void *zone)
{
	*time = timeval_of(shown_time(CLOCK_REALTIME));
	return zone ? (int)syscall(SYS_gettimeofday, NULL, zone) : 0;
}

time_t time(time_t *copy)
{
	const time_t shown = shown_time(CLOCK_REALTIME) / BILLION;

	if (copy)
		*copy = shown;
	return shown;
}

clock_t clock(void)
{
	return shown_time(CLOCK_PROCESS_CPUTIME_ID) / (BILLION / CLOCKS_PER_SEC);
}

static struct timeval hurried(struct timeval time)
{
	return timeval_of((time.tv_sec * BILLION + time.tv_usec * 1000) * factor);
}

int getrusage(__rusage_who_t who, struct rusage *usage)
{
	if (syscall(SYS_getrusage, who, usage))
		return -1;
	usage->ru_utime = hurried(usage->ru_utime);
	usage->ru_stime = hurried(usage->ru_stime);
	return 0;
}

clock_t times(struct tms *used)
{
	const int64_t tick = BILLION / sysconf(_SC_CLK_TCK);

	*used = (struct tms){.tms_utime = shown_time(CLOCK_PROCESS_CPUTIME_ID) / tick};
	return shown_time(CLOCK_MONOTONIC) / tick;
}
