/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Makes the assertions of a statement, once for each solution of its guards. */
#include "passport/evaluate.h"
#include "passport/print.h"

/* The first variable within NODE that a match bound, other than from the fact BESIDE. */
static const struct cal_fact *find_source(const struct cal_frame *frame,
					  const struct cal_node *node,
					  const struct cal_fact *beside)
{
	if (node->kind == CAL_VARIABLE) {
		const struct cal_fact *const source = &frame->slots[node->slot].source;

		return source->term && (!beside || source->term != beside->term) ? source : NULL;
	}
	for (const struct cal_node *part = node->kind == CAL_COMPREHENSION ? NULL : node->first;
	     part; part = part->next) {
		const struct cal_fact *const source = find_source(frame, part, beside);

		if (source)
			return source;
	}
	return NULL;
}

static void put_source(FILE *out, const struct cal_fact *source)
{
	if (!source)
		return;
	cal_put_place(out, source->origin);
	fputs("note: this rests on ", out);
	cal_put_brief(out, source->term);
	fputc('\n', out);
}

static void report_violation(struct cal_frame *frame, const struct cal_node *check)
{
	const cal_ref left = cal_evaluate(frame, check->first),
		      right = cal_evaluate(frame, check->second);
	const struct cal_fact *const source =
		find_source(frame, check->first, NULL) ?: find_source(frame, check->second, NULL);
	FILE *const out = cal_begin_conflict(frame->session, CAL_VIOLATED, check->place);

	cal_spell(out, check);
	fputs(" is false, with ", out);
	cal_put_brief(out, left);
	fputs(" and ", out);
	cal_put_brief(out, right);
	fputc('\n', out);
	put_source(out, source);
	if (source)
		put_source(out, find_source(frame, check->second, source)
					?: find_source(frame, check->first, source));
	cal_end_conflict(frame->session, CAL_VIOLATED);
}

static void assert_term(struct cal_frame *frame, const struct cal_node *term,
			struct cal_relation *port)
{
	const struct cal_fact fact = {cal_evaluate(frame, term), term->place};

	frame->session->place = term->place;
	cal_assert(frame->session, port, fact);
}

/* The tuples of a literal set keep their order and their own places; a port's keep their origins.
 */
static void assert_set(struct cal_frame *frame, const struct cal_node *set,
		       struct cal_relation *port)
{
	if (set->kind == CAL_SET_FORM) {
		for (const struct cal_node *term = set->first; term; term = term->next)
			assert_term(frame, term, port);
	} else if (set->kind == CAL_PORT_VARIABLE) {
		struct cal_scan scan =
			cal_start_scan(frame->session, frame->ports[set->slot], NULL, NULL);

		frame->session->place = set->place;
		for (struct cal_fact fact; cal_next_fact(&scan, &fact);)
			cal_assert(frame->session, port, fact);
	} else {
		const cal_ref members = cal_evaluate_set(frame, set);

		for (size_t i = 0; i < members->count; i++)
			cal_assert(frame->session, port,
				   (struct cal_fact){members->items[i], set->place});
	}
}

static void make_assertions(struct cal_frame *frame, const struct cal_node *assertion)
{
	for (; assertion; assertion = assertion->next) {
		const struct cal_node *const target = assertion->second;

		cal_count_work(frame->session, 1);
		if (assertion->kind != CAL_COMPARISON && target->kind == CAL_PORT_VARIABLE)
			(assertion->kind == CAL_IN ? assert_term : assert_set)(
				frame, assertion->first, frame->ports[target->slot]);
		else if (!cal_holds(frame, assertion))
			report_violation(frame, assertion);
	}
}

static void run_statements(struct cal_frame *frame, const struct cal_node *statement)
{
	for (; statement; statement = statement->next)
		cal_run_statement(frame, statement, NULL);
}

bool cal_run_statement(struct cal_frame *frame, const struct cal_node *statement,
		       struct cal_rejection *rejection)
{
	struct cal_continuation then = {
		.body = statement->kind == CAL_PROVIDED ? run_statements : make_assertions,
		.node = statement->second,
		.rejection = rejection,
	};

	frame->session->place = statement->place;
	cal_solve(frame, statement->first, &then);
	return then.is_solved;
}
