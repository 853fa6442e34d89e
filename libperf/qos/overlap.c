/* SPDX-License-Identifier: GPL-3.0-or-later */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "qos/metrics.h"

static bool has_record(const struct pf_records *sorted, const struct pf_record *record)
{
	return bsearch(record, sorted->records, sorted->count, sizeof(*record), pf_compare_records);
}

/* The first key of A that B lacks, or NULL. */
static const char *key_only_in(const struct pf_records *a, const struct pf_records *b)
{
	for (size_t i = 0; i < a->count; i = pf_records_run(a, i, false))
		if (!has_record(b, &a->records[i]))
			return a->records[i].key;
	return NULL;
}

/* Of the key at START, whose first record has no item. */
static double share_missing(const struct pf_records *original, size_t start,
			    const struct pf_records *perforated)
{
	const size_t end = pf_records_run(original, start, false);
	double items = 0, missing = 0;

	for (size_t i = start; (i = pf_records_run(original, i, true)) < end; items++)
		missing += !has_record(perforated, &original->records[i]);
	return items > 0 ? missing / items : 0;
}

bool pf_overlap_loss(struct pf_records *original, struct pf_records *perforated, double *loss,
		     struct pf_worst_item *worst, struct pf_error *fault)
{
	double sum = 0, keys = 0;
	const char *key;

	if (!original->count || !perforated->count)
		return pf_fail(fault, "the output is empty");
	qsort(original->records, original->count, sizeof(struct pf_record), pf_compare_records);
	qsort(perforated->records, perforated->count, sizeof(struct pf_record), pf_compare_records);
	if ((key = key_only_in(original, perforated)))
		return pf_fail(fault, "the key '%.40s' is missing", key);
	if ((key = key_only_in(perforated, original)))
		return pf_fail(fault, "the original has no key '%.40s'", key);
	for (size_t i = 0; i < original->count; i = pf_records_run(original, i, false), keys++) {
		const double missing = share_missing(original, i, perforated);

		sum += missing;
		if (pf_note_worst(worst, missing, NAN, NAN))
			snprintf(worst->name, sizeof(worst->name), "the key '%.40s'",
				 original->records[i].key);
	}
	*loss = sum / keys;
	return true;
}
