/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One text against the original's: its words, then its quantities, then the limits. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "judge/judge.h"

struct comparison {
	struct pf_judgement *judgement;
	const char *file;
	const struct pf_text_model *model;
	const struct pf_text *trial;
	const struct pf_criteria *criteria;

	/* Naming a place takes a walk along its line, so that waits until the end. */
	const struct pf_form *lossiest, *worst_form;
	size_t worst_place, worst_line;
};

static struct pf_phrase phrase_of(const struct comparison *comparison, const struct pf_form *form)
{
	return pf_form_phrase(&comparison->model->layout, form);
}

static void blame(const struct comparison *comparison, const struct pf_form *form)
{
	comparison->judgement->culprit =
		(struct pf_culprit){comparison->file, phrase_of(comparison, form),
				    pf_form_pattern(&comparison->model->layout, form)};
}

#define reject(comparison, form, format, ...)                                                      \
	((comparison)->judgement->is_bad = true, blame(comparison, form),                          \
	 pf_fail(&(comparison)->judgement->fault, "%s " format, (comparison)->file, __VA_ARGS__))

/* The first that the trial prints, and no run of the original did. */
static const struct pf_form *first_new_form(const struct comparison *comparison)
{
	const struct pf_text_model *const model = comparison->model;

	for (size_t i = 0; i < comparison->trial->line_count; i++) {
		const struct pf_form *const form = model->layout.forms[comparison->trial->order[i]];

		if (form->coverage != PF_NO_LINE && !pf_lines_of(&model->text, form)->count)
			return form;
	}
	return NULL;
}

static bool check_words(const struct comparison *comparison)
{
	const struct pf_text_model *const model = comparison->model;
	const struct pf_form *const added = first_new_form(comparison);

	for (size_t i = 0; i < model->form_count; i++) {
		const struct pf_form *const form = model->layout.forms[i];
		const size_t expected = pf_lines_of(&model->text, form)->count;
		const size_t found = pf_lines_of(comparison->trial, form)->count;

		if (form->coverage >= PF_LAST_IF_ANY || found == expected ||
		    (form->coverage == PF_LAST_LINE && found))
			continue;
		if (added && found < expected)
			return reject(comparison, form, "has '%s' in place of '%s'",
				      phrase_of(comparison, added).text,
				      phrase_of(comparison, form).text);
		return reject(comparison, form, "has %zu line%s '%s' instead of %zu", found,
			      found == 1 ? "" : "s", phrase_of(comparison, form).text, expected);
	}
	if (added)
		return reject(comparison, added, "has a new line '%s'",
			      phrase_of(comparison, added).text);

	const struct pf_form *const moved =
		model->is_ordered ? pf_first_out_of_order(model, comparison->trial) : NULL;

	return !moved || reject(comparison, moved, "has '%s' in another place",
				phrase_of(comparison, moved).text);
}

/* The numbers of one form, in the original and in the trial. */
struct pair {
	const struct pf_form *form;
	struct pf_numbers original, perforated;
};

static struct pair pair_of(const struct comparison *comparison, const struct pf_form *form)
{
	return (struct pair){form,
			     pf_judged_numbers(form, pf_lines_of(&comparison->model->text, form)),
			     pf_judged_numbers(form, pf_lines_of(comparison->trial, form))};
}

struct quantity {
	long double sum, worst, last;
	size_t count;
};

static bool add_place(struct comparison *comparison, const struct pair *pair, size_t place,
		      struct quantity *quantity)
{
	const struct pf_criteria *const criteria = comparison->criteria;
	struct pf_worst_item *const worst = &comparison->judgement->worst;
	const struct pf_form *const form = pair->form;

	for (size_t i = place; i < pair->original.count; i += form->width, quantity->count++) {
		const double o = pair->original.values[i], p = pair->perforated.values[i];

		if ((isfinite(o) && !isfinite(p)) || (form->places[place] & PF_STAMP && o != p))
			return reject(
				comparison, form, "has %s for %s",
				isfinite(p) ? "another time"
				: isnan(p)  ? "NaN"
					    : "infinity",
				pf_place_phrase(&comparison->model->layout, form, place).text);
		if (criteria->better * (p - o) > 0)
			continue;

		const long double change = criteria->measure == PF_WORST_DISTANCE
						   ? pf_absolute_change(o, p)
						   : pf_relative_change(o, p);

		quantity->sum += change;
		if (form->is_series && i + form->width >= pair->original.count)
			quantity->last = change;
		quantity->worst = fmaxl(quantity->worst, change);
		if (pf_note_worst(worst, change, o, p)) {
			comparison->worst_form = form;
			comparison->worst_place = place;
			comparison->worst_line = i / form->width;
		}
	}
	return true;
}

/* On stderr, whole numbers are taken for counts of the work, and what varies for chatter. */
bool pf_is_bounded(const char *file, const struct pf_form *form, size_t place)
{
	const unsigned on_stderr = strcmp(file, PF_STDERR) ? 0 : PF_WHOLE | PF_VARIES | PF_STAMP;

	return !(form->places[place] & (PF_LEFT_OUT | PF_UNBOUNDED | on_stderr));
}

static bool measure_form(struct comparison *comparison, const struct pair *pair)
{
	const struct pf_form *const form = pair->form;

	for (size_t place = 0; place < form->width;) {
		struct quantity quantity = {0};

		do {
			if (pf_is_bounded(comparison->file, form, place) &&
			    !add_place(comparison, pair, place, &quantity))
				return false;
		} while (++place < form->width && form->places[place] & PF_POOLED);

		const long double loss =
			comparison->criteria->measure == PF_MEAN_CHANGE && quantity.count
				? fmaxl(quantity.sum / quantity.count, quantity.last)
				: quantity.worst;

		if (loss > comparison->judgement->loss) {
			comparison->judgement->loss = (double)fminl(loss, DBL_MAX);
			comparison->lossiest = form;
		}
	}
	return true;
}

