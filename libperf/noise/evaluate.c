/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "noise/evaluate.h"

#include <math.h>

#include "noise/functions.h"

#define MOST_INDEX 50000000
#define MOST_STEPS 200000000

void pf_experiment_stop(struct pf_experiment *experiment, enum pf_outcome outcome,
			const struct pf_node *node, const char *cause)
{
	if (experiment->outcome != PF_RAN)
		return;
	experiment->outcome = outcome;
	pf_spec_fail(experiment->model->spec, node->span, "%s", cause);
}

bool pf_experiment_step(struct pf_experiment *experiment, const struct pf_node *node)
{
	if (++experiment->steps > MOST_STEPS || experiment->tape.is_full)
		pf_experiment_stop(experiment, PF_FAULTY, node,
				   "this takes too many steps; does it end?");
	return experiment->outcome == PF_RAN && !experiment->has_returned;
}

static double number_of(struct pf_experiment *experiment, const struct pf_node *node,
			struct pf_value value)
{
	if (value.entry)
		pf_experiment_stop(experiment, PF_NOT_LINEAR, node,
				   "this is not linear in the inputs");
	return value.constant;
}

double pf_evaluate_number(struct pf_experiment *experiment, const struct pf_node *node)
{
	return number_of(experiment, node, pf_evaluate(experiment, node));
}

static size_t evaluate_index(struct pf_experiment *experiment, const struct pf_node *node)
{
	const double index = pf_evaluate_number(experiment, node);

	if (index >= 0 && index <= MOST_INDEX)
		return (size_t)index;
	pf_experiment_stop(experiment, PF_FAULTY, node,
			   "this index is negative, or over 50,000,000");
	return 0;
}

static struct pf_value store(struct pf_experiment *experiment, const struct pf_node *node,
			     struct pf_table *series, size_t index, struct pf_value value)
{
	if (!pf_table_store(series, index, value))
		pf_experiment_stop(experiment, PF_FAULTY, node, "out of memory");
	return value;
}

struct pf_value pf_unless_stale(struct pf_experiment *experiment, const struct pf_node *node,
				struct pf_value value)
{
	if (value.entry != PF_STALE)
		return value;
	pf_experiment_stop(experiment, PF_FAULTY, node, "this comes from another iteration");
	return pf_constant(0);
}

static double compute(int operation, double a, double b)
{
	switch (operation) {
	case '%':
		return fmod(a, b);
	case '<':
		return a < b;
	case '>':
		return a > b;
	case PF_AT_MOST:
		return a <= b;
	case PF_AT_LEAST:
		return a >= b;
	case PF_EQUAL:
		return a == b;
	default:
		return a != b;
	}
}

struct pf_value pf_operate(struct pf_experiment *experiment, const struct pf_node *node,
			   int operation, struct pf_value a, struct pf_value b)
{
	switch (operation) {
	case '+':
		return pf_tape_add(&experiment->tape, a, b);
	case '-':
		return pf_tape_add(&experiment->tape, a, pf_scaled(b, -1));
	case '*':
		if (!a.entry && !b.entry)
			return pf_constant(a.constant * b.constant);
		return a.entry ? pf_scaled(a, number_of(experiment, node, b))
			       : pf_scaled(b, a.constant);
	case '/':
		return a.entry ? pf_scaled(a, 1 / number_of(experiment, node, b))
			       : pf_constant(a.constant / number_of(experiment, node, b));
	default:
		return pf_constant(compute(operation, number_of(experiment, node, a),
					   number_of(experiment, node, b)));
	}
}

/* A normal or uniform distribution may lie at a random place, and so make a walk. */
static struct pf_value draw(struct pf_experiment *experiment, size_t number, size_t index)
{
	const struct pf_symbol *const symbol = &experiment->model->symbols[number];
	const struct pf_node *const node = symbol->declaration->parts[1], *const first =
										  node->parts[0];
	struct pf_distribution distribution = symbol->distribution;
	struct pf_value origin = pf_constant(0);

