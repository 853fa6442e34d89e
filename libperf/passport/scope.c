/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Matching runs left to right, so where each variable is bound is known before anything runs. */
#include <string.h>

#include "base/array.h"
#include "passport/syntax.h"

enum context {
	IN_VALUE,
	IN_PATTERN,
};

/* Slots come in the order of binding.  A condition takes one too, since each is a recursion. */
struct scope {
	struct cal_session *session;
	const struct cal_passport *passport;
	cal_ref names[CAL_MOST_VARIABLES];
	uint16_t count;
};

static const struct role {
	enum cal_passport_kind kind;
	const char *name;
	bool is_right, is_reference;
} roles[] = {
	{CAL_BOX, "input", false, false},      {CAL_BOX, "execenv", false, false},
	{CAL_BOX, "output", true, false},      {CAL_BOX, "expected behavior", true, false},
	{CAL_ACTOR, "location", false, true},  {CAL_ACTOR, "state", false, false},
	{CAL_ACTOR, "component", false, true}, {CAL_ACTOR, "input", false, true},
	{CAL_ACTOR, "state", true, false},     {CAL_ACTOR, "observation", true, false},
	{CAL_ACTOR, "output", true, true},     {CAL_RESOURCE, "hwprops", false, false},
};

static const char *const usual_ports[] = {
	[CAL_BOX] = "a box has input, execenv -> output, expected behavior",
	[CAL_ACTOR] =
		"an actor has location, state, component, input -> state, observation, output",
	[CAL_RESOURCE] = "a resource has only hwprops",
};

void cal_check_port(struct cal_session *session, struct cal_passport *passport)
{
	struct cal_port *const port = &passport->ports[passport->port_count - 1];

	if (cal_is_name(port->role, "expected behaviour"))
		port->role = cal_name(session, "expected behavior");
	for (const struct cal_port *other = passport->ports; other < port; other++) {
		if (other->name == port->name)
			cal_fail(session, "two ports are called %s", port->name->text);
		if (other->role == port->role && other->is_right == port->is_right)
			cal_fail(session, "two ports have the role %s", port->role->text);
	}
	if (passport->kind == CAL_SYNTHESIS)
		return;
	for (const struct role *role = roles; role < roles + ARRAY_SIZE(roles); role++) {
		if (role->kind == passport->kind && role->is_right == port->is_right &&
		    cal_is_name(port->role, role->name)) {
			port->is_reference = role->is_reference;
			return;
		}
	}
	cal_fail(session, "no port '%s' belongs here: %s", port->role->text,
		 usual_ports[passport->kind]);
}

static uint16_t take_slot(struct scope *scope, cal_ref name)
{
	if (scope->count == CAL_MOST_VARIABLES)
		cal_fail(scope->session,
			 "this is beyond the limit of 1,000 variables and conditions in scope");
	scope->names[scope->count] = name;
	return scope->count++;
}

/* Ports have the first slots.  Returns false if it is not in scope. */
static bool find_variable(const struct scope *scope, struct cal_node *variable)
{
	cal_count_work(scope->session, scope->count / 8);
	for (uint16_t slot = 0; slot < scope->count; slot++) {
		if (scope->names[slot] != variable->value)
			continue;
		variable->slot = slot;
		if (slot < scope->passport->port_count &&
		    !scope->passport->ports[slot].is_reference)
			variable->kind = CAL_PORT_VARIABLE;
		return true;
	}
	return false;
}

static bool has_sides(const struct cal_passport *passport)
{
	return passport->kind == CAL_BOX || passport->kind == CAL_ACTOR;
}

static void resolve_variable(struct scope *scope, struct cal_node *variable, enum context context)
{
	const struct cal_passport *const passport = scope->passport;

	if (!find_variable(scope, variable)) {
		if (context != IN_PATTERN)
			cal_fail(scope->session, "$%s is not bound here", variable->value->text);
		variable->slot = take_slot(scope, variable->value);
		variable->binds = true;
	}
	if (variable->kind == CAL_PORT_VARIABLE && has_sides(passport) &&
	    passport->ports[variable->slot].is_right)
		cal_fail(scope->session, "$%s is a right port, which can only be written",
			 variable->value->text);
}

static void check_platform(const struct scope *scope, const struct cal_node *variable)
{
	if (scope->passport->kind != CAL_ACTOR)
		cal_fail(scope->session, "$$%s is allowed only in an actor", variable->value->text);
	if (!cal_is_name(variable->value, "T0") && !cal_is_name(variable->value, "T1") &&
	    !cal_is_name(variable->value, "Result"))
		cal_fail(scope->session, "the platform has $$T0, $$T1 and $$Result, but no $$%s",
			 variable->value->text);
}

static void resolve_guards(struct scope *scope, struct cal_node *guards);

