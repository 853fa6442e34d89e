/* SPDX-License-Identifier: MIT */
/*
 * The runtime of record builds.  A sampled execution fills one of a few buffers, and is
 * appended to its loop's file as it ends.  So nothing is owed at exit, after a fork or in a crash.
 */
#include "runtime/record.h"
#include "runtime/host.h"
#include "runtime/label.h"
#include "runtime/output.h"
#include "runtime/schedule.h"

#include <errno.h>
#include <fcntl.h>

enum {
	BUFFERS = 32,

	/* GCC inlines a function into itself up to 8 times. */
	MOST_IN_ONE_FRAME = 9,

	/* The final sample of a loop has about so many executions, or fewer if they are long. */
	MOST_SAMPLED = 2000,
	LEAST_SAMPLED = 2,
	SAMPLED_WORDS = 1 << 19,
};

enum recorder_state {
	UNRESOLVED,
	IGNORED,
	CHOSEN,
};

struct execution {
	struct pf_record record;
	struct pf_recorder *recorder;
	const char *label;
	const void *frame;
	struct execution *outer; /* on the same thread */
	uint64_t *words;
	long process, thread;
	uint32_t factor;
	bool is_taken;
	bool is_sampled;
	bool is_part; /* of a candidate of the outer one */
};

struct execution *pf_begin(struct pf_recorder *recorder, const char *label, uint64_t kind)
	PF_EXPORT("begin");
void pf_note(struct execution *execution, uint64_t first, uint64_t second) PF_EXPORT("note");
uint32_t pf_end(struct execution *execution) PF_EXPORT("end");

static struct execution executions[BUFFERS];
static _Thread_local struct execution *innermost;

/* These stand for every execution whose result is lowered, or raised. */
static struct execution varied[2];

static const char *chosen_loops;
static struct writer output_directory;
static struct file_identity standard_error;
static uint64_t start_nanoseconds;
static bool has_warned;

COLD static void warn_once(const char *opening, struct pf_text subject, const char *cause)
{
	if (__atomic_exchange_n(&has_warned, true, __ATOMIC_RELAXED) ||
	    !pf_takes_warning(STDERR_FILENO, standard_error))
		return;
	pf_put_warning(opening, subject, cause);
}

static void read_variation(const char *text)
{
	uint32_t amount;

	if (!text || !*text)
		return;

	const bool is_reversed = *text == '-';

	if (!read_whole_number(text + is_reversed, PF_VARY_UNIT, &amount) || !amount) {
		warn_once("PERFORATE_VARY: ignoring ", pf_text_of(text),
			  "it must be a number of thousandths, from 1 to 1000");
		return;
	}
	varied[is_reversed].factor = PF_VARY_UNIT - amount;
	varied[!is_reversed].factor = PF_VARY_UNIT + amount;
}

/* Before the host can change its environment or its directory. */
__attribute__((constructor(101))) static void read_settings(void)
{
	const char *const loops = environment_value("PERFORATE_LOOPS=");
	const char *cursor = loops ? loops : "";

	standard_error = pf_identify_file(STDERR_FILENO);
	start_nanoseconds = read_nanoseconds(CLOCK_MONOTONIC);
	pf_name_output_directory(&output_directory);
	read_variation(environment_value("PERFORATE_VARY="));
	for (struct pf_text text; (text = pf_knob_list_next(&cursor)).length;) {
		struct pf_knob knob;
		const char *const fault = pf_knob_parse(&knob, text);

		if (fault)
			warn_once("PERFORATE_LOOPS: ignoring ", text, fault);
	}
	__atomic_store_n(&chosen_loops, loops ? loops : "", __ATOMIC_RELEASE);
}

COLD static enum recorder_state resolve(const char *label)
{
	const char *cursor = __atomic_load_n(&chosen_loops, __ATOMIC_ACQUIRE);
	enum recorder_state state = CHOSEN;

	if (!cursor)
		return UNRESOLVED;
	for (struct pf_text text; (text = pf_knob_list_next(&cursor)).length; state = IGNORED) {
		struct pf_knob knob;

		if (!pf_knob_parse(&knob, text) && pf_knob_names_label(&knob, label))
			return CHOSEN;
	}
	return state;
}

