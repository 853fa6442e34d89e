/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Turns what the user asked for into a net, and into the settings that its stages may have. */
#include <string.h>

#include "passport/history.h"
#include "passport/print.h"
#include "passport/report.h"

const struct cal_passport *cal_requested_net(const struct cal_program *program,
					     const struct cal_request *request)
{
	const struct cal_passport *net = NULL;

	for (const struct cal_passport *one = program->first; one; one = one->next)
		if (one->kind == CAL_NET && (!request->net || cal_is_name(one->name, request->net)))
			net = one;
	if (request->net && !net)
		cal_fail(program->session, "no net is called %s", request->net);
	return net;
}

static bool is_on_node(const struct cal_unit *unit, const char *node)
{
	return node && unit->node &&
	       (unit->node->kind == CAL_NAME || unit->node->kind == CAL_STRING) &&
	       !strcmp(unit->node->text, node);
}

/* The last pin of either kind counts. */
static struct cal_pin pin_for(const struct cal_request *request, cal_ref box)
{
	struct cal_pin found = {0};

	for (size_t i = 0; i < request->pin_count; i++) {
		const struct cal_pin *const pin = &request->pins[i];

		if (cal_is_name(box, pin->box))
			found = (struct cal_pin){pin->box, pin->variant ?: found.variant,
						 pin->unit ?: found.unit};
	}
	return found;
}

static void check_pins(const struct cal_network *network, const struct cal_request *request)
{
	struct cal_world *const world = network->world;

	for (size_t i = 0; i < request->pin_count; i++) {
		const struct cal_pin *const pin = &request->pins[i];
		const struct cal_offer *offer = NULL;

		for (size_t stage = 0; stage < network->stage_count; stage++)
			if (cal_is_name(network->stages[stage].box->name, pin->box))
				offer = network->stages[stage].offers;
		if (!offer)
			cal_fail(world->session, "the net %s has no box %s",
				 network->net->name->text, pin->box);
		while (offer && pin->variant && !cal_is_name(offer->variant, pin->variant))
			offer = offer->next;
		if (!offer)
			cal_fail(world->session, "%s offers no variant %s", pin->box, pin->variant);
		if (pin->unit && !cal_find_unit(world, cal_name(world->session, pin->unit)))
			cal_fail(world->session, "no unit is called %s", pin->unit);
	}
}

static struct cal_options options_for(struct cal_world *world, const struct cal_stage *stage,
				      struct cal_pin pin, const char *node, bool with_offers)
{
	struct cal_options options = {0};
	size_t offers = 0;

	for (const struct cal_offer *offer = stage->offers; offer; offer = offer->next)
		offers++;
	options.settings =
		cal_allocate(world->session, offers * world->unit_count, sizeof(*options.settings));
	for (const struct cal_offer *offer = stage->offers; offer; offer = offer->next) {
		if (pin.variant ? !cal_is_name(offer->variant, pin.variant)
				: offer->perforations &&
					  (!with_offers || cal_is_withdrawn(world, stage->box->name,
									    offer->variant)))
			continue;
		for (const struct cal_unit *unit = world->units;
		     unit < world->units + world->unit_count; unit++)
			if (pin.unit ? cal_is_name(unit->name, pin.unit)
				     : !node || is_on_node(unit, node))
				options.settings[options.count++] =
					(struct cal_setting){offer, unit};
	}
	return options;
}

struct cal_options *cal_requested_options(struct cal_network *network,
					  const struct cal_request *request, bool with_offers)
{
	struct cal_world *const world = network->world;
	struct cal_options *const options =
		cal_allocate(world->session, network->stage_count, sizeof(*options));
	bool needs_offers = with_offers;
	const char *node = NULL;

	for (size_t i = 0; i < request->pin_count; i++)
		needs_offers |= request->pins[i].variant != NULL;
	if (needs_offers)
		cal_collect_offers(network);
	world->session->place = (struct cal_place){0};
	check_pins(network, request);
	for (size_t i = 0; i < world->unit_count; i++)
		node = is_on_node(&world->units[i], request->node) ? request->node : node;
	for (size_t i = 0; i < network->stage_count; i++)
		options[i] = options_for(world, &network->stages[i],
					 pin_for(request, network->stages[i].box->name), node,
					 with_offers);
	return options;
}

static bool is_extrapolated(cal_ref term)
{
	if (!cal_is_tuple(term, "Fitted", 3))
		return false;
	for (size_t i = 1; i < term->count; i++)
		if (term->items[i]->kind != CAL_NUMBER)
			return false;
	return mpq_cmp(term->items[1]->number, term->items[2]->number) < 0 ||
	       mpq_cmp(term->items[1]->number, term->items[3]->number) > 0;
}

/* Once for each stage. */
void cal_warn_of_extrapolation(FILE *errors, const struct cal_network *network,
			       const struct cal_prediction *prediction)
{
	bool *const is_warned =
		cal_allocate(network->world->session, network->stage_count, sizeof(bool));

	for (const struct cal_visit *visit = prediction->visits; visit; visit = visit->next) {
		const struct cal_properties *const terms = &visit->behaviour->terms;

		for (size_t i = 0; i < terms->set->count && !is_warned[visit->stage]; i++) {
			const cal_ref term = terms->facts[i].term;

			if (!is_extrapolated(term))
				continue;
			is_warned[visit->stage] = true;
			cal_put_place(errors, terms->facts[i].origin);
			fprintf(errors,
				"warning: %s was fitted to sizes from %.15g to %.15g, and is "
				"extrapolated to %.15g\n",
				network->stages[visit->stage].box->name->text,
				mpq_get_d(term->items[2]->number),
				mpq_get_d(term->items[3]->number),
				mpq_get_d(term->items[1]->number));
		}
	}
}
