/* SPDX-License-Identifier: GPL-3.0-or-later */
/* "plan": chooses, and prints the result. */
#include <math.h>
#include <string.h>

#include "passport/algebra.h"
#include "passport/history.h"
#include "passport/print.h"
#include "passport/report.h"

#define MOST_REASONS 20

static void report_infeasible(FILE *errors, const struct cal_network *network,
			      const struct cal_plan *plan)
{
	unsigned shown = 0;

	cal_put_conflicts(errors, plan->conflict);
	cal_put_place(errors, network->net->place);
	fprintf(errors, "infeasible: no configuration of %s survives, of %llu%s\n",
		network->net->name->text, (unsigned long long)plan->tried,
		plan->is_heuristic ? " that a heuristic tried" : "");
	for (const struct cal_reason *reason = plan->reasons; reason; reason = reason->next) {
		if (shown++ == MOST_REASONS) {
			fputs("  and further reasons\n", errors);
			break;
		}
		fprintf(errors, "  %llu ", (unsigned long long)reason->count);
		cal_put_brief(errors, reason->why);
		fputc('\n', errors);
	}
}

static void put_metric(const struct cal_result *result, const char *name, enum cal_metric metric)
{
	fprintf(result->out, "%s\t", name);
	cal_put(result->out, result->prediction.metrics[metric]
				     ?: cal_name(result->network->world->session, "unknown"));
	fputc('\n', result->out);
}

static void put_tsv(const struct cal_result *result)
{
	put_metric(result, "latency", CAL_LATENCY);
	put_metric(result, "throughput", CAL_THROUGHPUT);
	put_metric(result, "loss", CAL_LOSS);
	for (size_t i = 0; i < result->network->stage_count; i++)
		fprintf(result->out, "stage\t%s\t%s\t%s\n",
			result->network->stages[i].box->name->text,
			result->plan.settings[i].offer->variant->text,
			result->plan.settings[i].unit->name->text);
	if (result->prediction.metrics[CAL_LOW_LATENCY]) {
		put_metric(result, "latency_low", CAL_LOW_LATENCY);
		put_metric(result, "latency_high", CAL_HIGH_LATENCY);
	}
	if (result->plan.is_heuristic)
		fputs("# heuristic\n", result->out);
}

void cal_put_decimal(FILE *out, cal_ref value, double factor, const char *unit)
{
	const double number =
		value && value->kind == CAL_NUMBER ? mpq_get_d(value->number) * factor : NAN;

	if (isnan(number))
		fputs("unknown", out);
	else
		fprintf(out, fabs(number) < 1e6 ? "%.6g%s" : "%.0f%s", number, unit);
}

/* The (LoopTime,loop,ms) with the most time, or NULL. */
static cal_ref hottest_loop(cal_ref terms)
{
	cal_ref hottest = NULL;

	for (size_t i = 0; i < terms->count; i++) {
		const cal_ref term = terms->items[i];

		if (cal_is_tuple(term, "LoopTime", 2) && term->items[2]->kind == CAL_NUMBER &&
		    (!hottest || mpq_cmp(term->items[2]->number, hottest->items[2]->number) > 0))
			hottest = term;
	}
	return hottest;
}

/* Nothing if there is none.  Three digits are more than such figures have. */
static void put_range(FILE *out, cal_ref low, cal_ref high)
{
	if (!low || low->kind != CAL_NUMBER || high->kind != CAL_NUMBER)
		return;
	fprintf(out, mpq_get_d(low->number) < 100 ? " (%.3g to " : " (%.0f to ",
		mpq_get_d(low->number));
	fprintf(out, mpq_get_d(high->number) < 100 ? "%.3g)" : "%.0f)", mpq_get_d(high->number));
}

static void add_time(struct cal_session *session, cal_ref *sum, const struct cal_visit *visit,
		     cal_ref time)
{
	*sum = cal_add(session, *sum ?: cal_integer(session, 0),
		       cal_multiply(session, visit->input->weight, time));
}

struct stage_total {
	cal_ref time, low_time, high_time, loss;
	bool lacks_range;
	const struct cal_visit *longest;
};

static struct stage_total *add_up_stages(const struct cal_result *result)
{
	struct cal_session *const session = result->network->world->session;
	struct stage_total *const totals =
		cal_allocate(session, result->network->stage_count, sizeof(*totals));

