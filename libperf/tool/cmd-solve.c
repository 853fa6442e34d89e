/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * perforate-tool solve: from specifications to lines of KNOB<TAB>SOURCE, where SOURCE has the
 * loop.  doc/specifications.md has the rest.
 */
#include <getopt.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "noise/locate.h"
#include "noise/solve.h"
#include "runtime/knob.h"
#include "tool/commands.h"

#define USUAL_SIZE 1000
#define MOST_SIZE 10000000

static const struct option options[] = {
	{"speedup", required_argument, NULL, 'o'}, {"bound", required_argument, NULL, 'o'},
	{"trips", required_argument, NULL, 'o'},   {"source", required_argument, NULL, 'o'},
	{"loop", required_argument, NULL, 'o'},	   {"set", required_argument, NULL, 's'},
	{"data", required_argument, NULL, 'd'},	   {0},
};

struct request {
	struct pf_parameters settings, given, data;
	struct pf_goal goal;
	size_t knobs; /* so far */
	struct pf_error *error;
};

static bool take_option(struct request *request, int option, const char *name, char *value)
{
	switch (option) {
	case 'o':
		return pf_parameters_set(&request->settings, name, value);
	case 's':
		return pf_parameters_add(&request->given, value);
	case 'd':
		name = strsep(&value, "=");
		return value ? pf_parameters_set(&request->data, name, value)
			     : pf_fail(request->error, "--data needs NAME=FILE, not '%s'", name);
	default:
		return pf_fail(request->error,
			       "an option is unknown, or lacks its value; try --help");
	}
}

static bool read_options(struct request *request, int argc, char **argv)
{
	struct pf_goal *const goal = &request->goal;
	int option, index = 0;

	opterr = 0;
	while ((option = getopt_long(argc, argv, "", options, &index)) != -1)
		if (!take_option(request, option, options[index].name, optarg))
			return false;
	if (optind == argc)
		return pf_fail(request->error, "give a file that has a specification; try --help");
	return pf_method_read(&goal->method, &request->settings) &&
	       pf_take_count(&request->settings, "trips", MOST_SIZE, &goal->usual_size) &&
	       pf_take_number(&request->settings, "speedup", PF_POSITIVE, &goal->speedup) &&
	       (goal->speedup == 0 || goal->speedup > 1 ||
		pf_fail(request->error, "speedup must be more than 1"));
}

/* For "sum.c.spec" or "sum.spec", the one that the caller frees; NULL if there is none. */
static char *source_beside(const char *spec)
{
	static const char *const suffixes[] = {"", ".c", ".cc", ".cpp", ".cxx", ".h"};
	const char *const dot = strrchr(basename(spec), '.');
	char *path;

	for (size_t i = 0; dot && i < ARRAY_SIZE(suffixes); i++) {
		if (asprintf(&path, "%.*s%s", (int)(dot - spec), spec, suffixes[i]) < 0)
			return NULL;

		/* "sum" would be the program. */
		if (strchr(basename(path), '.') && strcmp(path, spec) && !access(path, R_OK))
			return path;
		free(path);
	}
	return NULL;
}

/* A knob matches the end of a path, so what leads out of a folder has to go. */
static const char *knob_file(const char *path)
{
	for (const char *up; (up = strstr(path, "./")) && (up == path || strchr("./", up[-1]));)
		path = up + 2;
	return path;
}

/* Sets *PATH, which the caller frees, to the loop's file. */
static bool print_loop(FILE *knob, char **path, struct request *request,
		       const struct pf_model *model)
{
	const char *const loop = pf_parameter_text(&request->settings, "loop");
	const char *source = pf_parameter_text(&request->settings, "source");
	const struct pf_spec *const spec = model->spec;
	struct pf_span place = model->loop->span;
	char *beside = NULL;
	bool done = true;

	if (loop) {
		struct pf_knob named;
		const char *const fault = pf_knob_parse(&named, pf_text_of(loop));

		if (fault)
			return pf_fail(request->error, "--loop %s: %s", loop, fault);
		fputs(loop, knob);
		*path = source ? strdup(source) : strndup(named.file.start, named.file.length);
		return *path || pf_out_of_memory(request->error);
	}
	if (!source && spec->is_source) {
		source = spec->path;
		place.column = pf_byte_column(spec->text, place.start);
	} else {
		source = source ? source : (beside = source_beside(spec->path));
		done = source ? pf_locate_loop(&place, model, source)
			      : pf_fail_at(request->error, spec->path, 0,
					   "no source lies beside it; give --source or --loop");
	}
	if (done) {
		fprintf(knob, "%s:%u:%u", knob_file(source), place.line, place.column);
		done = (*path = strdup(source)) || pf_out_of_memory(request->error);
	}
	free(beside);
	return done;
}