	if (first && first->next) {
		struct pf_value second = pf_evaluate(experiment, first->next);

		if (distribution.family == PF_GAMMA)
			distribution.parameters[0] = pf_evaluate_number(experiment, first);
		else
			origin = pf_evaluate(experiment, first);
		if (distribution.family == PF_UNIFORM)
			second = pf_operate(experiment, node, '-', second, origin);
		distribution.parameters[1] = number_of(experiment, node, second);
	}

	const char *const fault = pf_distribution_fault(&distribution);

	if (fault) {
		pf_experiment_stop(experiment, PF_FAULTY, node, fault);
		return origin;
	}
	if (experiment->random)
		return pf_constant(origin.constant +
				   pf_distribution_draw(&distribution, experiment->random));

	const struct pf_source source = pf_distribution_source(&distribution);

	return pf_tape_add(&experiment->tape, origin,
			   pf_tape_draw(&experiment->tape, &source, number, index));
}

static struct pf_value element_of(struct pf_experiment *experiment, size_t number, size_t index)
{
	const struct pf_symbol *const symbol = &experiment->model->symbols[number];
	const struct pf_node *const input = symbol->declaration, *const meaning = input->parts[1];
	struct pf_table *const series = &experiment->memory[number].series;
	const struct pf_value *const known = pf_table_find(series, index);

	if (known)
		return *known;
	if (input->parts[0])
		experiment->memory[pf_meaning(experiment->model, input->parts[0])].value =
			pf_constant((double)index);
	return store(experiment, input, series, index,
		     meaning->kind == PF_DISTRIBUTION ? draw(experiment, number, index)
						      : pf_evaluate(experiment, meaning));
}

void pf_evaluate_clause(struct pf_experiment *experiment, const struct pf_node *clause)
{
	const size_t number = pf_meaning(experiment->model, clause);
	const struct pf_symbol *const symbol = &experiment->model->symbols[number];
	struct pf_memory *const memory = &experiment->memory[number];
	const size_t point = symbol->is_in_loop ? experiment->iterations : memory->evaluations++;
	const struct pf_value *const known = pf_table_find(&memory->series, point);

	if (known) {
		memory->value = *known;
		return;
	}
	experiment->drawing = memory;
	memory->value =
		store(experiment, clause, &memory->series, point, draw(experiment, number, point));
	store(experiment, clause, &memory->history, memory->length++, memory->value);
}

static struct pf_value evaluate_call(struct pf_experiment *experiment, const struct pf_node *node)
{
	const size_t function = pf_meaning(experiment->model, node);
	const struct pf_node *const first = node->parts[0];

	if (function == PF_PREVIOUS) {
		const struct pf_memory *const clause = experiment->drawing;
		const size_t ago = evaluate_index(experiment, first);

		if (!ago)
			pf_experiment_stop(experiment, PF_FAULTY, first, "prev counts from 1");
		if (experiment->slice)
			pf_experiment_stop(experiment, PF_FAULTY, node,
					   "this may be of another slice");

		const struct pf_value *const earlier =
			ago <= clause->length
				? pf_table_find(&clause->history, clause->length - ago)
				: NULL;

		return earlier ? *earlier : pf_constant(0);
	}

	const double a = pf_evaluate_number(experiment, first);

	return pf_constant(pf_functions[function].call(
		a, first->next ? pf_evaluate_number(experiment, first->next) : 0));
}

/* Whether the term of a sum reads no variable but its own INDEX. */
static bool is_closed(const struct pf_model *model, const struct pf_node *list, size_t index)
{
	for (; list; list = list->next) {
		if (list->kind == PF_DRAWN ||
		    (list->kind == PF_CALL && pf_meaning(model, list) == PF_PREVIOUS) ||
		    (list->kind == PF_NAME && pf_meaning(model, list) != index &&
		     model->symbols[pf_meaning(model, list)].kind == PF_VARIABLE))
			return false;
		for (int i = list->kind == PF_INDEX; i < 4; i++)
			if (!is_closed(model, list->parts[i], index))
				return false;
	}
	return true;
}

