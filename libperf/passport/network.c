/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "passport/network.h"

#include "passport/algebra.h"
#include "passport/print.h"

/* Of the evaluation of one configuration. */
struct flow {
	struct cal_network *network;
	const struct cal_setting *settings;
	struct cal_prediction *prediction;
	const struct cal_input *input;
	struct cal_visit **end;
	size_t last_asked; /* the rightmost stage so far */
};

static const char *const metric_names[] = {"Latency",	 "Throughput", "Loss",
					   "Complexity", "LatencyLow", "LatencyHigh"};

/* Without STAGES, it only counts them. */
static struct cal_part *expand(struct cal_network *network, const struct cal_node *node)
{
	struct cal_session *const session = network->world->session;
	const struct cal_passport *const named =
		node->kind == CAL_REFERENCE
			? cal_find_passport(network->world->program, CAL_BOX, node->value)
			: NULL;

	if (named && named->kind == CAL_NET)
		return expand(network, named->body);

	struct cal_part *const part = cal_allocate(session, 1, sizeof(*part)), **end = &part->first;

	part->kind = node->kind;
	part->stage = network->stage_count;
	if (named && network->stages) {
		struct cal_offer *const exact = cal_allocate(session, 1, sizeof(*exact));

		exact->variant = cal_name(session, "Exact");
		network->stages[part->stage] = (struct cal_stage){named, exact};
	}
	network->stage_count += named != NULL;
	for (const struct cal_node *inner = node->first; inner; inner = inner->next) {
		*end = expand(network, inner);
		end = &(*end)->next;
	}
	return part;
}

static void read_workload(struct cal_network *network)
{
	struct cal_session *const session = network->world->session;
	struct cal_scan scan = cal_start_scan(session, network->world->observations,
					      cal_name(session, "Input"), NULL);
	cal_ref total = cal_integer(session, 0);

	network->inputs = cal_allocate(session, scan.left[1], sizeof(*network->inputs));
	for (struct cal_fact fact; cal_next_fact(&scan, &fact);) {
		const cal_ref *const items = fact.term->items;

		session->place = fact.origin;
		if (fact.term->count != 4 || !cal_is_numeric(items[2]) ||
		    items[3]->kind != CAL_SET ||
		    mpq_sgn(cal_leading_coefficient(items[2])->number) < 0)
			cal_fail(session,
				 "%s is not (Input,id,weight,{properties}), with a weight of 0 or "
				 "more",
				 cal_brief(session, fact.term));
		network->inputs[network->input_count++] = (struct cal_input){
			items[1], items[2], cal_given_properties(session, items[3], fact.origin)};
		total = cal_add(session, total, items[2]);
	}
	if (network->input_count && total == cal_integer(session, 0))
		cal_fail(session, "the weights of the inputs sum to 0");
	for (struct cal_input *input = network->inputs;
	     input < network->inputs + network->input_count; input++)
		input->weight = input->weight == total ? cal_integer(session, 1)
						       : cal_divide(session, input->weight, total);
}

struct cal_network *cal_make_network(struct cal_world *world, const struct cal_passport *net)
{
	struct cal_network *const network = cal_allocate(world->session, 1, sizeof(*network));

	network->world = world;
	network->net = net;
	expand(network, net->body);
	network->stages =
		cal_allocate(world->session, network->stage_count, sizeof(*network->stages));
	network->stage_count = 0;
	network->root = expand(network, net->body);
	read_workload(network);
	return network;
}

static const struct cal_behaviour *ask_stage(struct flow *flow, size_t stage,
					     const struct cal_properties *item)
{
	const struct cal_setting *const setting = &flow->settings[stage];

	if (stage > flow->last_asked)
		flow->last_asked = stage;
	return cal_behave(flow->network->world, flow->network->stages[stage].box,
			  setting->offer->variant, setting->unit, item,
			  &flow->prediction->has_new_behaviour);
}

