/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the makers of an application's properties share. */
#ifndef PERFORATE_PLAN_RECIPE_H
#define PERFORATE_PLAN_RECIPE_H

#include <string.h>

#include "plan/config.h"

/* The making of one property. */
struct job {
	const struct pf_config *config;
	const char *key;
	const config_setting_t *setting; /* NULL if the file does not have the key */
	FILE *value;
	struct pf_error *error;
};

#define refuse(job, setting, ...) pf_config_fail((job)->config, setting, (job)->error, __VA_ARGS__)

static inline bool is_blank(const char *text)
{
	return !text[strspn(text, " \t\r\n")];
}

static inline bool put_list(const struct job *job, char separator,
			    bool (*put_item)(const struct job *job, const config_setting_t *item))
{
	for (unsigned i = 0; i < pf_config_count(job->setting); i++) {
		if (i)
			fputc(separator, job->value);
		if (!put_item(job, pf_config_item(job->setting, i)))
			return false;
	}
	return true;
}

/* choices.c */
bool pf_make_alternatives(const struct job *job);
bool pf_make_options(const struct job *job);

#endif
