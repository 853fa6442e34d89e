/* SPDX-License-Identifier: MIT */
/* Whether a knob names the loop that has a label; abi.h describes those. */
#ifndef PERFORATE_RUNTIME_LABEL_H
#define PERFORATE_RUNTIME_LABEL_H

#include "runtime/abi.h"
#include "runtime/knob.h"

static inline bool pf_knob_names_label(const struct pf_knob *knob, const char *label)
{
	struct pf_text tag = {label, 0};
	bool names_place = false;

	if (!pf_knob_names_function(knob, pf_text_of(label + 1)))
		return false;
	while (*(label += pf_text_of(label).length + 1)) {
		struct pf_knob position;

		if (*label == PF_LABEL_NAMESAKE)
			tag = pf_text_of(label + 1);
		if (pf_knob_parse(&position, pf_text_of(label + 1)))
			continue;

		const struct pf_place place = {position.file, position.line, position.column,
					       *label == PF_LABEL_FIRST};

		names_place |= pf_knob_names_place(knob, &place);
	}
	return names_place && pf_knob_names_tag(knob, tag);
}

#endif