/*
 * The behaviour of the first box of PART that would get ITEM.  Of a choice, that is in the leftmost
 * BRANCH that accepts it, or else in the one whose guards got furthest.
 */
static const struct cal_behaviour *find_way(struct flow *flow, const struct cal_part *part,
					    const struct cal_properties *item,
					    const struct cal_part **branch)
{
	const struct cal_behaviour *best = NULL;
	const struct cal_part *ignored;

	if (part->kind == CAL_REFERENCE)
		return ask_stage(flow, part->stage, item);
	if (part->kind == CAL_CHAIN)
		return find_way(flow, part->first, item, &ignored);
	for (const struct cal_part *one = part->first; one && !(best && best->accepts);
	     one = one->next) {
		const struct cal_behaviour *const does = find_way(flow, one, item, &ignored);

		if (!best || does->accepts || does->progress > best->progress) {
			best = does;
			*branch = one;
		}
	}
	return best;
}

static const struct cal_conflict *check_offer(struct flow *flow, size_t index,
					      const struct cal_properties *item)
{
	const struct cal_stage *const stage = &flow->network->stages[index];
	const struct cal_setting *const setting = &flow->settings[index];

	if (setting->offer == stage->offers)
		return NULL;

	const struct cal_behaviour *const exact =
		cal_behave(flow->network->world, stage->box, stage->offers->variant, setting->unit,
			   item, &flow->prediction->has_new_behaviour);

	return cal_set_has(exact->terms.set, setting->offer->fact.term) ? NULL
									: setting->offer->absence;
}

/* Returns what comes out, or NULL after a conflict. */
static const struct cal_properties *pass_through(struct flow *flow, const struct cal_part *part,
						 const struct cal_properties *item)
{
	const struct cal_part *branch = part->first;

	if (part->kind == CAL_CHOICE) {
		find_way(flow, part, item, &branch);
		return pass_through(flow, branch, item);
	}
	for (; branch && item; branch = branch->next)
		item = pass_through(flow, branch, item);
	if (part->kind == CAL_CHAIN)
		return item;

	struct cal_visit *const visit =
		cal_allocate(flow->network->world->session, 1, sizeof(*visit));

	*visit = (struct cal_visit){part->stage, flow->input, item,
				    ask_stage(flow, part->stage, item), NULL};
	*flow->end = visit;
	flow->end = &visit->next;
	flow->prediction->conflict =
		visit->behaviour->conflict ?: check_offer(flow, part->stage, item);
	return flow->prediction->conflict ? NULL : &visit->behaviour->output;
}

/* Either may be unknown, and then so is the result. */
static cal_ref add_weighted(struct cal_session *session, cal_ref sum, cal_ref weight, cal_ref value)
{
	return sum && value ? cal_add(session, sum, cal_multiply(session, weight, value)) : NULL;
}

static void find_busiest(const struct cal_world *world, struct cal_prediction *prediction,
			 const cal_ref *loads)
{
	struct cal_session *const session = world->session;
	cal_ref most = NULL;

	for (size_t i = 0; i < world->unit_count; i++) {
		if (!loads[i])
			continue;
		if (!most || cal_compare_eventually(session, loads[i], most) > 0) {
			most = loads[i];
			prediction->busiest = &world->units[i];
		}
		prediction->period =
			cal_extreme(session, CAL_MAX, prediction->period ?: loads[i], loads[i]);
	}
	if (prediction->period && prediction->period != cal_integer(session, 0))
		prediction->metrics[CAL_THROUGHPUT] =
			cal_divide(session, cal_integer(session, 1), prediction->period);
}

static void add_up(const struct cal_world *world, const struct cal_setting *settings,
		   struct cal_prediction *prediction)
{
	struct cal_session *const session = world->session;
	const cal_ref zero = cal_integer(session, 0);
	cal_ref *const loads = cal_allocate(session, world->unit_count, sizeof(*loads));
	cal_ref *const metrics = prediction->metrics, path_loss = zero;

