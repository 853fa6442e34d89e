/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the solutions of guards, left to right. */
#include "passport/algebra.h"
#include "passport/cases.h"
#include "passport/evaluate.h"
#include "passport/print.h"

/* The tuples of a port, or of a set that is a value. */
struct candidates {
	struct cal_scan scan;
	cal_ref set;
	size_t next;
	struct cal_place origin;
};

static bool are_equal(struct cal_session *session, cal_ref a, cal_ref b);

static bool covers(struct cal_session *session, cal_ref whole, cal_ref part)
{
	for (size_t i = 0; i < part->count; i++) {
		bool is_found = cal_set_has(whole, part->items[i]);

		for (size_t j = 0; j < whole->count && !is_found; j++, cal_count_attempt(session))
			is_found = are_equal(session, part->items[i], whole->items[j]);
		if (!is_found)
			return false;
	}
	return true;
}

static bool are_equal(struct cal_session *session, cal_ref a, cal_ref b)
{
	if (a == b || (!a->is_symbolic && !b->is_symbolic))
		return a == b;
	cal_count_work(session, 1);
	if (cal_is_numeric(a) && cal_is_numeric(b))
		return cal_decide(session, a, CAL_EQUAL, b);
	if (a->kind == CAL_SET && b->kind == CAL_SET)
		return covers(session, a, b) && covers(session, b, a);
	if (a->kind != CAL_TUPLE || b->kind != CAL_TUPLE || a->count != b->count)
		return false;
	for (size_t i = 0; i < a->count; i++)
		if (!are_equal(session, a->items[i], b->items[i]))
			return false;
	return true;
}

static bool match(struct cal_frame *frame, const struct cal_node *pattern, cal_ref value)
{
	cal_count_work(frame->session, 1);
	if (pattern->binds)
		frame->slots[pattern->slot] = (struct cal_binding){value, frame->matching};
	if (pattern->binds || pattern->kind == CAL_MARKER)
		return true;
	if (pattern->kind != CAL_TUPLE_FORM)
		return are_equal(frame->session, cal_evaluate(frame, pattern), value);
	if (value->kind != CAL_TUPLE || value->items[0] != pattern->value)
		return false;

	size_t count = 1;

	for (const struct cal_node *part = pattern->first; part && count <= value->count;
	     part = part->next)
		count++;
	if (count != value->count)
		return false;
	count = 1;
	for (const struct cal_node *part = pattern->first; part; part = part->next)
		if (!match(frame, part, value->items[count++]))
			return false;
	return true;
}

/* Whether its value is at hand before GUARD binds anything; the slots after its own are not. */
static bool is_key(const struct cal_node *guard, const struct cal_node *part)
{
	if (part->kind == CAL_TUPLE_FORM)
		for (const struct cal_node *inner = part->first; inner; inner = inner->next)
			if (!is_key(guard, inner))
				return false;
	return part->kind == CAL_TUPLE_FORM || part->kind == CAL_CONSTANT ||
	       (part->kind == CAL_VARIABLE && part->slot < guard->slot);
}

static struct candidates find_candidates(struct cal_frame *frame, const struct cal_node *set,
					 cal_ref label, const cal_ref *keys)
{
	if (set->kind == CAL_PORT_VARIABLE)
		return (struct candidates){.scan = cal_start_scan(frame->session,
								  frame->ports[set->slot], label,
								  keys)};

	const struct cal_fact *const source =
		set->kind == CAL_VARIABLE ? &frame->slots[set->slot].source : NULL;

	return (struct candidates){.set = cal_evaluate_set(frame, set),
				   .origin = source && source->term ? source->origin : set->place};
}

static struct candidates candidates_for(struct cal_frame *frame, const struct cal_node *guard)
{
	const struct cal_node *const pattern = guard->first;
	cal_ref keys[CAL_INDEXED_POSITIONS] = {0}, label = NULL;
	size_t at = 0;

