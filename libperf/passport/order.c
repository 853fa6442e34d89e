/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Statements depend on each other through a vertex for each label of each role, which keeps the
 * graph linear in the text.  Tarjan's method gives its components, each after all that it needs.
 */
#include "passport/order.h"

struct edge {
	struct vertex *needed;
	const struct cal_node *strict; /* what must see it complete, or NULL */
	struct edge *next;
};

struct vertex {
	struct cal_step step; /* empty for a label, and for the network */
	struct edge *edges, *last_edge, *unvisited;
	struct vertex *next, *caller, *below; /* in the text, in the search, and on its stack */
	struct vertex *root;		      /* of its component, once that is complete */
	size_t number, lowest;
	bool follows_network;
};

struct graph {
	struct cal_session *session;
	const struct cal_passport *passport; /* that is being added */
	struct vertex *current, *network, *stack;
	size_t visited;
	struct cal_group **ends[2];
	struct cal_schedule schedule;
};

static void add_edge(struct graph *graph, struct vertex *from, struct vertex *needed,
		     const struct cal_node *strict)
{
	struct edge *const edge = cal_allocate(graph->session, 1, sizeof(*edge));

	*edge = (struct edge){needed, strict, NULL};
	*(from->edges ? &from->last_edge->next : &from->edges) = edge;
	from->last_edge = edge;
}

static struct vertex *new_vertex(struct graph *graph)
{
	return cal_allocate(graph->session, 1, sizeof(struct vertex));
}

/* A role has two more: the first stands for reading every label, and the second for writing it. */
static struct vertex *whole_role(struct graph *graph, cal_ref role)
{
	void **const note = cal_note(graph->session, "a whole role", role);

	if (!*note) {
		struct vertex *const pair = cal_allocate(graph->session, 2, sizeof(*pair));

		add_edge(graph, pair, pair + 1, NULL);
		*note = pair;
	}
	return *note;
}

static struct vertex *label_vertex(struct graph *graph, cal_ref role, cal_ref label)
{
	void **const note = cal_note(graph->session, "a label", role, label);

	if (!*note) {
		*note = new_vertex(graph);
		add_edge(graph, whole_role(graph, role), *note, NULL);
		add_edge(graph, *note, whole_role(graph, role) + 1, NULL);
	}
	return *note;
}

static cal_ref label_of(const struct cal_node *tuple)
{
	return tuple->kind == CAL_TUPLE_FORM ? tuple->value : NULL;
}

static bool is_union(const struct cal_node *node)
{
	return node->kind == CAL_FOLD && node->first->next->joiner == CAL_UNION;
}

static void note_value(struct graph *graph, const struct cal_node *value);

/* Of the tuples in SET with that LABEL, or of all. */
static void note_read(struct graph *graph, const struct cal_node *set, cal_ref label,
		      const struct cal_node *strict)
{
	if (is_union(set)) {
		for (const struct cal_node *part = set->first; part; part = part->next)
			note_read(graph, part, label, strict);
	} else if (set->kind == CAL_PORT_VARIABLE) {
		const cal_ref role = graph->passport->ports[set->slot].role;

		add_edge(graph, graph->current,
			 label ? label_vertex(graph, role, label) : whole_role(graph, role),
			 strict);
	} else {
		note_value(graph, set);
	}
}

/* Where a set is not a port, it is read just once, however many labels are asked of it. */
static void note_subset_test(struct graph *graph, const struct cal_node *test)
{
	if (test->first->kind != CAL_SET_FORM || test->second->kind != CAL_PORT_VARIABLE)
		note_read(graph, test->second, NULL, test);
	else
		for (const struct cal_node *tuple = test->first->first; tuple; tuple = tuple->next)
			note_read(graph, test->second, tuple->value, test);
}

static void note_test(struct graph *graph, const struct cal_node *test,
		      const struct cal_node *strict)
{
	note_value(graph, test->first);
	if (test->kind == CAL_IN)
		note_read(graph, test->second, label_of(test->first), strict);
	else if (test->kind == CAL_REDUCTION)
		note_read(graph, test->second, test->first->first->next->value, test);
	else if (test->kind == CAL_SUBSET)
		note_subset_test(graph, test);
	else
		note_value(graph, test->second);
}

static void note_value(struct graph *graph, const struct cal_node *value)
{
	if (value->kind == CAL_PORT_VARIABLE)
		note_read(graph, value, NULL, value);
	for (const struct cal_node *part = value->first; part; part = part->next)
		if (value->kind == CAL_COMPREHENSION)
			note_test(graph, part, value);
		else
			note_value(graph, part);
}

static void note_write(struct graph *graph, cal_ref role, cal_ref label)
{
	add_edge(graph, label ? label_vertex(graph, role, label) : whole_role(graph, role) + 1,
		 graph->current, NULL);
	graph->schedule.writes_objective |=
		label && cal_is_name(label, "Objective") && cal_is_name(role, "observation");
}

static void note_written_set(struct graph *graph, cal_ref role, const struct cal_node *set)
{
	if (set->kind == CAL_SET_FORM)
		for (const struct cal_node *tuple = set->first; tuple; tuple = tuple->next)
			note_write(graph, role, tuple->value);
	else if (is_union(set))
		for (const struct cal_node *part = set->first; part; part = part->next)
			note_written_set(graph, role, part);
	else
		note_write(graph, role,
			   set->kind == CAL_COMPREHENSION ? set->first->first->value : NULL);
}

