/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "noise/tape.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"

/* How far back a draw looks for a source like its own, so that few are kept. */
#define RECENT_SOURCES 16

/* The sum of two earlier entries, each scaled; or if the first is 0, a draw from a source. */
struct pf_tape_entry {
	union {
		double scales[2];
		size_t name[2]; /* its symbol and index */
	};
	uint32_t parts[2];
};

static struct pf_value append(struct pf_tape *tape, struct pf_tape_entry entry, double constant)
{
	struct pf_tape_entry *const entries =
		tape->count < tape->most ? pf_array_grow(tape->entries, tape->count, sizeof(entry))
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

struct pf_value pf_tape_draw(struct pf_tape *tape, const struct pf_source *source, size_t symbol,
			     size_t index)
{
	const uint32_t place = (uint32_t)place_of(tape, source);

	return append(tape, (struct pf_tape_entry){.name = {symbol, index}, .parts = {0, place}},
		      0);
}

struct pf_value pf_tape_add(struct pf_tape *tape, struct pf_value a, struct pf_value b)
{
	const double constant = a.constant + b.constant, scale = a.scale + b.scale;

	if (a.entry && b.entry && a.entry != b.entry)
		return append(tape,
			      (struct pf_tape_entry){.scales = {a.scale, b.scale},
						     .parts = {a.entry, b.entry}},
			      constant);
	return (struct pf_value){constant, scale, scale == 0 ? 0 : a.entry ? a.entry : b.entry};
}

bool pf_tape_visit(const struct pf_tape *tape, struct pf_value value,
		   void (*visit)(void *context, struct pf_draw *draw), void *context)
{
	double *const coefficients = calloc(tape->count + 1, sizeof(*coefficients));

	if (!coefficients)
		return false;
	coefficients[value.entry] = value.scale;
	for (size_t number = tape->count; number; number--) {
		const struct pf_tape_entry *const entry = &tape->entries[number - 1];

		if (!entry->parts[0]) {
			visit(context,
			      &(struct pf_draw){tape->sources[entry->parts[1]], entry->name[0],
						entry->name[1], coefficients[number]});
			continue;
		}
		coefficients[entry->parts[0]] += coefficients[number] * entry->scales[0];
		coefficients[entry->parts[1]] += coefficients[number] * entry->scales[1];
	}
	free(coefficients);
	return true;
}

static void add_draw(void *noise, struct pf_draw *draw)
{
	pf_noise_add(noise, &draw->source, draw->coefficient, 1);
}

bool pf_tape_noise(const struct pf_tape *tape, struct pf_value value, struct pf_noise *noise)
{
	*noise = PF_NO_NOISE;
	pf_noise_shift(noise, value.constant);
	return pf_tape_visit(tape, value, add_draw, noise);
}

void pf_tape_free(struct pf_tape *tape)
{
	free(tape->entries);
	free(tape->sources);
	*tape = (struct pf_tape){.most = tape->most};
}
