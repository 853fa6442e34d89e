/* SPDX-License-Identifier: MIT */
/*
 * Format 3 of a profile: the memory in which a process counts, as a file.
 *
 *	header | spare | chunk | chunk | ...
 *
 * A chunk is written whole before the header owns up to it, and from then on is
 * mapped into the process, so the file makes sense at every moment.  A process
 * that can no longer open the file takes its chunks from the spare, which it has
 * had mapped from the start.  So does a guest: a child that cannot make a file.
 *
 * Released files must open for ever, so nothing here may move.
 */
#ifndef PERFORATE_RUNTIME_IMAGE_H
#define PERFORATE_RUNTIME_IMAGE_H

#include "runtime/abi.h"

#include <stddef.h>

#define PF_IMAGE_SIGNATURE "perforate-profile\t3\n"

/* Sizes and positions are multiples of this. */
#define PF_IMAGE_BLOCK 4096

struct pf_image_header {
	char signature[24];
	uint64_t spare_start;
	uint64_t spare_end; /* where the other chunks start */
	uint64_t spare_used;
	uint64_t end;
	uint32_t guests;
	uint32_t is_incomplete; /* some chunk found no room */
};

enum pf_chunk_kind {
	PF_CHUNK_UNWRITTEN,
	PF_CHUNK_PROCESS,
	PF_CHUNK_MODULE,
	PF_CHUNK_THREAD,
	PF_CHUNK_SLOTS,
	PF_CHUNK_CONTEXTS,
};

struct pf_chunk {
	uint64_t size;
	uint32_t kind;
	uint32_t guest; /* in the spare: its process, or 0 for the file's own */
	uint32_t module;
	uint32_t thread;
};

/* One moment, by three clocks. */
struct pf_moment {
	int64_t ticks;
	uint64_t nanoseconds;
	uint64_t cpu_nanoseconds; /* of all threads */
};

struct pf_process_chunk {
	struct pf_chunk chunk;
	uint64_t id;
	struct pf_moment start;
	struct pf_moment end; /* zero unless it saw its end coming */
	uint64_t threads_seen;
	uint64_t has_switched; /* from one stack to another, where no probe saw it */
};

struct pf_image_unit {
	uint32_t first_slot; /* of its first loop */
	uint32_t loops;
	uint32_t record; /* its number among the units and loops of the process */
	uint32_t text;	 /* where its pf_unit's records are in the chunk */
};

/* An executable or a shared object.  This never changes, so a child may keep its parent's. */
struct pf_module_chunk {
	struct pf_chunk chunk;
	uint32_t slot_count;
	uint32_t unit_count;
	struct pf_image_unit units[];
};

/* A thread's own ticks are the process's, less those that it has spent in the runtime. */
struct pf_thread_chunk {
	struct pf_chunk chunk;
	uint64_t statements;
	uint64_t contexts;
	uint64_t unplaced;
	int64_t excluded;
	int64_t now; /* its own ticks when it was last known to be alive */
	struct pf_moment checked;
};

/* One thread's figures for one module. */
struct pf_slots_chunk {
	struct pf_chunk chunk;
	struct thread *owner; /* means nothing outside the process */
	_Alignas(sizeof(struct pf_slot)) struct pf_slot slots[];
};

enum pf_openness {
	PF_CLOSED,
	PF_OPEN_IN_TICKS,
	PF_OPEN_IN_STATEMENTS,
};

/* A loop, as reached through one chain of enclosing loops. */
struct pf_context {
	uint32_t parent; /* among the thread's, from 1; or 0 */
	uint32_t record;
	int64_t measured;
	int64_t extrapolated;
	uint64_t blocked_nanoseconds;
	uint64_t preempted_nanoseconds;
	int64_t opened_at; /* of an entry that is not yet in "measured" */
	uint64_t openness;
};

struct pf_contexts_chunk {
	struct pf_chunk chunk;
	uint64_t earlier; /* the thread's contexts in other chunks */
	struct pf_context contexts[];
};

static inline size_t pf_context_capacity(const struct pf_contexts_chunk *chunk)
{
	return (chunk->chunk.size - sizeof(*chunk)) / sizeof(struct pf_context);
}

/* The chunks of one process.  Those of one kind are in the order of their making. */
struct pf_image {
	struct pf_chunk *const *chunks;
	size_t count;
};

struct pf_sink {
	void (*put)(void *destination, const char *text, size_t length);
	void *destination;
};

/* records.c: the same figures in format 2.  The first chunk must be the process's. */
void pf_put_records(const struct pf_sink *sink, const struct pf_image *image);

#endif
