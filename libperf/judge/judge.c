/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "judge/judge.h"

#include <math.h>
#include <string.h>

#include "extract/signal.h"

enum pf_content pf_content_of(const struct pf_bytes *bytes)
{
	return pf_is_signal(bytes) ? PF_SIGNAL : pf_is_text(bytes) ? PF_TEXT : PF_OTHER_BYTES;
}

static const struct pf_file *file_named(const struct pf_run_output *run, const char *name,
					size_t likely)
{
	if (likely < run->count && !strcmp(run->files[likely].name, name))
		return &run->files[likely];
	for (size_t i = 0; i < run->count; i++)
		if (!strcmp(run->files[i].name, name))
			return &run->files[i];
	return NULL;
}

/* As when it has the date or the process's number in it. */
static bool has_varying_name(const struct pf_bundle *original, size_t index)
{
	const struct pf_run_output *const first = original->runs;

	for (size_t i = 1; i < original->run_count; i++)
		if (original->runs[i].count == first->count &&
		    strcmp(original->runs[i].files[index].name, first->files[index].name))
			return true;
	return false;
}

/* What RUN has for the original's file number INDEX, or NULL. */
static const struct pf_file *counterpart(const struct pf_bundle *original, size_t index,
					 const struct pf_run_output *run)
{
	if (run->count == original->runs->count && has_varying_name(original, index))
		return &run->files[index];
	return file_named(run, original->runs->files[index].name, index);
}

/* A number near 0 has no relative loss, so a limit in its own units takes the bound's place. */
static void free_from_bound(const struct pf_layout *layout, struct pf_form *form,
			    const struct pf_criteria *criteria)
{
	struct pf_labeller labeller = pf_labeller_of(layout, form);

	for (size_t place = 0; place < form->width; place++) {
		const struct pf_label label = pf_next_label(&labeller);

		for (const struct pf_limit *limit = criteria->limits;
		     limit < criteria->limits + criteria->limit_count; limit++)
			if (limit->kind != PF_WITHIN_SHARE && *limit->name &&
			    pf_limit_names(limit, &label))
				form->places[place] |= PF_UNBOUNDED;
	}
}

bool pf_model_of_file(struct pf_text_model *model, const struct pf_bundle *original, size_t index,
		      const struct pf_criteria *criteria, struct pf_error *error)
{
	const struct pf_file *versions[PF_MOST_RUNS] = {&original->runs->files[index]};
	const struct pf_file *hurried = NULL;
	size_t count = 1;

	for (size_t i = 1; i < original->run_count; i++) {
		const struct pf_file *const file = counterpart(original, index, &original->runs[i]);

		if (original->runs[i].is_hurried)
			hurried = file;
		else if (file)
			versions[count++] = file;
	}
	if (!pf_text_model_make(model, versions, count, hurried, error))
		return pf_fail_at(error, (*versions)->name, 0, "%s", error->message);
	for (size_t i = 0; i < model->form_count && criteria->limit_count; i++)
		free_from_bound(&model->layout, model->layout.forms[i], criteria);
	return true;
}

static void reject_file(struct pf_judgement *judgement, const char *name, const char *fault)
{
	judgement->is_bad = true;
	judgement->culprit = (struct pf_culprit){.file = name};
	pf_fail(&judgement->fault, "%s %s", name, fault);
}

static bool judge_text_file(struct pf_judgement *judgement, const struct pf_bundle *original,
			    size_t index, const struct pf_file *file,
			    const struct pf_criteria *criteria, struct pf_error *error)
{
	const char *const name = original->runs->files[index].name;
	struct pf_text_model model;
	struct pf_text text = {0};
	struct pf_error fault;
	const bool done = pf_model_of_file(&model, original, index, criteria, error);

	if (done && pf_is_text(&file->bytes) &&
	    pf_text_read(&text, &model.layout, &file->bytes, &fault))
		pf_judge_text(judgement, name, &model, &text, criteria);
	else
		reject_file(judgement, name, "is no longer text");
	pf_text_free(&text);
	pf_text_model_free(&model);
	return done;
}

