/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "noise/experiment.h"

#include <stdlib.h>

#include "noise/evaluate.h"

static void execute(struct pf_experiment *experiment, const struct pf_node *list);

static struct pf_selection selection_for(const struct pf_policy *policy, uint64_t n)
{
	if (!policy || !n)
		return pf_interleave(PF_RUN_LARGE, 1, 1);
	if (policy->kind == PF_RUN_LARGE || policy->kind == PF_RUN_SMALL)
		return pf_interleave(policy->kind, n, policy->k);
	return pf_select(policy->kind, n, n - n * policy->skipped / policy->out_of);
}

static bool goes_on(struct pf_experiment *experiment, const struct pf_node *loop)
{
	return pf_experiment_step(experiment, loop) &&
	       pf_evaluate_number(experiment, loop->parts[1]) != 0;
}

static void note_values(struct pf_experiment *experiment)
{
	for (size_t i = 0; i < experiment->model->symbol_count; i++)
		experiment->memory[i].before_loop = experiment->memory[i].value;
}

/* By running its head alone, as the plugin counts on entry.  It notes where that ends. */
static uint64_t count_trips(struct pf_experiment *experiment, const struct pf_node *loop)
{
	uint64_t trips = 0;

	for (; goes_on(experiment, loop); trips++)
		execute(experiment, loop->parts[2]);
	for (size_t i = 0; i < experiment->model->symbol_count; i++) {
		struct pf_memory *const memory = &experiment->memory[i];

		memory->after_loop = memory->value;
		memory->value = memory->at_slice = memory->before_loop;
	}
	return trips;
}

static void extrapolate(struct pf_experiment *experiment, double factor)
{
	for (size_t i = 0; i < experiment->model->symbol_count; i++) {
		struct pf_memory *const memory = &experiment->memory[i];

		if (experiment->model->symbols[i].is_sum)
			memory->value =
				pf_tape_add(&experiment->tape, pf_scaled(memory->value, factor),
					    pf_scaled(memory->before_loop, 1 - factor));
	}
}

static void execute_chosen_loop(struct pf_experiment *experiment, const struct pf_node *loop)
{
	const struct pf_policy *const policy = experiment->policy;

	note_values(experiment);

	const uint64_t trips = count_trips(experiment, loop);
	const struct pf_selection selection = selection_for(policy, trips);
	uint64_t i = 0;

	for (; goes_on(experiment, loop); i++, experiment->iterations++) {
		if (pf_selection_runs(&selection, i)) {
			execute(experiment, loop->parts[3]);
			experiment->kept++;
		}
		execute(experiment, loop->parts[2]);
	}
	if (i != trips)
		pf_experiment_stop(experiment, PF_FAULTY, loop,
				   "the loop's head alone must decide how often it runs");
	if (policy && policy->extrapolates)
		extrapolate(experiment, selection.weight);
	experiment->fewest_trips =
		trips < experiment->fewest_trips ? trips : experiment->fewest_trips;
	experiment->most_trips = trips > experiment->most_trips ? trips : experiment->most_trips;
}

static void mark_stale(struct pf_experiment *experiment)
{
	for (size_t i = 0; i < experiment->model->symbol_count; i++)
		if (experiment->model->symbols[i].is_set_in_loop &&
		    !experiment->model->symbols[i].is_sum)
			experiment->memory[i].value = (struct pf_value){.entry = PF_STALE};
}

/* To the slice's first iteration, by the values of what the head of LOOP steps. */
static void enter_slice(struct pf_experiment *experiment, const struct pf_node *loop)
{
	if (!experiment->slice->first && !experiment->policy)
		experiment->slice->trips = count_trips(experiment, loop);
	for (const struct pf_node *step = loop->parts[2]; step; step = step->next) {
		struct pf_memory *const memory =
			&experiment->memory[pf_meaning(experiment->model, step)];

		if (memory->at_slice.entry || memory->after_loop.entry)
			pf_experiment_stop(experiment, PF_FAULTY, step, "this step is random");
		memory->value = memory->at_slice;
	}
	experiment->iterations = experiment->slice->first;
	mark_stale(experiment);
}

/* A sum gets a term that is random, though always 0, so that only linear use of it passes. */
static void leave_slice(struct pf_experiment *experiment, const struct pf_node *loop)
{
	const struct pf_source nothing = pf_uniform_source(0, 0);

	for (size_t i = 0; i < experiment->model->symbol_count; i++) {
		struct pf_memory *const memory = &experiment->memory[i];

		if (experiment->policy)
			memory->at_slice = memory->value;
		if (experiment->model->symbols[i].is_sum)
			memory->value =
				pf_tape_add(&experiment->tape, memory->value,
					    pf_tape_draw(&experiment->tape, &nothing, i, 0));
	}
	for (const struct pf_node *step = loop->parts[2]; step; step = step->next) {
		struct pf_memory *const memory =
			&experiment->memory[pf_meaning(experiment->model, step)];

		memory->value = memory->after_loop;
	}
	experiment->iterations = experiment->fewest_trips = experiment->most_trips =
		experiment->slice->trips;
}

