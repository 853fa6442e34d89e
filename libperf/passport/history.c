/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "passport/history.h"

#include <stdlib.h>

#include "passport/algebra.h"
#include "passport/print.h"

#define LEAST_RUNS 3

/* The positions in (Done,c,r,p,r',t0,t1), and likewise in (Failed,c,r,p,t0,t1). */
enum {
	COMPONENT = 1,
	INPUT,
	LOCATION,
	FAILED_START,
	DONE_START,
	DONE_FINISH,
};

struct run {
	cal_ref ratio;
	struct run *next;
};

/* The runs of one component on one unit. */
struct group {
	const struct cal_passport *box;
	cal_ref variant;
	const struct cal_unit *unit;
	struct run *runs;
	size_t count;
	struct group *next;
};

/* Whether an observation of that LABEL starts with these KEYS, of which the third may be NULL. */
static bool is_observed(struct cal_world *world, const char *label, cal_ref first, cal_ref second,
			cal_ref third)
{
	const cal_ref keys[CAL_INDEXED_POSITIONS] = {first, second, third};
	struct cal_scan scan = cal_start_scan(world->session, world->observations,
					      cal_name(world->session, label), keys);

	for (struct cal_fact fact; cal_next_fact(&scan, &fact); cal_count_attempt(world->session))
		if (fact.term->count > 3 && fact.term->items[1] == first &&
		    fact.term->items[2] == second && (!third || fact.term->items[3] == third))
			return true;
	return false;
}

bool cal_is_withdrawn(struct cal_world *world, cal_ref box, cal_ref variant)
{
	struct cal_session *const session = world->session;
	const cal_ref build = CAL_TUPLE_OF(session, "Build", box, variant);
	const cal_ref exact = CAL_TUPLE_OF(session, "Build", box, cal_name(session, "Exact"));
	struct cal_query failures = cal_query(session, world->observations, "Failed", 5, build);

	for (struct cal_fact fact; build != exact && cal_next_answer(&failures, &fact);) {
		const cal_ref *const items = fact.term->items;

		if (is_observed(world, "Done", exact, items[INPUT], NULL) &&
		    !is_observed(world, "SchedulerFault", build, items[INPUT], items[FAILED_START]))
			return true;
	}
	return false;
}

cal_ref cal_combination(const struct cal_network *network, const struct cal_setting *settings)
{
	struct cal_session *const session = network->world->session;
	const size_t from = session->height;

	for (size_t i = 0; i < network->stage_count; i++)
		if (settings[i].offer->perforations)
			cal_push(session,
				 CAL_TUPLE_OF(session, "Build", network->stages[i].box->name,
					      settings[i].offer->variant));

	const cal_ref builds = cal_finish(session, CAL_SET, from);

	return CAL_TUPLE_OF(session, "Pipeline", network->net->name, builds);
}

bool cal_is_excluded(struct cal_world *world, cal_ref combination, cal_ref bound)
{
	struct cal_query losses =
		cal_query(world->session, world->observations, "Measured", 3, combination);

	for (struct cal_fact fact; cal_next_answer(&losses, &fact);)
		if (fact.term->items[3]->kind != CAL_NUMBER ||
		    mpq_cmp(fact.term->items[3]->number, bound->number) > 0)
			return true;
	return false;
}

cal_ref cal_item(struct cal_session *session, const struct cal_input *input)
{
	return CAL_TUPLE_OF(session, "Item", input->id, input->properties.set);
}

bool cal_is_verified(const struct cal_network *network, cal_ref combination)
{
	for (size_t i = 0; i < network->input_count; i++)
		if (!is_observed(network->world, "Measured", combination,
				 cal_item(network->world->session, &network->inputs[i]), NULL))
			return false;
	return true;
}

/* COMPONENT is (Build,box,variant), or a box's name.  NULL if the passports lack either. */
static struct group *group_for(struct cal_world *world, cal_ref component, cal_ref location,
			       struct group ***end)
{
	struct cal_session *const session = world->session;
	const bool is_build = cal_is_tuple(component, "Build", 2);
	const struct group wanted = {
		.box = cal_find_passport(world->program, CAL_BOX,
					 is_build ? component->items[1] : component),
		.variant = is_build ? component->items[2] : cal_name(session, "Exact"),
		.unit = cal_find_unit(world, location),
	};

	if (!wanted.box || wanted.box->kind != CAL_BOX || !wanted.unit ||
	    wanted.variant->kind != CAL_NAME)
		return NULL;

	void **const note =
		cal_note(session, "a group", wanted.box->name, wanted.variant, location);

	if (!*note) {
		struct group *const group = cal_allocate(session, 1, sizeof(*group));

		*group = wanted;
		*note = **end = group;
		*end = &group->next;
	}
	return *note;
}