	if (pattern->kind == CAL_TUPLE_FORM) {
		label = pattern->value;
		for (const struct cal_node *part = pattern->first;
		     part && at < CAL_INDEXED_POSITIONS; part = part->next)
			keys[at++] = is_key(guard, part) ? cal_evaluate(frame, part) : NULL;
	} else if (!pattern->binds) {
		const cal_ref term = cal_evaluate(frame, pattern);

		if (term->kind != CAL_TUPLE)
			cal_fail_at(frame->session, pattern->place,
				    "type mismatch: %s is not a tuple",
				    cal_brief(frame->session, term));
		label = term->items[0];
		for (; at < CAL_INDEXED_POSITIONS && at + 1 < term->count; at++)
			keys[at] = term->items[at + 1];
	}
	return find_candidates(frame, guard->second, label, keys);
}

static bool next_candidate(struct cal_session *session, struct candidates *from,
			   struct cal_fact *fact)
{
	if (from->set ? from->next == from->set->count : !cal_next_fact(&from->scan, fact))
		return false;
	if (from->set)
		*fact = (struct cal_fact){from->set->items[from->next++], from->origin};
	cal_count_attempt(session);
	return true;
}

static size_t position_to_reduce(struct cal_frame *frame, const struct cal_node *position)
{
	const cal_ref value = cal_evaluate(frame, position);

	if (value->kind != CAL_NUMBER || mpz_cmp_ui(mpq_denref(value->number), 1) ||
	    !mpz_fits_uint_p(mpq_numref(value->number)))
		cal_fail_at(
			frame->session, position->place,
			"type mismatch: the position to reduce, %s, is not a whole number from 0",
			cal_brief(frame->session, value));
	return mpz_get_ui(mpq_numref(value->number));
}

static cal_ref reduce_with(struct cal_session *session, unsigned char operation, cal_ref result,
			   cal_ref value)
{
	if (operation == '+' || operation == '*')
		return (operation == '+' ? cal_add : cal_multiply)(session, result, value);
	return cal_extreme(session, operation, result ?: value, value);
}

/* Whether it has a result, and that matches. */
static bool reduce(struct cal_frame *frame, const struct cal_node *guard)
{
	struct cal_session *const session = frame->session;
	const struct cal_node *const reducer = guard->first->first, *const label = reducer->next;
	const bool counts = reducer->kind == CAL_CONSTANT;
	const size_t position = counts ? 0 : position_to_reduce(frame, label->next);
	struct candidates from = find_candidates(frame, guard->second, label->value, NULL);
	cal_ref result = reducer->operation == '+' || reducer->operation == '*'
				 ? cal_integer(session, reducer->operation == '*')
				 : NULL;
	long count = 0;

	session->place = guard->place;
	for (struct cal_fact fact; next_candidate(session, &from, &fact);) {
		if (fact.term->items[0] != label->value)
			continue;
		count++;
		if (!counts && position + 1 >= fact.term->count)
			cal_fail(session, "%s has no position %zu to reduce",
				 cal_brief(session, fact.term), position);
		if (!counts)
			result = reduce_with(session, reducer->operation, result,
					     fact.term->items[position + 1]);
	}
	frame->matching = (struct cal_fact){0};
	if (counts)
		result = cal_integer(session, count);
	return result && match(frame, label->next->next, result);
}

static bool has_equal(struct cal_session *session, struct candidates *from, cal_ref term)
{
	if (from->set &&
	    (cal_set_has(from->set, term) || !(from->set->is_symbolic || term->is_symbolic)))
		return cal_set_has(from->set, term);
	for (struct cal_fact fact; next_candidate(session, from, &fact);)
		if (are_equal(session, term, fact.term))
			return true;
	return false;
}

static bool is_subset(struct cal_frame *frame, cal_ref part, const struct cal_node *whole)
{
	const cal_ref set =
		whole->kind == CAL_PORT_VARIABLE ? NULL : cal_evaluate_set(frame, whole);

	for (size_t i = 0; i < part->count; i++) {
		const cal_ref term = part->items[i];
		cal_ref keys[CAL_INDEXED_POSITIONS] = {0};

		for (size_t at = 0; at < CAL_INDEXED_POSITIONS && at + 1 < term->count; at++)
			keys[at] = term->items[at + 1];

		struct candidates from = {.set = set};

		if (!set)
			from = find_candidates(frame, whole, term->items[0], keys);
		cal_count_work(frame->session, 1);
		if (!has_equal(frame->session, &from, term))
			return false;
	}
	return true;
}

