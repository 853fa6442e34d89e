/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "passport/planner.h"

#include <string.h>

#include "base/array.h"
#include "passport/algebra.h"
#include "passport/cases.h"
#include "passport/history.h"
#include "passport/print.h"

/* Up to here, what boxes did in one configuration is kept for the next. */
#define MOST_KEPT_BYTES ((size_t)256 << 20)

/* One that is merely discarded still shows a search the way. */
enum standing {
	SURVIVES,
	DISCARDED,
	UNRANKED,
	CONFLICTS,
};

struct score {
	enum standing standing;
	cal_ref figures[3]; /* the objective, the loss and the latency; NULL is worst */
};

struct search {
	struct cal_network *network;
	const struct cal_options *options;
	enum cal_goal goal;
	cal_ref bound;
	bool has_history;
	size_t *choices, *best_choices;
	struct cal_setting *settings;
	struct score best;
	struct cal_plan plan;
	size_t conflict_stage;
	bool must_keep; /* something that outlasts this configuration was made in it */
};

static void count_reason(struct search *search, cal_ref why, uint64_t count)
{
	struct cal_session *const session = search->network->world->session;
	void **const note = cal_note(session, "a reason", why);

	if (!*note) {
		struct cal_reason *const reason = cal_allocate(session, 1, sizeof(*reason));

		*reason = (struct cal_reason){why, 0, search->plan.reasons};
		*note = search->plan.reasons = reason;
		search->must_keep = true;
	}
	((struct cal_reason *)*note)->count += count;
}

static struct score discard(struct search *search, struct score score, enum standing standing,
			    const char *why)
{
	count_reason(search, cal_name(search->network->world->session, why), 1);
	score.standing = standing;
	return score;
}

/* The one that comes latest in the flow is the one that no placement mends. */
static struct score note_conflict(struct search *search, const struct cal_conflict *conflict,
				  size_t stage, uint64_t count)
{
	if (!search->plan.conflict || stage > search->conflict_stage) {
		search->plan.conflict = conflict;
		search->conflict_stage = stage;
		search->must_keep = true;
	}
	count_reason(search,
		     cal_name(search->network->world->session, cal_conflict_names[conflict->kind]),
		     count);
	return (struct score){.standing = CONFLICTS};
}

static void need_numbers(struct search *search, const struct score *score)
{
	struct cal_session *const session = search->network->world->session;

	session->place = search->network->net->place;
	for (size_t i = 0; i < ARRAY_SIZE(score->figures); i++) {
		const cal_ref figure = score->figures[i];

		if (figure && !cal_is_numeric(figure))
			cal_fail(session, "type mismatch: the Objective %s is not a number",
				 cal_brief(session, figure));
		if (figure && search->bound && figure->kind != CAL_NUMBER)
			cal_fail(session,
				 "planning needs bound sizes, and meets %s; bind its unknowns with "
				 "--set",
				 cal_brief(session, figure));
	}
}

static struct score judge(struct search *search, const struct cal_prediction *prediction)
{
	struct cal_world *const world = search->network->world;
	struct cal_session *const session = world->session;
	struct cal_relation *observations = world->observations;
	const cal_ref latency = prediction->metrics[CAL_LATENCY],
		      loss = prediction->metrics[CAL_LOSS];
	struct score score = {SURVIVES,
			      {search->goal == CAL_MOST_THROUGHPUT ? prediction->period : latency,
			       loss, latency}};

	if (world->schedule.dependent) {
		cal_publish(search->network, search->settings, prediction);
		observations = cal_role_relation(world, "observation");
	}
	if (session->now.conflicts)
		return note_conflict(search, session->now.conflicts, search->network->stage_count,
				     1);
	if (search->goal == CAL_LEAST_OBJECTIVE) {
		const cal_ref objective = cal_look_up(session, observations, "Objective", 1, NULL);

		score.figures[0] = objective ? objective->items[1] : NULL;
	}
	need_numbers(search, &score);

	struct cal_scan rejects =
		cal_start_scan(session, observations, cal_name(session, "Reject"), NULL);

	if (search->bound && mpq_cmp(loss->number, search->bound->number) > 0)
		return discard(search, score, DISCARDED, "over the loss bound");
	for (struct cal_fact fact; cal_next_fact(&rejects, &fact); score.standing = DISCARDED)
		count_reason(search, fact.term, 1);
	if (score.standing == DISCARDED)
		return score;
	if (!score.figures[0] && search->goal != CAL_ANY_GOAL)
		return discard(search, score, UNRANKED,
			       search->goal == CAL_LEAST_OBJECTIVE ? "without an Objective"
								   : "without a Time");
	if (search->has_history) {
		const cal_ref combination = cal_combination(search->network, search->settings);

		if (combination->items[2]->count &&
		    cal_is_excluded(world, combination, search->bound))
			return discard(search, score, DISCARDED, "over the loss bound in a run");
	}
	return score;
}

