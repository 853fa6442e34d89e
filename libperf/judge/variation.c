/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A number that varies between runs may be a time, or the result of a random search, which must
 * not be left out.  Its name does not tell: a simulation has waiting times too.  So the original
 * also runs with its clocks hurried, and what follows them is a time, a rate or progress.  Names
 * decide only where there was no such run, or it went otherwise, as when it met a time limit.
 */
#include "judge/variation.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "clock/clock.h"
#include "judge/label.h"

/* Load, and rounding to few digits, may hide this much of the hurry. */
#define SLACK 10

/* In a line that comes once, so many like numbers in a row are a list. */
#define SHORTEST_LIST 8

#define DAY 86400

/* The most time that passes between two of the runs, as far as a date is recognised by it. */
#define SECONDS_BETWEEN_RUNS 1800

struct study {
	struct pf_text_model *model;
	struct pf_text others[PF_MOST_RUNS];
	const struct pf_text *plain[PF_MOST_RUNS];
	size_t count;
	const struct pf_text *hurried;
	bool has_date;
};

struct pf_numbers pf_judged_numbers(const struct pf_form *form, const struct pf_lines *lines)
{
	if (form->coverage == PF_NO_LINE || !lines->numbers.count)
		return (struct pf_numbers){0};

	const size_t count = form->coverage == PF_EVERY_LINE ? lines->numbers.count : form->width;

	return (struct pf_numbers){lines->numbers.values + lines->numbers.count - count,
				   .count = count};
}

static size_t lines_in(const struct pf_text *text, const struct pf_form *form)
{
	return pf_lines_of(text, form)->count;
}

/* False if the hurried run printed something of its own, or left something out. */
static bool choose_coverage(const struct study *study, struct pf_form *form)
{
	size_t least = SIZE_MAX, most = 0;

	for (size_t i = 0; i < study->count; i++) {
		const size_t count = lines_in(study->plain[i], form);

		least = count < least ? count : least;
		most = count > most ? count : most;
	}

	const size_t hurried = study->hurried ? lines_in(study->hurried, form) : most;

	form->is_progress = hurried > 2 * most + 1;
	if (form->is_progress || (!least && most))
		form->coverage = lines_in(*study->plain, form) ? PF_LAST_IF_ANY : PF_NO_LINE;
	else if (least != most)
		form->coverage = PF_LAST_LINE;
	return form->coverage != PF_EVERY_LINE || hurried == most;
}

static bool is_same(double a, double b)
{
	return a == b || (isnan(a) && isnan(b));
}

static bool differs(const struct study *study, const struct pf_text *text,
		    const struct pf_form *form, size_t place)
{
	const struct pf_numbers first = pf_judged_numbers(form, pf_lines_of(*study->plain, form));
	const struct pf_numbers other = pf_judged_numbers(form, pf_lines_of(text, form));

	for (size_t i = place; i < first.count && i < other.count; i += form->width)
		if (!is_same(first.values[i], other.values[i]))
			return true;
	return false;
}

/* The mean magnitude.  A rate over a time of 0 is infinite. */
static double size_in(const struct pf_text *text, const struct pf_form *form, size_t place)
{
	const struct pf_numbers numbers = pf_judged_numbers(form, pf_lines_of(text, form));
	double sum = 0, count = 0;

	for (size_t i = place; i < numbers.count; i += form->width, count++)
		sum += isnan(numbers.values[i]) ? INFINITY : fabs(numbers.values[i]);
	return count > 0 ? sum / count : NAN;
}

static int by_value(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) -
	       (*(const double *)a < *(const double *)b);
}

static double usual_size(const struct study *study, const struct pf_form *form, size_t place)
{
	double sizes[PF_MOST_RUNS] = {0};

	for (size_t i = 0; i < study->count; i++)
		sizes[i] = size_in(study->plain[i], form, place);
	qsort(sizes, study->count, sizeof(*sizes), by_value);
	return sizes[study->count / 2];
}

static bool has_any(const struct pf_label *label, const char *const *words)
{
	for (; *words; words++)
		if (pf_span_has(label->before, *words) || pf_span_has(label->after, *words) ||
		    pf_span_has(label->column, *words))
			return true;
	return false;
}

static bool names_rate(const struct pf_label *label)
{
	static const char *const words[] = {"fps",  "flops", "mflops", "gflops",     "per second",
					    "rate", "speed", "mips",   "throughput", NULL};

	return has_any(label, words) ||
	       memmem(label->after.start, (size_t)label->after.length, "/s", 2);
}

