/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Each label has a list of its rows.  A position of a label is indexed once a scan has had a key
 * for it, which keeps joins linear at no cost to the positions that nobody asks about.
 */
#include "passport/relation.h"

#include <string.h>

#include "base/array.h"
#include "passport/print.h"

/* With no KEY, it lists all the rows of its label. */
struct cal_index_entry {
	cal_ref label, key;
	uint32_t first, last, count;
	uint8_t position;
	uint8_t indexed, symbolic; /* a bit for each position */
};

struct cal_link {
	uint32_t row, next;
};

struct cal_relation *cal_new_relation(struct cal_session *session, struct cal_relation *base)
{
	struct cal_relation *const relation = cal_resize(session, NULL, 0, sizeof(*relation));

	*relation = (struct cal_relation){.base = base, .older = session->now.relations};
	return session->now.relations = relation;
}

struct cal_relation *cal_free_relation(struct cal_session *session, struct cal_relation *relation)
{
	struct cal_relation *const older = relation->older;

	cal_dispose(session, relation->facts, relation->fact_room * sizeof(*relation->facts));
	cal_dispose(session, relation->members, relation->member_room * sizeof(*relation->members));
	cal_dispose(session, relation->entries, relation->entry_room * sizeof(*relation->entries));
	cal_dispose(session, relation->links, relation->link_room * sizeof(*relation->links));
	cal_dispose(session, relation, sizeof(*relation));
	return older;
}

/* Doubles ITEMS, whose new half is zeroed. */
static void *grow(struct cal_session *session, void *items, size_t *room, size_t size)
{
	const size_t old_size = *room * size, new_size = old_size ? 2 * old_size : 8 * size;

	items = cal_resize(session, items, old_size, new_size);
	memset((char *)items + old_size, 0, new_size - old_size);
	*room = new_size / size;
	return items;
}

static uint32_t *member_slot(const struct cal_relation *relation, cal_ref term)
{
	const size_t mask = relation->member_room - 1;
	size_t at = term->hash & mask;

	while (relation->members[at] && relation->facts[relation->members[at] - 1].term != term)
		at = (at + 1) & mask;
	return &relation->members[at];
}

static bool has_term(const struct cal_relation *relation, cal_ref term)
{
	return relation && ((relation->count && *member_slot(relation, term)) ||
			    has_term(relation->base, term));
}

/* Where it is, or else where it would go. */
static struct cal_index_entry *entry_slot(const struct cal_relation *relation, cal_ref label,
					  size_t position, cal_ref key)
{
	const size_t mask = relation->entry_room - 1;

	for (size_t at = label->hash + (key ? key->hash + 0x9e3779b9 * (position + 1) : 0);; at++) {
		struct cal_index_entry *const entry = &relation->entries[at & mask];

		if (!entry->label ||
		    (entry->label == label && entry->key == key && entry->position == position))
			return entry;
	}
}

static void grow_entries(struct cal_session *session, struct cal_relation *relation)
{
	struct cal_index_entry *const old = relation->entries;
	const size_t old_room = relation->entry_room, room = old_room ? 2 * old_room : 16;

	relation->entries =
		memset(cal_resize(session, NULL, 0, room * sizeof(*old)), 0, room * sizeof(*old));
	relation->entry_room = room;
	for (size_t i = 0; i < old_room; i++)
		if (old[i].label)
			*entry_slot(relation, old[i].label, old[i].position, old[i].key) = old[i];
	cal_dispose(session, old, old_room * sizeof(*old));
}

