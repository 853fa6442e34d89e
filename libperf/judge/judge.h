/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The loss of all that a run produced, against runs of the original.  See doc/loss.md. */
#ifndef PERFORATE_JUDGE_JUDGE_H
#define PERFORATE_JUDGE_JUDGE_H

#include "judge/bundle.h"
#include "judge/label.h"
#include "judge/limit.h"
#include "judge/variation.h"
#include "qos/distortion.h"

#define PF_MOST_LIMITS 100

struct pf_criteria {
	enum pf_measure {
		PF_MEAN_CHANGE, /* of the worst quantity */
		PF_WORST_CHANGE,
		PF_WORST_DISTANCE,
		PF_LIMITS_ONLY, /* another metric gives the loss */
	} measure;
	int better; /* the sign of a change that is no loss, or 0 */
	struct pf_limit limits[PF_MOST_LIMITS];
	size_t limit_count;
};

/* The lines that a fault or a loss comes from. */
struct pf_culprit {
	const char *file;
	struct pf_phrase form, pattern; /* empty if it is no text */
};

/* Names of files point into the original's bundle. */
struct pf_judgement {
	bool is_bad;
	struct pf_error fault;
	double loss;
	struct pf_culprit culprit;
	struct pf_worst_item worst;
	struct pf_error broken_limit;	/* empty if all hold */
	const char *unread;		/* a file that has changed, and that we cannot read */
	bool changed_stderr;		/* in a line that comes once */
	size_t limited[PF_MOST_LIMITS]; /* how many numbers each limit named */
};

enum pf_content {
	PF_TEXT,
	PF_SIGNAL,
	PF_OTHER_BYTES,
};

enum pf_content pf_content_of(const struct pf_bytes *bytes);

/* Studies the text that is the original's file number INDEX, and marks what limits hold. */
bool pf_model_of_file(struct pf_text_model *model, const struct pf_bundle *original, size_t index,
		      const struct pf_criteria *criteria, struct pf_error *error);

/* Fails only if ORIGINAL cannot be read. */
bool pf_judge(struct pf_judgement *judgement, const struct pf_bundle *original,
	      const struct pf_run_output *trial, const struct pf_criteria *criteria,
	      struct pf_error *error);

/* Its part for one text, whose name is FILE. */
void pf_judge_text(struct pf_judgement *judgement, const char *file,
		   const struct pf_text_model *model, const struct pf_text *trial,
		   const struct pf_criteria *criteria);

/* Whether the loss covers that place, in a line that is judged. */
bool pf_is_bounded(const char *file, const struct pf_form *form, size_t place);

bool pf_limit_names(const struct pf_limit *limit, const struct pf_label *label);

/* Says what is judged and what is left out, or fails with the reason why nothing can be. */
bool pf_describe_judging(FILE *stream, const struct pf_bundle *original,
			 const struct pf_criteria *criteria, struct pf_error *error);

#endif