	for (const struct cal_visit *visit = result->prediction.visits; visit;
	     visit = visit->next) {
		struct stage_total *const total = &totals[visit->stage];
		const struct cal_behaviour *const does = visit->behaviour;

		total->loss = cal_extreme(session, CAL_MAX, total->loss ?: does->loss, does->loss);
		if (!does->time)
			continue;
		add_time(session, &total->time, visit, does->time);
		total->lacks_range |= !does->low_time;
		if (does->low_time) {
			add_time(session, &total->low_time, visit, does->low_time);
			add_time(session, &total->high_time, visit, does->high_time);
		}
		if (!total->longest || cal_compare_eventually(session, does->time,
							      total->longest->behaviour->time) > 0)
			total->longest = visit;
	}
	return totals;
}

static void put_stage(const struct cal_result *result, size_t index,
		      const struct stage_total *total)
{
	const struct cal_setting *const setting = &result->plan.settings[index];
	const cal_ref loop =
		total->longest ? hottest_loop(total->longest->behaviour->terms.set) : NULL;
	FILE *const out = result->out;

	fprintf(out, "  %s: %s on %s, ", result->network->stages[index].box->name->text,
		setting->offer->variant->text, setting->unit->name->text);
	if (!total->loss) {
		fputs("which no input reaches\n", out);
		return;
	}
	cal_put_decimal(out, total->time, 1, " ms");
	if (!total->lacks_range)
		put_range(out, total->low_time, total->high_time);
	fputs(", loss ", out);
	cal_put_decimal(out, total->loss, 1, "");
	if (loop) {
		fputs("; unperforated, its hottest loop is ", out);
		cal_put_brief(out, loop->items[1]);
	}
	fputc('\n', out);
}

static void put_text(const struct cal_result *result)
{
	const cal_ref *const metrics = result->prediction.metrics;
	const struct stage_total *const totals = add_up_stages(result);
	FILE *const out = result->out;

	fprintf(out, "%s for %s%s\n\n", result->request->is_what_if ? "What-if" : "Plan",
		result->network->net->name->text,
		result->plan.is_heuristic
			? " (heuristic: there are too many configurations to try all)"
			: "");
	for (size_t i = 0; i < result->network->stage_count; i++)
		put_stage(result, i, &totals[i]);
	fputs("\nlatency     ", out);
	cal_put_decimal(out, metrics[CAL_LATENCY], 1, " ms");
	put_range(out, metrics[CAL_LOW_LATENCY], metrics[CAL_HIGH_LATENCY]);
	fputs("\nthroughput  ", out);
	cal_put_decimal(out, metrics[CAL_THROUGHPUT], 1000, " inputs a second");
	if (metrics[CAL_THROUGHPUT])
		fprintf(out, ", limited by %s", result->prediction.busiest->name->text);
	fputs("\nloss        ", out);
	cal_put_decimal(out, metrics[CAL_LOSS], 1, "");
	if (result->combination->items[2]->count)
		fprintf(out, ", estimated; the plan is %s",
			cal_is_verified(result->network, result->combination) ? "verified"
									      : "unverified");
	fputc('\n', out);
}

bool cal_report_plan(const struct cal_program *program, const struct cal_request *request,
		     FILE *out, FILE *errors)
{
	struct cal_session *const session = program->session;
	const struct cal_passport *const net = cal_requested_net(program, request);
	const cal_ref bound = cal_parse_number(session, request->bound);

	if (!net)
		cal_fail(session, "there is no net to plan");
	if (!bound || mpq_sgn(bound->number) < 0)
		cal_fail(session, "the bound '%s' is not a loss such as 0.10 or 10%%",
			 request->bound);

	struct cal_world *const world = cal_make_world(program, net, request->is_what_if);
	struct cal_result result = {
		.network = cal_make_network(world, net), .request = request, .out = out};

	cal_put_conflicts(errors, session->now.conflicts);
	if (session->now.conflicts)
		return false;
	if (!result.network->input_count)
		cal_fail_at(session, net->place,
			    "there is no workload: no synthesis gives an (Input,id,weight,{...})");
	result.plan = cal_make_plan(
		result.network, cal_requested_options(result.network, request, !request->is_exact),
		request->goal
			?: world->schedule.writes_objective ? CAL_LEAST_OBJECTIVE
							    : CAL_LEAST_LATENCY,
		bound, CAL_MOST_CONFIGURATIONS);
	if (!result.plan.survives) {
		report_infeasible(errors, result.network, &result.plan);
		return false;
	}
	result.prediction = cal_predict(result.network, result.plan.settings);
	result.combination = cal_combination(result.network, result.plan.settings);
	cal_begin_layer(world);
	cal_warn_of_extrapolation(errors, result.network, &result.prediction);
	(request->is_tsv ? put_tsv : put_text)(&result);
	result.out = request->script;
	if (result.out)
		cal_put_script(&result);
	return true;
}
