/* SPDX-License-Identifier: GPL-3.0-or-later */
/* "check" and "eval": every stage is Exact and on its quickest unit, unless the user says
 * otherwise. */
#include "passport/cases.h"
#include "passport/print.h"
#include "passport/report.h"

/* Placing is not what was asked for, so it gets little time. */
#define MOST_PLACEMENTS 1000

struct evaluation {
	const struct cal_program *program;
	const struct cal_request *request;
	const struct cal_passport *net;
	FILE *out, *errors;
	bool is_sound;
};

static void report_conflicts(struct evaluation *job, const struct cal_conflict *conflicts)
{
	const struct cal_cases *const cases = job->program->session->cases;

	cal_put_conflicts(job->errors, conflicts);
	job->is_sound = false;
	if (!cases->count)
		return;
	fputs("note: that is in the case ", job->errors);
	cal_put_case(job->errors, cases);
	fputc('\n', job->errors);
}

static void put_terms(struct evaluation *job, cal_ref set, const char *prefix)
{
	if (!cal_put_members(job->out, set->items, set->count, prefix, "\n", ""))
		cal_fail(job->program->session, "out of memory");
}

static void put_details(struct evaluation *job, const struct cal_network *network,
			const struct cal_visit *visit)
{
	for (; visit; visit = visit->next) {
		fprintf(job->out, "// %s, on ", network->stages[visit->stage].box->name->text);
		cal_put(job->out, visit->input->id);
		fputs(", expects:\n", job->out);
		put_terms(job, visit->behaviour->terms.set, "//   ");
		fputs("// and gives:\n", job->out);
		put_terms(job, visit->behaviour->output.set, "//   ");
	}
}

static void put_role(struct evaluation *job, struct cal_world *world)
{
	struct cal_session *const session = world->session;
	const struct cal_relation *relation = cal_role_relation(world, job->request->role);
	size_t count = 0;

	session->place = (struct cal_place){0};
	if (!relation)
		cal_fail(session, "no synthesis has the role %s", job->request->role);

	cal_ref *const terms = cal_allocate(
		session, relation->count + (relation->base ? relation->base->count : 0),
		sizeof(*terms));

	for (; relation; relation = relation->base)
		for (size_t i = 0; i < relation->count; i++)
			terms[count++] = relation->facts[i].term;
	if (session->cases->count) {
		fputs("// case ", job->out);
		cal_put_case(job->out, session->cases);
		fputc('\n', job->out);
	}
	if (!cal_put_members(job->out, terms, count, "", "\n", ""))
		cal_fail(session, "out of memory");
}

static void evaluate_case(void *data)
{
	struct evaluation *const job = data;
	struct cal_session *const session = job->program->session;
	struct cal_world *const world =
		cal_make_world(job->program, job->net, job->request->is_what_if);
	struct cal_network *const network = job->net ? cal_make_network(world, job->net) : NULL;
	struct cal_prediction prediction = {0};

	if (!session->now.conflicts && network && network->input_count) {
		const struct cal_plan plan =
			cal_make_plan(network, cal_requested_options(network, job->request, false),
				      CAL_ANY_GOAL, NULL, MOST_PLACEMENTS);

		if (!plan.settings) {
			report_conflicts(job, plan.conflict);
			return;
		}
		prediction = cal_predict(network, plan.settings);
		cal_publish(network, plan.settings, &prediction);
		cal_publish_unknowns(network, plan.settings, &prediction);
		cal_warn_of_extrapolation(job->errors, network, &prediction);
	} else if (!session->now.conflicts) {
		if (network && !session->cases->finished) {
			cal_put_place(job->errors, job->net->place);
			fprintf(job->errors,
				"warning: there is no Input, so the boxes of %s are not "
				"evaluated\n",
				job->net->name->text);
		}
		cal_begin_layer(world);
		cal_run_dependants(world);
	}
	if (session->now.conflicts) {
		report_conflicts(job, session->now.conflicts);
	} else if (job->out) {
		put_role(job, world);
		if (job->request->shows_details)
			put_details(job, network, prediction.visits);
	}
}

bool cal_report_evaluation(const struct cal_program *program, const struct cal_request *request,
			   FILE *out, FILE *errors)
{
	struct evaluation job = {program, request, cal_requested_net(program, request),
				 out,	  errors,  true};

	cal_for_each_case(program->session, evaluate_case, &job);
	return job.is_sound;
}

/* Unless one is named, every net that is no part of another. */
bool cal_report_check(const struct cal_program *program, const struct cal_request *request,
		      FILE *errors)
{
	struct evaluation job = {program, request, NULL, NULL, errors, true};

	if (request->net || !cal_requested_net(program, request))
		return cal_report_evaluation(program, request, NULL, errors);
	for (job.net = program->first; job.net; job.net = job.net->next)
		if (job.net->kind == CAL_NET && !job.net->is_part)
			cal_for_each_case(program->session, evaluate_case, &job);
	return job.is_sound;
}
