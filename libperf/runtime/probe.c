/* SPDX-License-Identifier: MIT */
/*
 * The probes of profile and count builds.
 *
 * A loop without calls decrements its countdown inline and comes here, to
 * start_sample and stop_sample, only when that is spent.  Any other loop may
 * recurse, or be left by longjmp or an exception, so it is opened and closed on
 * a stack; so are all loops of a count build, whose clock is the statement count.
 */
#include "runtime/probe.h"
#include "runtime/host.h"

#include <errno.h>
#include <sys/mman.h>

enum {
	DEEPEST_NESTING = 4096,
	TICKS_BETWEEN_SAMPLES = 20000,
	LONGEST_GAP = 4096,
};

enum clock_kind {
	UNMEASURED,
	TICKS,
	STATEMENTS,
};

struct open_loop {
	struct pf_slot *slot;
	uintptr_t stack_position;
	uint64_t start;
	enum clock_kind clock;
};

struct thread {
	struct thread *next;
	long id;
	uint64_t probe_ticks; /* what timing an empty loop would read */
	uint64_t jitter;
	uint32_t depth;
	struct open_loop open[DEEPEST_NESTING];
	_Alignas(64) char slots[];
};

#define HIDDEN __attribute__((visibility("hidden")))
#define THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

extern char slots_start[] __asm__("__start_" PF_SLOT_SECTION) HIDDEN;
extern char slots_end[] __asm__("__stop_" PF_SLOT_SECTION) HIDDEN;

THREAD_LOCAL uintptr_t pf_offset PF_EXPORT("offset");

/* A thread's statement count is the "cost" of its copy of this slot. */
struct pf_slot pf_statement_clock PF_EXPORT("clock") __attribute__((section(PF_SLOT_SECTION)));

void pf_attach(void) PF_EXPORT("attach");
uint64_t pf_start_sample(struct pf_slot *original) PF_EXPORT("start_sample");
void pf_stop_sample(struct pf_slot *original, uint64_t start) PF_EXPORT("stop_sample");
uint32_t pf_open_timed(struct pf_slot *original) PF_EXPORT("open_timed");
uint32_t pf_open_counted(struct pf_slot *original) PF_EXPORT("open_counted");
void pf_close(uint32_t depth) PF_EXPORT("close");

static struct thread *threads;

static struct pf_slot *slot_of(const struct thread *thread, const struct pf_slot *original)
{
	return (struct pf_slot *)((uintptr_t)thread->slots +
				  ((uintptr_t)original - (uintptr_t)slots_start));
}

static struct thread *attached_thread(void)
{
	if (!pf_offset)
		return NULL;
	return (struct thread *)((uintptr_t)slots_start + pf_offset -
				 offsetof(struct thread, slots));
}

static void abandon_open_loops(struct thread *thread)
{
	while (thread->depth)
		thread->open[--thread->depth].slot->running = 0;
}

/* Taking over a finished thread's figures keeps memory from growing with the run. */
static struct thread *adopt_finished_thread(long id)
{
	const long process = SYSCALL(getpid, 0);

	for (struct thread *thread = __atomic_load_n(&threads, __ATOMIC_ACQUIRE); thread;
	     thread = thread->next) {
		long owner = __atomic_load_n(&thread->id, __ATOMIC_RELAXED);

		if (SYSCALL(tgkill, process, owner, 0) == -ESRCH &&
		    __atomic_compare_exchange_n(&thread->id, &owner, id, false, __ATOMIC_ACQ_REL,
						__ATOMIC_RELAXED)) {
			abandon_open_loops(thread);
			return thread;
		}
	}
	return NULL;
}

static uint64_t measure_probe_ticks(void)
{
	uint64_t least = UINT64_MAX;

	for (int attempt = 0; attempt < 16; attempt++) {
		const uint64_t start = read_ticks();
		const uint64_t ticks = read_ticks() - start;

		if (ticks < least)
			least = ticks;
	}
	return least;
}

