/* SPDX-License-Identifier: MIT */
/* The runtime of switch builds: applies PERFORATE_LOOPS to each loop when it is first entered. */
#include "runtime/host.h"
#include "runtime/label.h"
#include "runtime/schedule.h"
#include "runtime/writer.h"

uint32_t pf_resolve(struct pf_switch *setting, const char *label) PF_EXPORT("resolve");
uint32_t pf_switch_keeps(const struct pf_switch *setting, uint64_t iteration, uint64_t trips)
	PF_EXPORT("keeps");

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

		if (fault)
			pf_put_warning("PERFORATE_LOOPS: ignoring ", text, fault);
	}
}

/* The last knob that names the loop wins.  Threads that race here store the same values. */
uint32_t pf_resolve(struct pf_switch *setting, const char *label)
{
	struct pf_switch chosen = {PF_SWITCH_OFF, PF_MODULO, 0, 1, 2};
	const char *const second = label + pf_text_of(label).length + 1;
	const char *cursor = requested_knobs();

	for (struct pf_text text; (text = pf_knob_list_next(&cursor)).length;) {
		struct pf_knob knob;

		if (pf_knob_parse(&knob, text) || !pf_knob_names_label(&knob, label))
			continue;
		if (pf_needs_trip_count(knob.strategy) && *label != PF_LABEL_COUNTED) {
			pf_put_warning("PERFORATE_LOOPS: ignoring ", text,
				       "truncation needs a trip count on entry");
			continue;
		}
		if (knob.min_trips && *label != PF_LABEL_COUNTED) {
			pf_put_warning("PERFORATE_LOOPS: ignoring ", text,
				       "min-trips needs a trip count on entry");
			continue;
		}
		if (knob.extrapolate && *second == PF_LABEL_UNSCALABLE) {
			pf_put_warning("PERFORATE_LOOPS: ignoring ", text, second + 1);
			continue;
		}
		chosen = (struct pf_switch){knob.extrapolate ? PF_SWITCH_EXTRAPOLATING
							     : PF_SWITCH_ON,
					    knob.strategy & 3u, knob.min_trips & 0x3fffffffu,
					    knob.rate.skipped, knob.rate.out_of};
	}
	setting->strategy = chosen.strategy;
	setting->skipped = chosen.skipped;
	setting->out_of = chosen.out_of;
	setting->min_trips = chosen.min_trips;
	__atomic_store_n(&setting->state, chosen.state, __ATOMIC_RELEASE);
	return chosen.state;
}

uint32_t pf_switch_keeps(const struct pf_switch *setting, uint64_t iteration, uint64_t trips)
{
	/* Pairs with pf_resolve's store, which instrumented code saw through a plain load. */
	__atomic_thread_fence(__ATOMIC_ACQUIRE);
	return trips < setting->min_trips ||
	       pf_keeps((enum pf_strategy)setting->strategy,
			(struct pf_rate){setting->skipped, setting->out_of}, iteration, trips);
}
