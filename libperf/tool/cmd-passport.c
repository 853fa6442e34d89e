/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * perforate-tool passport (check|eval|plan|stale|act) [--NAME=VALUE | --FLAG]... -- FILE...
 *
 * passport.sh has checked which options go with which subcommand.  "act" has one for each field
 * of struct cal_run.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "passport/actor.h"
#include "passport/history.h"
#include "passport/report.h"
#include "tool/commands.h"

struct job {
	const char *subcommand;
	char **options, **files;
	FILE *out, *script;
	bool is_sound;
};

/* What follows "--NAME=" in OPTION, or NULL. */
static const char *value_in(const char *option, const char *name)
{
	const size_t length = strlen(name);

	return !strncmp(option + 2, name, length) && option[length + 2] == '=' ? option + length + 3
									       : NULL;
}

/* The last that is given; "" for a flag. */
static const char *option_value(const struct job *job, const char *name)
{
	const char *value = NULL;

	for (char **option = job->options; option < job->files - 1; option++)
		value = strcmp(*option + 2, name) ? value_in(*option, name) ?: value : "";
	return value;
}

/* Of NAME=VALUE; returns the name. */
static cal_ref split_pair(struct cal_session *session, const char *option, const char **value)
{
	const char *const pair = strchr(option, '=') + 1, *const equals = strchr(pair, '=');

	if (!equals || equals == pair || !equals[1])
		cal_fail(session, "%.*s needs NAME=VALUE, not '%s'", (int)(pair - 1 - option),
			 option, pair);
	*value = equals + 1;
	return cal_text_value(session, CAL_NAME, pair + (*pair == '?'),
			      (size_t)(equals - pair - (*pair == '?')));
}

static void bind_unknown(struct cal_session *session, const char *option)
{
	const char *text;
	const cal_ref name = split_pair(session, option, &text),
		      value = cal_parse_number(session, text);

	if (!value)
		cal_fail(session, "--set %s needs a number such as 1000, 0.5 or 3/4, not '%s'",
			 name->text, text);
	cal_bind_unknown(session, name, value);
}

static enum cal_goal read_goal(struct cal_session *session, const char *goal)
{
	static const char *const names[] = {"", "latency", "throughput", "objective"};

	for (enum cal_goal one = 0; one < ARRAY_SIZE(names); one++)
		if (!strcmp(goal, names[one]))
			return one;
	cal_fail(session, "--goal must be latency, throughput or objective, not '%s'", goal);
}

static struct cal_request read_request(struct cal_session *session, const struct job *job)
{
	struct cal_pin *const pins =
		cal_allocate(session, (size_t)(job->files - job->options), sizeof(*pins));
	struct cal_request request = {
		.net = option_value(job, "net"),
		.node = option_value(job, "node"),
		.pins = pins,
		.is_what_if = option_value(job, "what-if"),
		.role = option_value(job, "role") ?: "observation",
		.shows_details = option_value(job, "details"),
		.bound = option_value(job, "bound") ?: "0",
		.goal = read_goal(session, option_value(job, "goal") ?: ""),
		.is_tsv = !strcmp(option_value(job, "format") ?: "", "tsv"),
		.is_exact = option_value(job, "exact"),
		.script = job->script,
	};

	for (char **option = job->options; option < job->files - 1; option++) {
		struct cal_pin *const pin = &pins[request.pin_count];

		if (value_in(*option, "set"))
			bind_unknown(session, *option);
		if (!value_in(*option, "place") && !value_in(*option, "variant"))
			continue;
		pin->box = split_pair(session, *option,
				      value_in(*option, "place") ? &pin->unit : &pin->variant)
				   ->text;
		request.pin_count++;
	}
	return request;
}

static bool act(const struct cal_program *program, const struct job *job)
{
	const struct cal_run run = {
		option_value(job, "location") ?: "", option_value(job, "component") ?: "",
		option_value(job, "input") ?: "",    option_value(job, "output") ?: "",
		option_value(job, "start") ?: "",    option_value(job, "finish") ?: "",
		option_value(job, "result") ?: "",   option_value(job, "state") ?: "{}",
	};

	return cal_act(program, option_value(job, "actor"), &run, job->out, stderr);
}

static bool report_staleness(const struct cal_program *program, FILE *out)
{
	struct cal_world *const world = cal_make_world(program, NULL, false);

	cal_put_conflicts(stderr, program->session->now.conflicts);
	if (program->session->now.conflicts)
		return false;
	cal_report_staleness(world, out);
	return true;
}

static void do_job(struct cal_session *session, void *data)
{
	struct job *const job = data;
	struct cal_program program = {.session = session};

	for (char **file = job->files; *file; file++)
		cal_read_file(&program, *file);
	cal_link_nets(&program);

	const struct cal_request request = read_request(session, job);

	if (!strcmp(job->subcommand, "check"))
		job->is_sound = cal_report_check(&program, &request, stderr);
	else if (!strcmp(job->subcommand, "eval"))
		job->is_sound = cal_report_evaluation(&program, &request, job->out, stderr);
	else if (!strcmp(job->subcommand, "plan"))
		job->is_sound = cal_report_plan(&program, &request, job->out, stderr);
	else if (!strcmp(job->subcommand, "act"))
		job->is_sound = act(&program, job);
	else
		job->is_sound = report_staleness(&program, job->out);
}

int cmd_passport(int argc, char **argv)
{
	struct pf_error error;
	int at = 2;

	while (at < argc && !strncmp(argv[at], "--", 2) && argv[at][2])
		at++;
	if (at >= argc || strcmp(argv[at], "--"))
		return complain(STATUS_USAGE, "usage: passport SUBCOMMAND [OPTION...] -- FILE...");

	struct job job = {.subcommand = argv[1], .options = argv + 2, .files = argv + at + 1};
	const char *const script = option_value(&job, "script");

	if (script && !(job.script = fopen(script, "w")))
		return complain(STATUS_FAILED, "cannot write %s: %s", script, strerror(errno));

	/* A fault in a later case must leave no partial answer. */
	char *answer = NULL;
	size_t size;

	job.out = open_memstream(&answer, &size);

	bool done = job.out ? cal_try(do_job, &job, &error) : pf_out_of_memory(&error);

	if (job.out && (ferror(job.out) | fclose(job.out)) && done)
		done = pf_out_of_memory(&error);
	if (done)
		fwrite(answer, 1, size, stdout);
	free(answer);
	if (job.script && fclose(job.script))
		return complain(STATUS_FAILED, "cannot write %s: %s", script, strerror(errno));
	if (!done)
		return complain(STATUS_USAGE, "%s", error.message);
	return job.is_sound ? STATUS_DONE : STATUS_FAILED;
}
