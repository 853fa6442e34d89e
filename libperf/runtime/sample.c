/* SPDX-License-Identifier: MIT */
/*
 * What an entry of a loop costs.  A long loop is timed on every entry, and a short
 * one about once in each interval of its own time; that sample stands for the
 * entries since the last.  Two things keep a rare long entry from being missed,
 * or multiplied:
 *
 * - Whenever the clock is read, all enclosing loops are timed from then on.  A
 *   sample stands only for the time up to that moment.
 * - An entry with far more iterations than usual stands only for itself.  If it was
 *   not timed, it began after the clock was last read, which was not long before.
 *   Iterations say nothing of the time spent in a library, so a loop that calls one
 *   is "watched": it glances at the clock on every entry, to find the long ones.
 *
 * A call that comes so seldom is mispredicted, which can cost as much as a brief
 * entry does.  So for those, the entries just before a sample rehearse it.
 */
#include "runtime/frame.h"

/* How often to sample. */
enum {
	LONGEST_GAP = 8192,
	/* The interval stretches for a loop that has run for long, or whose entries are alike. */
	SAMPLES_ENOUGH = 4096,
	STEADY_STRETCH = 4,
	LONGEST_STRETCH = 8,
	/* A gap is at most this part of the entries so far, so that few entries get enough samples.
	 */
	GAP_RAMP = 16,
	/* Up to this part of an interval it grows faster, since most loops hardly run. */
	FIRST_GAP_PART = 4,
	FIRST_GAP_RAMP = 4,
	REHEARSALS = 2,
	LEAST_GAP_TO_REHEARSE = 256,
	BRIEF_ENTRY = 4, /* times the process's leaf_probe_ticks */
};

/* What a sample may stand for. */
enum {
	LONG_ENTRY_INTERVALS = 4,
	MOST_SLOWDOWN_WHEN_LONG = 4,
	/* These limit the harm of one that met an interruption. */
	MOST_INTERVALS_IN_SAMPLE = 256,
	MOST_INTERVALS_IN_USUAL_LEAF = 32,
};

/* The units of a slot's fields. */
enum {
	MEAN_MEMORY = 16,
	ITERATION_PARTS = 16,
	WHOLE_DEVIATION = 256,
	COARSE_TICK = 1 << 14,
};

static int64_t least(int64_t a, int64_t b)
{
	return a < b ? a : b;
}

static int64_t greatest(int64_t a, int64_t b)
{
	return a > b ? a : b;
}

static int64_t interval_of(const struct thread *thread, const struct pf_slot *slot)
{
	const int64_t shortest = pf_process->sample_interval;
	const int64_t stretch = slot->deviation <= WHOLE_DEVIATION / 2	     ? STEADY_STRETCH
				: slot->deviation <= WHOLE_DEVIATION * 3 / 4 ? STEADY_STRETCH / 2
									     : 1;

	return greatest(stretch * shortest << thread->clock.thrift,
			least(slot->cost / SAMPLES_ENOUGH, LONGEST_STRETCH * shortest));
}

static void charge(struct thread *thread, const struct frame *frame, int64_t measured,
		   int64_t extrapolated)
{
	frame->slot->cost += measured + extrapolated;
	if (!frame->context) {
		thread->figures->unplaced++;
		return;
	}
	frame->context->figures->measured += measured;
	frame->context->figures->extrapolated += extrapolated;
}

/* The time of the untimed entries that a sample of TICKS stands for. */
static int64_t extrapolate(const struct thread_clock *clock, struct pf_slot *slot, int64_t ticks,
			   int64_t intervals)
{
	const uint32_t now = (uint32_t)(clock->now / COARSE_TICK);
	const int64_t most = greatest(intervals * pf_process->sample_interval,
				      (int64_t)(now - slot->sampled_at) * COARSE_TICK);
	const int64_t entries = slot->weight;

	/* Then the next sample stands for them. */
	if (slot->rehearsals || (clock->was_preempted && clock->lost && clock->lost > ticks / 2))
		return 0;
	slot->weight = 0;
	slot->sampled_at = now;
	return least(ticks * entries, most);
}