static void name_worst_item(const struct comparison *comparison)
{
	const struct pf_form *const form = comparison->worst_form;
	const size_t lines = pf_lines_of(&comparison->model->text, form)->count;
	char which[64] = "";

	if (lines > 1 && form->coverage == PF_EVERY_LINE)
		snprintf(which, sizeof(which), " (%zu of %zu)", comparison->worst_line + 1, lines);
	snprintf(comparison->judgement->worst.name, sizeof(comparison->judgement->worst.name),
		 "%.100s%s in %.100s",
		 pf_place_phrase(&comparison->model->layout, form, comparison->worst_place).text,
		 which, comparison->file);
}

bool pf_limit_names(const struct pf_limit *limit, const struct pf_label *label)
{
	return !*limit->name || pf_span_has(label->before, limit->name) ||
	       pf_span_has(label->column, limit->name);
}

static void check_limit(const struct comparison *comparison, const struct pair *pair, size_t place,
			size_t index)
{
	const struct pf_limit *const limit = &comparison->criteria->limits[index];
	struct pf_judgement *const judgement = comparison->judgement;
	const size_t width = pair->form->width, count = pair->original.count;
	const bool is_relative =
		limit->kind == PF_WITHIN_SHARE || limit->kind == PF_WITHIN_DISTANCE;
	const size_t checked = limit->is_for_last ? 1 : pair->perforated.count / width;

	judgement->limited[index]++;
	if (!pair->perforated.count ||
	    (is_relative && !limit->is_for_last && pair->perforated.count != count)) {
		pf_fail(&judgement->broken_limit, "it has other lines for the limit '%s'",
			limit->text);
		return;
	}

	/* From the end, where lists of different lengths still have their last lines together. */
	for (size_t back = 1; back <= checked; back++) {
		const double p =
			pair->perforated.values[pair->perforated.count - back * width + place];
		const double o =
			is_relative ? pair->original.values[count - back * width + place] : 0;

		if (pf_limit_holds(limit, o, p))
			continue;
		if (is_relative)
			pf_fail(&judgement->broken_limit, "%.9g for %.9g breaks the limit '%s'", p,
				o, limit->text);
		else
			pf_fail(&judgement->broken_limit, "%.9g breaks the limit '%s'", p,
				limit->text);
		return;
	}
}

static void check_limits(const struct comparison *comparison, const struct pair *pair)
{
	const struct pf_criteria *const criteria = comparison->criteria;
	struct pf_labeller labeller = pf_labeller_of(&comparison->model->layout, pair->form);

	for (size_t place = 0; place < pair->form->width; place++) {
		const struct pf_label label = pf_next_label(&labeller);

		for (size_t i = 0; i < criteria->limit_count; i++)
			if (!(pair->form->places[place] & (PF_LEFT_OUT | PF_STAMP)) &&
			    pf_limit_names(&criteria->limits[i], &label))
				check_limit(comparison, pair, place, i);
	}
}

/* A message that the original never gives is a sign of trouble. */
static void watch_stderr(struct comparison *comparison)
{
	const struct pf_text_model *const model = comparison->model;
	const struct pf_form *const added = first_new_form(comparison);
	bool repeats = true;

	for (size_t i = 0; i < model->form_count; i++) {
		const struct pair pair = pair_of(comparison, model->layout.forms[i]);
		const size_t width = pair.form->width;

		repeats &= pair.form->coverage != PF_NO_LINE || pair.form->is_progress;
		if (pair.original.count != width || pair.perforated.count != width)
			continue;
		if (!pair.form->is_progress && !measure_form(comparison, &pair))
			return;
		for (size_t place = 0; place < width; place++)
			comparison->judgement->changed_stderr |=
				!(pair.form->places[place] & (PF_LEFT_OUT | PF_VARIES)) &&
				pf_relative_change(pair.original.values[place],
						   pair.perforated.values[place]) > 0;
	}
	if (added && added->has_words && repeats)
		reject(comparison, added, "has a new message '%s'",
		       phrase_of(comparison, added).text);
}

void pf_judge_text(struct pf_judgement *judgement, const char *file,
		   const struct pf_text_model *model, const struct pf_text *trial,
		   const struct pf_criteria *criteria)
{
	struct comparison comparison = {judgement, file, model, trial, .criteria = criteria};
	const bool is_stderr = !strcmp(file, PF_STDERR),
		   measures = criteria->measure != PF_LIMITS_ONLY;

	if (measures && is_stderr)
		watch_stderr(&comparison);
	if (judgement->is_bad || (measures && !is_stderr && !check_words(&comparison)))
		return;
	for (size_t i = 0; i < model->form_count; i++) {
		const struct pair pair = pair_of(&comparison, model->layout.forms[i]);

		if (!pair.original.count)
			continue;
		if (measures && !is_stderr && pair.perforated.count &&
		    !measure_form(&comparison, &pair))
			return;
		if (criteria->limit_count &&
		    (!is_stderr || pair.original.count == pair.form->width))
			check_limits(&comparison, &pair);
	}
	if (comparison.lossiest)
		blame(&comparison, comparison.lossiest);
	if (comparison.worst_form)
		name_worst_item(&comparison);
}
