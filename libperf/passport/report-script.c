/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A plan as the rows from which passport.sh writes its plan files, and runs it. */
#include <string.h>

#include "base/array.h"
#include "passport/history.h"
#include "passport/print.h"
#include "passport/report.h"

static bool is_plain_text(cal_ref value)
{
	return (value->kind == CAL_STRING || value->kind == CAL_NAME) && value->count &&
	       !strpbrk(value->text, "\t\r\n");
}

static const char *strategy_for(cal_ref name)
{
	static const char *const names[][2] = {{"Modulo", "modulo"},
					       {"TruncateEnd", "truncate-end"},
					       {"TruncateStart", "truncate-start"},
					       {"Random", "random"}};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (is_plain_text(name) &&
		    (!strcmp(name->text, names[i][0]) || !strcmp(name->text, names[i][1])))
			return names[i][1];
	return NULL;
}

/* The first tuple in SET with that LABEL and so many VALUES, of which the first is KEY unless that
 * is NULL. */
static cal_ref find_in(cal_ref set, const char *label, size_t values, cal_ref key)
{
	for (size_t i = 0; i < set->count; i++)
		if (cal_is_tuple(set->items[i], label, values) &&
		    (!key || set->items[i]->items[1] == key))
			return set->items[i];
	return NULL;
}

static void put_perforation(const struct cal_result *result, const struct cal_offer *offer,
			    cal_ref term)
{
	struct cal_session *const session = result->network->world->session;
	const cal_ref *const items = term->items;

	if (term->count != 4 || !is_plain_text(items[1]) || !strategy_for(items[2]) ||
	    items[3]->kind != CAL_NUMBER)
		cal_fail_at(session, offer->fact.origin,
			    "%s is not (Perforate,\"loop\",strategy,rate), with Modulo, "
			    "TruncateEnd, TruncateStart or Random",
			    cal_brief(session, term));
	gmp_fprintf(result->out, "%s,%s,%Qd%s", items[1]->text, strategy_for(items[2]),
		    items[3]->number,
		    find_in(offer->perforations, "Extrapolate", 1, items[1]) ? ",extrapolate" : "");
}

/* Its second value may be empty.  FORM is how it should look. */
static void put_pair(const struct cal_result *result, const struct cal_offer *offer, cal_ref term,
		     char joiner, const char *form)
{
	struct cal_session *const session = result->network->world->session;
	const cal_ref *const items = term->items;

	if (term->count != 3 || !is_plain_text(items[1]) || items[2]->kind != CAL_STRING ||
	    (items[2]->count && !is_plain_text(items[2])))
		cal_fail_at(session, offer->fact.origin, "%s is not %s", cal_brief(session, term),
			    form);
	fprintf(result->out, "%s%c%s", items[1]->text, joiner, items[2]->text);
}

static void put_knobs(const struct cal_result *result, cal_ref box, const struct cal_offer *offer)
{
	const cal_ref set = offer->perforations;

	for (size_t i = 0; set && i < set->count; i++) {
		const cal_ref term = set->items[i], label = term->items[0];
		const bool is_option = cal_is_name(label, "Option");

		if (!is_option && !cal_is_name(label, "Perforate") && !cal_is_name(label, "Knob"))
			continue;
		fprintf(result->out, "knob\t%s\t", box->text);
		if (is_option)
			put_pair(result, offer, term, '=', "(Option,\"NAME\",\"value\")");
		else if (cal_is_name(label, "Knob"))
			put_pair(result, offer, term, ',', "(Knob,\"place\",\"setting\")");
		else
			put_perforation(result, offer, term);

		const cal_ref shape = find_in(set, "Shape", 2, term->items[1]);

		cal_count_work(result->network->world->session, set->count);
		fprintf(result->out, "\t%s\n",
			is_option				  ? "option"
			: shape && is_plain_text(shape->items[2]) ? shape->items[2]->text
								  : "-");
	}
}

/* A path, and then the file whose folder it starts from. */
static void put_path(FILE *out, cal_ref path, struct cal_place origin)
{
	if (path && is_plain_text(path))
		fprintf(out, "\t%s\t%s", path->text, origin.file);
	else
		fputs("\t-\t-", out);
}