static void place_frame(struct thread *thread, struct frame *frame, enum frame_clock clock,
			int64_t start)
{
	const bool is_orphan = frame > &thread->frames[1] && !frame[-1].context;

	frame->context = is_orphan ? NULL : pf_find_context(thread, frame[-1].context, frame->slot);
	if (frame->context) {
		frame->context->figures->opened_at = start;
		__atomic_store_n(&frame->context->figures->openness,
				 clock == COUNTED ? PF_OPEN_IN_STATEMENTS : PF_OPEN_IN_TICKS,
				 __ATOMIC_RELEASE);
	}
	pf_note_milestone(&frame->outer, frame[-1].slot);
	frame->start = start;
	frame->is_sample = clock == SAMPLED;
	frame->clock = clock;
	if (clock == TIMED && thread->clock.lost &&
	    thread->clock.now - start > thread->clock.lost / 2)
		thread->clock.waiter = frame->context;
}

static bool was_seen_long(const struct frame *frame, int64_t now)
{
	return frame->entered_at && now - frame->entered_at > pf_process->sample_interval;
}

__attribute__((noinline)) static void time_frames(struct thread *thread, uint32_t depth,
						  int64_t since)
{
	uint32_t settled = depth;

	while (settled && thread->frames[settled].clock == UNTIMED)
		settled--;

	struct frame *frame = &thread->frames[settled];

	if (frame->clock == SAMPLED) {
		if (!was_seen_long(frame, since))
			charge(thread, frame, 0,
			       extrapolate(&thread->clock, frame->slot, since - frame->start,
					   MOST_INTERVALS_IN_SAMPLE));
		frame->clock = TIMED;
	}
	while (++frame <= &thread->frames[depth])
		place_frame(thread, frame, TIMED, since);
}

void pf_time_frames(struct thread *thread, uint32_t depth, int64_t since)
{
	uint32_t first = depth + 1;

	while (first > 1 && thread->frames[first - 1].clock == UNTIMED)
		first--;
	for (uint32_t i = first; i <= depth; i++)
		if (was_seen_long(&thread->frames[i], thread->clock.now))
			time_frames(thread, i, thread->frames[i].entered_at);
	time_frames(thread, depth, since);
}

/* The entries must stay right for a signal handler that counts one, and for a kill. */
static void set_countdown(struct pf_slot *slot, int64_t gap)
{
	add_to_pair(slot, gap - slot->countdown);
}

/* Gaps vary, so as not to fall in step with the program. */
static void schedule_sample(struct thread *thread, struct pf_slot *slot)
{
	const int64_t full = interval_of(thread, slot) / ((int64_t)slot->mean_ticks + 1);
	const int64_t first = least(slot->granted / FIRST_GAP_RAMP, full / FIRST_GAP_PART);
	const int64_t usual =
		least(least(full, LONGEST_GAP), greatest(first, slot->granted / GAP_RAMP));

	thread->jitter = thread->jitter * 6364136223846793005U + 1442695040888963407U;

	const int64_t gap = usual / 2 + ((int64_t)(thread->jitter >> 33) * (usual + 1) >> 31);

	if (gap >= LEAST_GAP_TO_REHEARSE &&
	    slot->mean_ticks < BRIEF_ENTRY * pf_process->leaf_probe_ticks)
		slot->rehearsals = REHEARSALS;
	set_countdown(slot, gap);
	slot->weight = (uint16_t)least(slot->weight + gap, UINT16_MAX);
}

void pf_start_sample(struct thread *thread)
{
	struct frame *frame = &thread->frames[thread->depth];

	pf_time_frames(thread, thread->depth - 1, thread->clock.now);
	place_frame(thread, frame, SAMPLED, thread->clock.now);
	set_countdown(frame->slot, 0);
	pf_hold_open(frame);
}

void pf_start_count(struct thread *thread)
{
	pf_time_frames(thread, thread->depth - 1, thread->clock.now);
	place_frame(thread, &thread->frames[thread->depth], COUNTED,
		    (int64_t)thread->figures->statements);
}

static uint32_t update_mean(uint32_t mean, int64_t value)
{
	const int64_t bounded = greatest(1, least(value, UINT32_MAX));

	return (uint32_t)(mean ? mean + (bounded - mean) / MEAN_MEMORY : bounded);
}

