/* SPDX-License-Identifier: MIT */
/*
 * Turns an image into text; doc/profiles.md has the format.  A process does that
 * as it ends, and the tool does it for one that could not.  It changes no figure,
 * since other threads may still be at work.
 */
#include "runtime/image.h"

#include <stdbool.h>

#define SMALL __attribute__((cold, noinline))

/* The figures of this many loops are gathered in one pass over the chunks. */
enum {
	BATCH = 64
};

enum loop_figure {
	ENTRIES,
	ITERATIONS,
	COST,
	LOOP_FIGURES,
};

static uint64_t not_negative(uint64_t number)
{
	return number <= INT64_MAX ? number : 0;
}

/* Returns what follows the first END, or the end of TEXT. */
SMALL static const char *put_through(const struct pf_sink *sink, const char *text, char end)
{
	size_t length = 0;

	while (text[length] && text[length++] != end)
		;
	sink->put(sink->destination, text, length);
	return text + length;
}

SMALL static void put_record(const struct pf_sink *sink, const char *kind, const uint64_t *fields,
			     size_t count, const char *ending)
{
	put_through(sink, kind, '\0');
	for (size_t i = 0; i < count; i++) {
		char text[sizeof("\t18446744073709551615")], *start = text + sizeof(text);
		uint64_t rest = fields[i];

		do
			*--start = (char)('0' + rest % 10);
		while (rest /= 10);
		*--start = '\t';
		sink->put(sink->destination, start, (size_t)(text + sizeof(text) - start));
	}
	put_through(sink, ending, '\0');
}

/* The first chunk of KIND from *INDEX on, or NULL.  Leaves *INDEX after it. */
SMALL static const void *next_chunk(const struct pf_image *image, size_t *index,
				    enum pf_chunk_kind kind)
{
	while (*index < image->count)
		if (image->chunks[(*index)++]->kind == kind)
			return image->chunks[*index - 1];
	return NULL;
}

SMALL static void put_process(const struct pf_sink *sink, const struct pf_image *image)
{
	const struct pf_process_chunk *const process = (const void *)image->chunks[0];
	const struct pf_moment *const start = &process->start;
	const struct pf_moment *last = process->end.ticks ? &process->end : start;
	uint64_t statements = 0, probe_ticks = 0, unplaced = 0, seen_until = 0;
	const struct pf_thread_chunk *thread;

	for (size_t i = 0; (thread = next_chunk(image, &i, PF_CHUNK_THREAD));) {
		const uint64_t now = (uint64_t)thread->now + (uint64_t)thread->excluded;

		statements += thread->statements;
		probe_ticks += not_negative((uint64_t)thread->excluded);
		unplaced += thread->unplaced;
		if (thread->checked.ticks > last->ticks)
			last = &thread->checked;
		if (now > seen_until)
			seen_until = now;
	}

	/* Since it last read the slower clocks, it has run for at most a few milliseconds. */
	const uint64_t ticks = not_negative((uint64_t)last->ticks - (uint64_t)start->ticks);
	const uint64_t nanoseconds = not_negative(last->nanoseconds - start->nanoseconds);
	const uint64_t more_ticks = ticks ? not_negative(seen_until - (uint64_t)last->ticks) : 0;
	const uint64_t more = more_ticks ? more_ticks * (nanoseconds * 1024 / ticks) / 1024 : 0;
	const uint64_t fields[] = {
		process->id,
		ticks + more_ticks,
		nanoseconds + more,
		statements,
		start->nanoseconds,
		not_negative(last->cpu_nanoseconds - start->cpu_nanoseconds) + more,
		probe_ticks,
		process->threads_seen,
		unplaced,
	};

	put_record(sink, "process", fields, sizeof(fields) / sizeof(*fields), "\n");
	if (process->has_switched)
		put_through(sink, "switched\n", '\0');
}

/* What the running entry has cost so far. */
static uint64_t open_cost(const struct pf_thread_chunk *thread, const struct pf_context *context)
{
	if (context->openness == PF_CLOSED)
		return 0;
	return not_negative((context->openness == PF_OPEN_IN_TICKS ? (uint64_t)thread->now
								   : thread->statements) -
			    (uint64_t)context->opened_at);
}

struct context_cursor {
	const struct pf_thread_chunk *thread;
	const struct pf_contexts_chunk *chunk;
	size_t index; /* of the next chunk */
	uint64_t passed;
};

