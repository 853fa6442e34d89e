/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a box offers may depend on its input and its unit, so each is shown all that can reach it.
 */
#include "passport/network.h"

#include "passport/print.h"

/* Beyond the workload's own, so many different items at a stage are enough to ask for its offers.
 */
#define MOST_EXTRA_ITEMS 256

struct item {
	const struct cal_properties *properties;
	struct item *next;
};

struct items {
	struct item *first;
	size_t count;
};

static void add_offer(struct cal_session *session, struct cal_stage *stage,
		      const struct cal_fact *fact)
{
	const cal_ref *const items = fact->term->items;
	struct cal_offer **end = &stage->offers;

	if (fact->term->count != 3 || items[1]->kind != CAL_NAME || items[2]->kind != CAL_SET)
		cal_fail_at(session, fact->origin, "%s is not (Offer,Name,{perforations})",
			    cal_brief(session, fact->term));
	for (; *end; end = &(*end)->next, cal_count_work(session, 1))
		if ((*end)->fact.term == fact->term || cal_is_name(items[1], "Exact"))
			return;

	const struct cal_conflict *const earlier = session->now.conflicts;

	session->now.conflicts = NULL;
	fprintf(cal_begin_conflict(session, CAL_MISSING, fact->origin),
		"%s does not make this offer of %s for every input, on that unit\n",
		stage->box->name->text, items[1]->text);
	cal_end_conflict(session, CAL_MISSING);
	*end = cal_allocate(session, 1, sizeof(**end));
	**end = (struct cal_offer){items[1], items[2], *fact, session->now.conflicts, NULL};
	session->now.conflicts = earlier;
}

/* LIST tells this list from all others. */
static void add_item(struct cal_network *network, struct items *items, long list,
		     const struct cal_properties *properties)
{
	struct cal_session *const session = network->world->session;
	void **const is_listed =
		cal_note(session, "an item", cal_integer(session, list), properties->set);

	if (*is_listed || items->count >= network->input_count + MOST_EXTRA_ITEMS)
		return;

	struct item *const item = cal_allocate(session, 1, sizeof(*item));

	*item = (struct item){properties, items->first};
	*is_listed = items->first = item;
	items->count++;
}

static struct items explore_box(struct cal_network *network, size_t index, struct items inputs,
				long list)
{
	struct cal_world *const world = network->world;
	struct cal_stage *const stage = &network->stages[index];
	struct items outputs = {0};

	for (const struct cal_offer *offer = stage->offers; offer; offer = offer->next) {
		for (const struct item *item = inputs.first; item; item = item->next) {
			for (size_t unit = 0; unit < world->unit_count; unit++) {
				const struct cal_mark start = world->session->now;
				const struct cal_behaviour *const does =
					cal_behave(world, stage->box, offer->variant,
						   &world->units[unit], item->properties, NULL);

				/* Each of these is an evaluation of its own, as far as limits go.
				 */
				cal_release_relations(world->session, &start);
				if (does->conflict)
					continue;
				add_item(network, &outputs, list, &does->output);
				for (size_t i = 0;
				     offer == stage->offers && i < does->terms.set->count; i++)
					if (cal_is_name(does->terms.facts[i].term->items[0],
							"Offer"))
						add_offer(world->session, stage,
							  &does->terms.facts[i]);
			}
		}
	}
	return outputs;
}

/* Whether some configuration of PART sends ITEM on to the next branch. */
static bool may_reject(struct cal_network *network, const struct cal_part *part,
		       const struct cal_properties *item)
{
	struct cal_world *const world = network->world;
	const struct cal_stage *const stage = &network->stages[part->stage];

	for (const struct cal_part *inner = part->first; inner; inner = inner->next) {
		const bool rejects = may_reject(network, inner, item);

		if (part->kind == CAL_CHAIN || !rejects || !inner->next)
			return rejects;
	}
	for (const struct cal_offer *offer = stage->offers; offer; offer = offer->next)
		for (size_t unit = 0; unit < world->unit_count; unit++)
			if (!cal_behave(world, stage->box, offer->variant, &world->units[unit],
					item, NULL)
				     ->accepts)
				return true;
	return false;
}

/* Returns what can come out.  LISTS counts the lists of items. */
static struct items explore(struct cal_network *network, const struct cal_part *part,
			    struct items items, long *lists)
{
	const long list = ++*lists;
	struct items outputs = {0};

	if (part->kind == CAL_REFERENCE)
		return explore_box(network, part->stage, items, list);
	for (const struct cal_part *inner = part->first; inner; inner = inner->next) {
		const struct items given = explore(network, inner, items, lists);
		const long next_list = ++*lists;
		struct items rejected = {0};

		if (part->kind == CAL_CHAIN) {
			outputs = items = given;
			continue;
		}
		for (const struct item *item = given.first; item; item = item->next)
			add_item(network, &outputs, list, item->properties);
		for (const struct item *item = items.first; item; item = item->next)
			if (may_reject(network, inner, item->properties))
				add_item(network, &rejected, next_list, item->properties);
		items = rejected;
	}
	return outputs;
}

void cal_collect_offers(struct cal_network *network)
{
	struct items inputs = {0};
	long lists = 0;

	for (size_t i = network->input_count; i--;)
		add_item(network, &inputs, lists, &network->inputs[i].properties);
	explore(network, network->root, inputs, &lists);
}
