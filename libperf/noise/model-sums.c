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

void pf_mark_sums(struct pf_model *model)
{
	for (size_t symbol = 0; symbol < model->symbol_count; symbol++) {
		struct uses body = {0}, control = {0};

		count_uses(model, model->loop->parts[3], symbol, &body);
		count_uses(model, model->loop->parts[1], symbol, &control);
		count_uses(model, model->loop->parts[2], symbol, &control);
		model->symbols[symbol].is_sum =
			body.additions && !body.others && !control.additions && !control.others;
	}
}