static struct cal_index_entry *add_link(struct cal_session *session, struct cal_relation *relation,
					uint32_t row, size_t position, cal_ref key)
{
	const cal_ref label = relation->facts[row].term->items[0];

	if (4 * relation->entry_count >= 3 * relation->entry_room)
		grow_entries(session, relation);
	if (relation->link_count == relation->link_room)
		relation->links = grow(session, relation->links, &relation->link_room,
				       sizeof(*relation->links));

	struct cal_index_entry *const entry = entry_slot(relation, label, position, key);
	const uint32_t link = (uint32_t)relation->link_count++;

	relation->links[link].row = row;
	if (entry->label) {
		relation->links[entry->last].next = link;
	} else {
		*entry = (struct cal_index_entry){
			.label = label, .key = key, .first = link, .position = (uint8_t)position};
		relation->entry_count++;
	}
	entry->last = link;
	entry->count++;
	return entry;
}

static void index_row(struct cal_session *session, struct cal_relation *relation, uint32_t row,
		      unsigned positions)
{
	const cal_ref term = relation->facts[row].term;

	for (size_t at = 0; at < CAL_INDEXED_POSITIONS && at + 1 < term->count; at++)
		if (positions >> at & 1)
			add_link(session, relation, row, at, term->items[at + 1]);
}

static void add_fact(struct cal_session *session, struct cal_relation *relation,
		     struct cal_fact fact)
{
	if (++session->now.tuples > CAL_MOST_TUPLES)
		cal_fail(session, "this makes more than the limit of 1,000,000 tuples");
	if (relation->count == relation->fact_room)
		relation->facts =
			grow(session, relation->facts, &relation->fact_room, sizeof(fact));
	if (2 * relation->count >= relation->member_room) {
		relation->members =
			grow(session, relation->members, &relation->member_room, sizeof(uint32_t));
		memset(relation->members, 0, relation->member_room * sizeof(uint32_t));
		for (uint32_t row = 0; row < relation->count; row++)
			*member_slot(relation, relation->facts[row].term) = row + 1;
	}

	const uint32_t row = (uint32_t)relation->count++;

	relation->facts[row] = fact;
	*member_slot(relation, fact.term) = row + 1;

	struct cal_index_entry *const all = add_link(session, relation, row, 0, NULL);

	for (size_t at = 0; at < CAL_INDEXED_POSITIONS && at + 1 < fact.term->count; at++)
		all->symbolic |= (uint8_t)(fact.term->items[at + 1]->is_symbolic << at);
	index_row(session, relation, row, all->indexed);
}

static void index_position(struct cal_session *session, struct cal_relation *relation,
			   cal_ref label, size_t position)
{
	struct cal_index_entry *const all = entry_slot(relation, label, 0, NULL);

	if (all->indexed >> position & 1)
		return;
	all->indexed |= (uint8_t)(1u << position);
	for (uint32_t link = all->first, left = all->count; left--;
	     link = relation->links[link].next)
		index_row(session, relation, relation->links[link].row, 1u << position);
}

/* A symbolic value may equal a number that it does not look like, so no index can find it. */
static struct cal_index_entry shortest_list(struct cal_session *session,
					    struct cal_relation *relation, cal_ref label,
					    const cal_ref *keys)
{
	const struct cal_index_entry all = *entry_slot(relation, label, 0, NULL);
	struct cal_index_entry best = all;

	for (size_t at = 0; keys && at < CAL_INDEXED_POSITIONS && best.count > 1; at++) {
		if (!keys[at] || keys[at]->is_symbolic || all.symbolic >> at & 1)
			continue;
		index_position(session, relation, label, at);
		if (entry_slot(relation, label, at, keys[at])->count < best.count)
			best = *entry_slot(relation, label, at, keys[at]);
	}
	return best;
}

struct cal_scan cal_start_scan(struct cal_session *session, struct cal_relation *relation,
			       cal_ref label, const cal_ref keys[CAL_INDEXED_POSITIONS])
{
	struct cal_scan scan = {.layers = {relation->base, relation}, .is_whole = !label};

	for (size_t i = 0; i < ARRAY_SIZE(scan.layers); i++) {
		if (!scan.layers[i] || !scan.layers[i]->count)
			continue;

		const struct cal_index_entry list =
			label ? shortest_list(session, scan.layers[i], label, keys)
			      : (struct cal_index_entry){.count = (uint32_t)scan.layers[i]->count};

		scan.next[i] = list.first;
		scan.left[i] = list.count;
	}
	return scan;
}

