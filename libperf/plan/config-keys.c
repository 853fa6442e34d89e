/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Holds a parsed file against a table of known keys. */
#include "plan/config.h"

#include <limits.h>
#include <math.h>
#include <string.h>

enum {
	LONGEST_PATH = 128
}; /* longer than any known key; others are cut to it */

struct checker {
	const struct pf_config *config;
	const struct pf_key *keys;
	struct pf_error *error;
};

static const char *const type_descriptions[] = {
	[PF_KEY_TEXT] = "text in double quotes",
	[PF_KEY_INTEGER] = "a whole number, without quotes",
	[PF_KEY_NUMBER] = "a finite number, without quotes",
	[PF_KEY_BOOLEAN] = "true or false",
	[PF_KEY_GROUP] = "a group, like { key = value; }",
	[PF_KEY_TEXTS] = "a list of texts, like [\"a\", \"b\"]",
	[PF_KEY_NUMBERS] = "a list of finite numbers, like [1, 0.5]",
	[PF_KEY_LIST] = "a list, like ( a, b )",
};

const struct pf_key *pf_key_find(const struct pf_key *keys, const char *path)
{
	for (; keys->path; keys++)
		if (!strcmp(keys->path, path))
			return keys;
	return NULL;
}

static unsigned smaller(unsigned a, unsigned b)
{
	return a < b ? a : b;
}

/* Levenshtein's distance from TYPED to KNOWN, whatever the case of the letters. */
static unsigned distance(const char *typed, const char *known)
{
	const unsigned length = (unsigned)strnlen(known, LONGEST_PATH);
	unsigned row[LONGEST_PATH + 1];

	for (unsigned j = 0; j <= length; j++)
		row[j] = j;
	for (; *typed; typed++) {
		const int letter = *typed >= 'A' && *typed <= 'Z' ? *typed + ('a' - 'A') : *typed;
		unsigned diagonal = row[0]++;

		for (unsigned j = 1; j <= length; j++) {
			const unsigned replaced = diagonal + (letter != known[j - 1]);

			diagonal = row[j];
			row[j] = smaller(replaced, smaller(row[j], row[j - 1]) + 1);
		}
	}
	return row[length];
}

static const char *last_name(const char *path)
{
	const char *const dot = strrchr(path, '.');

	return dot ? dot + 1 : path;
}

const struct pf_key *pf_key_nearest(const struct pf_key *keys, const char *path)
{
	const char *const name = last_name(path);
	const size_t group_length = (size_t)(name - path);
	const struct pf_key *nearest = keys;
	unsigned best = UINT_MAX;

	for (; keys->path; keys++) {
		const char *const known = last_name(keys->path);
		const bool same_group = known == keys->path + group_length &&
					!strncmp(keys->path, path, group_length);
		/* A common stem counts as near: "configuration" means "configure". */
		const unsigned edits =
			smaller(distance(name, known), strncmp(name, known, 4) ? UINT_MAX / 4 : 2);
		/* The right name in the wrong group is a likelier slip than a wild name. */
		const unsigned score = 2 * edits + (same_group ? 0 : 3);

		if (score < best) {
			best = score;
			nearest = keys;
		}
	}
	return nearest;
}

static bool has_type(const config_setting_t *setting, enum pf_key_type type)
{
	switch (type) {
	case PF_KEY_TEXT:
	case PF_KEY_TEXTS:
		return config_setting_type(setting) == CONFIG_TYPE_STRING;
	case PF_KEY_INTEGER:
		return config_setting_type(setting) == CONFIG_TYPE_INT64;
	case PF_KEY_NUMBER:
	case PF_KEY_NUMBERS:
		return config_setting_is_number(setting) && isfinite(pf_config_number(setting));
	case PF_KEY_BOOLEAN:
		return config_setting_type(setting) == CONFIG_TYPE_BOOL;
	case PF_KEY_GROUP:
		return config_setting_is_group(setting);
	case PF_KEY_LIST:
		return config_setting_is_list(setting);
	}
	return false;
}

static bool check_type(const struct checker *checker, const config_setting_t *setting,
		       const struct pf_key *key)
{
	const bool by_item = key->type == PF_KEY_TEXTS || key->type == PF_KEY_NUMBERS;

	for (unsigned i = 0; i < (by_item ? pf_config_count(setting) : 1); i++) {
		const config_setting_t *const value =
			by_item ? pf_config_item(setting, i) : setting;

		if (!has_type(value, key->type))
			return pf_config_fail(checker->config, value, checker->error,
					      "'%s' must be %s", key->path,
					      type_descriptions[key->type]);
	}
	return true;
}

/* GROUP_PATH is NULL at the top of the table. */
static bool check_members(const struct checker *checker, const config_setting_t *group,
			  const char *group_path)
{
	for (unsigned i = 0; i < (unsigned)config_setting_length(group); i++) {
		const config_setting_t *const member = config_setting_get_elem(group, i);
		char path[LONGEST_PATH];

		snprintf(path, sizeof(path), "%s%s%s", group_path ? group_path : "",
			 group_path ? "." : "", config_setting_name(member));

		const struct pf_key *const key = pf_key_find(checker->keys, path);

		if (!key)
			return pf_config_fail(checker->config, member, checker->error,
					      "unknown key '%s'; did you mean '%s'?", path,
					      pf_key_nearest(checker->keys, path)->path);
		if (!check_type(checker, member, key))
			return false;
		if (key->type == PF_KEY_GROUP && !check_members(checker, member, key->path))
			return false;
	}
	return true;
}

bool pf_config_check(const struct pf_config *config, const config_setting_t *group,
		     const struct pf_key *keys, struct pf_error *error)
{
	const struct checker checker = {config, keys, error};

	if (!check_members(&checker, group, NULL))
		return false;
	for (; keys->path; keys++)
		if (keys->required && !config_setting_get_member(group, keys->path))
			return pf_config_fail(config, group, error, "'%s' is missing: %s",
					      keys->path, keys->meaning);
	return true;
}
