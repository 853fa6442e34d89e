/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Values by their index.  Memory goes only to the stretches that hold some. */
#ifndef PERFORATE_NOISE_TABLE_H
#define PERFORATE_NOISE_TABLE_H

#include "noise/tape.h"

struct pf_table {
	struct pf_page **pages; /* by their place; NULL where there is none */
	size_t places;
	struct pf_page *newest; /* it leads to the others that are in use */
	struct pf_page *spare;
};

/* NULL if there is none. */
const struct pf_value *pf_table_find(const struct pf_table *table, size_t index);

/* False if memory runs out. */
bool pf_table_store(struct pf_table *table, size_t index, struct pf_value value);

void pf_table_clear(struct pf_table *table);
void pf_table_free(struct pf_table *table);

#endif
