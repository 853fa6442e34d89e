/* SPDX-License-Identifier: MIT */
/*
 * Time.  Ticks come from the CPU's counter where that is steady.  Their length is
 * never measured ahead: the report gives the whole run in ticks and in seconds.
 */
#include "runtime/host.h"
#include "runtime/state.h"

#include <sys/resource.h>

enum {
	/* Reading the monotonic clock takes a system call, so it is done less often. */
	MONOTONIC_SAMPLE_INTERVAL = 250000,
	INTERVALS_BETWEEN_CHECKS = 32,
	/* Samples become rarer while the runtime takes more than this part of the time. */
	AFFORDABLE_PART = 128,
	MOST_THRIFT = 3,
	CALLING_THREAD = 1, /* RUSAGE_THREAD */
};

void pf_choose_clock(void)
{
	const char *wanted = environment_value("PERFORATE_CLOCK=monotonic");

	pf_process->lacks_steady_counter = (wanted && !*wanted) || !has_steady_counter();
	pf_process->sample_interval = pf_process->lacks_steady_counter
					      ? MONOTONIC_SAMPLE_INTERVAL
					      : counts_in_50_microseconds();
}

int64_t pf_ticks(void)
{
	return (int64_t)(pf_process->lacks_steady_counter ? read_nanoseconds(CLOCK_MONOTONIC)
							  : read_counter());
}

/* The wall clock first: the processor's often ends the thread's turn on it. */
COLD void pf_read_moment(struct pf_moment *moment)
{
	const uint64_t nanoseconds = read_nanoseconds(CLOCK_MONOTONIC);
	const int64_t ticks = pf_ticks();

	*moment =
		(struct pf_moment){ticks, nanoseconds, read_nanoseconds(CLOCK_PROCESS_CPUTIME_ID)};
}

COLD static void read_schedule(struct thread *thread)
{
	struct thread_clock *clock = &thread->clock;
	struct rusage usage;

	pf_read_moment(&thread->figures->checked);
	clock->checked_nanoseconds = thread->figures->checked.nanoseconds;
	clock->checked_cpu = read_nanoseconds(CLOCK_THREAD_CPUTIME_ID);
	usage.ru_nvcsw = 0;
	SYSCALL(getrusage, CALLING_THREAD, (long)&usage);
	clock->sleeps = usage.ru_nvcsw;
	clock->checked_at = clock->now;
	clock->checked_excluded = clock->excluded;
}

COLD void pf_start_thread_clock(struct thread *thread)
{
	thread->figures->now = thread->clock.now = pf_ticks() - thread->clock.excluded;
	read_schedule(thread);
}

COLD void pf_discount_since(struct thread *thread, int64_t start)
{
	const int64_t last = thread->clock.now + thread->clock.excluded;

	thread->clock.excluded += pf_ticks() - (start > last ? start : last);
	thread->figures->excluded = thread->clock.excluded;
	if (!thread->depth)
		pf_start_thread_clock(thread);
}

static struct context *innermost_timed_context(const struct thread *thread)
{
	uint32_t depth = thread->depth;

	while (depth && thread->frames[depth].clock == UNTIMED)
		depth--;
	return thread->frames[depth].context;
}

/* Each loop has its own interval, so the cost grows with their number and their nesting. */
static void adjust_thrift(struct thread_clock *clock)
{
	const int64_t spent = clock->excluded - clock->checked_excluded;
	const int64_t affordable = (clock->now - clock->checked_at) / AFFORDABLE_PART;

	if (spent > affordable && clock->thrift < MOST_THRIFT)
		clock->thrift++;
	else if (spent < affordable / 2 && clock->thrift)
		clock->thrift--;
}

/* A long wait makes this check due at once, so the loop being timed is the one that waited. */
COLD static void account_for_waiting(struct thread *thread)
{
	struct thread_clock *clock = &thread->clock;
	const struct thread_clock before = *clock;

	adjust_thrift(clock);
	read_schedule(thread);
	pf_look_for_switch(thread);
	if (thread->is_pinned && thread->id != SYSCALL(gettid, 0)) {
		thread->id = SYSCALL(gettid, 0);
		return;
	}

	const uint64_t passed = clock->checked_nanoseconds - before.checked_nanoseconds;
	const uint64_t worked = clock->checked_cpu - before.checked_cpu;

	if (worked >= passed)
		return;
	clock->was_preempted = clock->sleeps == before.sleeps;
	clock->lost = (clock->now - before.checked_at) / 1024 *
		      (int64_t)((passed - worked) * 1024 / passed);
	clock->lost_nanoseconds = passed - worked;
	clock->waiter = innermost_timed_context(thread);
}

static bool is_check_due(int64_t ticks_passed)
{
	return ticks_passed > INTERVALS_BETWEEN_CHECKS * pf_process->sample_interval;
}

__attribute__((noinline)) void pf_pause_clock(struct thread *thread, int64_t probe_ticks)
{
	const int64_t ticks = pf_ticks();
	struct thread_clock *clock = &thread->clock;

	clock->excluded += probe_ticks;
	clock->previous = clock->now;
	thread->figures->now = clock->now = ticks - clock->excluded;
	clock->lost = 0;
	clock->waiter = NULL;
	if (is_check_due(clock->now - clock->checked_at))
		account_for_waiting(thread);
}

__attribute__((noinline)) void pf_resume_clock(struct thread *thread)
{
	const struct thread_clock *clock = &thread->clock;

	if (clock->waiter && clock->was_preempted)
		clock->waiter->figures->preempted_nanoseconds += clock->lost_nanoseconds;
	else if (clock->waiter)
		clock->waiter->figures->blocked_nanoseconds += clock->lost_nanoseconds;

	const int64_t pause = pf_ticks() - clock->excluded - clock->now;

	/* So long a pause was spent off the CPU, which is for the next check to find. */
	if (!is_check_due(pause))
		thread->figures->excluded = thread->clock.excluded += pause;
}
