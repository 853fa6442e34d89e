/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "passport/world.h"

#include "base/array.h"

struct cal_role {
	struct cal_relation *base, *latest;
	struct cal_role *next;
};

struct resource {
	struct cal_relation *properties;
	const struct cal_unit *heir; /* the last unit to inherit it */
	struct resource *pending;
};

static struct cal_role *need_role(struct cal_world *world, cal_ref name)
{
	void **const note = cal_note(world->session, "a role", name);

	if (!*note) {
		struct cal_role *const role = cal_allocate(world->session, 1, sizeof(*role));

		role->base = role->latest = cal_new_relation(world->session, NULL);
		role->next = world->roles;
		*note = world->roles = role;
	}
	return *note;
}

struct cal_relation *cal_role_relation(struct cal_world *world, const char *name)
{
	const struct cal_role *const role =
		*cal_note(world->session, "a role", cal_name(world->session, name));

	return role ? role->latest : NULL;
}

static void run_step(struct cal_world *world, const struct cal_step *step)
{
	for (size_t i = 0; i < step->passport->port_count; i++)
		world->frame->ports[i] = need_role(world, step->passport->ports[i].role)->latest;
	cal_run_statement(world->frame, step->statement, NULL);
}

static void run_groups(struct cal_world *world, const struct cal_group *group)
{
	struct cal_session *const session = world->session;

	for (; group; group = group->next) {
		uint64_t before;
		unsigned rounds = 0;

		do {
			if (rounds++ == CAL_MOST_ROUNDS)
				cal_fail_at(session, group->steps->statement->place,
					    "this cycle still adds tuples after the limit of 1,000 "
					    "rounds");
			before = session->now.tuples;
			for (size_t i = 0; i < group->count; i++)
				run_step(world, &group->steps[i]);
		} while (group->repeats && session->now.tuples > before);
	}
	session->place = (struct cal_place){0};
}

void cal_begin_layer(struct cal_world *world)
{
	for (struct cal_role *role = world->roles; role; role = role->next) {
		cal_count_work(world->session, 1);
		role->latest = cal_new_relation(world->session, role->base);
	}
}

void cal_run_dependants(struct cal_world *world)
{
	run_groups(world, world->schedule.dependent);
}

/* A name may also be given as a string. */
static void **resource_called(struct cal_session *session, cal_ref name)
{
	return cal_note(session, "a resource",
			name->kind == CAL_STRING ? cal_name(session, name->text) : name);
}

static void evaluate_resource(struct cal_world *world, const struct cal_passport *passport)
{
	struct resource *const resource = cal_allocate(world->session, 1, sizeof(*resource));

	world->frame->ports[0] = resource->properties = cal_new_relation(world->session, NULL);
	for (const struct cal_node *statement = passport->body; statement;
	     statement = statement->next)
		cal_run_statement(world->frame, statement, NULL);
	*resource_called(world->session, passport->name) = resource;
}

static bool names_resources(cal_ref term)
{
	return cal_is_name(term->items[0], "Core") || cal_is_name(term->items[0], "ShMem") ||
	       cal_is_name(term->items[0], "Node");
}

static void inherit(struct cal_session *session, struct cal_unit *unit, struct resource *first)
{
	struct resource *last = first;

	first->heir = unit;
	first->pending = NULL;
	for (const struct resource *from = first; from; from = from->pending) {
		for (size_t i = 0; i < from->properties->count; i++) {
			const cal_ref term = from->properties->facts[i].term;

			cal_assert(session, unit->properties, from->properties->facts[i]);
			for (size_t at = 1; names_resources(term) && at < term->count; at++) {
				struct resource *const named =
					*resource_called(session, term->items[at]);

				if (!named || named->heir == unit)
					continue;
				named->heir = unit;
				named->pending = NULL;
				last = last->pending = named;
			}
		}
	}
}

static void add_unit(struct cal_world *world, const struct cal_passport *passport)
{
	struct cal_session *const session = world->session;
	struct resource *const resource = *resource_called(session, passport->name);
	const cal_ref node = cal_look_up(session, resource->properties, "Node", 1, NULL);

	if (!node)
		return;

	struct cal_unit *const unit = &world->units[world->unit_count++];

	*unit = (struct cal_unit){passport->name, node->items[1], passport->place,
				  cal_new_relation(session, NULL)};
	*cal_note(session, "a unit", unit->name) = unit;
	session->place = passport->place;
	inherit(session, unit, resource);
}

static void make_units(struct cal_world *world)
{
	static const char *const plain_labels[] = {"Speed", "DataParallelism"};
	struct cal_session *const session = world->session;
	size_t count = 0;

	for (const struct cal_passport *one = world->program->first; one; one = one->next) {
		if (one->kind == CAL_RESOURCE)
			evaluate_resource(world, one);
		count += one->kind == CAL_RESOURCE;
	}
	world->units = cal_allocate(session, count + 1, sizeof(*world->units));
	for (const struct cal_passport *one = world->program->first; one; one = one->next)
		if (one->kind == CAL_RESOURCE)
			add_unit(world, one);

	world->plain = (struct cal_unit){.name = cal_name(session, "Here"),
					 .properties = cal_new_relation(session, NULL)};
	for (size_t i = 0; i < ARRAY_SIZE(plain_labels); i++)
		cal_assert(session, world->plain.properties,
			   (struct cal_fact){.term = CAL_TUPLE_OF(session, plain_labels[i],
								  cal_integer(session, 1))});
	if (!world->unit_count) {
		world->units[world->unit_count++] = world->plain;
		*cal_note(session, "a unit", world->plain.name) = world->units;
	}
}

const struct cal_unit *cal_find_unit(const struct cal_world *world, cal_ref name)
{
	return *cal_note(world->session, "a unit", name);
}

struct cal_world *cal_make_world(const struct cal_program *program, const struct cal_passport *net,
				 bool is_what_if)
{
	struct cal_session *const session = program->session;
	struct cal_world *const world = cal_allocate(session, 1, sizeof(*world));

	world->session = session;
	world->program = program;
	world->is_what_if = is_what_if;
	world->frame = cal_allocate(session, 1, sizeof(*world->frame));
	world->frame->session = session;
	make_units(world);
	world->observations = need_role(world, cal_name(session, "observation"))->base;
	for (const struct cal_passport *one = program->first; one; one = one->next)
		for (size_t i = 0; one->kind == CAL_SYNTHESIS && i < one->port_count; i++)
			need_role(world, one->ports[i].role);
	world->schedule = cal_order_statements(program, net);
	run_groups(world, world->schedule.independent);
	return world;
}
