/* SPDX-License-Identifier: MIT */
/* The runtime of switch builds: applies PERFORATE_LOOPS to each loop when it is first entered. */
#include "runtime/switch.h"
#include "runtime/host.h"
#include "runtime/label.h"
#include "runtime/schedule.h"
#include "runtime/writer.h"

uint64_t pf_resolve(struct pf_switch *setting, const char *label, uint32_t abilities)
	PF_EXPORT("resolve");
uint64_t pf_decide(const struct pf_switch *setting, uint64_t iteration, uint64_t trips)
	PF_EXPORT("decide");

enum {
	MOST_DECISIONS = 63,
	FIRST_DRAWS = 8, /* each has its cost, and many loops are short */
};

static const char *requested_knobs(void)
{
	static const char *knobs;

	if (!knobs)
		knobs = environment_value("PERFORATE_LOOPS=");
	return knobs ? knobs : "";
}

/* This also reads the variable before the host can change its environment. */
__attribute__((constructor(101))) static void report_malformed_knobs(void)
{
	const char *cursor = requested_knobs();

	for (struct pf_text text; (text = pf_knob_list_next(&cursor)).length;) {
		struct pf_knob knob;
		const char *fault = pf_knob_parse(&knob, text);

		if (!fault && knob.kind == PF_FAST_MATH)
			fault = "fast-math needs an apply build";
		if (fault)
			pf_ignore_knob(text, fault);
	}
}

void pf_ignore_knob(struct pf_text text, const char *cause)
{
	pf_put_warning("PERFORATE_LOOPS: ignoring ", text, cause);
}

bool pf_next_knob_for(const char *label, struct pf_knob_cursor *at)
{
	if (!at->rest)
		at->rest = requested_knobs();
	while ((at->text = pf_knob_list_next(&at->rest)).length)
		if (!pf_knob_parse(&at->knob, at->text) && pf_knob_names_label(&at->knob, label))
			return true;
	return false;
}

static const char *judge_knob(const struct pf_knob *knob, const char *label, uint32_t abilities)
{
	const char *const second = label + pf_text_of(label).length + 1;

	if (knob->kind == PF_CAP)
		return abilities & PF_CAN_CAP
			       ? NULL
			       : "the loop cannot be capped, or the build lacks kinds=cap";
	if (!(abilities & PF_CAN_SKIP))
		return "the loop can only be capped";
	if (knob->filling && !(abilities & PF_CAN_FILL))
		return "the loop fills nothing that can be held, or the build lacks kinds=hold";
	if (pf_needs_trip_count(knob->strategy) && *label != PF_LABEL_COUNTED)
		return "truncation needs a trip count on entry";
	if (knob->min_trips && *label != PF_LABEL_COUNTED)
		return "min-trips needs a trip count on entry";
	return knob->extrapolate && *second == PF_LABEL_UNSCALABLE ? second + 1 : NULL;
}

static uint64_t state_for(const struct pf_knob *knob)
{
	if (knob->kind == PF_CAP)
		return (uint64_t)knob->count << 32 | PF_SWITCH_OFF;
	if (knob->filling)
		return knob->filling == PF_HOLD ? PF_SWITCH_HOLDING : PF_SWITCH_INTERPOLATING;
	return knob->extrapolate ? PF_SWITCH_EXTRAPOLATING : PF_SWITCH_ON;
}

/* The last knob that names the loop wins.  Threads that race here store the same values. */
uint64_t pf_resolve(struct pf_switch *setting, const char *label, uint32_t abilities)
{
	struct pf_switch chosen = {PF_SWITCH_OFF, PF_MODULO, 0, 1, 2};
	struct pf_knob_cursor at;
	const struct pf_knob *const knob = &at.knob;

	for (at.rest = NULL; pf_next_knob_for(label, &at);) {
		if (!pf_is_for_loop(knob))
			continue;

		const char *const refusal = judge_knob(knob, label, abilities);

		if (refusal)
			pf_ignore_knob(at.text, refusal);
		else
			chosen = (struct pf_switch){state_for(knob), knob->strategy & 3u,
						    knob->min_trips & 0x3fffffffu,
						    knob->rate.skipped, knob->rate.out_of};
	}
	setting->strategy = chosen.strategy;
	setting->skipped = chosen.skipped;
	setting->out_of = chosen.out_of;
	setting->min_trips = chosen.min_trips;
	__atomic_store_n(&setting->state, chosen.state, __ATOMIC_RELEASE);
	return chosen.state;
}

/* Of the iterations from FIRST on, those that come before END. */
static uint64_t bits_before(uint64_t end, uint64_t first)
{
	if (end <= first)
		return 0;
	return end - first > MOST_DECISIONS ? UINT64_MAX : (UINT64_C(1) << (end - first)) - 1;
}

static uint64_t modulo_bits(struct pf_rate rate, uint64_t first)
{
	const uint64_t period = pf_modulo_period(rate);
	const bool keeps_one = pf_modulo_keeps_one(rate);
	const uint64_t phase = first ? first % period : 0;
	const uint64_t next = !keeps_one ? period - 1 - phase : phase ? period - phase : 0;
	uint64_t bits = next > MOST_DECISIONS ? 0 : UINT64_C(1) << next;

	for (uint64_t shift = period; shift <= MOST_DECISIONS; shift *= 2)
		bits |= bits << shift;
	return keeps_one ? bits : ~bits;
}

static uint64_t random_decisions(struct pf_rate rate, uint64_t first)
{
	const uint64_t threshold = pf_random_threshold(rate);
	uint64_t bits = 1;

	for (unsigned i = first < MOST_DECISIONS ? FIRST_DRAWS : MOST_DECISIONS; i-- > 0;)
		bits = bits << 1 | (pf_random_draw(first + i) >= threshold);
	return bits;
}

/*
 * What pf_keeps() says of ITERATION, in the lowest bit, and of some that follow.  The highest bit
 * that is set only marks their end.  A call for each iteration would slow a hot loop fourfold.
 */
uint64_t pf_decide(const struct pf_switch *setting, uint64_t iteration, uint64_t trips)
{
	/* Pairs with pf_resolve's store, which instrumented code saw through a plain load. */
	__atomic_thread_fence(__ATOMIC_ACQUIRE);

	const struct pf_rate rate = {setting->skipped, setting->out_of};
	const uint64_t end = UINT64_C(1) << MOST_DECISIONS;

	if (trips < setting->min_trips)
		return UINT64_MAX;
	switch ((enum pf_strategy)setting->strategy) {
	case PF_MODULO:
		return end | modulo_bits(rate, iteration);
	case PF_TRUNCATE_END:
		return end | bits_before(trips - pf_truncated(rate, trips), iteration);
	case PF_TRUNCATE_START:
		return end | ~bits_before(pf_truncated(rate, trips), iteration);
	case PF_RANDOM:
		break;
	}
	return random_decisions(rate, iteration);
}