static void resolve(struct scope *scope, struct cal_node *node, enum context context)
{
	const uint16_t count = scope->count;

	scope->session->place = node->place;
	switch (node->kind) {
	case CAL_VARIABLE:
		resolve_variable(scope, node, context);
		break;
	case CAL_PLATFORM:
		check_platform(scope, node);
		break;
	case CAL_MARKER:
		if (node->operation != '*' && node->operation != '_')
			cal_fail(scope->session,
				 "this is allowed only as the operation of a CALReduce");
		if (context != IN_PATTERN)
			cal_fail(scope->session,
				 "a wildcard is allowed only in the pattern of a guard");
		break;
	case CAL_COMPREHENSION:
		resolve_guards(scope, node->first);
		if (node->first->kind == CAL_REDUCTION)
			cal_fail_at(scope->session, node->place,
				    "a comprehension cannot select a CALReduce");
		scope->count = count;
		break;
	default:
		for (struct cal_node *part = node->first; part; part = part->next)
			resolve(scope, part, node->kind == CAL_TUPLE_FORM ? context : IN_VALUE);
		break;
	}
}

static bool is_reducer(const struct cal_node *node)
{
	return node->kind == CAL_MARKER
		       ? node->operation != '_'
		       : node->kind == CAL_CONSTANT && cal_is_name(node->value, "Count");
}

static void resolve_reduction(struct scope *scope, struct cal_node *condition)
{
	const struct cal_node *const operation = condition->first->first;
	const struct cal_node *const label = operation ? operation->next : NULL;
	struct cal_node *const position = label ? label->next : NULL;

	if (!position || !position->next || position->next->next || !is_reducer(operation) ||
	    label->kind != CAL_TUPLE_FORM || label->first)
		cal_fail_at(scope->session, condition->place,
			    "write (CALReduce,OP,(Label),POSITION,$result), where OP is + * min "
			    "max or Count");
	condition->kind = CAL_REDUCTION;
	resolve(scope, position,
		operation->kind == CAL_CONSTANT && position->kind == CAL_MARKER ? IN_PATTERN
										: IN_VALUE);
	resolve(scope, position->next, IN_PATTERN);
}

static void resolve_guard(struct scope *scope, struct cal_node *guard)
{
	struct cal_node *const left = guard->first;

	if (guard->kind != CAL_IN && guard->kind != CAL_LET)
		resolve(scope, left, IN_VALUE);
	resolve(scope, guard->second, IN_VALUE);
	guard->slot = take_slot(scope, NULL);
	if (guard->kind == CAL_LET && find_variable(scope, left))
		cal_fail_at(scope->session, left->place, "$%s is already bound", left->value->text);
	if (guard->kind == CAL_IN && left->kind == CAL_TUPLE_FORM &&
	    cal_is_name(left->value, "CALReduce"))
		resolve_reduction(scope, guard);
	else if (guard->kind == CAL_IN || guard->kind == CAL_LET)
		resolve(scope, left, IN_PATTERN);
}

static void resolve_guards(struct scope *scope, struct cal_node *guards)
{
	for (; guards; guards = guards->next)
		resolve_guard(scope, guards);
}

static void resolve_assertion(struct scope *scope, struct cal_node *assertion)
{
	struct cal_node *const target = assertion->second;

	if (assertion->kind == CAL_LET)
		cal_fail_at(scope->session, assertion->place,
			    "let is allowed only in a guard: after provided, or before =>");
	resolve(scope, assertion->first, IN_VALUE);
	if (assertion->kind == CAL_COMPARISON || target->kind != CAL_VARIABLE ||
	    !find_variable(scope, target) || target->kind != CAL_PORT_VARIABLE)
		resolve(scope, target, IN_VALUE);
	else if (has_sides(scope->passport) && !scope->passport->ports[target->slot].is_right)
		cal_fail_at(
			scope->session, target->place,
			"$%s is a left port, which can only be read; a guard needs provided or =>",
			target->value->text);
}

static void resolve_statements(struct scope *scope, struct cal_node *statements)
{
	const uint16_t count = scope->count;

	for (; statements; statements = statements->next) {
		resolve_guards(scope, statements->first);
		if (statements->kind == CAL_PROVIDED)
			resolve_statements(scope, statements->second);
		else
			for (struct cal_node *one = statements->second; one; one = one->next)
				resolve_assertion(scope, one);
		scope->count = count;
	}
}

void cal_resolve_passport(struct cal_session *session, struct cal_passport *passport)
{
	struct scope scope;

	scope.session = session;
	scope.passport = passport;
	scope.count = 0;
	for (size_t i = 0; i < passport->port_count; i++)
		take_slot(&scope, passport->ports[i].name);
	resolve_statements(&scope, passport->body);
}

void cal_resolve_value(struct cal_session *session, struct cal_node *value)
{
	struct scope scope = {.session = session,
			      .passport = &(struct cal_passport){.kind = CAL_SYNTHESIS}};

	resolve(&scope, value, IN_VALUE);
}
