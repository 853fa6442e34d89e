/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * What will be judged and what is left out.  Each line is a word, a tab and more:
 *
 *	judged, left out, limit		for the user to read before the long work
 *	text, signal, unread		a file's name, for suggesting an extractor
 *	noise				the original's greatest loss against itself, and where
 */
#include <math.h>
#include <string.h>

#include "extract/signal.h"
#include "judge/judge.h"

#define MOST_FILES_SHOWN 6
#define MOST_NAMES_SHOWN 6

enum treatment {
	JUDGED,
	NOISY,
	LIMITED,
	CLOCKED,
	PROGRESS,
	TREATMENTS,
};

struct names {
	struct pf_phrase shown[MOST_NAMES_SHOWN];
	size_t count;
};

struct summary {
	FILE *stream; /* NULL once enough files are shown */
	size_t judged;
	const char *unread;
};

static enum treatment treatment_of(uint8_t flags)
{
	return flags & PF_LEFT_OUT    ? CLOCKED
	       : flags & PF_UNBOUNDED ? LIMITED
	       : flags & PF_VARIES    ? NOISY
				      : JUDGED;
}

/* Where the next name goes, or NULL if it is only counted. */
static struct pf_phrase *next_name(struct names *names)
{
	return names->count++ < MOST_NAMES_SHOWN ? &names->shown[names->count - 1] : NULL;
}

static void sort_form(struct names names[TREATMENTS], const struct pf_text_model *model,
		      const struct pf_form *form)
{
	const struct pf_numbers numbers = pf_judged_numbers(form, pf_lines_of(&model->text, form));
	struct pf_phrase *name;

	if (form->coverage != PF_EVERY_LINE && (name = next_name(&names[PROGRESS])))
		snprintf(name->text, sizeof(name->text), "%s'%.100s'",
			 form->coverage != PF_NO_LINE && !form->is_progress ? "all but the last "
									    : "",
			 pf_form_phrase(&model->layout, form).text);
	for (size_t place = 0; numbers.count && place < form->width; place++) {
		const bool starts_list =
			place + 1 < form->width && form->places[place + 1] & PF_POOLED;

		if (form->places[place] & PF_POOLED ||
		    (form->is_progress && form->places[place] & PF_LEFT_OUT) ||
		    (!isfinite(numbers.values[place]) && numbers.count == form->width) ||
		    !(name = next_name(&names[treatment_of(form->places[place])])))
			continue;
		if (!form->has_words && !form->heading && (starts_list || form->width == 1))
			strcpy(name->text, numbers.count > 1 ? "a list of numbers" : "a number");
		else
			*name = pf_place_phrase(&model->layout, form, place);
	}
}

static void print_names(FILE *stream, enum treatment treatment, const char *file,
			const struct names *names)
{
	static const char *const phrases[][2] = {
		[JUDGED] = {"judged", ""},
		[NOISY] = {"judged", ", varying by chance"},
		[LIMITED] = {"judged", ", by a limit alone"},
		[CLOCKED] = {"left out", ", as a time, a rate or the like"},
		[PROGRESS] = {"left out", ", as progress"},
	};

	fprintf(stream, "%s\t%s%s: ", phrases[treatment][0], file, phrases[treatment][1]);
	for (size_t i = 0; i < names->count && i < MOST_NAMES_SHOWN; i++)
		fprintf(stream, "%s%s", i ? "; " : "", names->shown[i].text);
	if (names->count > MOST_NAMES_SHOWN)
		fprintf(stream, "; and %zu more", names->count - MOST_NAMES_SHOWN);
	fputc('\n', stream);
}

static bool describe_text(struct summary *summary, const struct pf_bundle *original, size_t index,
			  const struct pf_criteria *criteria, struct pf_error *error)
{
	const char *const file = original->runs->files[index].name;
	struct names names[TREATMENTS] = {0};
	struct pf_text_model model;
	const bool done = pf_model_of_file(&model, original, index, criteria, error);

	for (size_t i = 0; done && i < model.form_count; i++)
		sort_form(names, &model, model.layout.forms[i]);

	const size_t judged = names[JUDGED].count + names[NOISY].count + names[LIMITED].count;

	summary->judged += judged;
	for (size_t i = 0; summary->stream && i < model.layout.identifiers.count; i++)
		fprintf(summary->stream, "left out\t%s, as a name that varies: what follows '%s'\n",
			file, model.layout.identifiers.leads[i]);
	if (summary->stream && model.text.line_count)
		fprintf(summary->stream, "text\t%s\n", file);
	if (summary->stream && !judged && !names[CLOCKED].count && model.text.line_count)
		fprintf(summary->stream, "judged\t%s: its words\n", file);
	for (enum treatment each = JUDGED; summary->stream && each < TREATMENTS; each++)
		if (names[each].count)
			print_names(summary->stream, each, file, &names[each]);
	pf_text_model_free(&model);
	return done;
}

static bool describe_stderr(struct summary *summary, FILE *stream, const struct pf_bundle *original,
			    size_t index, const struct pf_criteria *criteria,
			    struct pf_error *error)
{
	struct names names = {0};
	struct pf_text_model model;
	struct pf_phrase *name;
	const bool done = pf_model_of_file(&model, original, index, criteria, error);

