/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The one way to read a libconfig file.
 *
 * Left to itself, libconfig 1.5 wraps large integers, swallows whatever follows
 * an unclosed comment, and exits when asked to include a directory.  So it never
 * sees a user's file.  config-token.c cuts the file into tokens, config-clean.c
 * writes them out in a form that every version reads alike, libconfig parses
 * that, and config-keys.c holds the result against a table of known keys.
 *
 * In the resulting tree every integer is 64 bits wide and every array is a list.
 */
#ifndef PERFORATE_PLAN_CONFIG_H
#define PERFORATE_PLAN_CONFIG_H

#include <libconfig.h>
#include <stdio.h>

#include "base/error.h"

/* Where a setting was written. */
struct pf_origin {
	const struct pf_config_file *file;
	unsigned line;
	bool joined; /* it is a string written as several, perhaps for want of a comma */
	const char *token;
	int token_length;
};

struct pf_config_file {
	char *name;   /* for messages */
	char *folder; /* absolute */
	char *text;
	struct pf_config_file *next;
};

struct pf_config {
	config_t tree;
	struct pf_config_file *files; /* the one asked for, then those it includes */
	struct pf_origin *origins;    /* one for each line of the clean text */
	size_t origin_count;
};

enum pf_key_type {
	PF_KEY_TEXT,
	PF_KEY_INTEGER,
	PF_KEY_NUMBER, /* whole or not */
	PF_KEY_BOOLEAN,
	PF_KEY_GROUP,
	PF_KEY_TEXTS,	/* a list, or one item without brackets */
	PF_KEY_NUMBERS, /* likewise */
	PF_KEY_LIST,	/* of anything: the caller checks the items */
};

/* A row of a table of known keys, which ends with a NULL path. */
struct pf_key {
	const char *path; /* "inputs.train" */
	enum pf_key_type type;
	bool required; /* only for keys outside groups */
	const char *meaning;
};

/*
 * Reads PATH, a file in one of the formats from 1 to NEWEST_FORMAT that has only
 * the given KEYS.  On success the caller owes a pf_config_free().
 */
bool pf_config_read(struct pf_config *config, const char *path, int newest_format,
		    const struct pf_key *keys, struct pf_error *error);
void pf_config_free(struct pf_config *config);

/* Checks the names and types of all that GROUP holds. */
bool pf_config_check(const struct pf_config *config, const config_setting_t *group,
		     const struct pf_key *keys, struct pf_error *error);

const struct pf_key *pf_key_find(const struct pf_key *keys, const char *path);
const struct pf_key *pf_key_nearest(const struct pf_key *keys, const char *path);

struct pf_origin pf_config_origin(const struct pf_config *config, const config_setting_t *setting);

/* As pf_fail(), at the file and line of SETTING. */
bool pf_config_fail(const struct pf_config *config, const config_setting_t *setting,
		    struct pf_error *error, const char *format, ...)
	__attribute__((format(printf, 4, 5)));

/* The items of a list; a lone value is a list of one, and NULL a list of none. */
unsigned pf_config_count(const config_setting_t *list);
const config_setting_t *pf_config_item(const config_setting_t *list, unsigned index);

double pf_config_number(const config_setting_t *setting);

/* Writes TEXT as a string that reads back the same. */
void pf_config_quote(FILE *stream, const char *text);

#endif