/* In the order of their numbers; NULL after the last. */
SMALL static const struct pf_context *next_context(const struct pf_image *image,
						   struct context_cursor *at)
{
	if (at->passed >= __atomic_load_n(&at->thread->contexts, __ATOMIC_ACQUIRE))
		return NULL;
	while (!at->chunk || at->chunk->chunk.thread != at->thread->chunk.thread ||
	       at->passed - at->chunk->earlier >= pf_context_capacity(at->chunk))
		if (!(at->chunk = next_chunk(image, &at->index, PF_CHUNK_CONTEXTS)))
			return NULL;
	return &at->chunk->contexts[at->passed++ - at->chunk->earlier];
}

SMALL static uint64_t open_cost_of_loop(const struct pf_image *image, uint32_t thread,
					uint32_t record)
{
	struct context_cursor at = {NULL, NULL, 0, 0};
	uint64_t cost = 0;

	for (size_t i = 0; (at.thread = next_chunk(image, &i, PF_CHUNK_THREAD)) &&
			   at.thread->chunk.thread != thread;)
		;
	for (const struct pf_context *context; at.thread && (context = next_context(image, &at));)
		if (context->record == record)
			cost += open_cost(at.thread, context);
	return cost;
}

/* BATCH is a part of a unit of MODULE. */
static void gather_figures(uint64_t figures[][LOOP_FIGURES], const struct pf_image *image,
			   uint32_t module, const struct pf_image_unit *batch)
{
	const struct pf_slots_chunk *copy;

	for (uint32_t i = 0; i < batch->loops; i++)
		figures[i][ENTRIES] = figures[i][ITERATIONS] = figures[i][COST] = 0;
	for (size_t index = 0; (copy = next_chunk(image, &index, PF_CHUNK_SLOTS));)
		for (uint32_t i = 0; copy->chunk.module == module && i < batch->loops; i++) {
			const struct pf_slot *slot = &copy->slots[batch->first_slot + i];
			/* Both grow at once, so this order cannot give too many. */
			const int64_t granted = __atomic_load_n(&slot->granted, __ATOMIC_ACQUIRE);

			figures[i][ENTRIES] +=
				not_negative((uint64_t)granted - (uint64_t)slot->countdown);
			figures[i][ITERATIONS] += slot->iterations;
			figures[i][COST] += not_negative((uint64_t)slot->cost);
			if (slot->frame)
				figures[i][COST] += open_cost_of_loop(image, copy->chunk.thread,
								      batch->record + 1 + i);
		}
}

SMALL static void put_unit(const struct pf_sink *sink, const struct pf_image *image,
			   const struct pf_module_chunk *module, const struct pf_image_unit *unit)
{
	const char *text = put_through(sink, (const char *)module + unit->text, '\n');
	uint64_t figures[BATCH][LOOP_FIGURES];

	for (uint32_t done = 0; done < unit->loops; done += BATCH) {
		const uint32_t rest = unit->loops - done;
		const struct pf_image_unit batch = {unit->first_slot + done,
						    rest < BATCH ? rest : BATCH,
						    unit->record + done, 0};

		gather_figures(figures, image, module->chunk.module, &batch);
		for (uint32_t i = 0; i < batch.loops; i++) {
			put_record(sink, "loop", figures[i], LOOP_FIGURES, "\t");
			text = put_through(sink, text, '\n');
		}
	}
	put_through(sink, text, '\0');
}

SMALL static void put_thread(const struct pf_sink *sink, const struct pf_image *image,
			     const struct pf_thread_chunk *thread, uint32_t last_record)
{
	struct context_cursor at = {thread, NULL, 0, 0};
	const struct pf_context *context;

	put_through(sink, "thread\n", '\0');
	/* A file that is read as it grows can have contexts that are newer than its modules. */
	while ((context = next_context(image, &at)) && context->record &&
	       context->record <= last_record) {
		const uint64_t fields[] = {
			context->parent,
			context->record,
			not_negative((uint64_t)context->measured + open_cost(thread, context)),
			not_negative((uint64_t)context->extrapolated),
			context->blocked_nanoseconds,
			context->preempted_nanoseconds,
		};

		put_record(sink, "context", fields, sizeof(fields) / sizeof(*fields), "\n");
	}
}

SMALL void pf_put_records(const struct pf_sink *sink, const struct pf_image *image)
{
	const struct pf_module_chunk *module;
	const struct pf_thread_chunk *thread;
	uint32_t last_record = 0;

	put_through(sink, "perforate-profile\t2\n", '\0');
	put_process(sink, image);
	for (size_t i = 0; (module = next_chunk(image, &i, PF_CHUNK_MODULE));)
		for (uint32_t unit = 0; unit < module->unit_count; unit++) {
			put_unit(sink, image, module, &module->units[unit]);
			last_record += 1 + module->units[unit].loops;
		}
	for (size_t i = 0; (thread = next_chunk(image, &i, PF_CHUNK_THREAD));)
		put_thread(sink, image, thread, last_record);
	put_through(sink, "end\n", '\0');
}