static struct pf_value add_terms(struct pf_experiment *experiment, const struct pf_node *node,
				 struct pf_value sum, size_t from, size_t to)
{
	struct pf_memory *const index = &experiment->memory[pf_meaning(experiment->model, node)];

	for (; from < to && pf_experiment_step(experiment, node); from++) {
		index->value = pf_constant((double)from);
		sum = pf_tape_add(&experiment->tape, sum, pf_evaluate(experiment, node->parts[0]));
	}
	return sum;
}

/*
 * As the difference of two running totals where it can be, or a walk would take quadratic time.
 * They start at the first index that is asked for, since the term may have no value before it.
 */
static struct pf_value evaluate_range_sum(struct pf_experiment *experiment,
					  const struct pf_node *node)
{
	const size_t symbol = pf_meaning(experiment->model, node);
	const size_t from = evaluate_index(experiment, node->parts[1]);
	const size_t to = evaluate_index(experiment, node->parts[2]);
	struct pf_memory *const memory = &experiment->memory[symbol];
	struct pf_table *const totals = &memory->series;

	if (!memory->length && is_closed(experiment->model, node->parts[0], symbol)) {
		store(experiment, node, totals, from, pf_constant(0));
		memory->length = from + 1;
	}
	if (from >= to || !pf_table_find(totals, from))
		return add_terms(experiment, node, pf_constant(0), from, to);
	for (; memory->length <= to; memory->length++) {
		store(experiment, node, totals, memory->length,
		      add_terms(experiment, node, *pf_table_find(totals, memory->length - 1),
				memory->length - 1, memory->length));
		if (experiment->outcome != PF_RAN)
			return pf_constant(0);
	}
	return pf_operate(experiment, node, '-', *pf_table_find(totals, to),
			  *pf_table_find(totals, from));
}

static struct pf_value evaluate_unary(struct pf_experiment *experiment, const struct pf_node *node)
{
	const struct pf_value operand = pf_evaluate(experiment, node->parts[0]);

	switch (node->operation) {
	case '-':
		return pf_scaled(operand, -1);
	case '!':
		return pf_constant(number_of(experiment, node, operand) == 0);
	case PF_TO_INTEGER:
		return pf_constant(trunc(number_of(experiment, node, operand)));
	default:
		return operand;
	}
}

static struct pf_value evaluate_binary(struct pf_experiment *experiment, const struct pf_node *node)
{
	const struct pf_value left = pf_evaluate(experiment, node->parts[0]);

	if (node->operation != PF_AND && node->operation != PF_OR)
		return pf_operate(experiment, node, node->operation, left,
				  pf_evaluate(experiment, node->parts[1]));
	if ((number_of(experiment, node, left) != 0) == (node->operation == PF_OR))
		return pf_constant(node->operation == PF_OR);
	return pf_constant(pf_evaluate_number(experiment, node->parts[1]) != 0);
}

struct pf_value pf_evaluate(struct pf_experiment *experiment, const struct pf_node *node)
{
	const size_t meaning = pf_meaning(experiment->model, node);
	struct pf_node *const *const parts = node->parts;

	switch (node->kind) {
	case PF_NAME:
		if (experiment->model->symbols[meaning].kind == PF_DECLARED)
			return element_of(experiment, meaning, 0);
		return pf_unless_stale(experiment, node, experiment->memory[meaning].value);
	case PF_DRAWN:
		return pf_unless_stale(experiment, node, experiment->memory[meaning].value);
	case PF_INDEX:
		return element_of(experiment, meaning, evaluate_index(experiment, parts[1]));
	case PF_CALL:
		return evaluate_call(experiment, node);
	case PF_UNARY:
		return evaluate_unary(experiment, node);
	case PF_BINARY:
		return evaluate_binary(experiment, node);
	case PF_CHOICE:
		return pf_evaluate(experiment,
				   parts[pf_evaluate_number(experiment, parts[0]) != 0 ? 1 : 2]);
	case PF_RANGE_SUM:
		return evaluate_range_sum(experiment, node);
	default:
		return pf_constant(node->number);
	}
}
