/* SPDX-License-Identifier: MIT */
/* Measures the probes' own cost, by timing loops that are not there. */
#include "runtime/host.h"
#include "runtime/state.h"
#include "runtime/trampoline.h"

enum {
	CALIBRATION_ROUNDS = 6,
	CALIBRATION_MEMORY = 4,
	/* About this part of a call's way out and in runs alongside a real loop. */
	OVERLAPPED_PART = 24,
};

TRAMPOLINE("idle", idle, FENCED);

/* Does to the clock what a probe does. */
__attribute__((noinline)) static void pass_time(struct thread *thread)
{
	pf_pause_clock(thread, pf_process->frame_probe_ticks);
	pf_resume_clock(thread);
}

static void idle(struct probe_call *call)
{
	(void)call;
	pass_time(pf_own_thread());
}

/* A mean, since some counters move in coarse steps; of the rounds that nothing delayed. */
__attribute__((noinline)) static void calibrate(struct thread *thread, int64_t *ticks, bool is_leaf)
{
	const struct thread_clock *clock = &thread->clock;
	int64_t spans[CALIBRATION_ROUNDS], shortest = INT64_MAX, sum = 0, rounds = 0;

	for (int i = 0; i < CALIBRATION_ROUNDS; i++) {
		if (is_leaf) {
			CALL_TRAMPOLINE("idle");
			CALL_TRAMPOLINE("idle");
		} else {
			pass_time(pf_own_thread());
			pass_time(pf_own_thread());
		}
		spans[i] = clock->now - clock->previous + pf_process->frame_probe_ticks;
		if (spans[i] < shortest)
			shortest = spans[i];
	}
	for (int i = 0; i < CALIBRATION_ROUNDS; i++)
		if (spans[i] <= shortest + shortest / 3 + 1) {
			sum += spans[i];
			rounds++;
		}
	if (rounds)
		*ticks += ((sum - sum / OVERLAPPED_PART) / rounds - *ticks) /
			  (*ticks ? CALIBRATION_MEMORY : 1);
}

void pf_calibrate(struct thread *thread)
{
	calibrate(thread, &pf_process->leaf_probe_ticks, true);
	calibrate(thread, &pf_process->frame_probe_ticks, false);
}