static bool names_time(const struct pf_label *label)
{
	static const char *const words[] = {"time", "elapsed", "took", "runtime", "cpu",
					    "wall", "eta",     "s",    "sec",	  "seconds",
					    "ms",   "us",      "ns",   NULL};

	return has_any(label, words);
}

static bool names_process(const struct pf_label *label)
{
	static const char *const words[] = {"pid",    "seed",  "rss", "maxrss",
					    "cycles", "ticks", NULL};

	return has_any(label, words);
}

static bool is_calendar_date(double yyyymmdd)
{
	const double month = fmod(floor(yyyymmdd / 100), 100), day = fmod(yyyymmdd, 100);

	return yyyymmdd > 19700000 && yyyymmdd < 22000000 && day == floor(day) && month >= 1 &&
	       month <= 12 && day >= 1 && day <= 31;
}

static double seconds_of_day(double hhmmss)
{
	return 3600 * floor(hhmmss / 10000) + 60 * fmod(floor(hhmmss / 100), 100) +
	       fmod(hhmmss, 100);
}

/* Whether OTHER is the time NOW, as a run saw it whose date was set back. */
static bool is_set_back(double now, double other, bool is_beside_date)
{
	for (double unit = 1; unit <= 1e9; unit *= 1000)
		if (now / unit > 1e9 &&
		    fabs((now - other) / unit - PF_SECONDS_BACK) < SECONDS_BETWEEN_RUNS)
			return true;
	if (is_calendar_date(now) && is_calendar_date(other))
		return now - other > 9000;
	return is_beside_date && now < 240000 && other < 240000 &&
	       fabs(fmod(seconds_of_day(now) - seconds_of_day(other) + DAY, DAY) -
		    PF_SECONDS_BACK % DAY) < SECONDS_BETWEEN_RUNS;
}

/* Seconds since 1970, 20261230, or after such a one 045344.153. */
static bool is_date(struct study *study, const struct pf_form *form, size_t place)
{
	for (size_t i = 1; i < study->count; i++)
		if (is_set_back(size_in(*study->plain, form, place),
				size_in(study->plain[i], form, place), study->has_date))
			return study->has_date = true;
	return false;
}

static bool names_step(const struct pf_label *label)
{
	static const char *const words[] = {"iter", "iteration", "it",	       "step",	"epoch",
					    "gen",  "sweep",	 "generation", "round", "cycle",
					    "pass", "t",	 "time",       NULL};

	for (const char *const *word = words; *word; word++)
		if (pf_span_has(label->before, *word) || pf_span_has(label->column, *word))
			return true;
	return false;
}

static bool rises(const struct study *study, const struct pf_form *form, size_t place)
{
	const struct pf_numbers numbers = pf_judged_numbers(form, pf_lines_of(*study->plain, form));

	for (size_t i = place + form->width; i < numbers.count; i += form->width)
		if (!(numbers.values[i] > numbers.values[i - form->width]))
			return false;
	return numbers.count > 2 * form->width;
}

/* One that is constant may have been rounded, but may also be a result that a time limit cut. */
static bool follows_clock(const struct study *study, const struct pf_form *form, size_t place,
			  const struct pf_label *label)
{
	const double usual = usual_size(study, form, place), fold = PF_HURRY / SLACK;
	const double hurried = size_in(study->hurried, form, place);

	if (form->places[place] & PF_VARIES)
		return hurried > usual * fold || hurried < usual / fold;
	if (hurried > usual * fold)
		return usual == 0 ? names_time(label) || !(form->places[place] & PF_WHOLE)
				  : hurried < usual * PF_HURRY * SLACK;
	return hurried < usual / fold && names_rate(label);
}

/* False if the hurry changed a number that is neither a time nor left to chance. */
static bool study_places(struct study *study, struct pf_form *form)
{
	struct pf_labeller labeller = pf_labeller_of(&study->model->layout, form);
	bool is_calm = true;

	for (size_t place = 0; place < form->width; place++) {
		const struct pf_label label = pf_next_label(&labeller);
		uint8_t *const flags = &form->places[place];

		for (size_t i = 1; i < study->count; i++)
			if (differs(study, study->plain[i], form, place))
				*flags |= PF_VARIES;

		const bool varies = *flags & PF_VARIES;
		const bool hurries = study->hurried && differs(study, study->hurried, form, place);

		form->is_series |= names_step(&label) && rises(study, form, place);
		if (!varies && !hurries)
			continue;

		if (*flags & PF_STAMP || form->is_progress ||
		    (hurries && follows_clock(study, form, place, &label)) ||
		    (varies && (names_process(&label) || is_date(study, form, place))))
			*flags |= PF_LEFT_OUT;
		else if (!varies)
			is_calm = false;
	}
	return is_calm;
}

