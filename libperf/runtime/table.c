/* SPDX-License-Identifier: MIT */
/* A module's table of units.  It has a copy of their text, which dlclose would take away. */
#include "runtime/state.h"

static uint32_t slot_count(void)
{
	return (uint32_t)(((uintptr_t)pf_slots_end - (uintptr_t)pf_slots_start) /
			  sizeof(struct pf_slot));
}

/* The first unit from slot *INDEX on, or NULL.  Leaves *INDEX after its loops. */
COLD static const struct pf_unit *next_unit(uint32_t *index)
{
	while (*index < slot_count()) {
		const struct pf_unit *unit = (const void *)&pf_slots_start[(*index)++];

		if (unit->records) {
			*index += (uint32_t)unit->loops;
			return unit;
		}
	}
	return NULL;
}

static bool describes_this_module(const struct pf_module_chunk *table)
{
	const struct pf_unit *unit;
	uint32_t count = 0;

	if (table->slot_count != slot_count())
		return false;
	for (uint32_t index = 0; (unit = next_unit(&index)); count++)
		if (count == table->unit_count ||
		    table->units[count].first_slot != index - unit->loops ||
		    !is_same_string((const char *)table + table->units[count].text, unit->records))
			return false;
	return count == table->unit_count;
}

/* RECORDS is the number of units and loops in earlier modules. */
static const struct pf_module_chunk *make_table(uint32_t number, uint32_t records)
{
	const struct pf_unit *unit;
	size_t text_start = sizeof(struct pf_module_chunk), text_size = 0;

	for (uint32_t index = 0; (unit = next_unit(&index));) {
		text_start += sizeof(struct pf_image_unit);
		text_size += pf_text_of(unit->records).length + 1;
	}

	struct pf_module_chunk *table = pf_new_chunk((struct pf_chunk){
		.size = text_start + text_size, .kind = PF_CHUNK_MODULE, .module = number});

	if (!table)
		return NULL;

	char *text = (char *)table + text_start;

	table->slot_count = slot_count();
	for (uint32_t index = 0; (unit = next_unit(&index));) {
		const uint32_t loops = (uint32_t)unit->loops;

		table->units[table->unit_count++] = (struct pf_image_unit){
			index - loops, loops, records + 1, (uint32_t)(text - (char *)table)};
		records += 1 + loops;
		for (const char *from = unit->records; (*text++ = *from); from++)
			;
	}
	return table;
}

/* A module that is opened again goes on with the figures that it had. */
struct module *pf_find_module(void)
{
	struct module **link = &pf_process->modules;
	uint32_t number = 0, records = 0;

	for (; *link; link = &(*link)->next, number++) {
		const struct pf_module_chunk *table = (*link)->table;

		if (!(*link)->is_loaded && describes_this_module(table))
			return *link;
		for (uint32_t i = 0; i < table->unit_count; i++)
			records += 1 + table->units[i].loops;
	}

	struct module *module = map_memory(sizeof(*module));

	if (!module || !(module->table = make_table(number, records)))
		return NULL;
	pf_share_chunks();
	return *link = module;
}

COLD uint32_t pf_record_of(const struct pf_slot *slot)
{
	const struct pf_slots_chunk *copy = pf_copy_holding(slot);
	const struct pf_module_chunk *table = pf_find_chunk(PF_CHUNK_MODULE, copy->chunk.module, 0);
	const uint32_t index = (uint32_t)(slot - copy->slots);
	const struct pf_image_unit *unit = &table->units[table->unit_count - 1];

	while (unit->first_slot > index)
		unit--;
	return unit->record + 1 + index - unit->first_slot;
}