bool cal_holds(struct cal_frame *frame, const struct cal_node *condition)
{
	struct cal_session *const session = frame->session;

	if (condition->kind == CAL_SUBSET)
		return is_subset(frame, cal_evaluate_set(frame, condition->first),
				 condition->second);

	const cal_ref left = cal_evaluate(frame, condition->first);

	if (condition->kind == CAL_IN) {
		struct candidates from = {.set = cal_evaluate_set(frame, condition->second)};

		return has_equal(session, &from, left);
	}

	const cal_ref right = cal_evaluate(frame, condition->second);
	const unsigned orders = condition->operation;

	session->place = condition->place;
	if (orders == CAL_EQUAL || orders == (CAL_LESS | CAL_GREATER))
		return are_equal(session, left, right) == (orders == CAL_EQUAL);
	return cal_decide(session, left, orders, right);
}

static void note_failure(struct cal_frame *frame, const struct cal_node *guard, size_t progress,
			 struct cal_rejection *rejection)
{
	if (!rejection || (rejection->guard && progress <= rejection->progress))
		return;
	*rejection = (struct cal_rejection){.guard = guard, .progress = progress};
	if (guard->second->kind != CAL_PORT_VARIABLE)
		return;

	const struct cal_node *wanted = guard->kind == CAL_IN ? guard->first : NULL;

	if (guard->kind == CAL_SUBSET && guard->first->kind == CAL_SET_FORM)
		wanted = guard->first->first;
	for (; wanted && !rejection->rival.term; wanted = wanted->next) {
		if (wanted->kind != CAL_TUPLE_FORM || !is_key(guard, wanted))
			continue;
		rejection->wanted = cal_evaluate(frame, wanted);
		rejection->rival = cal_find_rival(frame->session, frame->ports[guard->second->slot],
						  rejection->wanted);
	}
}

static void solve_from(struct cal_frame *frame, const struct cal_node *guard, size_t progress,
		       struct cal_continuation *then);

static bool solve_pattern(struct cal_frame *frame, const struct cal_node *guard, size_t progress,
			  struct cal_continuation *then)
{
	struct candidates from = candidates_for(frame, guard);
	bool has_match = false;

	frame->session->place = guard->place;
	for (struct cal_fact fact; next_candidate(frame->session, &from, &fact);) {
		frame->matching = fact;
		if (!match(frame, guard->first, fact.term))
			continue;
		has_match = true;
		frame->slots[guard->slot].value = fact.term;
		solve_from(frame, guard->next, progress + 1, then);
		frame->session->place = guard->place;
	}
	return has_match;
}

static void solve_from(struct cal_frame *frame, const struct cal_node *guard, size_t progress,
		       struct cal_continuation *then)
{
	bool holds = true;

	cal_count_work(frame->session, 1);
	if (!guard) {
		then->is_solved = true;
		then->body(frame, then->node);
		return;
	}
	if (guard->kind == CAL_LET)
		frame->slots[guard->first->slot] =
			(struct cal_binding){.value = cal_evaluate(frame, guard->second)};
	else if (guard->kind == CAL_IN)
		holds = solve_pattern(frame, guard, progress, then);
	else
		holds = guard->kind == CAL_REDUCTION ? reduce(frame, guard)
						     : cal_holds(frame, guard);
	if (!holds)
		note_failure(frame, guard, progress, then->rejection);
	else if (guard->kind != CAL_IN)
		solve_from(frame, guard->next, progress + 1, then);
}

void cal_solve(struct cal_frame *frame, const struct cal_node *guards,
	       struct cal_continuation *then)
{
	solve_from(frame, guards, 0, then);
}
