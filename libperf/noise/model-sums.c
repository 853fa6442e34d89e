/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The variables that the plugin would extrapolate: those that the loop only adds to. */
#include <stdlib.h>
#include <string.h>

#include "noise/model.h"

/* What a value has of the variable in question, as that was when the iteration began. */
enum share {
	APART,	 /* nothing */
	RUNNING, /* all of it, plus what is apart */
	MIXED,
};

/* Of one variable, through one iteration. */
struct trace {
	const struct pf_model *model;
	enum share *shares; /* of each symbol */
	bool is_tested;	    /* it decides what is done, or drawn */
	bool has_failed;    /* for lack of memory */
};

static bool is_name_of(const struct pf_model *model, const struct pf_node *node, size_t symbol)
{
	return node->kind == PF_NAME && pf_meaning(model, node) == symbol;
}

static enum share combined(int operation, enum share left, enum share right)
{
	if (right == APART)
		return left == APART || operation == '+' || operation == '-' ? left : MIXED;
	return left == APART && operation == '+' ? right : MIXED;
}

static enum share either(enum share one, enum share other)
{
	return one == other ? one : MIXED;
}

static enum share share_of(const struct trace *trace, const struct pf_node *node)
{
	struct pf_node *const *const parts = node->parts;

	if (node->kind == PF_NAME)
		return trace->shares[pf_meaning(trace->model, node)];
	if (node->kind == PF_BINARY)
		return combined(node->operation, share_of(trace, parts[0]),
				share_of(trace, parts[1]));
	if (node->kind == PF_UNARY && node->operation != '-' && node->operation != '!')
		return share_of(trace, parts[0]);
	if (node->kind == PF_CHOICE && share_of(trace, parts[0]) == APART)
		return either(share_of(trace, parts[1]), share_of(trace, parts[2]));
	if (node->kind == PF_CHOICE)
		return MIXED;
	for (int i = node->kind == PF_INDEX; i < 4; i++)
		for (const struct pf_node *part = parts[i]; part; part = part->next)
			if (share_of(trace, part) != APART)
				return MIXED;
	return APART;
}

static void follow(struct trace *trace, const struct pf_node *list);

static void follow_branches(struct trace *trace, const struct pf_node *node)
{
	const size_t count = trace->model->symbol_count;
	enum share *const joined = trace->shares, *const other = calloc(count, sizeof(*other));

	trace->is_tested |= share_of(trace, node->parts[0]) != APART;
	trace->has_failed |= !other;
	if (!other)
		return;
	memcpy(other, joined, count * sizeof(*other));
	follow(trace, node->parts[1]);
	trace->shares = other;
	follow(trace, node->parts[2]);
	trace->shares = joined;
	for (size_t i = 0; i < count; i++)
		joined[i] = either(joined[i], other[i]);
	free(other);
}

static void follow(struct trace *trace, const struct pf_node *list)
{
	for (; list; list = list->next) {
		if (list->kind == PF_IF) {
			follow_branches(trace, list);
		} else if (list->kind == PF_ASSIGN) {
			enum share *const target = &trace->shares[pf_meaning(trace->model, list)];
			const enum share value =
				list->parts[1] ? share_of(trace, list->parts[1]) : APART;

			*target = list->operation == '='
					  ? value
					  : combined(list->operation, *target, value);
		} else {
			trace->is_tested |=
				share_of(trace, list->parts[list->kind == PF_CLAUSE]) != APART;
		}
	}
}

static unsigned mentions(const struct pf_model *model, const struct pf_node *node, size_t symbol)
{
	unsigned count = is_name_of(model, node, symbol);

	for (int i = 0; i < 4 && node->kind != PF_CLAUSE; i++)
		for (const struct pf_node *part = node->parts[i]; part; part = part->next)
			count += mentions(model, part, symbol);
	return count;
}

/* The first statement of LIST that has the symbol in it, or NULL. */
static const struct pf_node *first_mention(const struct pf_model *model, const struct pf_node *list,
					   size_t symbol)
{
	while (list && !mentions(model, list, symbol))
		list = list->next;
	return list;
}

/* Whether NODE makes the symbol's next value from its last. */
static bool is_update(const struct pf_model *model, const struct pf_node *node, size_t symbol)
{
	return node->kind == PF_ASSIGN && pf_meaning(model, node) == symbol &&
	       (node->operation != '=' || mentions(model, node, symbol) > 1);
}

