/* SPDX-License-Identifier: MIT */
/*
 * The runtime of builds with levels: it answers perforate.h.
 *
 * The controller needs no model of what a level gains.  It keeps the lag behind the target:
 * while that grows it moves up, and once that is made up, and there is time to spare, down.
 */
#include "perforate.h"
#include "runtime/host.h"
#include "runtime/writer.h"

enum {
	/* A decision rests on at least so many beats, and outlasts the scheduler's time slices. */
	WINDOW_BEATS = 3,
	WINDOW_NANOSECONDS = 50000000,

	/* More is written off, or a long overload would cost quality long after it. */
	MOST_LAG_WINDOWS = 8,

	/* A barred level is tried again after the time of so many samples. */
	BARRED_SAMPLES = 16,

	/* A request that the header lacks: each shared object makes it as it is loaded. */
	READ_FIRST_LEVEL = -1,
};

/* Not hidden, so that a program and its shared libraries have one level. */
#define PF_SHARED(name)                                                                            \
	__asm__(name) __attribute__((weak, used, visibility("default"), externally_visible))

uint32_t pf_level_bit PF_SHARED(PF_LEVEL_BIT_SYMBOL);
int pf_adapt(int request, long value) PF_SHARED("__perforate_adapt");

extern const int pf_level_count __asm__(PF_LEVEL_COUNT_SYMBOL)
	__attribute__((visibility("hidden")));

/* One thread at a time changes these; another that comes meanwhile does not wait. */
struct controller {
	bool is_busy;
	int64_t period;
	int64_t window_start;
	int64_t idle;
	int64_t lag;
};

static struct controller controller;
static _Atomic int64_t wanted_period, beats, last_beat, calls_since_sample, barred_calls;
static _Atomic int wanted_level, barred_levels, sampled_level;

static int clamp(long level, int most)
{
	return level < 0 ? 0 : level > most ? most : (int)level;
}

static int highest_allowed(void)
{
	return pf_level_count - barred_levels;
}

static int level_in_force(void)
{
	return sampled_level ? 0 : clamp(wanted_level, highest_allowed());
}

static void publish_level(void)
{
	__atomic_store_n(&pf_level_bit, UINT32_C(1) << level_in_force() >> 1, __ATOMIC_RELAXED);
}

static void judge_window(int64_t busy, int64_t allowed)
{
	const int level = clamp(wanted_level, highest_allowed());

	controller.lag += busy - allowed;
	if (controller.lag / MOST_LAG_WINDOWS > allowed)
		controller.lag = MOST_LAG_WINDOWS * allowed;
	if (controller.lag <= 0) {
		controller.lag = 0;
		wanted_level = clamp(level - 1, pf_level_count);
	} else if (busy > allowed && controller.lag > controller.period / 2) {
		wanted_level = clamp(level + 1, highest_allowed());
	}
}

static void note_beat(int64_t now, int64_t period)
{
	const int64_t count = beats, elapsed = now - controller.window_start;
	int64_t allowed;

	if (period != controller.period)
		controller.lag = 0;
	else if (count < WINDOW_BEATS || elapsed < WINDOW_NANOSECONDS)
		return;
	else
		judge_window(elapsed - controller.idle,
			     __builtin_mul_overflow(count, period, &allowed) ? INT64_MAX : allowed);
	controller.period = period;
	controller.window_start = now;
	controller.idle = 0;
	beats -= count;
}

static void note_time(bool is_beat)
{
	const int64_t period = wanted_period;

	if (!period)
		return;

	const int64_t now = (int64_t)read_nanoseconds(CLOCK_MONOTONIC), before = last_beat;

	beats += is_beat;
	last_beat = now;
	if (__atomic_exchange_n(&controller.is_busy, true, __ATOMIC_ACQUIRE))
		return;
	if (is_beat)
		note_beat(now, period);
	else if (before)
		controller.idle += now - before;
	__atomic_store_n(&controller.is_busy, false, __ATOMIC_RELEASE);
}

/* The time while the controller was stopped must not count as lag. */
static void set_period(int64_t period)
{
	if (!wanted_period && !__atomic_exchange_n(&controller.is_busy, true, __ATOMIC_ACQUIRE)) {
		controller.period = 0;
		__atomic_store_n(&controller.is_busy, false, __ATOMIC_RELEASE);
	}
	wanted_period = period;
}

static bool begin_sample(long every)
{
	int none = 0;

	if (barred_levels && ++barred_calls / BARRED_SAMPLES >= every) {
		barred_levels = clamp(barred_levels - 1, pf_level_count);
		barred_calls = 0;
	}

	const int level = level_in_force();

	if (!level || ++calls_since_sample < every)
		return false;
	calls_since_sample = 0;
	return __atomic_compare_exchange_n(&sampled_level, &none, level, false, __ATOMIC_SEQ_CST,
					   __ATOMIC_SEQ_CST);
}

static void end_sample(bool is_acceptable)
{
	const int level = __atomic_exchange_n(&sampled_level, 0, __ATOMIC_SEQ_CST);

	if (level && !is_acceptable) {
		barred_levels = pf_level_count - level + 1;
		barred_calls = 0;
	}
}

static void read_first_level(void)
{
	static bool is_read;
	const char *const text = environment_value("PERFORATE_LEVEL=");
	uint32_t level;

	if (__atomic_exchange_n(&is_read, true, __ATOMIC_RELAXED) || !text || !*text)
		return;
	if (read_whole_number(text, (uint32_t)pf_level_count, &level))
		wanted_level = (int)level;
	else
		pf_put_warning("PERFORATE_LEVEL: ignoring ", pf_text_of(text),
			       "the build has no such level");
}

int pf_adapt(int request, long value)
{
	int answer = 0;

	switch (request) {
	case READ_FIRST_LEVEL:
		read_first_level();
		break;
	case PERFORATE_LEVELS_:
		return pf_level_count;
	case PERFORATE_LEVEL_:
		return level_in_force();
	case PERFORATE_SET_LEVEL_:
		wanted_period = 0;
		wanted_level = clamp(value, pf_level_count);
		break;
	case PERFORATE_SET_PERIOD_:
		set_period(value);
		break;
	case PERFORATE_HEARTBEAT_:
	case PERFORATE_RESUME_:
		note_time(request == PERFORATE_HEARTBEAT_);
		break;
	case PERFORATE_BEGIN_SAMPLE_:
		answer = begin_sample(value);
		break;
	case PERFORATE_END_SAMPLE_:
		end_sample(value);
		break;
	}
	publish_level();
	return answer;
}

__attribute__((constructor(101))) static void start(void)
{
	pf_adapt(READ_FIRST_LEVEL, 0);
}