static struct thread *create_thread(long id)
{
	const size_t size = sizeof(struct thread) + ((uintptr_t)slots_end - (uintptr_t)slots_start);
	const long address = SYSCALL(mmap, 0, (long)size, PROT_READ | PROT_WRITE,
				     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (address <= 0)
		return NULL;

	struct thread *thread = (struct thread *)address;

	thread->id = id;
	thread->probe_ticks = measure_probe_ticks();
	thread->next = __atomic_load_n(&threads, __ATOMIC_RELAXED);
	while (!__atomic_compare_exchange_n(&threads, &thread->next, thread, true, __ATOMIC_RELEASE,
					    __ATOMIC_RELAXED))
		;
	return thread;
}

void pf_attach(void)
{
	static bool out_of_memory;

	if (out_of_memory)
		return;

	const long id = SYSCALL(gettid, 0);
	struct thread *thread = adopt_finished_thread(id);

	if (!thread)
		thread = create_thread(id);
	if (thread) {
		pf_offset = (uintptr_t)thread->slots - (uintptr_t)slots_start;
		return;
	}
	out_of_memory = true;
	warn("", pf_text_of("the profile will be incomplete"), "out of memory");
}

/* NULL if there is no memory for it. */
static struct thread *this_thread(void)
{
	if (!pf_offset)
		pf_attach();
	return attached_thread();
}

static uint64_t mean_cost(const struct pf_slot *slot)
{
	return slot->sampled ? slot->cost / slot->sampled : 0;
}

/*
 * Sets how many entries pass before the next sample: none for long loops, and
 * for short ones a varying number, so as not to fall in step with the program.
 */
static void schedule_sample(struct thread *thread, struct pf_slot *slot)
{
	uint64_t gap = TICKS_BETWEEN_SAMPLES / (mean_cost(slot) + 1);

	if (gap > slot->sampled / 16)
		gap = slot->sampled / 16;
	if (gap > LONGEST_GAP)
		gap = LONGEST_GAP;
	thread->jitter = thread->jitter * 6364136223846793005U + 1442695040888963407U;
	gap = gap / 2 + (thread->jitter >> 33) % (gap + 1);

	slot->countdown = gap;
	slot->granted += gap + 1;
	slot->weight = (uint32_t)gap + 1;
}

/* A sample far beyond the usual most likely met an interruption, which happened only once. */
static void record_sample(const struct thread *thread, struct pf_slot *slot, uint64_t start)
{
	const int64_t elapsed = (int64_t)(read_ticks() - start - thread->probe_ticks);
	const uint64_t ticks = elapsed > 0 ? (uint64_t)elapsed : 0;
	const uint64_t plausible = TICKS_BETWEEN_SAMPLES + 64 * mean_cost(slot);

	slot->cost += ticks + (ticks < plausible ? ticks : plausible) * (slot->weight - 1);
	slot->sampled += slot->weight;
}

uint64_t pf_start_sample(struct pf_slot *original)
{
	struct thread *thread = this_thread();

	if (!thread)
		return 0;

	struct pf_slot *slot = slot_of(thread, original);

	/* An adopted slot can come with entries still to pass. */
	slot->granted -= slot->countdown;
	schedule_sample(thread, slot);
	/* The caller goes on to count this entry down like any other. */
	slot->countdown++;
	return read_ticks();
}

void pf_stop_sample(struct pf_slot *original, uint64_t start)
{
	const struct thread *thread = attached_thread();

	if (thread)
		record_sample(thread, slot_of(thread, original), start);
}

static uint64_t statements_so_far(const struct thread *thread)
{
	return slot_of(thread, &pf_statement_clock)->cost;
}

static void close_down_to(struct thread *thread, uint32_t depth)
{
	/* A signal handler may move the depth, so it is read once for each loop. */
	for (uint32_t top; (top = __atomic_load_n(&thread->depth, __ATOMIC_RELAXED)) > depth;) {
		const struct open_loop *loop = &thread->open[top - 1];

		if (loop->clock == TICKS)
			record_sample(thread, loop->slot, loop->start);
		else if (loop->clock == STATEMENTS)
			loop->slot->cost += statements_so_far(thread) - loop->start;
		loop->slot->running = 0;
		thread->depth = top - 1;
	}
}

/*
 * Closes the loops that longjmp or an exception left open: those deeper in the
 * machine's stack than a loop that starts now, and that loop's own last entry.
 */
static void close_stale_loops(struct thread *thread, const struct pf_slot *slot, uintptr_t position)
{
	uint32_t depth = thread->depth;

	while (depth && thread->open[depth - 1].stack_position < position)
		depth--;
	for (uint32_t i = depth;
	     slot->running && i && thread->open[i - 1].stack_position == position; i--)
		if (thread->open[i - 1].slot == slot)
			depth = i - 1;
	close_down_to(thread, depth);
}

/* Returns the depth to close down to at the loop's exit. */
static uint32_t open_loop(struct pf_slot *original, enum clock_kind clock, uintptr_t position)
{
	struct thread *thread = this_thread();

	if (!thread)
		return UINT32_MAX;

	struct pf_slot *slot = slot_of(thread, original);
	uint64_t start = 0;

	close_stale_loops(thread, slot, position);

	const uint32_t depth = thread->depth;

	if (slot->running || depth == DEEPEST_NESTING) {
		slot->nested_entries++;
		return depth;
	}
	if (clock == STATEMENTS) {
		slot->granted++;
		slot->sampled++;
		start = statements_so_far(thread);
	} else if (slot->countdown) {
		slot->countdown--;
		clock = UNMEASURED;
	} else {
		schedule_sample(thread, slot);
		start = read_ticks();
	}
	slot->running = 1;
	thread->open[depth] = (struct open_loop){slot, position, start, clock};
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	thread->depth = depth + 1;
	return depth;
}

uint32_t pf_open_timed(struct pf_slot *original)
{
	return open_loop(original, TICKS, (uintptr_t)__builtin_dwarf_cfa());
}

uint32_t pf_open_counted(struct pf_slot *original)
{
	return open_loop(original, STATEMENTS, (uintptr_t)__builtin_dwarf_cfa());
}

void pf_close(uint32_t depth)
{
	struct thread *thread = attached_thread();

	if (thread)
		close_down_to(thread, depth);
}

void pf_close_open_loops(void)
{
	pf_close(0);
}

/* The last sample stands for entries that never came; this takes their share out again. */
static uint64_t cost_of_entries(const struct pf_slot *slot, uint64_t entries)
{
	const uint64_t sampled = slot->sampled, cost = slot->cost;

	return entries && sampled > entries ? cost - cost / sampled * (sampled - entries) : cost;
}

struct pf_totals pf_loop_totals(const struct pf_slot *original)
{
	struct pf_totals totals = {0, 0, 0};

	for (const struct thread *thread = threads; thread; thread = thread->next) {
		const struct pf_slot *slot = slot_of(thread, original);
		const uint64_t outermost_entries = slot->granted - slot->countdown;

		totals.entries += outermost_entries + slot->nested_entries;
		totals.iterations += slot->iterations;
		totals.cost += cost_of_entries(slot, outermost_entries);
	}
	return totals;
}

uint64_t pf_total_statements(void)
{
	uint64_t statements = 0;

	for (const struct thread *thread = threads; thread; thread = thread->next)
		statements += statements_so_far(thread);
	return statements;
}

void pf_forget_figures(void)
{
	struct thread *thread = attached_thread();

	threads = thread;
	if (!thread)
		return;
	thread->next = NULL;
	thread->id = SYSCALL(gettid, 0);
	for (size_t i = 0; i < (uintptr_t)slots_end - (uintptr_t)slots_start; i++)
		thread->slots[i] = 0;
	for (uint32_t i = 0; i < thread->depth; i++) {
		struct open_loop *loop = &thread->open[i];

		loop->slot->running = 1;
		loop->slot->weight = 1;
		loop->start = loop->clock == TICKS ? read_ticks() : 0;
	}
}