	for (size_t i = 0; done && i < model.form_count; i++) {
		const struct pf_form *const form = model.layout.forms[i];
		const bool comes_once =
			!form->is_progress &&
			pf_judged_numbers(form, pf_lines_of(&model.text, form)).count ==
				form->width;

		for (size_t place = 0; comes_once && place < form->width; place++)
			if (pf_is_bounded(PF_STDERR, form, place) && (name = next_name(&names)))
				*name = pf_place_phrase(&model.layout, form, place);
	}
	summary->judged += names.count;
	if (names.count)
		print_names(stream, JUDGED, PF_STDERR, &names);
	fputs("left out\tstderr: whole numbers, and lines that repeat\n", stream);
	pf_text_model_free(&model);
	return done;
}

static bool describe_signal(struct summary *summary, const struct pf_file *file,
			    struct pf_error *error)
{
	struct pf_signal signal;
	const bool done = pf_signal_decode(&signal, file->name, &file->bytes, error);

	summary->judged++;
	if (done && summary->stream)
		fprintf(summary->stream, "signal\t%s\njudged\t%s: %s\n", file->name, file->name,
			signal.parts->kind == PF_SOUND ? "a sound" : "a picture");
	pf_signal_free(&signal);
	return done;
}

static bool repeats(const struct pf_bundle *original, size_t index)
{
	for (size_t i = 1; i < original->run_count; i++)
		if (!original->runs[i].is_hurried && index < original->runs[i].count &&
		    !pf_is_same_bytes(&original->runs[i].files[index].bytes,
				      &original->runs->files[index].bytes))
			return false;
	return true;
}

/* A failure that --extract would mend ends the summary with the file to extract from. */
static bool ask_for_extractor(FILE *stream, const char *file)
{
	fprintf(stream, "unread\t%s\n", file);
	return false;
}

static bool describe_file(struct summary *summary, FILE *stream, const struct pf_bundle *original,
			  size_t index, const struct pf_criteria *criteria, struct pf_error *error)
{
	const struct pf_file *const file = &original->runs->files[index];

	if (!strcmp(file->name, PF_STDERR))
		return !file->bytes.length || pf_content_of(&file->bytes) != PF_TEXT ||
		       describe_stderr(summary, stream, original, index, criteria, error);
	switch (pf_content_of(&file->bytes)) {
	case PF_TEXT:
		return describe_text(summary, original, index, criteria, error);
	case PF_SIGNAL:
		return describe_signal(summary, file, error) ||
		       ask_for_extractor(stream, file->name);
	case PF_OTHER_BYTES:
		break;
	}
	summary->unread = file->name;
	if (summary->stream)
		fprintf(stream, "judged\t%s: cannot be read, so no byte may change\n", file->name);
	return repeats(original, index) ||
	       pf_fail(error,
		       "%s differs from run to run, and is neither text, a picture nor a sound",
		       file->name) ||
	       ask_for_extractor(stream, file->name);
}

static bool describe_files(FILE *stream, const struct pf_bundle *original,
			   const struct pf_criteria *criteria, struct pf_error *error)
{
	const size_t count = original->runs->count;
	struct summary summary = {0};

	for (size_t i = 0; i < count; i++) {
		summary.stream = i < MOST_FILES_SHOWN ? stream : NULL;
		if (!describe_file(&summary, stream, original, i, criteria, error))
			return false;
	}
	if (count > MOST_FILES_SHOWN)
		fprintf(stream, "judged\t%zu more files, in the same way\n",
			count - MOST_FILES_SHOWN);
	if (summary.judged)
		return true;
	if (!summary.unread)
		return pf_fail(error,
			       "the output has no numbers to judge, and no picture or sound");
	pf_fail(error, "%s is neither text, a picture nor a sound", summary.unread);
	return ask_for_extractor(stream, summary.unread);
}

static bool describe_limits(FILE *stream, const struct pf_bundle *original,
			    const struct pf_criteria *criteria, struct pf_error *error)
{
	struct pf_judgement own;

	if (!pf_judge(&own, original, original->runs, criteria, error))
		return false;
	for (size_t i = 0; i < criteria->limit_count; i++) {
		if (!own.limited[i])
			return pf_fail(
				error,
				"the limit '%s' finds no number that follows its name in a line, "
				"or has it as its column's title",
				criteria->limits[i].text);
		fprintf(stream, "limit\t%s\n", criteria->limits[i].text);
	}
	return !*own.broken_limit.message ||
	       pf_fail(error,
		       "its own %.300s; a limit that starts with 'last' is for the last line alone",
		       own.broken_limit.message);
}

static bool describe_noise(FILE *stream, const struct pf_bundle *original,
			   const struct pf_criteria *criteria, struct pf_error *error)
{
	struct pf_judgement own;

	for (size_t i = 1; i < original->run_count; i++) {
		if (original->runs[i].is_hurried)
			continue;
		if (!pf_judge(&own, original, &original->runs[i], criteria, error))
			return false;
		if (own.is_bad)
			return pf_fail(error, "it does not repeat itself: in another run, %.500s",
				       own.fault.message);
		if (own.loss > 0)
			fprintf(stream, "noise\t%.9g\t%s\n", own.loss, own.worst.name);
	}
	return true;
}

bool pf_describe_judging(FILE *stream, const struct pf_bundle *original,
			 const struct pf_criteria *criteria, struct pf_error *error)
{
	return (criteria->measure == PF_LIMITS_ONLY ||
		(describe_files(stream, original, criteria, error) &&
		 describe_noise(stream, original, criteria, error))) &&
	       describe_limits(stream, original, criteria, error);
}
