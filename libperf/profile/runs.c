/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/runs.h"

#include <stdlib.h>

#include "base/array.h"
#include "profile/merge.h"

struct pf_run {
	uint64_t pid;
	uint64_t start;
	uint64_t end;
	bool is_format_1;
};

bool pf_runs_add(struct pf_runs *runs, const struct pf_profile_file *file)
{
	const struct pf_file_process *const process = &file->process;
	struct pf_run *const lives = pf_array_grow(runs->lives, runs->count, sizeof(*lives));
	struct pf_run life = {process->pid, process->start, process->start, file->format == 1};

	if (!lives)
		return false;
	pf_add_count(&life.end, process->nanoseconds);
	runs->lives = lives;
	lives[runs->count++] = life;
	pf_add_count(&runs->statements, process->statements);
	runs->has_threads |= file->thread_count > 1;
	runs->has_format_1 |= life.is_format_1;
	return true;
}

static int compare_starts(const void *first, const void *second)
{
	const struct pf_run *const a = first, *const b = second;

	return a->start != b->start ? compare_numbers(a->start, b->start)
				    : compare_numbers(a->end, b->end);
}

static int compare_pids(const void *first, const void *second)
{
	const struct pf_run *const a = first, *const b = second;

	return a->pid != b->pid ? compare_numbers(a->pid, b->pid) : compare_starts(a, b);
}

static bool any_overlap(struct pf_runs *runs)
{
	qsort(runs->lives, runs->count, sizeof(*runs->lives), compare_starts);
	for (size_t i = 1; i < runs->count; i++)
		if (runs->lives[i].start < runs->lives[i - 1].end)
			return true;
	return runs->has_threads;
}

/* In format 1 a process leaves a file for each shared object, and process ids are reused. */
static double format_1_nanoseconds(struct pf_runs *runs)
{
	double sum = 0;
	uint64_t pid = 0, counted_until = 0;

	qsort(runs->lives, runs->count, sizeof(*runs->lives), compare_pids);
	for (size_t i = 0; i < runs->count; i++) {
		const struct pf_run *const life = &runs->lives[i];

		if (!life->is_format_1)
			continue;
		if (life->pid != pid || counted_until < life->start)
			counted_until = life->start;
		pid = life->pid;
		if (counted_until < life->end) {
			sum += (double)(life->end - counted_until);
			counted_until = life->end;
		}
	}
	return sum;
}

void pf_runs_total(struct pf_runs *runs, enum pf_clock clock, struct pf_profile *profile)
{
	const bool is_timed = profile->mode == PF_PROFILE_TIME;

	/* Lives that overlap wait for one another, and their wall times mean nothing added up. */
	if (!is_timed || runs->has_format_1)
		clock = PF_CLOCK_WALL;
	else if (clock == PF_CLOCK_ANY)
		clock = any_overlap(runs) ? PF_CLOCK_CPU : PF_CLOCK_WALL;

	const double nanoseconds = runs->nanoseconds[clock] + format_1_nanoseconds(runs);

	profile->clock = clock;
	profile->seconds = nanoseconds / 1e9;
	profile->statements = runs->statements;
	profile->total = is_timed ? nanoseconds : (double)runs->statements;
}

void pf_runs_free(struct pf_runs *runs)
{
	free(runs->lives);
}