/* The greatest change of a sample, as a share of full scale. */
static double worst_sample(struct pf_worst_item *worst, const struct pf_signal *original,
			   const struct pf_signal *other)
{
	double most = 0;
	size_t at = 0;

	/* Past an alpha channel that only one of them has, their samples no longer pair up. */
	for (size_t i = 0; i < original->part_count && i < other->part_count &&
			   original->parts[i].kind == other->parts[i].kind;
	     i++) {
		const struct pf_signal_part *const part = &original->parts[i];

		for (const size_t end = at + part->rows * part->row_length; at < end; at++) {
			const double o = original->samples.values[at];
			const double p =
				other->samples.values[at] * part->peak / other->parts[i].peak;
			const double change = fabs(o - p) / part->peak;

			most = fmax(most, change);
			if (pf_note_worst(worst, change, o, p))
				*worst->name = '\0';
		}
	}
	if (most > 0 && !*worst->name)
		snprintf(worst->name, sizeof(worst->name), "a sample of %.100s", original->name);
	return most;
}

static bool judge_signal(struct pf_judgement *judgement, const struct pf_file *reference,
			 const struct pf_file *file, const struct pf_criteria *criteria,
			 struct pf_error *error)
{
	struct pf_signal original, other = {0};
	const bool done = pf_signal_decode(&original, reference->name, &reference->bytes, error);
	double loss;

	if (done && pf_signal_decode(&other, reference->name, &file->bytes, &judgement->fault) &&
	    pf_signal_loss(&original, &other, &loss, &judgement->fault)) {
		const double worst = worst_sample(&judgement->worst, &original, &other);

		loss = criteria->measure == PF_MEAN_CHANGE ? loss : worst;
		if (loss > judgement->loss) {
			judgement->loss = loss;
			judgement->culprit = (struct pf_culprit){.file = reference->name};
		}
	} else {
		judgement->is_bad = true;
		judgement->culprit = (struct pf_culprit){.file = reference->name};
	}
	pf_signal_free(&original);
	pf_signal_free(&other);
	return done;
}

static bool judge_file(struct pf_judgement *judgement, const struct pf_bundle *original,
		       size_t index, const struct pf_run_output *trial,
		       const struct pf_criteria *criteria, struct pf_error *error)
{
	const struct pf_file *const reference = &original->runs->files[index];
	const struct pf_file *const file = counterpart(original, index, trial);
	const bool is_same = file && pf_is_same_bytes(&reference->bytes, &file->bytes);

	if (is_same && !criteria->limit_count)
		return true;

	const enum pf_content content = pf_content_of(&reference->bytes);

	if (content != PF_TEXT &&
	    (is_same || criteria->measure == PF_LIMITS_ONLY || !strcmp(reference->name, PF_STDERR)))
		return true;
	if (!file)
		reject_file(judgement, reference->name, "was not written");
	else if (content == PF_TEXT)
		return judge_text_file(judgement, original, index, file, criteria, error);
	else if (content == PF_SIGNAL)
		return judge_signal(judgement, reference, file, criteria, error);
	else
		judgement->unread = reference->name;
	return true;
}

bool pf_judge(struct pf_judgement *judgement, const struct pf_bundle *original,
	      const struct pf_run_output *trial, const struct pf_criteria *criteria,
	      struct pf_error *error)
{
	const struct pf_run_output *const first = original->runs;

	*judgement = (struct pf_judgement){0};
	for (size_t i = 0; i < first->count && !judgement->is_bad; i++)
		if (!judge_file(judgement, original, i, trial, criteria, error))
			return false;
	if (trial->count <= first->count || criteria->measure == PF_LIMITS_ONLY)
		return true;
	for (size_t i = 0; i < trial->count && !judgement->is_bad; i++)
		if (!file_named(first, trial->files[i].name, i))
			reject_file(judgement, trial->files[i].name,
				    "is a file that the original does not write");
	return true;
}