/* NULL unless it is a number above 0. */
static cal_ref predicted_time(struct cal_world *world, const struct group *group,
			      const struct cal_unit *unit, const struct cal_properties *input)
{
	const struct cal_behaviour *const does =
		cal_behave(world, group->box, group->variant, unit, input, NULL);

	return !does->conflict && does->time && does->time->kind == CAL_NUMBER &&
			       mpq_sgn(does->time->number)
		       ? does->time
		       : NULL;
}

static void put_group_name(FILE *out, const char *kind, const struct group *group)
{
	fprintf(out, "%s\t%s\t%s\t%s", kind, group->box->name->text, group->variant->text,
		group->unit->name->text);
}

static void put_point(FILE *out, struct cal_world *world, const struct group *group,
		      const struct cal_properties *input)
{
	const cal_ref plain = predicted_time(world, group, &world->plain, input);

	for (size_t i = 0; plain && i < input->set->count; i++) {
		const cal_ref term = input->set->items[i];

		if (!cal_is_tuple(term, "Size", 2) ||
		    term->items[1] != cal_integer(world->session, 0) ||
		    term->items[2]->kind != CAL_NUMBER)
			continue;
		put_group_name(out, "point", group);
		fprintf(out, "\t%.15g\t%.9g\n", mpq_get_d(term->items[2]->number),
			mpq_get_d(plain->number) * mpq_get_d(group->runs->ratio->number));
	}
}

static void add_run(FILE *out, struct cal_world *world, struct group *group,
		    const struct cal_fact *done)
{
	struct cal_session *const session = world->session;
	const cal_ref *const items = done->term->items;
	const cal_ref data = cal_look_up(session, world->observations, "Data", 2, items[INPUT]);

	if (!data || data->items[2]->kind != CAL_SET)
		return;

	const struct cal_properties input =
		cal_given_properties(session, data->items[2], done->origin);
	const cal_ref predicted = predicted_time(world, group, group->unit, &input);

	session->place = done->origin;

	const cal_ref observed = cal_subtract(session, items[DONE_FINISH], items[DONE_START]);

	if (!predicted || observed->kind != CAL_NUMBER)
		return;

	struct run *const run = cal_allocate(session, 1, sizeof(*run));

	*run = (struct run){cal_divide(session, observed, predicted), group->runs};
	group->runs = run;
	group->count++;
	put_point(out, world, group, &input);
}

static int compare_numbers(const void *a, const void *b)
{
	return mpq_cmp((*(const cal_ref *)a)->number, (*(const cal_ref *)b)->number);
}

static cal_ref median_ratio(struct cal_session *session, const struct group *group)
{
	cal_ref *const ratios = cal_allocate(session, group->count, sizeof(*ratios));
	size_t count = 0;

	for (const struct run *run = group->runs; run; run = run->next)
		ratios[count++] = run->ratio;
	qsort(ratios, count, sizeof(*ratios), compare_numbers);
	return cal_divide(session, cal_add(session, ratios[(count - 1) / 2], ratios[count / 2]),
			  cal_integer(session, 2));
}

static void put_group(FILE *out, struct cal_session *session, const struct group *group)
{
	const mpq_srcptr median = median_ratio(session, group)->number;
	const bool is_stale = mpq_cmp_ui(median, 4, 5) < 0 || mpq_cmp_ui(median, 5, 4) > 0;

	put_group_name(out, "group", group);
	fprintf(out, "\t%zu\t%.6g\t%s\t%s\t%s\n", group->count, mpq_get_d(median),
		group->count < LEAST_RUNS ? "few"
		: is_stale		  ? "stale"
					  : "fresh",
		group->box->place.file, group->unit->place.file ?: "-");
}

static void put_withdrawals(FILE *out, struct cal_world *world)
{
	struct cal_query failures =
		cal_query(world->session, world->observations, "Failed", 5, NULL);

	for (struct cal_fact fact; cal_next_answer(&failures, &fact);) {
		const cal_ref build = fact.term->items[COMPONENT];
		void **const is_judged = cal_note(world->session, "is judged", build);

		if (!*is_judged && cal_is_tuple(build, "Build", 2) &&
		    build->items[1]->kind == CAL_NAME && build->items[2]->kind == CAL_NAME &&
		    cal_is_withdrawn(world, build->items[1], build->items[2]))
			fprintf(out, "withdrawn\t%s\t%s\n", build->items[1]->text,
				build->items[2]->text);
		*is_judged = world;
	}
}

void cal_report_staleness(struct cal_world *world, FILE *out)
{
	struct cal_session *const session = world->session;
	struct cal_query runs = cal_query(session, world->observations, "Done", 6, NULL);
	const struct cal_mark start = session->now;
	struct group *groups = NULL, **end = &groups;

	for (struct cal_fact fact; cal_next_answer(&runs, &fact);
	     cal_release_relations(session, &start)) {
		struct group *const group = group_for(world, fact.term->items[COMPONENT],
						      fact.term->items[LOCATION], &end);

		if (group)
			add_run(out, world, group, &fact);
	}
	for (const struct group *group = groups; group; group = group->next)
		if (group->count)
			put_group(out, session, group);
	put_withdrawals(out, world);
}
