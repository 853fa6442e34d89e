/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * usage: lifetime (loops | threads | dlopen) ROUNDS
 *
 * Repeats one thing, and prints the peaks of its resident and its virtual memory in KiB.
 * Compiled with -DMODULE, it is the ./module.so that "dlopen" loads.
 */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local volatile int sink;

__attribute__((noipa)) static void descend(int depth)
{
	for (int i = 0; i < 20; i++)
		sink = i;
	for (int i = 0; i < depth; i++)
		descend(depth - 1);
}

void *work(void *unused)
{
	descend(4);
	return unused;
}

#ifndef MODULE

/* Both threads hold their memory at once in every round, however they are scheduled. */
static void *work_and_meet(void *barrier)
{
	work(NULL);
	pthread_barrier_wait(barrier);
	return NULL;
}

static int use_threads(void)
{
	pthread_barrier_t barrier;
	pthread_t one, other;

	return pthread_barrier_init(&barrier, NULL, 2) ||
	       pthread_create(&one, NULL, work_and_meet, &barrier) ||
	       pthread_create(&other, NULL, work_and_meet, &barrier) || pthread_join(one, NULL) ||
	       pthread_join(other, NULL);
}

static int use_module(void)
{
	void *const module = dlopen("./module.so", RTLD_NOW);
	void *(*const its_work)(void *) = module ? dlsym(module, "work") : NULL;

	return !its_work || its_work(NULL) || dlclose(module);
}

static int print_peaks(void)
{
	FILE *const status = fopen("/proc/self/status", "r");
	long resident = 0, mapped = 0;
	char line[256];

	if (!status)
		return 1;
	while (fgets(line, sizeof(line), status)) {
		sscanf(line, "VmHWM: %ld", &resident);
		sscanf(line, "VmPeak: %ld", &mapped);
	}
	fclose(status);
	printf("%ld %ld\n", resident, mapped);
	return !resident || !mapped;
}

int main(int argc, char **argv)
{
	if (argc != 3)
		return 2;
	for (long round = atol(argv[2]); round > 0; round--) {
		if (!strcmp(argv[1], "threads") && use_threads())
			return 1;
		if (!strcmp(argv[1], "dlopen") && use_module())
			return 1;
		work(NULL);
	}
	return print_peaks();
}

#endif
