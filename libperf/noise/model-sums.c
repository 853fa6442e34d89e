/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The variables that the plugin would extrapolate: those that the loop only adds to. */
#include "noise/model.h"

struct uses {
	unsigned additions, others;
};

static bool is_name_of(const struct pf_model *model, const struct pf_node *node, size_t symbol)
{
	return node->kind == PF_NAME && pf_meaning(model, node) == symbol;
}

/* As in "s + a - b" or "a + s". */
static bool has_summand(const struct pf_model *model, const struct pf_node *node, size_t symbol)
{
	if (node->kind != PF_BINARY || (node->operation != '+' && node->operation != '-'))
		return is_name_of(model, node, symbol);
	return has_summand(model, node->parts[0], symbol) ||
	       (node->operation == '+' && has_summand(model, node->parts[1], symbol));
}

/* An addition accounts for its target, and for the summand that repeats it. */
static void count_uses(const struct pf_model *model, const struct pf_node *list, size_t symbol,
		       struct uses *uses)
{
	for (; list; list = list->next) {
		if (list->kind == PF_CLAUSE)
			continue;
		uses->others += is_name_of(model, list, symbol);
		for (int i = 0; i < 4; i++)
			count_uses(model, list->parts[i], symbol, uses);
		if (list->kind != PF_ASSIGN || pf_meaning(model, list) != symbol)
			continue;
		if (list->operation == '+' || list->operation == '-')
			uses->additions++, uses->others--;
		else if (list->operation == '=' && has_summand(model, list->parts[1], symbol))
			uses->additions++, uses->others -= 2;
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

/* Whether NODE makes the symbol's next value from its last. */
static bool is_update(const struct pf_model *model, const struct pf_node *node, size_t symbol)
{
	return node->kind == PF_ASSIGN && pf_meaning(model, node) == symbol &&
	       (node->operation != '=' || mentions(model, node, symbol) > 1);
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
	const struct pf_node *first = model->loop->parts[3];
	const unsigned in_updates = mentions_in_updates(model, first, symbol);
	unsigned all = 0;

	while (first && !mentions(model, first, symbol))
		first = first->next;
	if (!in_updates || (first->kind == PF_ASSIGN && pf_meaning(model, first) == symbol &&
			    !is_update(model, first, symbol)))
		return false;
	for (; first; first = first->next)
		all += mentions(model, first, symbol);
	return all > in_updates;
}

bool pf_mark_sums(struct pf_model *model)
{
	for (size_t symbol = 0; symbol < model->symbol_count; symbol++) {
		struct uses body = {0}, control = {0};

		if (may_be_position(model, symbol))
			return pf_spec_fail(model->spec, model->loop->span,
					    "the body both steps %s and reads it; step it in the "
					    "loop's head, or compute it from the index",
					    model->symbols[symbol].name);
		count_uses(model, model->loop->parts[3], symbol, &body);
		count_uses(model, model->loop->parts[1], symbol, &control);
		count_uses(model, model->loop->parts[2], symbol, &control);
		model->symbols[symbol].is_sum =
			body.additions && !body.others && !control.additions && !control.others;
	}
	return true;
}
