/* SPDX-License-Identifier: MIT */
/*
 * Which iterations each strategy keeps.  Switch builds decide many at a time, in switch.c;
 * for apply builds, plugin/rewrite/schedule.cc generates the equivalent.
 */
#ifndef PERFORATE_RUNTIME_SCHEDULE_H
#define PERFORATE_RUNTIME_SCHEDULE_H

#include "runtime/knob.h"

#define PF_RANDOM_MULTIPLIER_1 UINT64_C(0x9e3779b97f4a7c15)
#define PF_RANDOM_MULTIPLIER_2 UINT64_C(0xd6e8feb86659fd93)

/* Picked so that iteration 0 is kept, and that even short loops lose about their share. */
#define PF_RANDOM_SEED UINT64_C(2428434)

static inline bool pf_needs_trip_count(enum pf_strategy strategy)
{
	return strategy == PF_TRUNCATE_END || strategy == PF_TRUNCATE_START;
}

/* Whether modulo keeps one iteration of each period, rather than skipping one. */
static inline bool pf_modulo_keeps_one(struct pf_rate rate)
{
	return rate.skipped >= rate.out_of - rate.skipped;
}

/* The nearest whole period, for rates that do not give one. */
static inline uint32_t pf_modulo_period(struct pf_rate rate)
{
	const uint32_t few = pf_modulo_keeps_one(rate) ? rate.out_of - rate.skipped : rate.skipped;

	return (rate.out_of + few / 2) / few;
}

/* Of TRIPS iterations truncation skips this many: TRIPS times the rate, rounded down. */
static inline uint64_t pf_truncated(struct pf_rate rate, uint64_t trips)
{
	return trips / rate.out_of * rate.skipped +
	       trips % rate.out_of * rate.skipped / rate.out_of;
}

static inline uint64_t pf_random_draw(uint64_t iteration)
{
	const uint64_t mixed = (iteration + PF_RANDOM_SEED) * PF_RANDOM_MULTIPLIER_1;

	return (mixed ^ (mixed >> 32)) * PF_RANDOM_MULTIPLIER_2;
}

/* An iteration whose draw is below this is skipped. */
static inline uint64_t pf_random_threshold(struct pf_rate rate)
{
	return UINT64_MAX / rate.out_of * rate.skipped;
}

static inline bool pf_keeps(enum pf_strategy strategy, struct pf_rate rate, uint64_t iteration,
			    uint64_t trips)
{
	switch (strategy) {
	case PF_MODULO:
		if (pf_modulo_keeps_one(rate))
			return iteration % pf_modulo_period(rate) == 0;
		return (iteration + 1) % pf_modulo_period(rate) != 0;
	case PF_TRUNCATE_END:
		return iteration < trips - pf_truncated(rate, trips);
	case PF_TRUNCATE_START:
		return iteration >= pf_truncated(rate, trips);
	case PF_RANDOM:
		return pf_random_draw(iteration) >= pf_random_threshold(rate);
	}
	return true;
}

#endif