bool cal_next_fact(struct cal_scan *scan, struct cal_fact *fact)
{
	const size_t layer = !scan->left[0];
	const struct cal_relation *const relation = scan->layers[layer];
	const uint32_t at = scan->next[layer];

	if (!scan->left[layer])
		return false;
	scan->left[layer]--;
	scan->next[layer] = scan->is_whole ? at + 1 : relation->links[at].next;
	*fact = relation->facts[scan->is_whole ? at : relation->links[at].row];
	return true;
}

struct cal_query cal_query(struct cal_session *session, struct cal_relation *relation,
			   const char *label, size_t values, cal_ref key)
{
	const cal_ref keys[CAL_INDEXED_POSITIONS] = {key};

	return (struct cal_query){cal_start_scan(session, relation, cal_name(session, label), keys),
				  key, values};
}

bool cal_next_answer(struct cal_query *query, struct cal_fact *fact)
{
	while (cal_next_fact(&query->scan, fact))
		if (fact->term->count == query->values + 1 &&
		    (!query->key || fact->term->items[1] == query->key))
			return true;
	return false;
}

cal_ref cal_look_up(struct cal_session *session, struct cal_relation *relation, const char *label,
		    size_t values, cal_ref key)
{
	struct cal_query query = cal_query(session, relation, label, values, key);
	struct cal_fact fact;

	return cal_next_answer(&query, &fact) ? fact.term : NULL;
}

static bool is_single_valued(cal_ref label)
{
	static const char *const labels[] = {
		"Dim", "Type", "Time", "TimeRange", "TimeComplexity", "Loss", "Objective"};

	for (size_t i = 0; i < ARRAY_SIZE(labels); i++)
		if (cal_is_name(label, labels[i]))
			return true;
	return false;
}

struct cal_fact cal_find_rival(struct cal_session *session, struct cal_relation *relation,
			       cal_ref term)
{
	const cal_ref label = term->items[0];
	const cal_ref keys[CAL_INDEXED_POSITIONS] = {
		cal_is_name(label, "Size") && term->count > 2 ? term->items[1] : NULL};

	if (!keys[0] && !is_single_valued(label))
		return (struct cal_fact){0};

	struct cal_scan scan = cal_start_scan(session, relation, label, keys);

	for (struct cal_fact fact; cal_next_fact(&scan, &fact); cal_count_work(session, 1))
		if (fact.term != term &&
		    (!keys[0] || (fact.term->count > 2 && fact.term->items[1] == keys[0])))
			return fact;
	return (struct cal_fact){0};
}

void cal_assert(struct cal_session *session, struct cal_relation *relation, struct cal_fact fact)
{
	cal_count_work(session, 1);
	if (fact.term->kind != CAL_TUPLE)
		cal_fail(session, "type mismatch: %s is not a tuple",
			 cal_brief(session, fact.term));
	if (has_term(relation, fact.term))
		return;

	const struct cal_fact rival = cal_find_rival(session, relation, fact.term);

	if (!rival.term) {
		add_fact(session, relation, fact);
		return;
	}

	FILE *const out = cal_begin_conflict(session, CAL_CONTRADICTION, fact.origin);

	cal_put_brief(out, fact.term);
	fputs(" is a second value of a single-valued property\n", out);
	cal_put_place(out, rival.origin);
	fputs("note: the first is ", out);
	cal_put_brief(out, rival.term);
	fputc('\n', out);
	cal_end_conflict(session, CAL_CONTRADICTION);
}

cal_ref cal_relation_set(struct cal_session *session, const struct cal_relation *relation)
{
	const size_t from = session->height;

	for (; relation; relation = relation->base)
		for (size_t i = 0; i < relation->count; i++)
			cal_push(session, relation->facts[i].term);
	return cal_finish(session, CAL_SET, from);
}
