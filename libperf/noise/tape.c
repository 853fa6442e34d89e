/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "noise/tape.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"

/* About 5 GB. */
#define MOST_ENTRIES 150000000

/* How far back a draw looks for a source like its own, so that few are kept. */
#define RECENT_SOURCES 16

/* The sum of two earlier entries, each scaled; or if the first is 0, a draw from a source. */
struct pf_tape_entry {
	double scales[2];
	uint32_t parts[2];
};

static struct pf_value append(struct pf_tape *tape, struct pf_tape_entry entry, double constant)
{
	struct pf_tape_entry *const entries =
		tape->count < MOST_ENTRIES
			? pf_array_grow(tape->entries, tape->count, sizeof(entry))
			: NULL;

	if (!entries) {
		tape->is_full = true;
		return pf_constant(constant);
	}
	tape->entries = entries;
	entries[tape->count++] = entry;
	return (struct pf_value){constant, 1, (uint32_t)tape->count};
}

static size_t place_of(struct pf_tape *tape, const struct pf_source *source)
{
	for (size_t back = 1; back <= RECENT_SOURCES && back <= tape->source_count; back++)
		if (!memcmp(&tape->sources[tape->source_count - back], source, sizeof(*source)))
			return tape->source_count - back;

	struct pf_source *const sources =
		pf_array_grow(tape->sources, tape->source_count, sizeof(*source));

	if (!sources) {
		tape->is_full = true;
		return 0;
	}
	tape->sources = sources;
	sources[tape->source_count] = *source;
	return tape->source_count++;
}

struct pf_value pf_tape_draw(struct pf_tape *tape, const struct pf_source *source)
{
	return append(tape, (struct pf_tape_entry){.parts = {0, (uint32_t)place_of(tape, source)}},
		      0);
}

struct pf_value pf_tape_add(struct pf_tape *tape, struct pf_value a, struct pf_value b)
{
	const double constant = a.constant + b.constant, scale = a.scale + b.scale;

	if (a.entry && b.entry && a.entry != b.entry)
		return append(tape, (struct pf_tape_entry){{a.scale, b.scale}, {a.entry, b.entry}},
			      constant);
	return (struct pf_value){constant, scale, scale == 0 ? 0 : a.entry ? a.entry : b.entry};
}

bool pf_tape_noise(const struct pf_tape *tape, struct pf_value value, struct pf_noise *noise)
{
	double *const coefficients = calloc((size_t)value.entry + 1, sizeof(*coefficients));

	if (!coefficients)
		return false;
	*noise = PF_NO_NOISE;
	pf_noise_shift(noise, value.constant);
	coefficients[value.entry] = value.scale;
	for (uint32_t number = value.entry; number; number--) {
		const struct pf_tape_entry *const entry = &tape->entries[number - 1];

		if (!entry->parts[0]) {
			pf_noise_add(noise, &tape->sources[entry->parts[1]], coefficients[number],
				     1);
			continue;
		}
		coefficients[entry->parts[0]] += coefficients[number] * entry->scales[0];
		coefficients[entry->parts[1]] += coefficients[number] * entry->scales[1];
	}
	free(coefficients);
	return true;
}

void pf_tape_free(struct pf_tape *tape)
{
	free(tape->entries);
	free(tape->sources);
	*tape = (struct pf_tape){0};
}
