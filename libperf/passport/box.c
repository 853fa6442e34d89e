/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "passport/box.h"

#include <string.h>

#include "passport/print.h"

enum box_port {
	INPUT,
	EXECENV,
	OUTPUT,
	BEHAVIOR,
	PORT_COUNT,
};

struct cal_properties cal_given_properties(struct cal_session *session, cal_ref set,
					   struct cal_place origin)
{
	struct cal_fact *const facts = cal_allocate(session, set->count, sizeof(*facts));

	for (size_t i = 0; i < set->count; i++)
		facts[i] = (struct cal_fact){set->items[i], origin};
	return (struct cal_properties){set, facts, NULL, origin};
}

static struct cal_properties properties_of(struct cal_session *session,
					   const struct cal_relation *port,
					   const struct cal_passport *box)
{
	struct cal_fact *const facts = cal_allocate(session, port->count, sizeof(*facts));

	if (port->count)
		memcpy(facts, port->facts, port->count * sizeof(*facts));
	return (struct cal_properties){cal_relation_set(session, port), facts, box->name,
				       box->place};
}

static enum box_port port_for(cal_ref role)
{
	return cal_is_name(role, "input")     ? INPUT
	       : cal_is_name(role, "execenv") ? EXECENV
	       : cal_is_name(role, "output")  ? OUTPUT
					      : BEHAVIOR;
}

static void put_upstream(FILE *out, const struct cal_properties *input, struct cal_place place)
{
	cal_put_place(out, place);
	if (input->source)
		fprintf(out, "note: the upstream box %s gives ", input->source->text);
	else
		fputs("note: the workload gives ", out);
}

static void report_rejection(struct cal_session *session, const struct cal_passport *box,
			     const struct cal_rejection *rejection, const struct cal_unit *unit,
			     const struct cal_properties *input)
{
	const struct cal_node *const guard = rejection->guard, *const set = guard->second;
	const enum cal_conflict_kind kind = rejection->rival.term ? CAL_CONTRADICTION : CAL_MISSING;
	const bool asks_unit =
		set->kind == CAL_PORT_VARIABLE && port_for(box->ports[set->slot].role) == EXECENV;
	FILE *const out = cal_begin_conflict(session, kind, guard->place);

	if (rejection->rival.term)
		cal_put_brief(out, rejection->wanted);
	else
		cal_spell(out, guard->kind == CAL_IN ? guard->first : guard);
	fprintf(out, " at %s, which rejects its input\n", box->name->text);
	if (asks_unit) {
		cal_put_place(out, rejection->rival.term ? rejection->rival.origin : unit->place);
		fprintf(out, "note: the unit %s has %s", unit->name->text,
			rejection->rival.term ? "" : "nothing like it");
	} else {
		put_upstream(out, input,
			     rejection->rival.term ? rejection->rival.origin : input->place);
	}
	if (rejection->rival.term || !asks_unit)
		cal_put_brief(out, rejection->rival.term ?: input->set);
	fputc('\n', out);
	cal_end_conflict(session, kind);
}

/* The value of a single-valued term, or NULL. */
static cal_ref metric_in(struct cal_session *session, struct cal_relation *terms, const char *label)
{
	struct cal_scan scan = cal_start_scan(session, terms, cal_name(session, label), NULL);
	struct cal_fact fact;

	if (!cal_next_fact(&scan, &fact))
		return NULL;
	if (fact.term->count != 2 || !cal_is_numeric(fact.term->items[1]))
		cal_fail_at(session, fact.origin, "type mismatch: %s must hold one number",
			    cal_brief(session, fact.term));
	if (fact.term->items[1]->kind == CAL_NUMBER && mpq_sgn(fact.term->items[1]->number) < 0)
		cal_fail_at(session, fact.origin, "%s is negative", cal_brief(session, fact.term));
	return fact.term->items[1];
}

static void read_range(struct cal_behaviour *result, struct cal_session *session,
		       struct cal_relation *terms)
{
	struct cal_scan scan = cal_start_scan(session, terms, cal_name(session, "TimeRange"), NULL);
	struct cal_fact fact;