static void print_setting(FILE *knob, const struct pf_solution *solution)
{
	const struct pf_policy *const policy = &solution->policy;

	if (policy->k)
		fprintf(knob, ",modulo,%" PRIu64 "/%" PRIu64,
			policy->kind == PF_RUN_LARGE ? policy->k - 1 : 1, policy->k);
	else
		fprintf(knob, ",%s,%" PRIu64 "/%" PRIu64,
			pf_strategy_name(policy->kind == PF_RUN_FIRST ? PF_TRUNCATE_END
								      : PF_TRUNCATE_START),
			policy->skipped, policy->out_of);
	if (policy->extrapolates)
		fputs(",extrapolate", knob);
	if (solution->guard)
		fprintf(knob, ",min-trips:%" PRIu64, solution->guard);
}

static void explain(const char *knob, const struct pf_solution *solution,
		    const struct pf_goal *goal)
{
	const struct pf_assessment *const figures = &solution->assessment;
	const bool is_exact = solution->method == PF_BY_CHERNOFF && !figures->departs;

	if (!solution->found) {
		fprintf(stderr, "%s: no perforation %s\n", knob,
			goal->speedup > 0 ? "gives that speedup" : "meets the specification");
		return;
	}
	fprintf(stderr,
		"%s\n  runs %" PRIu64 " of %" PRIu64 " iterations, with a noise of mean %.4g "
		"and deviation %.4g\n  %s the specification, by the %s bound\n",
		knob, figures->kept, figures->iterations,
		fabs(figures->noise.mean) > 1e-9 * sqrt(figures->noise.variance)
			? figures->noise.mean
			: 0,
		sqrt(figures->noise.variance), figures->holds ? "meets" : "does not meet",
		pf_method_names[is_exact ? PF_BY_NORMAL : solution->method]);
	if (solution->method == PF_BY_NORMAL && figures->departs)
		fputs("  that takes the noise to be normal, and it is not\n", stderr);
}

static bool plan_model(struct request *request, const struct pf_model *model)
{
	struct pf_solution solution;
	char *text = NULL, *source = NULL;
	size_t size;
	FILE *const knob = open_memstream(&text, &size);

	if (!knob)
		return pf_out_of_memory(request->error);

	bool done = print_loop(knob, &source, request, model) &&
		    pf_solve(&solution, model, &request->goal);

	if (done && solution.found)
		print_setting(knob, &solution);
	if (fclose(knob))
		done = pf_out_of_memory(request->error);
	if (done)
		explain(text, &solution, &request->goal);
	if (done && solution.found) {
		printf("%s\t%s\n", text, source);
		request->knobs++;
	}
	free(source);
	free(text);
	return done;
}

static bool plan_file(struct request *request, const char *path)
{
	struct pf_spec spec;
	bool done = pf_spec_read(&spec, path, request->error);

	for (struct pf_node *block = spec.blocks; done && block; block = block->next) {
		struct pf_model model;

		done = pf_model_build(&model, &spec, block, &request->given, &request->data) &&
		       plan_model(request, &model);
		pf_model_free(&model);
	}
	pf_spec_free(&spec);
	return done;
}

int cmd_solve(int argc, char **argv)
{
	struct pf_error error;
	struct request request = {
		.settings.error = &error,
		.given.error = &error,
		.data.error = &error,
		.goal = {.progress = stderr, .usual_size = USUAL_SIZE},
		.error = &error,
	};
	bool done = read_options(&request, argc, argv);

	for (int i = optind; done && i < argc; i++)
		done = plan_file(&request, argv[i]);
	if (done && request.knobs > 1 && pf_parameter_text(&request.settings, "loop"))
		done = pf_fail(&error, "--loop is for one block, and there are several");
	done = done && pf_parameters_all_used(&request.given, "a size that a block reads") &&
	       pf_parameters_all_used(&request.data, "an input that is to be fitted");
	return done ? STATUS_DONE : complain(STATUS_USAGE, "%s", error.message);
}
