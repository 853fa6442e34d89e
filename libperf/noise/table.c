/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "noise/table.h"

#include <stdlib.h>
#include <string.h>

#define PAGE_VALUES 1024

struct pf_page {
	struct pf_page *next;
	size_t place;
	bool has[PAGE_VALUES];
	struct pf_value values[PAGE_VALUES];
};

const struct pf_value *pf_table_find(const struct pf_table *table, size_t index)
{
	const size_t place = index / PAGE_VALUES;
	const struct pf_page *const page = place < table->places ? table->pages[place] : NULL;

	return page && page->has[index % PAGE_VALUES] ? &page->values[index % PAGE_VALUES] : NULL;
}

static bool add_page(struct pf_table *table, size_t place)
{
	if (place >= table->places) {
		const size_t places = place + place / 2 + 1;
		struct pf_page **const pages = reallocarray(table->pages, places, sizeof(*pages));

		if (!pages)
			return false;
		for (table->pages = pages; table->places < places; table->places++)
			pages[table->places] = NULL;
	}

	struct pf_page *const page = table->spare ?: calloc(1, sizeof(*page));

	if (!page)
		return false;
	table->spare = page->next;
	page->next = table->newest;
	page->place = place;
	table->newest = table->pages[place] = page;
	return true;
}

bool pf_table_store(struct pf_table *table, size_t index, struct pf_value value)
{
	const size_t place = index / PAGE_VALUES;

	if ((place >= table->places || !table->pages[place]) && !add_page(table, place))
		return false;
	table->pages[place]->has[index % PAGE_VALUES] = true;
	table->pages[place]->values[index % PAGE_VALUES] = value;
	return true;
}

void pf_table_clear(struct pf_table *table)
{
	for (struct pf_page *page; (page = table->newest); table->spare = page) {
		memset(page->has, 0, sizeof(page->has));
		table->pages[page->place] = NULL;
		table->newest = page->next;
		page->next = table->spare;
	}
}

void pf_table_free(struct pf_table *table)
{
	pf_table_clear(table);
	for (struct pf_page *page; (page = table->spare); free(page))
		table->spare = page->next;
	free(table->pages);
}