static void note_assertion(struct graph *graph, const struct cal_node *assertion)
{
	if (assertion->kind == CAL_COMPARISON || assertion->second->kind != CAL_PORT_VARIABLE) {
		note_test(graph, assertion, assertion);
		return;
	}

	const cal_ref role = graph->passport->ports[assertion->second->slot].role;

	note_read(graph, assertion->first, NULL, NULL);
	if (assertion->kind == CAL_IN)
		note_write(graph, role, label_of(assertion->first));
	else
		note_written_set(graph, role, assertion->first);
}

static void note_statement(struct graph *graph, const struct cal_node *statement)
{
	for (const struct cal_node *guard = statement->first; guard; guard = guard->next)
		note_test(graph, guard, NULL);
	for (const struct cal_node *part = statement->second; part; part = part->next)
		(statement->kind == CAL_PROVIDED ? note_statement : note_assertion)(graph, part);
}

static void add_network(struct graph *graph, const struct cal_passport *net)
{
	struct cal_session *const session = graph->session;
	const cal_ref role = cal_name(session, "observation");

	graph->network = graph->current = new_vertex(graph);
	add_edge(graph, graph->network, label_vertex(graph, role, cal_name(session, "Input")),
		 net->body);
	note_write(graph, role, cal_name(session, "Predicted"));
	note_write(graph, role, cal_name(session, "Stage"));
}

static _Noreturn void refuse_cycle(const struct graph *graph, const struct vertex *reader,
				   const struct cal_node *strict)
{
	const char *const what = reader == graph->network	     ? "the network"
				 : strict->kind == CAL_COMPREHENSION ? "a comprehension"
				 : strict->kind == CAL_SUBSET	     ? "a subset test"
				 : strict->kind == CAL_REDUCTION     ? "a CALReduce"
								     : "a whole port as a value";

	cal_fail_at(graph->session, strict->place,
		    "a cycle goes through %s: what it reads depends on what it leads to", what);
}

/* Returns how many statements the component from ROOT to the top of the stack has. */
static size_t check_component(const struct graph *graph, struct vertex *root)
{
	size_t count = 0;

	for (struct vertex *member = graph->stack; member != root->below; member = member->below)
		member->root = root;
	for (const struct vertex *member = graph->stack; member != root->below;
	     member = member->below) {
		count += member->step.statement != NULL;
		root->follows_network |= member == graph->network;
		for (const struct edge *edge = member->edges; edge; edge = edge->next) {
			if (edge->strict && edge->needed->root == root)
				refuse_cycle(graph, member, edge->strict);
			root->follows_network |= edge->needed->root->follows_network;
		}
	}
	return count;
}

static void close_component(struct graph *graph, struct vertex *root)
{
	const size_t count = check_component(graph, root);

	if (count) {
		struct cal_group *const group = cal_allocate(graph->session, 1, sizeof(*group));

		group->steps = cal_allocate(graph->session, count, sizeof(*group->steps));
		group->repeats = graph->stack != root;
		for (const struct vertex *member = graph->stack; member != root->below;
		     member = member->below)
			if (member->step.statement)
				group->steps[group->count++] = member->step;
		*graph->ends[root->follows_network] = group;
		graph->ends[root->follows_network] = &group->next;
	}
	graph->stack = root->below;
}

static struct vertex *enter(struct graph *graph, struct vertex *vertex, struct vertex *caller)
{
	vertex->number = vertex->lowest = ++graph->visited;
	vertex->unvisited = vertex->edges;
	vertex->caller = caller;
	vertex->below = graph->stack;
	return graph->stack = vertex;
}

/* Without recursion, since a chain of statements may be as long as the file. */
static void search_from(struct graph *graph, struct vertex *start)
{
	for (struct vertex *at = enter(graph, start, NULL); at;) {
		struct vertex *const needed = at->unvisited ? at->unvisited->needed : NULL;

		if (!needed) {
			if (at->lowest == at->number)
				close_component(graph, at);
			at = at->caller;
		} else if (!needed->number) {
			at = enter(graph, needed, at);
		} else {
			if (!needed->root && needed->lowest < at->lowest)
				at->lowest = needed->lowest;
			at->unvisited = at->unvisited->next;
		}
	}
}

struct cal_schedule cal_order_statements(const struct cal_program *program,
					 const struct cal_passport *net)
{
	struct graph graph = {.session = program->session};
	struct vertex *first = NULL, **end = &first;

	graph.ends[false] = &graph.schedule.independent;
	graph.ends[true] = &graph.schedule.dependent;
	if (net)
		add_network(&graph, net);
	for (graph.passport = program->first; graph.passport;
	     graph.passport = graph.passport->next) {
		if (graph.passport->kind != CAL_SYNTHESIS)
			continue;
		for (const struct cal_node *statement = graph.passport->body; statement;
		     statement = statement->next) {
			*end = graph.current = new_vertex(&graph);
			end = &graph.current->next;
			graph.current->step = (struct cal_step){graph.passport, statement};
			note_statement(&graph, statement);
		}
	}
	for (struct vertex *vertex = first; vertex; vertex = vertex->next)
		if (!vertex->number)
			search_from(&graph, vertex);
	return graph.schedule;
}
