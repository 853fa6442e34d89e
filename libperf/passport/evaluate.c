/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "passport/evaluate.h"

#include "passport/algebra.h"
#include "passport/print.h"

static void need_set(struct cal_session *session, cal_ref value)
{
	if (value->kind != CAL_SET)
		cal_fail(session, "type mismatch: %s is not a set", cal_brief(session, value));
}

cal_ref cal_evaluate_set(struct cal_frame *frame, const struct cal_node *node)
{
	const cal_ref value = cal_evaluate(frame, node);

	frame->session->place = node->place;
	need_set(frame->session, value);
	return value;
}

static cal_ref gather(struct cal_frame *frame, const struct cal_node *node, enum cal_kind kind)
{
	struct cal_session *const session = frame->session;
	const size_t from = session->height;

	if (kind == CAL_TUPLE)
		cal_push(session, node->value);
	for (const struct cal_node *part = node->first; part; part = part->next)
		cal_push(session, cal_evaluate(frame, part));
	session->place = node->place;
	return cal_finish(session, kind, from);
}

static void keep_match(struct cal_frame *frame, const struct cal_node *selector)
{
	cal_push(frame->session, frame->slots[selector->slot].value);
}

static cal_ref comprehend(struct cal_frame *frame, const struct cal_node *node)
{
	const size_t from = frame->session->height;
	const struct cal_fact matching = frame->matching;

	cal_solve(frame, node->first,
		  &(struct cal_continuation){.body = keep_match, .node = node->first});
	frame->matching = matching;
	return cal_finish(frame->session, CAL_SET, from);
}

static cal_ref unite(struct cal_frame *frame, const struct cal_node *operands)
{
	const size_t from = frame->session->height;

	for (; operands; operands = operands->next) {
		const cal_ref set = cal_evaluate_set(frame, operands);

		for (size_t i = 0; i < set->count; i++)
			cal_push(frame->session, set->items[i]);
	}
	return cal_finish(frame->session, CAL_SET, from);
}

static cal_ref fold(struct cal_frame *frame, const struct cal_node *operand)
{
	if (operand->next->joiner == CAL_UNION)
		return unite(frame, operand);

	cal_ref result = cal_evaluate(frame, operand);

	while ((operand = operand->next)) {
		const cal_ref value = cal_evaluate(frame, operand);

		frame->session->place = operand->place;
		result = (operand->joiner == '+'   ? cal_add
			  : operand->joiner == '-' ? cal_subtract
			  : operand->joiner == '*' ? cal_multiply
						   : cal_divide)(frame->session, result, value);
	}
	return result;
}

static cal_ref apply(struct cal_frame *frame, const struct cal_node *node)
{
	struct cal_session *const session = frame->session;
	const cal_ref first = cal_evaluate(frame, node->first);
	const cal_ref second = node->first->next ? cal_evaluate(frame, node->first->next) : NULL;

	session->place = node->place;
	if (node->kind == CAL_NEGATION)
		return cal_subtract(session, cal_integer(session, 0), first);
	if (node->kind == CAL_POWER)
		return cal_power(session, first, node->value);
	return second ? cal_extreme(session, node->operation, first, second)
		      : cal_log2(session, first);
}

cal_ref cal_evaluate(struct cal_frame *frame, const struct cal_node *node)
{
	struct cal_session *const session = frame->session;

	switch (node->kind) {
	case CAL_CONSTANT:
		return node->value;
	case CAL_VARIABLE:
		return frame->slots[node->slot].value;
	case CAL_PORT_VARIABLE:
		return cal_relation_set(session, frame->ports[node->slot]);
	case CAL_PLATFORM:
		return cal_is_name(node->value, "T0")	? frame->start
		       : cal_is_name(node->value, "T1") ? frame->finish
							: frame->result;
	case CAL_UNKNOWN_NAME:
		return cal_unknown_value(session, node->value) ?: cal_unknown(session, node->value);
	case CAL_TUPLE_FORM:
		return gather(frame, node, CAL_TUPLE);
	case CAL_SET_FORM:
		return gather(frame, node, CAL_SET);
	case CAL_COMPREHENSION:
		return comprehend(frame, node);
	case CAL_FOLD:
		return fold(frame, node->first);
	default:
		return apply(frame, node);
	}
}