	if (!result->time || !cal_next_fact(&scan, &fact))
		return;
	if (fact.term->count != 3 || !cal_is_numeric(fact.term->items[1]) ||
	    !cal_is_numeric(fact.term->items[2]))
		cal_fail_at(session, fact.origin, "type mismatch: %s must hold two numbers",
			    cal_brief(session, fact.term));
	result->low_time = fact.term->items[1];
	result->high_time = fact.term->items[2];
}

static void open_ports(struct cal_world *world, struct cal_relation *ports[PORT_COUNT],
		       cal_ref variant, const struct cal_unit *unit,
		       const struct cal_properties *input)
{
	struct cal_session *const session = world->session;

	for (enum box_port port = 0; port < PORT_COUNT; port++)
		ports[port] = cal_new_relation(session, port == EXECENV ? unit->properties : NULL);
	for (size_t i = 0; i < input->set->count; i++)
		cal_assert(session, ports[INPUT], input->facts[i]);
	cal_assert(session, ports[EXECENV],
		   (struct cal_fact){CAL_TUPLE_OF(session, "Selected", variant), unit->place});
	if (world->is_what_if)
		cal_assert(session, ports[EXECENV],
			   (struct cal_fact){
				   CAL_COMPOUND(session, CAL_TUPLE, cal_name(session, "WhatIf")),
				   unit->place});
}

static void evaluate_box(struct cal_behaviour *result, struct cal_world *world,
			 const struct cal_passport *box, cal_ref variant,
			 const struct cal_unit *unit, const struct cal_properties *input)
{
	struct cal_session *const session = world->session;
	struct cal_relation *ports[PORT_COUNT];
	struct cal_rejection rejection = {0};
	bool has_provided = false;

	session->place = box->place;
	open_ports(world, ports, variant, unit, input);
	for (size_t i = 0; i < box->port_count; i++)
		world->frame->ports[i] = ports[port_for(box->ports[i].role)];
	for (const struct cal_node *statement = box->body; statement; statement = statement->next) {
		const bool is_provided = statement->kind == CAL_PROVIDED;
		const bool is_solved =
			cal_run_statement(world->frame, statement, is_provided ? &rejection : NULL);

		has_provided |= is_provided;
		result->accepts |= is_provided && is_solved;
	}
	result->accepts |= !has_provided;
	result->progress = rejection.progress;
	if (!result->accepts)
		report_rejection(session, box, &rejection, unit, input);
	result->conflict = session->now.conflicts;
	result->time = metric_in(session, ports[BEHAVIOR], "Time");
	read_range(result, session, ports[BEHAVIOR]);
	result->complexity = metric_in(session, ports[BEHAVIOR], "TimeComplexity");
	result->loss = metric_in(session, ports[BEHAVIOR], "Loss") ?: cal_integer(session, 0);
	result->output = properties_of(session, ports[OUTPUT], box);
	result->terms = properties_of(session, ports[BEHAVIOR], box);
}

const struct cal_behaviour *cal_behave(struct cal_world *world, const struct cal_passport *box,
				       cal_ref variant, const struct cal_unit *unit,
				       const struct cal_properties *input, bool *is_new)
{
	struct cal_session *const session = world->session;
	void **const known = cal_note(session, "a behaviour", box->name, variant,
				      unit->node ? unit->name : cal_integer(session, 0), input->set,
				      input->source ?: cal_integer(session, 0));
	const struct cal_behaviour *const remembered = *known;

	if (remembered)
		return remembered;

	struct cal_behaviour *const result = cal_allocate(session, 1, sizeof(*result));
	struct cal_mark before = session->now;

	session->now.conflicts = NULL;
	evaluate_box(result, world, box, variant, unit, input);

	/* Its ports go, but the effort counts towards the evaluation that asked. */
	before.attempts = session->now.attempts;
	before.work = session->now.work;
	cal_release_relations(session, &before);
	if (is_new)
		*is_new = true;
	return *known = result;
}
