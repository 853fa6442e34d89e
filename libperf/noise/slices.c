/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Where iterations share nothing but sums, and the block is linear in those, its noise is the sum
 * of what each slice of the loop would give alone.  So the block is run once for each slice.
 *
 * A draw's coefficients must be added up before they are squared.  So a draw stays pending until a
 * slice no longer makes it, and the attempt fails if a later one might make it again:
 *
 *	s += x * a[i] + a[i + 20];	x stays pending; a[i] for one more slice
 *	s += a[i] + a[n - 1 - i];	fails, since the second half comes back to the first
 */
#include "noise/slices.h"

#include <stdlib.h>

#include "base/array.h"

#define SLICE_TRIPS 2048

/* Slices that grow to so many times the first are each redoing the work of those before. */
#define MOST_GROWTH 4

struct pending {
	struct pf_draw draw;
	bool is_made_again;
};

struct pending_list {
	struct pending *items;
	size_t count, capacity;
};

/* Of the draws of one input or clause. */
struct account {
	struct pf_table places; /* each pending one's place in its list, as an entry */
	size_t first, end;	/* these enclose all that are settled */
};

struct ledger {
	struct pf_noise *noise; /* of the settled draws */
	struct account *accounts;
	struct pending_list earlier, latest;
	bool has_failed;
};

static bool append(struct pending_list *list, const struct pf_draw *draw)
{
	if (list->count == list->capacity) {
		struct pending *const items =
			pf_array_grow(list->items, list->capacity, sizeof(*items));

		if (!items)
			return false;
		list->items = items;
		list->capacity++;
	}
	list->items[list->count++] = (struct pending){*draw, false};
	return true;
}

static void take_draw(void *context, struct pf_draw *draw)
{
	struct ledger *const ledger = context;
	const struct account *const account = &ledger->accounts[draw->symbol];
	const struct pf_value *const place = pf_table_find(&account->places, draw->index);

	if (place) {
		ledger->earlier.items[place->entry].is_made_again = true;
		draw->coefficient += ledger->earlier.items[place->entry].draw.coefficient;
	} else if (draw->index >= account->first && draw->index < account->end) {
		ledger->has_failed = true;
	}
	ledger->has_failed |= !append(&ledger->latest, draw);
}

static void settle(struct ledger *ledger, const struct pf_draw *draw)
{
	struct account *const account = &ledger->accounts[draw->symbol];

	pf_noise_add(ledger->noise, &draw->source, draw->coefficient, 1);
	if (!account->end || draw->index < account->first)
		account->first = draw->index;
	if (draw->index >= account->end)
		account->end = draw->index + 1;
}

static void close_slice(struct ledger *ledger, size_t symbols)
{
	const struct pending_list done = ledger->earlier;

	for (size_t i = 0; i < done.count; i++)
		if (!done.items[i].is_made_again)
			settle(ledger, &done.items[i].draw);
	for (size_t i = 0; i < symbols; i++)
		pf_table_clear(&ledger->accounts[i].places);
	ledger->earlier = ledger->latest;
	ledger->latest = (struct pending_list){done.items, 0, done.capacity};
	for (size_t i = 0; i < ledger->earlier.count; i++) {
		const struct pf_draw *const draw = &ledger->earlier.items[i].draw;

		ledger->has_failed |=
			!pf_table_store(&ledger->accounts[draw->symbol].places, draw->index,
					(struct pf_value){.entry = (uint32_t)i});
	}
}

static bool run_slices(struct ledger *ledger, struct pf_experiment *experiment,
		       const struct pf_node *output, const struct pf_policy *policy, double size)
{
	struct pf_slice *const slice = experiment->slice;
	uint64_t steps = 0, kept = 0;
	size_t first_length = 0;

	do {
		slice->first = slice->end;
		slice->end += SLICE_TRIPS;
		pf_experiment_run(experiment, policy, size);

		const struct pf_value value = pf_experiment_noise(experiment, output);

		first_length = first_length ?: experiment->tape.count + SLICE_TRIPS;
		if (experiment->outcome != PF_RAN || experiment->tape.is_full ||
		    experiment->tape.count > MOST_GROWTH * first_length ||
		    experiment->steps - slice->steps > SLICE_TRIPS ||
		    !pf_tape_visit(&experiment->tape, value, take_draw, ledger))
			return false;
		pf_noise_shift(ledger->noise, value.constant);
		close_slice(ledger, experiment->model->symbol_count);
		steps += experiment->steps;
		kept += experiment->kept;
	} while (slice->end < slice->trips && !ledger->has_failed);
	close_slice(ledger, experiment->model->symbol_count);
	experiment->steps = steps + slice->trips;
	experiment->kept = kept;
	return !ledger->has_failed;
}

bool pf_noise_by_slices(struct pf_noise *noise, struct pf_experiment *experiment,
			const struct pf_node *output, const struct pf_policy *policy, double size)
{
	const size_t symbols = experiment->model->symbol_count;
	struct ledger ledger = {.noise = noise,
				.accounts = calloc(symbols, sizeof(struct account))};
	struct pf_slice slice = {0};

	if (!ledger.accounts)
		return false;
	*noise = PF_NO_NOISE;
	experiment->slice = &slice;

	const bool done = run_slices(&ledger, experiment, output, policy, size);

	experiment->slice = NULL;
	for (size_t i = 0; i < symbols; i++)
		pf_table_free(&ledger.accounts[i].places);
	free(ledger.accounts);
	free(ledger.earlier.items);
	free(ledger.latest.items);
	return done;
}