static void learn(struct pf_slot *slot, int64_t ticks, int64_t iterations)
{
	/* What does not fit is scaled down, which keeps the time of an iteration. */
	const int64_t scale = 1 + greatest(ticks, ITERATION_PARTS * iterations) / UINT32_MAX;
	const int64_t reading = ticks / scale + pf_process->leaf_probe_ticks;
	const int64_t deviation = WHOLE_DEVIATION * __builtin_llabs(reading - slot->mean_ticks) /
				  (slot->mean_ticks + 1LL);

	slot->deviation = (uint16_t)update_mean(slot->deviation, least(deviation, UINT16_MAX));
	slot->mean_ticks = update_mean(slot->mean_ticks, reading);
	slot->mean_iterations =
		update_mean(slot->mean_iterations, ITERATION_PARTS * (iterations + 1) / scale);
	slot->limit = LONG_ENTRY_INTERVALS * pf_process->sample_interval * slot->mean_iterations /
		      ((int64_t)slot->mean_ticks * ITERATION_PARTS + 1);
}

static int64_t guess_long_entry(const struct thread_clock *clock, const struct pf_slot *slot,
				int64_t iterations)
{
	const int64_t preempted = clock->was_preempted ? clock->lost : 0;
	const int64_t possible = clock->now - clock->previous - preempted;
	const int64_t usual_pace = (int64_t)slot->mean_ticks * ITERATION_PARTS * ITERATION_PARTS /
				   ((int64_t)slot->mean_iterations + 1);
	int64_t plausible;

	if (__builtin_mul_overflow(usual_pace + 1, MOST_SLOWDOWN_WHEN_LONG * iterations,
				   &plausible))
		plausible = INT64_MAX;
	return greatest(0, least(possible, plausible / ITERATION_PARTS)) + preempted;
}

static int64_t bounded_iterations(uint64_t iterations)
{
	return (int64_t)(iterations & INT64_MAX >> 8);
}

/* Returns whether the untimed entry at DEPTH is a long one. */
static bool time_if_long(struct thread *thread, uint32_t depth, int64_t iterations)
{
	const struct frame *frame = &thread->frames[depth];
	const struct thread_clock *clock = &thread->clock;

	if (was_seen_long(frame, clock->now))
		pf_time_frames(thread, depth, frame->entered_at);
	else if (!frame->entered_at && iterations > frame->slot->limit)
		pf_time_frames(thread, depth,
			       clock->now - guess_long_entry(clock, frame->slot, iterations));
	return frame->clock != UNTIMED;
}

void pf_time_long_frames(struct thread *thread)
{
	for (uint32_t i = 1; i <= thread->depth; i++)
		if (thread->frames[i].clock == UNTIMED)
			time_if_long(thread, i,
				     bounded_iterations(pf_iterations_of(&thread->frames[i])));
}

COLD void pf_time_long_entry(struct thread *thread, uint64_t iterations)
{
	if (!time_if_long(thread, thread->depth, bounded_iterations(iterations)))
		pf_time_frames(thread, thread->depth, thread->clock.now);
}

/* Only a leaf's iterations say how long it should have taken. */
static int64_t most_intervals(const struct frame *frame, int64_t iterations)
{
	const bool is_usual = ITERATION_PARTS * iterations <= 2LL * frame->slot->mean_iterations;

	return is_usual && !frame->call_site ? MOST_INTERVALS_IN_USUAL_LEAF
					     : MOST_INTERVALS_IN_SAMPLE;
}

void pf_end_entry(struct thread *thread, uint64_t iteration_count)
{
	const struct thread_clock *clock = &thread->clock;
	const int64_t iterations = bounded_iterations(iteration_count);
	struct frame *frame = &thread->frames[thread->depth];
	struct pf_slot *slot = frame->slot;

	if (frame->clock == UNTIMED) {
		if (!time_if_long(thread, thread->depth, iterations))
			return;
		learn(slot, clock->now - frame->start, iterations);
		if (slot->weight)
			slot->weight--;
	}

	/* First, so that no reader counts the entry twice. */
	if (frame->context)
		frame->context->figures->openness = PF_CLOSED;
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	if (frame->clock == COUNTED) {
		charge(thread, frame, (int64_t)thread->figures->statements - frame->start, 0);
		return;
	}

	const int64_t ticks = clock->now - frame->start;
	const bool is_typical =
		frame->clock == SAMPLED && (frame->entered_at ? !was_seen_long(frame, clock->now)
							      : iterations <= frame->limit);

	charge(thread, frame, ticks,
	       is_typical ? extrapolate(clock, slot, ticks, most_intervals(frame, iterations)) : 0);
	if (frame->is_sample && slot->rehearsals) {
		slot->rehearsals--;
		slot->limit = frame->limit;
	} else if (frame->is_sample) {
		learn(slot, ticks, iterations);
		schedule_sample(thread, slot);
	}
}
