/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The pattern linear, which a specification describes. */
#include <math.h>
#include <string.h>

#include "noise/predict.h"
#include "noise/solve.h"

#define USUAL_SIZE 100000

/* From Misailovic, Roy and Rinard's report, with a window that slides and limits that can be met.
 */
static const char example[] =
	"block {\n"
	"	inputs: a[i] : N(1, 1), g[i] : U(1, 2), b[i] = +{ g[j] . i <= j && j < i + 20 };\n"
	"	outputs: P(|s| > 2 * n) < 0.01, mean(|s|) < 3 * sqrt(n), var(|s|) < 4 * n;\n"
	"} {\n"
	"	s = 0;\n"
	"	for (i = 0; i < n; i++) {\n"
	"		expression: f(i) in N(2, 1);\n"
	"		s += a[i] + 2 * b[i] + 3 * f(i);\n"
	"	}\n"
	"}\n";

static bool read_policy(struct pf_policy *policy, uint64_t *n, struct pf_parameters *parameters)
{
	struct pf_selection selection;

	if (!(pf_parameter_text(parameters, "n")
		      ? pf_selection_read(&selection, parameters)
		      : pf_selection_read_for(&selection, parameters, USUAL_SIZE)))
		return false;
	if (selection.kind == PF_RUN_RANDOM || selection.kind == PF_RUN_ANY)
		return pf_fail(parameters->error, "linear needs to know which iterations run");
	*policy = (struct pf_policy){selection.kind, selection.k, selection.n - selection.m,
				     selection.n, true};
	*n = selection.n;
	return true;
}

static bool predict(const struct pf_prediction *prediction, const struct pf_model *model)
{
	struct pf_parameters *const parameters = prediction->parameters;
	struct pf_solution solution = {0};
	uint64_t n = 0;

	if (!read_policy(&solution.policy, &n, parameters) ||
	    !pf_method_read(&solution.method, parameters))
		return false;
	if (!pf_parameter_text(parameters, "n")) {
		if (model->size == PF_NO_SYMBOL || solution.method == PF_BY_SIMULATION)
			return pf_fail(parameters->error, "n=... is missing");
		if (!pf_find_guard(&solution, model, n))
			return false;
		pf_quantity_add(prediction->quantities, "guard",
				solution.found ? fmax(1, (double)solution.guard) : INFINITY);
		return true;
	}
	if (pf_assess(&solution.assessment, model, solution.method, &solution.policy, (double)n) !=
	    PF_RAN)
		return false;
	pf_quantity_add(prediction->quantities, "m", (double)solution.assessment.kept);
	pf_quantity_add(prediction->quantities, "holds", solution.assessment.holds);
	pf_describe_as_asked(prediction->quantities, &solution.assessment.noise, prediction);
	return true;
}

static bool read_spec(struct pf_spec *spec, const struct pf_prediction *prediction)
{
	struct pf_error *const error = prediction->parameters->error;

	if (!strcmp(prediction->model, "example"))
		return pf_spec_read_text(spec, "the example", example, error);

	const char *const path = pf_parameter_text(prediction->parameters, "file");

	return path ? pf_spec_read(spec, path, error) : pf_fail(error, "file=... is missing");
}

bool pf_predict_linear(const struct pf_prediction *prediction)
{
	struct pf_parameters no_data = {.error = prediction->parameters->error};
	struct pf_spec spec = {0};
	struct pf_model model = {0};
	const bool done =
		read_spec(&spec, prediction) &&
		pf_model_build(&model, &spec, spec.blocks, prediction->parameters, &no_data) &&
		predict(prediction, &model);

	pf_model_free(&model);
	pf_spec_free(&spec);
	return done;
}
