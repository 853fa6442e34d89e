/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A program's own ways to trade quality for speed, as its application file declares them. */
#include <ctype.h>

#include "plan/option.h"
#include "plan/recipe.h"

enum {
	MOST_ALTERNATIVES = 100,
	LONGEST_NUMBER = 32,
};

static const struct pf_key alternative_keys[] = {
	{"name", PF_KEY_TEXT, true, "what tables and --on call this alternative"},
	{"run", PF_KEY_TEXT, true, "the command that runs the program in this way"},
	{0},
};

static const struct pf_key option_keys[] = {
	{"name", PF_KEY_TEXT, true, "the variable that the commands read"},
	{"values", PF_KEY_LIST, true, "the original's value, and then those to try"},
	{"build", PF_KEY_BOOLEAN, false, "whether a change needs a new build"},
	{0},
};

static const char *text_in(const config_setting_t *group, const char *key)
{
	return config_setting_get_string(config_setting_get_member(group, key));
}

static bool check_alternative_name(const struct job *job, const config_setting_t *item)
{
	const char *const name = text_in(item, "name");
	bool is_word = isalnum((unsigned char)*name);

	for (const char *c = name; *c; c++)
		is_word &= isalnum((unsigned char)*c) || strchr("-_.", *c);
	if (!is_word)
		return refuse(job, item,
			      "'%s' cannot name an alternative: "
			      "use A-Z, a-z, 0-9, and after the first of them - _ .",
			      name);
	for (unsigned i = 0; pf_config_item(job->setting, i) != item; i++)
		if (!strcmp(name, text_in(pf_config_item(job->setting, i), "name")))
			return refuse(job, item, "two alternatives are named '%s'", name);
	return true;
}

/* As "NAME COMMAND" on one line, for the shell's printf %b. */
static bool put_alternative(const struct job *job, const config_setting_t *item)
{
	if (!config_setting_is_group(item))
		return refuse(job, item, "each of '%s' must be { name = \"...\"; run = \"...\"; }",
			      job->key);
	if (!pf_config_check(job->config, item, alternative_keys, job->error) ||
	    !check_alternative_name(job, item))
		return false;
	if (is_blank(text_in(item, "run")))
		return refuse(job, item, "'run' is empty");

	fprintf(job->value, "%s ", text_in(item, "name"));
	for (const char *c = text_in(item, "run"); *c; c++) {
		if (*c == '\n' || *c == '\\')
			fputc('\\', job->value);
		fputc(*c == '\n' ? 'n' : *c, job->value);
	}
	return true;
}

bool pf_make_alternatives(const struct job *job)
{
	if (pf_config_count(job->setting) > MOST_ALTERNATIVES)
		return refuse(job, job->setting, "'%s' may have at most %d items", job->key,
			      MOST_ALTERNATIVES);
	return put_list(job, '\n', put_alternative);
}

/* Or NULL, if it is no string or number. */
static const char *value_in(const config_setting_t *item, char number[static LONGEST_NUMBER])
{
	if (!config_setting_is_number(item))
		return config_setting_get_string(item);
	snprintf(number, LONGEST_NUMBER, "%.15g", pf_config_number(item));
	return number;
}

static bool put_option(const struct job *job, const config_setting_t *item)
{
	char numbers[PF_MOST_VALUES + 1][LONGEST_NUMBER];
	int is_for_build = false;

	if (!config_setting_is_group(item))
		return refuse(job, item, "each of '%s' must be { name = \"...\"; values = [...]; }",
			      job->key);
	if (!pf_config_check(job->config, item, option_keys, job->error))
		return false;
	config_setting_lookup_bool(item, "build", &is_for_build);

	const config_setting_t *const values = config_setting_get_member(item, "values");
	struct pf_option option = {.name = text_in(item, "name"), .is_for_build = is_for_build};

	for (unsigned i = 0; pf_config_item(job->setting, i) != item; i++)
		if (!strcmp(option.name, text_in(pf_config_item(job->setting, i), "name")))
			return refuse(job, item, "two options are named '%s'", option.name);
	for (unsigned i = 0; i < pf_config_count(values) && i <= PF_MOST_VALUES; i++) {
		const config_setting_t *const value = pf_config_item(values, i);

		if (!(option.values[option.count++] = value_in(value, numbers[i])))
			return refuse(job, value, "each of 'values' must be a string or a number");
		if (pf_config_origin(job->config, value).joined)
			return refuse(job, value,
				      "'%s' is written as several strings; is a comma missing?",
				      option.values[i]);
	}
	return pf_print_option(job->value, &option, job->error) ||
	       refuse(job, item, "%s", job->error->message);
}

bool pf_make_options(const struct job *job)
{
	if (pf_config_count(job->setting) > PF_MOST_OPTIONS)
		return refuse(job, job->setting, "'%s' may have at most %d items", job->key,
			      PF_MOST_OPTIONS);
	return put_list(job, '\n', put_option);
}
