/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "passport/actor.h"

#include "passport/evaluate.h"
#include "passport/print.h"

static cal_ref value_of(struct cal_frame *frame, const char *name, const char *text)
{
	return cal_evaluate(frame, cal_read_value(frame->session, name, text));
}

static const struct cal_passport *find_actor(const struct cal_program *program, const char *name)
{
	const struct cal_passport *actor = NULL;

	for (const struct cal_passport *one = program->first; one; one = one->next)
		if (one->kind == CAL_ACTOR && (!name || cal_is_name(one->name, name)))
			actor = one;
	if (!actor)
		cal_fail(program->session, "no actor is called %s", name ?: "anything");
	return actor;
}

static const char *reference_for(const struct cal_run *run, cal_ref role)
{
	return cal_is_name(role, "location")	? run->location
	       : cal_is_name(role, "component") ? run->component
	       : cal_is_name(role, "input")	? run->input
						: run->output;
}

bool cal_act(const struct cal_program *program, const char *name, const struct cal_run *run,
	     FILE *out, FILE *errors)
{
	struct cal_session *const session = program->session;
	const struct cal_passport *const actor = find_actor(program, name);
	struct cal_frame *const frame = cal_allocate(session, 1, sizeof(*frame));
	struct cal_relation *const state = cal_new_relation(session, NULL);
	struct cal_relation *const next_state = cal_new_relation(session, NULL);
	struct cal_relation *const observations = cal_new_relation(session, NULL);

	frame->session = session;
	frame->start = value_of(frame, "$$T0", run->start);
	frame->finish = value_of(frame, "$$T1", run->finish);
	frame->result = value_of(frame, "$$Result", run->result);

	const cal_ref before =
		cal_evaluate_set(frame, cal_read_value(session, "state", run->state));

	for (size_t i = 0; i < before->count; i++)
		cal_assert(session, state, (struct cal_fact){before->items[i], actor->place});
	for (size_t i = 0; i < actor->port_count; i++) {
		const struct cal_port *const port = &actor->ports[i];

		if (port->is_reference)
			frame->slots[i] = (struct cal_binding){
				.value = value_of(frame, port->role->text,
						  reference_for(run, port->role))};
		else if (cal_is_name(port->role, "state"))
			frame->ports[i] = port->is_right ? next_state : state;
		else
			frame->ports[i] = observations;
	}
	for (const struct cal_node *statement = actor->body; statement; statement = statement->next)
		cal_run_statement(frame, statement, NULL);
	cal_put_conflicts(errors, session->now.conflicts);

	const cal_ref seen = cal_relation_set(session, observations);

	if (!cal_put(out, cal_relation_set(session, next_state)) || fputc('\n', out) == EOF ||
	    !cal_put_members(out, seen->items, seen->count, "", "\n", ""))
		cal_fail(session, "cannot write the observations");
	return !session->now.conflicts;
}