	metrics[CAL_LATENCY] = metrics[CAL_COMPLEXITY] = zero;
	metrics[CAL_LOW_LATENCY] = metrics[CAL_HIGH_LATENCY] = prediction->visits ? zero : NULL;
	for (const struct cal_visit *visit = prediction->visits; visit; visit = visit->next) {
		const struct cal_behaviour *const does = visit->behaviour;
		const cal_ref weight = visit->input->weight;
		cal_ref *const load = &loads[settings[visit->stage].unit - world->units];

		*load = add_weighted(session, *load ?: zero, weight, does->time);
		metrics[CAL_LATENCY] =
			add_weighted(session, metrics[CAL_LATENCY], weight, does->time);
		metrics[CAL_COMPLEXITY] =
			add_weighted(session, metrics[CAL_COMPLEXITY], weight, does->complexity);
		metrics[CAL_LOW_LATENCY] =
			add_weighted(session, metrics[CAL_LOW_LATENCY], weight, does->low_time);
		metrics[CAL_HIGH_LATENCY] =
			add_weighted(session, metrics[CAL_HIGH_LATENCY], weight, does->high_time);
		path_loss = cal_add(session, path_loss, does->loss);
		if (visit->next && visit->next->input == visit->input)
			continue;
		metrics[CAL_LOSS] =
			cal_extreme(session, CAL_MAX, metrics[CAL_LOSS] ?: path_loss, path_loss);
		path_loss = zero;
	}
	if (metrics[CAL_LATENCY])
		find_busiest(world, prediction, loads);
}

struct cal_prediction cal_predict(struct cal_network *network, const struct cal_setting *settings)
{
	struct cal_prediction prediction = {0};
	struct flow flow = {network, settings, &prediction, NULL, &prediction.visits, 0};

	for (size_t i = 0; i < network->input_count && !prediction.conflict; i++) {
		flow.input = &network->inputs[i];
		flow.last_asked = 0;
		pass_through(&flow, network->root, &flow.input->properties);
	}
	prediction.failed_stage = flow.last_asked;
	network->world->session->place = network->net->place;
	if (!prediction.conflict)
		add_up(network->world, settings, &prediction);
	return prediction;
}

/* Those that are known, or with UNKNOWN, those that are not. */
static void assert_results(struct cal_network *network, const struct cal_setting *settings,
			   const struct cal_prediction *prediction, cal_ref unknown)
{
	struct cal_session *const session = network->world->session;
	struct cal_relation *const observations = cal_role_relation(network->world, "observation");
	struct cal_fact fact = {.origin = network->net->place};

	for (enum cal_metric metric = 0; metric < CAL_METRIC_COUNT; metric++) {
		if (!prediction->metrics[metric] == !unknown ||
		    (unknown && metric >= CAL_LOW_LATENCY))
			continue;
		fact.term =
			CAL_TUPLE_OF(session, "Predicted", cal_name(session, metric_names[metric]),
				     unknown ?: prediction->metrics[metric]);
		cal_assert(session, observations, fact);
	}
	for (const struct cal_visit *visit = prediction->visits; visit; visit = visit->next) {
		const struct cal_setting *const setting = &settings[visit->stage];

		if (!visit->behaviour->time == !unknown)
			continue;
		fact.term = CAL_TUPLE_OF(session, "Stage", network->stages[visit->stage].box->name,
					 setting->offer->variant, setting->unit->name,
					 visit->input->id, unknown ?: visit->behaviour->time);
		cal_assert(session, observations, fact);
	}
}

void cal_publish(struct cal_network *network, const struct cal_setting *settings,
		 const struct cal_prediction *prediction)
{
	cal_begin_layer(network->world);
	assert_results(network, settings, prediction, NULL);
	cal_run_dependants(network->world);
}

void cal_publish_unknowns(struct cal_network *network, const struct cal_setting *settings,
			  const struct cal_prediction *prediction)
{
	assert_results(network, settings, prediction, cal_name(network->world->session, "unknown"));
}
