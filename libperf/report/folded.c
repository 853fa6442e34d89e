/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Folded stacks, as flame-graph tools read them: "outer;inner COST" for each context. */
#include "report/escape.h"
#include "report/report.h"

/* Each line repeats its whole stack, so without a limit a deep tree costs its square. */
enum {
	MOST_FRAMES = 128
};

bool pf_report_folded(const struct pf_report *report)
{
	const struct pf_profile *const profile = report->profile;
	const size_t last_level = report->options.outer ? 1 : MOST_FRAMES;
	const char *frames[MOST_FRAMES];

	for (size_t i = 1; i < profile->context_count;) {
		const struct pf_profile_context *const context = &profile->contexts[i];
		const bool is_last = context->level == last_level;
		const double cost = is_last ? context->cost : context->self;

		i += is_last ? context->size : 1;
		frames[context->level - 1] = pf_report_name(report, context->loop);
		if (cost <= 0)
			continue;
		for (size_t level = 0; level < context->level; level++) {
			fputs(level ? ";" : "", report->out);
			pf_put_frame(report->out, frames[level]);
		}
		fprintf(report->out, " %.0f\n", cost);
	}
	if (profile->contexts[0].self > 0)
		fprintf(report->out, "[outside-loops] %.0f\n", profile->contexts[0].self);
	return true;
}