static void execute_slice(struct pf_experiment *experiment, const struct pf_node *loop)
{
	const struct pf_policy *const policy = experiment->policy;
	struct pf_slice *const slice = experiment->slice;
	const uint64_t steps_before = experiment->steps;

	if (experiment->has_looped)
		pf_experiment_stop(experiment, PF_FAULTY, loop, "this is entered again");
	experiment->has_looped = true;
	note_values(experiment);
	enter_slice(experiment, loop);

	const struct pf_selection selection = selection_for(policy, slice->trips);

	for (; experiment->iterations < slice->end && goes_on(experiment, loop);
	     experiment->iterations++) {
		if (pf_selection_runs(&selection, experiment->iterations)) {
			execute(experiment, loop->parts[3]);
			experiment->kept++;
			mark_stale(experiment);
		}
		execute(experiment, loop->parts[2]);
	}
	if (experiment->has_returned)
		pf_experiment_stop(experiment, PF_FAULTY, loop, "this is left early");
	if (policy && policy->extrapolates)
		extrapolate(experiment, selection.weight);
	leave_slice(experiment, loop);
	slice->steps = experiment->steps - steps_before;
}

static void execute_loop(struct pf_experiment *experiment, const struct pf_node *loop)
{
	execute(experiment, loop->parts[0]);
	if (loop == experiment->model->loop && experiment->slice) {
		execute_slice(experiment, loop);
		return;
	}
	if (loop == experiment->model->loop) {
		execute_chosen_loop(experiment, loop);
		return;
	}
	while (goes_on(experiment, loop)) {
		execute(experiment, loop->parts[3]);
		execute(experiment, loop->parts[2]);
	}
}

static void assign(struct pf_experiment *experiment, const struct pf_node *node)
{
	struct pf_value *const target =
		&experiment->memory[pf_meaning(experiment->model, node)].value;
	const struct pf_value value =
		node->parts[1] ? pf_evaluate(experiment, node->parts[1]) : pf_constant(1);

	*target = node->operation == '='
			  ? value
			  : pf_operate(experiment, node, node->operation,
				       pf_unless_stale(experiment, node, *target), value);
}

static void execute(struct pf_experiment *experiment, const struct pf_node *list)
{
	for (; list && !experiment->has_returned; list = list->next) {
		switch (list->kind) {
		case PF_ASSIGN:
			assign(experiment, list);
			break;
		case PF_IF:
			execute(experiment,
				list->parts[pf_evaluate_number(experiment, list->parts[0]) != 0
						    ? 1
						    : 2]);
			break;
		case PF_FOR:
			execute_loop(experiment, list);
			break;
		case PF_CLAUSE:
			pf_evaluate_clause(experiment, list);
			break;
		default:
			experiment->memory[experiment->model->result].value =
				pf_evaluate(experiment, list->parts[0]);
			experiment->has_returned = true;
		}
	}
}

static void run_block(struct pf_experiment *experiment, const struct pf_policy *policy, double size)
{
	const struct pf_model *const model = experiment->model;

	for (size_t i = 0; i < model->symbol_count; i++) {
		struct pf_memory *const memory = &experiment->memory[i];

		memory->original = memory->value;
		memory->value =
			pf_constant(i == model->size			   ? size
				    : model->symbols[i].kind == PF_UNKNOWN ? model->symbols[i].given
									   : 0);
		memory->evaluations = 0;
	}
	experiment->policy = policy;
	experiment->steps = experiment->iterations = experiment->kept = experiment->most_trips = 0;
	experiment->fewest_trips = UINT64_MAX;
	execute(experiment, model->block->parts[2]);
	experiment->has_returned = experiment->has_looped = false;
}

enum pf_outcome pf_experiment_run(struct pf_experiment *experiment, const struct pf_policy *policy,
				  double size)
{
	pf_tape_free(&experiment->tape);
	for (size_t i = 0; i < experiment->model->symbol_count; i++) {
		pf_table_clear(&experiment->memory[i].series);
		pf_table_clear(&experiment->memory[i].history);
		experiment->memory[i].length = 0;
	}
	experiment->outcome = PF_RAN;
	run_block(experiment, NULL, size);
	run_block(experiment, policy, size);
	pf_experiment_step(experiment, experiment->model->loop);
	return experiment->outcome;
}

struct pf_value pf_experiment_noise(struct pf_experiment *experiment, const struct pf_node *output)
{
	const struct pf_memory *const memory =
		&experiment->memory[pf_meaning(experiment->model, output)];

	return pf_operate(experiment, output, '-',
			  pf_unless_stale(experiment, output, memory->value),
			  pf_unless_stale(experiment, output, memory->original));
}

double pf_experiment_limit(struct pf_experiment *experiment, const struct pf_node *output)
{
	return pf_evaluate_number(experiment, output->parts[1]);
}

bool pf_experiment_begin(struct pf_experiment *experiment, const struct pf_model *model)
{
	*experiment = (struct pf_experiment){
		.model = model,
		.memory = calloc(model->symbol_count, sizeof(*experiment->memory)),
	};
	return experiment->memory || pf_out_of_memory(model->spec->error);
}

void pf_experiment_free(struct pf_experiment *experiment)
{
	for (size_t i = 0; experiment->memory && i < experiment->model->symbol_count; i++) {
		pf_table_free(&experiment->memory[i].series);
		pf_table_free(&experiment->memory[i].history);
	}
	free(experiment->memory);
	pf_tape_free(&experiment->tape);
}
