/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "measure/load.h"

#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct pf_load pf_load_now(void)
{
	const double tick = 1 / (double)sysconf(_SC_CLK_TCK);
	FILE *const file = fopen("/proc/stat", "re");
	struct pf_load load = {0};
	cpu_set_t ours;
	char line[512];

	if (!file)
		return load;
	CPU_ZERO(&ours);
	sched_getaffinity(0, sizeof(ours), &ours);
	while (fgets(line, sizeof(line), file) && !strncmp(line, "cpu", 3)) {
		double user, nice, system, idle, waiting, stolen;
		unsigned cpu;

		if (line[3] != ' ' &&
		    sscanf(line, "cpu%u %lf %lf %lf %lf %lf %*s %*s %lf", &cpu, &user, &nice,
			   &system, &idle, &waiting, &stolen) == 7 &&
		    CPU_ISSET(cpu, &ours)) {
			load.busy += (user + nice + system + stolen) * tick;
			load.idle += (idle + waiting) * tick;
		}
	}
	fclose(file);
	return load;
}

double pf_crowding(struct pf_load before, double seconds, double own_cpu_seconds)
{
	const struct pf_load now = pf_load_now();

	if (now.idle - before.idle >= seconds / 2)
		return 0;
	return fmax(now.busy - before.busy - own_cpu_seconds, 0);
}