static void put_box_rows(const struct cal_result *result, size_t index)
{
	struct cal_world *const world = result->network->world;
	struct cal_relation *const configuration =
		cal_role_relation(world, "configuration") ?: world->observations;
	const struct cal_setting *const setting = &result->plan.settings[index];
	const cal_ref box = result->network->stages[index].box->name, node = setting->unit->node;
	struct cal_query query = cal_query(world->session, configuration, "Application", 2, box);
	struct cal_fact application = {0};

	fprintf(result->out, "box\t%s\t%s\t%s\t%s\t%s", box->text, setting->offer->variant->text,
		setting->unit->name->text, node && is_plain_text(node) ? node->text : "-",
		cal_look_up(world->session, configuration, "SizeInBytes", 1, box) ? "bytes"
										  : "stated");
	if (cal_next_answer(&query, &application))
		put_path(result->out, application.term->items[2], application.origin);
	else
		put_path(result->out, NULL, application.origin);
	fputc('\n', result->out);
	put_knobs(result, box, setting->offer);
}

/* Only for a visit whose time has a range and a reference. */
static void put_time_row(const struct cal_result *result, const struct cal_visit *visit,
			 long number)
{
	const struct cal_behaviour *const does = visit->behaviour;

	for (size_t i = 0; does->low_time && i < does->terms.set->count; i++) {
		const struct cal_fact *const fact = &does->terms.facts[i];

		if (!cal_is_tuple(fact->term, "Reference", 2))
			continue;

		const cal_ref times[] = {does->time, does->low_time, does->high_time,
					 fact->term->items[2]};

		fprintf(result->out, "time\t%ld %s", number,
			result->network->stages[visit->stage].box->name->text);
		for (size_t j = 0; j < ARRAY_SIZE(times); j++) {
			fputc('\t', result->out);
			cal_put_decimal(result->out, times[j], 1, "");
		}
		put_path(result->out, fact->term->items[1], fact->origin);
		fputc('\n', result->out);
		return;
	}
}

/*
 *	box	BOX VARIANT UNIT NODE bytes|stated APPLICATION ITS_ORIGIN
 *	knob	BOX KNOB SHAPE, or BOX NAME=VALUE option
 *	input	NUMBER ITEM WEIGHT FILE ITS_ORIGIN
 *	visit	NUMBER BOX PROPERTIES
 *	time	"NUMBER BOX" MS LOW HIGH REFERENCE_MS REFERENCE ITS_ORIGIN
 *	combination TERM
 *	predicted LATENCY LOSS
 */
void cal_put_script(const struct cal_result *result)
{
	const struct cal_network *const network = result->network;
	const struct cal_input *input = NULL;
	FILE *const out = result->out;

	for (size_t i = 0; i < network->stage_count; i++)
		put_box_rows(result, i);
	for (const struct cal_visit *visit = result->prediction.visits; visit;
	     visit = visit->next) {
		const long number = visit->input - network->inputs + 1;

		if (visit->input != input) {
			const cal_ref file =
				find_in((input = visit->input)->properties.set, "File", 1, NULL);

			fprintf(out, "input\t%ld\t", number);
			cal_put(out, cal_item(network->world->session, input));
			fputc('\t', out);
			cal_put_decimal(out, input->weight, 1, "");
			put_path(out, file ? file->items[1] : NULL, input->properties.place);
			fputc('\n', out);
		}
		fprintf(out, "visit\t%ld\t%s\t", number,
			network->stages[visit->stage].box->name->text);
		cal_put(out, visit->properties->set);
		fputc('\n', out);
		put_time_row(result, visit, number);
	}
	fputs("combination\t", out);
	cal_put(out, result->combination);
	fputs("\npredicted\t", out);
	cal_put_decimal(out, result->prediction.metrics[CAL_LATENCY], 1, "");
	fputc('\t', out);
	cal_put_decimal(out, result->prediction.metrics[CAL_LOSS], 1, "");
	fputc('\n', out);
}
