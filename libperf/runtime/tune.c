/* SPDX-License-Identifier: MIT */
/*
 * Constants and calls in a switch build.  In a survey, each that is reached also adds its row to
 * the file PERFORATE_SURVEY: a constant at once, and a call at exit, with what it has cost.
 */
#include "runtime/host.h"
#include "runtime/switch.h"
#include "runtime/writer.h"

#include <fcntl.h>

uint64_t pf_resolve_constant(uint64_t *state, const char *label, const char *row, uint64_t bits)
	PF_EXPORT("resolve_constant");
uint64_t pf_resolve_call(struct pf_call *call, const char *label, const char *row)
	PF_EXPORT("resolve_call");
void pf_survey_call(struct pf_call *call, const uint64_t *statements, uint64_t sign)
	PF_EXPORT("survey_call");
void pf_note_hazard(void) PF_EXPORT("note_hazard");

static struct pf_call *surveyed_calls;

/* How often the program has done I/O, locked, allocated or freed. */
static uint64_t hazards_met;

static const char *survey_path(void)
{
	const char *const path = environment_value("PERFORATE_SURVEY=");

	return path && *path ? path : NULL;
}

/* Processes share the file, so a row takes one write. */
COLD static void add_row(const char *row, const struct pf_call *call)
{
	const char *const path = survey_path();
	struct writer writer;

	if (!path || !*row)
		return;
	pf_start_writer(&writer, SYSCALL(openat, AT_FDCWD, (long)path,
					 O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
	if (writer.descriptor < 0)
		return;

	const struct held_signals held = pf_hold_write_signals();

	pf_put_string(&writer, row);
	pf_put_number(&writer, '\t', call ? call->calls : 0);
	pf_put_number(&writer, '\t', call ? call->statements : 0);
	pf_put_number(&writer, '\t', call ? call->hazards : 0);
	pf_put_char(&writer, '\n');
	pf_flush_writer(&writer);
	pf_drop_write_signals(held);
	SYSCALL(close, writer.descriptor);
}

uint64_t pf_resolve_constant(uint64_t *state, const char *label, const char *row, uint64_t bits)
{
	struct pf_knob_cursor at;
	uint64_t whole;

	for (at.rest = NULL; pf_next_knob_for(label, &at);) {
		if (at.knob.kind != PF_CONSTANT)
			continue;
		if (*label != PF_LABEL_INTEGER)
			bits = pf_decimal_bits(at.knob.value);
		else if (pf_decimal_is_whole(at.knob.value, &whole))
			bits = whole;
		else
			pf_ignore_knob(at.text, "an integer needs a whole number");
	}
	add_row(row, NULL);
	__atomic_store_n(state, ~bits, __ATOMIC_RELAXED);
	return ~bits;
}

uint64_t pf_resolve_call(struct pf_call *call, const char *label, const char *row)
{
	const uint64_t resolved = UINT64_C(1) << 63;
	uint64_t state = resolved | !survey_path();
	struct pf_knob_cursor at;

	for (at.rest = NULL; pf_next_knob_for(label, &at);)
		if (at.knob.kind == PF_EVERY)
			state = resolved | (uint64_t)at.knob.scaled_argument << 32 | at.knob.count;
	if (!__atomic_exchange_n(&call->state, state, __ATOMIC_RELAXED) && state == resolved) {
		call->row = row;
		call->next = __atomic_exchange_n(&surveyed_calls, call, __ATOMIC_ACQ_REL);
	}
	return state;
}

/* SIGN is -1 before the call, and 1 after it. */
void pf_survey_call(struct pf_call *call, const uint64_t *statements, uint64_t sign)
{
	__atomic_fetch_add(&call->calls, sign == 1, __ATOMIC_RELAXED);
	__atomic_fetch_add(&call->statements, sign * *statements, __ATOMIC_RELAXED);
	__atomic_fetch_add(&call->hazards, sign * __atomic_load_n(&hazards_met, __ATOMIC_RELAXED),
			   __ATOMIC_RELAXED);
}

void pf_note_hazard(void)
{
	if (__atomic_load_n(&surveyed_calls, __ATOMIC_RELAXED))
		__atomic_fetch_add(&hazards_met, 1, __ATOMIC_RELAXED);
}

__attribute__((destructor(101))) static void add_surveyed_calls(void)
{
	for (const struct pf_call *call = surveyed_calls; call; call = call->next)
		add_row(call->row, call);
}