static bool is_better(struct cal_session *session, const struct score *a, const struct score *b)
{
	if (a->standing != b->standing)
		return a->standing < b->standing;
	for (size_t i = 0; i < ARRAY_SIZE(a->figures); i++) {
		const cal_ref ours = a->figures[i], theirs = b->figures[i];
		const int order = ours && theirs ? cal_compare_eventually(session, ours, theirs)
						 : !ours - !theirs;

		if (order)
			return order < 0;
	}
	return false;
}

/* How many configurations share the settings up to STAGE and come no earlier; at most a great many.
 */
static uint64_t count_alike(const struct search *search, size_t stage)
{
	uint64_t count = 1, unit = 1;

	for (size_t i = search->network->stage_count - 1; i > stage && unit <= UINT32_MAX; i--) {
		count += unit * (search->options[i].count - 1 - search->choices[i]);
		unit *= search->options[i].count;
	}
	return count;
}

/* Returns the last stage whose setting had a part in the result. */
static size_t try_choices(struct search *search)
{
	struct cal_network *const network = search->network;
	struct cal_session *const session = network->world->session;
	const struct cal_mark start = session->now;
	const size_t assumptions = session->cases ? session->cases->count : 0;
	for (size_t i = 0; i < network->stage_count; i++)
		search->settings[i] = search->options[i].settings[search->choices[i]];
	search->must_keep = false;

	const struct cal_prediction prediction = cal_predict(network, search->settings);
	const uint64_t count = prediction.conflict && !search->plan.is_heuristic
				       ? count_alike(search, prediction.failed_stage)
				       : 1;
	const struct score score =
		prediction.conflict
			? note_conflict(search, prediction.conflict, prediction.failed_stage, count)
			: judge(search, &prediction);

	search->plan.tried += count;
	search->must_keep |= session->cases && session->cases->count > assumptions;
	if (is_better(session, &score, &search->best)) {
		search->best = score;
		search->must_keep = true;
		memcpy(search->best_choices, search->choices,
		       network->stage_count * sizeof(size_t));
	}
	if (search->must_keep || (prediction.has_new_behaviour && session->bytes < MOST_KEPT_BYTES))
		cal_release_relations(session, &start);
	else
		cal_release(session, &start);
	return prediction.conflict ? prediction.failed_stage : network->stage_count - 1;
}

/* To the next configuration that differs at STAGE or before it; false if there is none. */
static bool advance(struct search *search, size_t stage)
{
	for (size_t i = search->network->stage_count; i--;) {
		if (i <= stage && ++search->choices[i] < search->options[i].count)
			return true;
		search->choices[i] = 0;
	}
	return false;
}

/* Returns whether it found one that is better. */
static bool try_single_changes(struct search *search)
{
	const size_t size = search->network->stage_count * sizeof(size_t);

	memcpy(search->choices, search->best_choices, size);
	for (size_t stage = 0; stage < search->network->stage_count; stage++) {
		const size_t present = search->choices[stage];

		for (size_t choice = 0; choice < search->options[stage].count; choice++) {
			search->choices[stage] = choice;
			if (choice != present)
				try_choices(search);
		}
		search->choices[stage] = present;
	}
	return memcmp(search->choices, search->best_choices, size);
}

struct cal_plan cal_make_plan(struct cal_network *network, const struct cal_options *options,
			      enum cal_goal goal, cal_ref bound, uint64_t most)
{
	struct cal_world *const world = network->world;
	const size_t stages = network->stage_count;
	struct search search = {
		.network = network,
		.options = options,
		.goal = goal,
		.bound = bound,
		.has_history = bound && cal_look_up(world->session, world->observations, "Measured",
						    3, NULL),
		.choices = cal_allocate(world->session, stages, sizeof(size_t)),
		.best_choices = cal_allocate(world->session, stages, sizeof(size_t)),
		.settings = cal_allocate(world->session, stages, sizeof(struct cal_setting)),
		.best.standing = CONFLICTS,
	};
	uint64_t count = 1;

	for (size_t i = 0; i < stages && count <= most; i++)
		count *= options[i].count;
	search.plan.is_heuristic = count > most;

	/* A heuristic search starts from the first configuration without a conflict. */
	while (advance(&search, try_choices(&search)))
		if (search.plan.is_heuristic &&
		    (search.best.standing != CONFLICTS || search.plan.tried >= most))
			break;
	if (search.best.standing == CONFLICTS)
		return search.plan;
	while (search.plan.is_heuristic && try_single_changes(&search))
		;
	for (size_t i = 0; i < stages; i++)
		search.settings[i] = options[i].settings[search.best_choices[i]];
	search.plan.settings = search.settings;
	search.plan.survives = search.best.standing == SURVIVES;
	return search.plan;
}