static bool is_chosen(struct pf_recorder *recorder, const char *label)
{
	uint64_t state = __atomic_load_n(&recorder->state, __ATOMIC_RELAXED);

	if (state == UNRESOLVED) {
		state = resolve(label);
		__atomic_store_n(&recorder->state, state, __ATOMIC_RELAXED);
	}
	return state == CHOSEN;
}

/* The NUMBER-th execution is recorded with a probability of the sample's size over NUMBER. */
static uint32_t threshold_for(const struct pf_recorder *recorder, uint64_t number)
{
	const uint64_t recorded = __atomic_load_n(&recorder->recorded, __ATOMIC_RELAXED);
	const uint64_t words = __atomic_load_n(&recorder->recorded_words, __ATOMIC_RELAXED);
	uint64_t size = MOST_SAMPLED;

	if (words * MOST_SAMPLED > recorded * SAMPLED_WORDS)
		size = recorded * SAMPLED_WORDS / words + LEAST_SAMPLED;
	return size >= number ? UINT32_MAX : (uint32_t)((size << 32) / number);
}

static void release_down_to(const struct execution *last)
{
	for (struct execution *top = NULL; top != last;) {
		top = innermost;
		innermost = top->outer;
		__atomic_store_n(&top->thread, 0, __ATOMIC_RELAXED);
		__atomic_store_n(&top->is_taken, false, __ATOMIC_RELEASE);
	}
}

/* An exception or a longjmp leaves a loop unnoticed, until it keeps starting again no deeper. */
static void drop_abandoned(const struct pf_recorder *recorder, const void *frame)
{
	unsigned count = 0;

	for (const struct execution *open = innermost; open; open = open->outer) {
		if (open->recorder == recorder && open->frame <= frame &&
		    ++count == MOST_IN_ONE_FRAME) {
			release_down_to(open);
			return;
		}
	}
}

/* One that a thread abandoned before it ended, or NULL. */
COLD static struct execution *inherit_buffer(void)
{
	const long process = SYSCALL(getpid, 0);

	for (struct execution *one = executions; one < executions + BUFFERS; one++) {
		long thread = __atomic_load_n(&one->thread, __ATOMIC_ACQUIRE);

		if (thread && one->process == process &&
		    SYSCALL(tgkill, process, thread, 0) == -ESRCH &&
		    __atomic_compare_exchange_n(&one->thread, &thread, 0, false, __ATOMIC_ACQUIRE,
						__ATOMIC_RELAXED))
			return one;
	}
	return NULL;
}

static struct execution *take_buffer(void)
{
	for (struct execution *one = executions; one < executions + BUFFERS; one++) {
		if (__atomic_exchange_n(&one->is_taken, true, __ATOMIC_ACQUIRE))
			continue;
		if (!one->words)
			one->words = map_memory(PF_MOST_RECORDED_WORDS * sizeof(uint64_t));
		if (one->words)
			return one;
		__atomic_store_n(&one->is_taken, false, __ATOMIC_RELEASE);
		break;
	}
	return inherit_buffer();
}

/* KIND has the pattern, and the flags from bit 16 on.  NULL means that nothing more is wanted. */
struct execution *pf_begin(struct pf_recorder *recorder, const char *label, uint64_t kind)
{
	const void *const frame = __builtin_frame_address(0);
	struct pf_record record = {.pattern = (uint16_t)kind, .flags = (uint16_t)(kind >> 16)};
	bool is_sampled = false;

	drop_abandoned(recorder, frame);
	if (is_chosen(recorder, label)) {
		const uint64_t number =
			__atomic_add_fetch(&recorder->executions, 1, __ATOMIC_RELAXED);

		record.draw = (uint32_t)(pf_random_draw(number) >> 32);
		if (varied[0].factor != varied[1].factor)
			return &varied[record.draw >> 31];
		record.threshold = threshold_for(recorder, number);
		is_sampled = record.draw <= record.threshold;
	}

	const bool is_part = innermost && pf_is_argmin(innermost->record.pattern) &&
			     pf_is_plain_sum(record.pattern);
	struct execution *const execution = is_sampled || is_part ? take_buffer() : NULL;

	if (!execution)
		return NULL;
	execution->record = record;
	execution->recorder = recorder;
	execution->label = label;
	execution->frame = frame;
	execution->is_sampled = is_sampled;
	execution->is_part = is_part;
	execution->process = innermost ? innermost->process : SYSCALL(getpid, 0);
	__atomic_store_n(&execution->thread, innermost ? innermost->thread : SYSCALL(gettid, 0),
			 __ATOMIC_RELEASE);
	execution->outer = innermost;
	innermost = execution;
	return execution;
}

