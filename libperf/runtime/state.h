/* SPDX-License-Identifier: MIT */
/*
 * What the probes keep to themselves; their figures are in image.h.  The executable and
 * each shared object carry a runtime of their own, and all of them work on one process.
 *
 * No link between these structures lies in the image, which a child shares until it is noticed.
 */
#ifndef PERFORATE_RUNTIME_STATE_H
#define PERFORATE_RUNTIME_STATE_H

#include "runtime/host.h"
#include "runtime/image.h"
#include "runtime/writer.h"

#include <stdbool.h>

#define STACK_POSITION ((uintptr_t)__builtin_dwarf_cfa())
#define SELDOM(condition) __builtin_expect(!!(condition), 0)

enum {
	DEEPEST_NESTING = 1024,
	CONTEXT_BUCKETS = 4096,
	MOST_CHUNKS = 1 << 16,
	/* GCC may leave up to this much of a call's arguments on the stack for a while. */
	STACK_SLACK = 32,
};

struct context {
	const struct pf_slot *slot;
	struct context *parent;
	struct context *same_bucket;
	struct pf_context *figures;
	uint32_t number;
};

struct context_tree {
	struct context_block *block;
	struct pf_contexts_chunk *chunk;
	uint32_t count;
	struct context *buckets[CONTEXT_BUCKETS];
};

/* How far a loop had come at some moment. */
struct milestone {
	const struct pf_slot *slot;
	int64_t entries;
	uint64_t iterations;
};

enum frame_clock {
	UNTIMED,
	SAMPLED, /* its time so far will stand for untimed entries too */
	TIMED,
	COUNTED, /* in statements */
};

/* A loop that is running. */
struct frame {
	_Alignas(128) struct pf_slot *slot;
	uintptr_t stack_position;
	const void *call_site; /* NULL for a plain loop, which makes no calls */
	uint64_t earlier_iterations;
	int64_t entered_at; /* 0 unless the loop is watched */
	enum frame_clock clock;

	/* The rest means nothing while it is untimed. */
	bool is_sample;
	int64_t start;
	int64_t limit;
	struct context *context; /* NULL if the tree is full */
	struct milestone outer;	 /* of the frame below, at the start */
};

/* A thread's time, which stands still while the runtime works. */
struct thread_clock {
	int64_t now;
	int64_t previous;   /* as the runtime was last entered */
	int64_t lost;	    /* off the CPU since then, as far as is known */
	bool was_preempted; /* else it lost that time by choice */
	uint64_t lost_nanoseconds;
	struct context *waiter;
	int64_t excluded;
	int64_t checked_at;
	int64_t checked_excluded;
	unsigned thrift; /* the intervals between samples are doubled this many times */
	uint64_t checked_nanoseconds;
	uint64_t checked_cpu;
	long sleeps;
};

/* Iterations that were counted ahead of the end of an entry, which will count them all again. */
struct advance {
	struct pf_slot *slot;
	struct pf_slot *member;
	uint64_t iterations;
	uint64_t member_iterations;
};

struct thread {
	uintptr_t busy; /* the stack position of the probe at work, for signal handlers to see */
	uint32_t depth;
	uint32_t number;
	struct pf_thread_chunk *figures;
	uint64_t jitter;
	long id;
	uintptr_t pointer;
	bool is_pinned; /* whichever thread has its pointer may be using it, whatever its id */
	struct thread *next;
	struct thread_clock clock;
	struct advance advance;
	struct milestone abandoned; /* the last loop that was given up for dead */
	/* Frame 0 stands for no loop. */
	struct frame frames[DEEPEST_NESTING + 1];
	struct context_tree contexts;
};

/* An executable or a shared object. */
struct module {
	struct module *next;
	const struct pf_module_chunk *table;
	bool is_loaded;
};

struct process {
	/* The kernel clears this page in a child. */
	long lock_holder;
	bool is_current;
	char rest_of_page[LARGEST_PAGE];

	long id;
	struct pf_process_chunk *figures;
	struct module *modules;
	struct thread *threads;
	uint32_t threads_made;
	bool stays_mapped;

	bool lacks_steady_counter;
	int64_t sample_interval;
	/* What a call of the runtime takes, beyond what it can time. */
	int64_t leaf_probe_ticks;
	int64_t frame_probe_ticks;

	/* The mapped file: its own, or that of the ancestor whose guest it is. */
	struct pf_image_header *header;
	struct file_identity file;
	uint32_t guest;
	bool is_mapping; /* it has tried to have one */
	long error;	 /* why some chunks are not in it */

	bool ran_loops;
	bool has_warned;
	bool directory_given;
	bool made_directory;
	struct file_identity standard_error;
	struct writer directory, partial, path, output;

	size_t chunk_count;
	size_t chunks_in_file;
	struct pf_chunk *chunks[MOST_CHUNKS];
};

extern struct pf_slot pf_slots_start[] __asm__("__start_" PF_SLOT_SECTION)
	__attribute__((visibility("hidden")));