/* Whether LIST sets the symbol before anything there can read it. */
static bool is_temporary(const struct pf_model *model, const struct pf_node *list, size_t symbol)
{
	const struct pf_node *const first = first_mention(model, list, symbol);

	if (!first)
		return true;
	if (first->kind != PF_IF)
		return first->kind == PF_ASSIGN && pf_meaning(model, first) == symbol &&
		       !is_update(model, first, symbol);

	const bool is_in_both = first_mention(model, first->parts[1], symbol) &&
				first_mention(model, first->parts[2], symbol);

	return !mentions(model, first->parts[0], symbol) &&
	       is_temporary(model, first->parts[1], symbol) &&
	       is_temporary(model, first->parts[2], symbol) &&
	       (is_in_both || is_temporary(model, first->next, symbol));
}

/* What is added may pass through temporaries, and through either side of a "?:". */
static bool is_added_to(struct trace *trace, size_t symbol)
{
	const struct pf_model *const model = trace->model;
	struct pf_node *const *const loop = model->loop->parts;

	if (model->symbols[symbol].kind != PF_VARIABLE || first_mention(model, loop[1], symbol) ||
	    first_mention(model, loop[2], symbol))
		return false;
	for (size_t i = 0; i < model->symbol_count; i++)
		trace->shares[i] = i == symbol ? RUNNING : APART;
	trace->is_tested = false;
	follow(trace, loop[3]);
	return trace->shares[symbol] == RUNNING;
}

/* Whether the variable that was just traced has a say in anything but its own next value. */
static bool is_read(const struct trace *trace, size_t symbol)
{
	for (size_t i = 0; i < trace->model->symbol_count; i++)
		if (i != symbol && trace->shares[i] != APART &&
		    !is_temporary(trace->model, trace->model->loop->parts[3], i))
			return true;
	return trace->is_tested;
}

static unsigned mentions_in_updates(const struct pf_model *model, const struct pf_node *list,
				    size_t symbol)
{
	unsigned count = 0;

	for (; list; list = list->next) {
		if (is_update(model, list, symbol))
			count += mentions(model, list, symbol);
		else if (list->kind == PF_IF)
			count += mentions_in_updates(model, list->parts[1], symbol) +
				 mentions_in_updates(model, list->parts[2], symbol);
	}
	return count;
}

/* One that the body updates and also reads, which the plugin may advance in skipped iterations. */
static bool may_be_position(const struct pf_model *model, size_t symbol)
{
	const struct pf_node *const body = model->loop->parts[3];
	const unsigned in_updates = mentions_in_updates(model, body, symbol);
	unsigned all = 0;

	for (const struct pf_node *statement = body; statement; statement = statement->next)
		all += mentions(model, statement, symbol);
	return in_updates && all > in_updates && !is_temporary(model, body, symbol);
}

static void mark_assigned(struct pf_model *model, const struct pf_node *list)
{
	for (; list; list = list->next) {
		if (list->kind == PF_ASSIGN || list->kind == PF_CLAUSE)
			model->symbols[pf_meaning(model, list)].is_set_in_loop = true;
		if (list->kind == PF_IF) {
			mark_assigned(model, list->parts[1]);
			mark_assigned(model, list->parts[2]);
		}
	}
}

static bool mark_sums(struct pf_model *model, struct trace *trace)
{
	for (size_t i = 0; i < model->symbol_count; i++) {
		struct pf_symbol *const symbol = &model->symbols[i];

		if (!symbol->is_set_in_loop)
			continue;
		symbol->is_sum = is_added_to(trace, i);
		if (trace->has_failed)
			return pf_out_of_memory(model->spec->error);
		if (symbol->is_sum ? is_read(trace, i) : may_be_position(model, i))
			return pf_spec_fail(model->spec, model->loop->span,
					    "the body both steps %s and reads it; step it in the "
					    "loop's head, or compute it from the index",
					    symbol->name);
	}
	return true;
}

bool pf_mark_sums(struct pf_model *model)
{
	struct trace trace = {model, calloc(model->symbol_count, sizeof(enum share)), false, false};

	mark_assigned(model, model->loop->parts[3]);

	const bool done =
		trace.shares ? mark_sums(model, &trace) : pf_out_of_memory(model->spec->error);

	free(trace.shares);
	return done;
}