static void append(struct execution *execution, const uint64_t *words, uint32_t count)
{
	const uint32_t used = execution->record.words;

	if (count > PF_MOST_RECORDED_WORDS - used)
		execution->record.flags |= PF_RECORD_CUT;
	if (execution->record.flags & PF_RECORD_CUT)
		return;
	for (uint32_t i = 0; i < count; i++)
		execution->words[used + i] = words[i];
	execution->record.words = used + count;
}

/* An iteration's terms, or a comparison's cost and the best so far. */
void pf_note(struct execution *execution, uint64_t first, uint64_t second)
{
	const uint64_t words[] = {0, first, second};

	if (!execution || !execution->words)
		return;
	execution->record.iterations++;
	if (pf_is_argmin(execution->record.pattern))
		append(execution, words, 3);
	else
		append(execution, words + 1, execution->record.pattern == PF_SUM_DIVISION ? 2 : 1);
}

static uint32_t label_length(const char *label)
{
	const char *end = label;

	while (*end)
		end += pf_text_of(end).length + 1;
	return (uint32_t)(end - label);
}

/* One write, so that threads do not mix their records. */
static long append_record(const char *path, struct execution *execution)
{
	static const char padding[8];
	struct pf_record *const record = &execution->record;
	const uint32_t length = label_length(execution->label), padded = (length + 8) & ~7u;
	const struct pf_text parts[] = {
		{(const char *)record, sizeof(*record)},
		{execution->label, length},
		{padding, padded - length},
		{(const char *)execution->words, record->words * sizeof(uint64_t)},
	};
	const long file = SYSCALL(openat, AT_FDCWD, (long)path,
				  O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);

	if (file < 0)
		return file;
	for (size_t i = 0; i < sizeof(record->magic); i++)
		record->magic[i] = PF_RECORD_MAGIC[i];
	record->format = PF_RECORD_FORMAT;
	record->label_bytes = padded;

	const struct held_signals held = pf_hold_write_signals();
	const long written = SYSCALL(writev, file, (long)parts, sizeof(parts) / sizeof(*parts));

	pf_drop_write_signals(held);
	SYSCALL(close, file);
	if (written < 0)
		return written;
	return (size_t)written == sizeof(*record) + padded + parts[3].length ? 0 : -ENOSPC;
}

/* After a failure the loop is left alone, so that a broken record is the last of its file. */
COLD static void write_execution(struct execution *execution)
{
	struct pf_recorder *const recorder = execution->recorder;
	struct writer path;

	pf_start_writer(&path, -1);
	pf_put_string(&path, output_directory.buffer);
	pf_put_number(&path, '/', (uint64_t)SYSCALL(getpid, 0));
	pf_put_number(&path, '-', start_nanoseconds);
	pf_put_number(&path, '-', (uintptr_t)recorder);
	pf_put_string(&path, ".terms");

	long error = path.error || output_directory.error ? -ENAMETOOLONG
							  : append_record(path.buffer, execution);

	if (error == -ENOENT) {
		pf_make_parents(path.buffer);
		error = append_record(path.buffer, execution);
	}
	if (error) {
		__atomic_store_n(&recorder->state, IGNORED, __ATOMIC_RELAXED);
		warn_once("cannot record terms in ", pf_text_of(output_directory.buffer),
			  pf_describe_error(error));
	}
}

static bool is_open(const struct execution *execution)
{
	const struct execution *open = innermost;

	while (open && open != execution)
		open = open->outer;
	return open;
}

/* Returns what to scale the loop's sum by, in units of PF_VARY_UNIT. */
uint32_t pf_end(struct execution *execution)
{
	if (!execution->words)
		return execution->factor;
	if (!is_open(execution))
		return PF_VARY_UNIT;

	const uint64_t count = execution->record.words;

	if (execution->is_part && count) {
		append(execution->outer, &count, 1);
		append(execution->outer, execution->words, execution->record.words);
	}
	if (execution->is_sampled && count) {
		__atomic_add_fetch(&execution->recorder->recorded, 1, __ATOMIC_RELAXED);
		__atomic_add_fetch(&execution->recorder->recorded_words, count, __ATOMIC_RELAXED);
		write_execution(execution);
	}
	release_down_to(execution);
	return PF_VARY_UNIT;
}