/* Where the hurried run is no evidence. */
static void go_by_names(const struct study *study, struct pf_form *form)
{
	struct pf_labeller labeller = pf_labeller_of(&study->model->layout, form);

	for (size_t place = 0; place < form->width; place++) {
		const struct pf_label label = pf_next_label(&labeller);
		const bool is_named = names_time(&label) || names_rate(&label);
		uint8_t *const flags = &form->places[place];

		if (*flags & PF_VARIES && is_named)
			*flags |= PF_LEFT_OUT;
		else if (!(*flags & (PF_VARIES | PF_STAMP)) && !is_named && !form->is_progress)
			*flags &= (uint8_t)~PF_LEFT_OUT;
	}
}

static void pool_lists(struct pf_form *form)
{
	for (size_t start = 0, end; start < form->width; start = end) {
		for (end = start + 1; end < form->width && form->places[end] & PF_LISTED;)
			end++;
		if (end - start >= SHORTEST_LIST ||
		    (end - start == form->width && !form->has_words))
			while (++start < end)
				form->places[start] |= PF_POOLED;
	}
}

/* The next line from AT on whose number does not vary. */
static const struct pf_form *next_regular(const struct pf_layout *layout,
					  const struct pf_text *text, size_t *at)
{
	while (*at < text->line_count) {
		const struct pf_form *const form = layout->forms[text->order[(*at)++]];

		if (form->coverage == PF_EVERY_LINE)
			return form;
	}
	return NULL;
}

const struct pf_form *pf_first_out_of_order(const struct pf_text_model *model,
					    const struct pf_text *text)
{
	const struct pf_form *expected, *found;
	size_t ours = 0, theirs = 0;

	do {
		expected = next_regular(&model->layout, &model->text, &ours);
		found = next_regular(&model->layout, text, &theirs);
	} while (expected && expected == found);
	return expected ? expected : found;
}

static void draw_conclusions(struct study *study)
{
	struct pf_text_model *const model = study->model;
	struct pf_form **const forms = model->layout.forms;
	bool is_evidence = study->hurried;

	model->form_count = model->layout.count;
	for (size_t i = 0; i < model->form_count; i++)
		is_evidence &= choose_coverage(study, forms[i]);
	for (size_t i = 0; i < model->form_count; i++) {
		is_evidence &= study_places(study, forms[i]);
		if (lines_in(&model->text, forms[i]) == 1)
			pool_lists(forms[i]);
	}
	for (size_t i = 0; i < model->form_count && !is_evidence; i++)
		go_by_names(study, forms[i]);

	model->is_ordered = true;
	for (size_t i = 1; i < study->count; i++)
		model->is_ordered &= !pf_first_out_of_order(model, study->plain[i]);
}

/* Points TEXT at the reading of FILE, which is that of FIRST if the two are the same. */
static bool read_version(struct study *study, size_t slot, const struct pf_file *file,
			 const struct pf_file *first, const struct pf_text **text,
			 struct pf_error *error)
{
	const bool is_repeat = pf_is_same_bytes(&file->bytes, &first->bytes);

	*text = is_repeat ? &study->model->text : &study->others[slot];
	return is_repeat ||
	       pf_text_read(&study->others[slot], &study->model->layout, &file->bytes, error);
}

bool pf_text_model_make(struct pf_text_model *model, const struct pf_file *const *versions,
			size_t count, const struct pf_file *hurried, struct pf_error *error)
{
	const struct pf_file *const first = *versions;
	struct study study = {.model = model, .plain = {&model->text}, .count = count};

	*model = (struct pf_text_model){.layout = pf_layout_for(first->name, &first->bytes)};

	for (size_t i = 1; i < count; i++)
		if (!pf_is_same_bytes(&first->bytes, &versions[i]->bytes))
			pf_identifiers_learn(&model->layout.identifiers, first->bytes.data,
					     versions[i]->bytes.data);

	bool done = pf_text_read(&model->text, &model->layout, &first->bytes, error);

	for (size_t i = 1; done && i < count; i++)
		done = read_version(&study, i, versions[i], first, &study.plain[i], error);
	done = done && (!hurried || read_version(&study, 0, hurried, first, &study.hurried, error));
	if (done)
		draw_conclusions(&study);
	for (size_t i = 0; i < ARRAY_SIZE(study.others); i++)
		pf_text_free(&study.others[i]);
	return done;
}

void pf_text_model_free(struct pf_text_model *model)
{
	pf_text_free(&model->text);
	pf_layout_free(&model->layout);
}
