/* SPDX-License-Identifier: MIT */
/*
 * A thread keeps its offset in a thread-local word, but generated code never names that
 * word.  It reads the word's place from the gate, and calls the runtime if the gate is shut.
 * One test thus serves for three kinds of host:
 *
 * - Without a C library there is no thread pointer.  No constructor runs, and the gate stays shut.
 * - A child shares its parent's file.  However it was made, the kernel has shut its gate.
 * - The thread-local data of a library from dlopen may have no fixed place.  Code that
 *   demanded one would make dlopen fail.  Here the gate stays shut, and a table is used.
 */
#include "runtime/gate.h"
#include "runtime/trampoline.h"

struct gate pf_gate PF_EXPORT("gate");

__attribute__((used)) static _Thread_local uintptr_t offset_word;

static intptr_t fixed_place; /* of that word, or 0 */
static uint32_t attaching;
static bool is_closed;
static bool ran_early;

TRAMPOLINE("find_slot", find_slot, UNFENCED);

/* It allocates the module's thread-local data if that has no fixed place, so no probe may ask. */
struct tls_lookup {
	intptr_t place;
	const intptr_t *descriptor;
};

TLS_LOOKUP("look_up_word", offset_word);
struct tls_lookup look_up_word(void) __asm__(PF_SYMBOL("look_up_word"))
	__attribute__((visibility("hidden")));

COLD void pf_prepare_gate(void)
{
	const struct tls_lookup found = look_up_word();

	/* In an executable the linker has put the place itself where the descriptor was. */
	if (found.place == (intptr_t)found.descriptor || found.place == found.descriptor[1])
		fixed_place = found.place;
	SYSCALL(madvise, (long)&pf_gate, sizeof(pf_gate), WIPE_ON_FORK);
}

/* The calling thread's entry, or a free one, or else one to overwrite. */
static uintptr_t *table_entry(void)
{
	const uintptr_t pointer = thread_pointer();
	size_t index = (pointer * 0x9e3779b97f4a7c15U >> 32) * GATE_TABLE_SIZE >> 32;

	for (size_t tried = 0; tried < GATE_TABLE_SIZE; tried++) {
		const uintptr_t offset = __atomic_load_n(&pf_gate.table[index], __ATOMIC_ACQUIRE);

		if (!offset || pf_copy_at(offset)->owner->pointer == pointer)
			break;
		index = index + 1 < GATE_TABLE_SIZE ? index + 1 : 0;
	}
	return &pf_gate.table[index];
}

__attribute__((noinline)) static uintptr_t offset_in_table(void)
{
	if (!pf_module || fixed_place)
		return 0;

	const uintptr_t offset = __atomic_load_n(table_entry(), __ATOMIC_ACQUIRE);

	return offset && pf_copy_at(offset)->owner->pointer == thread_pointer() ? offset : 0;
}

uintptr_t pf_known_offset(void)
{
	const intptr_t word = pf_gate.word;

	return word ? read_thread_word(word) : offset_in_table();
}

static void set_offset(uintptr_t offset)
{
	__atomic_store_n(fixed_place ? (uintptr_t *)(thread_pointer() + (uintptr_t)fixed_place)
				     : table_entry(),
			 offset, __ATOMIC_RELEASE);
}

static uintptr_t attach_with_lock(void)
{
	const int64_t start = pf_ticks();
	struct thread *thread = pf_identify_thread();
	const struct pf_slots_chunk *copy =
		thread ? pf_copy_for(thread, pf_module->table->chunk.module) : NULL;

	if (!copy) {
		is_closed = true;
		return 0;
	}

	const uintptr_t offset = (uintptr_t)copy->slots - (uintptr_t)pf_slots_start;

	pf_start_mapping();
	pf_share_chunks();
	/* Nothing clears a table's entry when its thread ends. */
	thread->is_pinned |= !fixed_place;
	set_offset(offset);
	pf_gate.word = fixed_place;
	if (!thread->busy)
		pf_discount_since(thread, start);
	if (!pf_process->leaf_probe_ticks)
		pf_calibrate(thread);
	return offset;
}

COLD static uintptr_t attach(void)
{
	uintptr_t offset = 0;

	if (!pf_module) {
		ran_early = true;
		return 0;
	}
	__atomic_fetch_add(&attaching, 1, __ATOMIC_SEQ_CST);
	if (!__atomic_load_n(&is_closed, __ATOMIC_SEQ_CST)) {
		const struct lock lock = pf_lock();

		offset = attach_with_lock();
		pf_unlock(lock);
	}
	__atomic_fetch_sub(&attaching, 1, __ATOMIC_SEQ_CST);
	return offset;
}

__attribute__((noinline)) uintptr_t pf_own_offset(void)
{
	const uintptr_t offset = pf_known_offset();

	return offset ? offset : attach();
}

struct thread *pf_own_thread(void)
{
	const uintptr_t offset = pf_own_offset();

	return offset ? pf_copy_at(offset)->owner : NULL;
}

/* What a probe calls when it finds the gate shut. */
static void find_slot(struct probe_call *call)
{
	call->slot = pf_slot_at(call->slot, pf_own_offset());
}

/* For a kernel that does not clear it. */
COLD void pf_shut_gate(void)
{
	pf_gate.word = 0;
	for (size_t i = 0; i < GATE_TABLE_SIZE; i++)
		pf_gate.table[i] = 0;
}

/* Another module's constructor can call this one's loops, which then count in the originals. */
COLD void pf_adopt_early_figures(void)
{
	const uintptr_t offset = ran_early ? pf_own_offset() : 0;
	const struct pf_module_chunk *table = pf_module->table;

	for (uint32_t unit = 0; offset && unit < table->unit_count; unit++)
		for (uint32_t i = 0; i < table->units[unit].loops; i++) {
			const struct pf_slot *early =
				&pf_slots_start[table->units[unit].first_slot + i];
			struct pf_slot *slot = pf_slot_at(early, offset);

			slot->granted += early->granted - early->countdown;
			slot->iterations += early->iterations;
			if (early->iterations && !pf_process->ran_loops)
				pf_note_loops();
		}
}

COLD bool pf_detach(void)
{
	__atomic_store_n(&is_closed, true, __ATOMIC_SEQ_CST);
	if (fixed_place)
		set_offset(0);
	else
		pf_shut_gate();
	return !__atomic_load_n(&attaching, __ATOMIC_SEQ_CST);
}