extern struct pf_slot pf_slots_end[] __asm__("__stop_" PF_SLOT_SECTION)
	__attribute__((visibility("hidden")));

static inline struct pf_slot *pf_slot_at(const struct pf_slot *slot, uintptr_t offset)
{
	return (struct pf_slot *)((uintptr_t)slot + offset);
}

static inline struct pf_slots_chunk *pf_copy_at(uintptr_t offset)
{
	return (struct pf_slots_chunk *)((uintptr_t)pf_slots_start + offset -
					 offsetof(struct pf_slots_chunk, slots));
}

static inline uint64_t pf_iterations_of(const struct frame *frame)
{
	return frame->slot->iterations - frame->earlier_iterations;
}

/* module.c */

/* NULL until this module's constructor has run. */
extern struct process *pf_process;
extern struct module *pf_module;

/* table.c */

/* Adds this module to the process, or finds it if it has been there before. */
struct module *pf_find_module(void);

/* The number in the profile of the loop whose copy is SLOT. */
uint32_t pf_record_of(const struct pf_slot *slot);

/* gate.c */

void pf_prepare_gate(void);

/* The calling thread's offset, or 0 if it must be attached first. */
uintptr_t pf_known_offset(void);

/* Attaches it if need be.  0 if that is not possible. */
uintptr_t pf_own_offset(void);
struct thread *pf_own_thread(void);

void pf_shut_gate(void);
void pf_adopt_early_figures(void);

/* Returns whether no other thread can be on its way to the process's memory. */
bool pf_detach(void);

/* thread.c: with the lock. */

/* NULL if there is no memory for it. */
struct thread *pf_identify_thread(void);
struct pf_slots_chunk *pf_copy_for(struct thread *thread, uint32_t module);

bool pf_thread_may_live(const struct thread *thread);

/* fork.c */

struct lock {
	uint64_t signal_mask;
	bool is_outermost;
};

/* Guards the making of chunks and files, which is rare.  A new child is given its own first. */
struct lock pf_lock(void);
void pf_unlock(struct lock lock);

/* chunk.c: with the lock, except for the search. */

/* Zeroed, or NULL.  It is private memory until the next pf_share_chunks(). */
void *pf_new_chunk(struct pf_chunk description);

/* Moves the new chunks into the file, at the addresses that they have. */
void pf_share_chunks(void);

/* Makes the file, if that has not been tried. */
void pf_start_mapping(void);
void pf_unmap_file(void);

/* Whether the file may be removed or replaced.  If so, it takes no more guests. */
bool pf_retire_file(void);
void pf_reinstate_file(void);

/* The module's chunk of KIND, for that thread if the kind has one for each; or NULL. */
void *pf_find_chunk(enum pf_chunk_kind kind, uint32_t module, uint32_t thread);
const struct pf_slots_chunk *pf_copy_holding(const struct pf_slot *slot);

/* clock.c */

void pf_choose_clock(void);
void pf_read_moment(struct pf_moment *moment);
void pf_start_thread_clock(struct thread *thread);
int64_t pf_ticks(void);

/* Takes the ticks from START until now out of the thread's time. */
void pf_discount_since(struct thread *thread, int64_t start);

/* Between these two, the thread's time stays at clock.now. */
void pf_pause_clock(struct thread *thread, int64_t probe_ticks);
void pf_resume_clock(struct thread *thread);

/* context.c */

/* NULL if there is no room for it. */
struct context *pf_find_context(struct thread *thread, struct context *parent,
				const struct pf_slot *slot);
void pf_clear_contexts(struct context_tree *tree);

/* sample.c: all with the clock paused. */

/* Has the frames up to DEPTH timed from SINCE on. */
void pf_time_frames(struct thread *thread, uint32_t depth, int64_t since);

/* Has the long entries that are running timed, from about when they began. */
void pf_time_long_frames(struct thread *thread);

/* These act on the top frame. */
void pf_time_long_entry(struct thread *thread, uint64_t iterations);
void pf_start_sample(struct thread *thread);
void pf_start_count(struct thread *thread);
void pf_end_entry(struct thread *thread, uint64_t iterations);

/* calibrate.c */

/* Updates what the probes are taken to cost. */
void pf_calibrate(struct thread *thread);

/* fiber.c */

void pf_note_milestone(struct milestone *milestone, const struct pf_slot *slot);

/* Notes in the profile if the frames show that the thread has changed stacks unseen. */
void pf_look_for_switch(const struct thread *thread);

/* report.c */

void pf_prepare_report(void);
bool pf_needs_file_at_once(void);
void pf_note_loops(void);

/* Sets the process's "path" and "partial", and creates the latter.  Returns it, or an error. */
long pf_create_partial(long mode);

/* Gives it its proper name, or removes it if there was an ERROR.  Returns any error. */
long pf_publish_partial(long error);

/* Notes that the process may be about to end.  If it IS_CERTAIN, the image becomes text. */
void pf_end_report(bool is_certain);

/* At most once in a process. */
void pf_warn_of_error(long error);

#endif
