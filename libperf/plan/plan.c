/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plan/plan.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "plan/option.h"
#include "plan/plan-format.h"

const struct pf_key pf_plan_keys[] = {
	{"format", PF_KEY_INTEGER, false, "the version of this file's format"},
	{"application", PF_KEY_TEXT, false, "the program that was searched"},
	{"alternative", PF_KEY_TEXT, false, "how it was run, if not by its 'run' command"},
	{"bound", PF_KEY_NUMBER, false, "the most loss that the search allowed"},
	{"loss", PF_KEY_NUMBER, false, "the loss measured with this plan"},
	{"speedup", PF_KEY_NUMBER, false, "the plain build's time over this plan's"},
	{"speedup_low", PF_KEY_NUMBER, false, "the low end of the speedup's interval"},
	{"speedup_high", PF_KEY_NUMBER, false, "the high end"},
	{"metric", PF_KEY_TEXT, false, "how the loss was measured"},
	{"limits", PF_KEY_TEXT, false, "what the output was also held to"},
	{"validated", PF_KEY_BOOLEAN, false,
	 "whether it held on inputs that had no part in the choice"},
	{"validation", PF_KEY_TEXT, false, "why it is not validated"},
	{"memory_check", PF_KEY_TEXT, false, "what showed that it reads no unset memory"},
	{"options", PF_KEY_LIST, false, "the values that the program's options must have"},
	{"loops", PF_KEY_LIST, true, "a plan lists its knobs, as in loops = ( \"a.c:3\" );"},
	{0},
};

static const struct pf_key entry_keys[] = {
	{"knob", PF_KEY_TEXT, true, "the loop, and how to perforate it"},
	{"shape", PF_KEY_TEXT, false, "the loop's fingerprint"},
	{0},
};

static const struct pf_key option_keys[] = {
	{"name", PF_KEY_TEXT, true, "the option's variable"},
	{"value", PF_KEY_TEXT, true, "its value in this plan"},
	{0},
};

static bool is_one_field(const char *text)
{
	return !strpbrk(text, "\t\r\n");
}

bool pf_plan_add(struct pf_plan *plan, const char *knob, const char *shape, unsigned line,
		 struct pf_error *error)
{
	const bool has_shape = shape && *shape;

	if (!is_one_field(knob) || (has_shape && !is_one_field(shape)))
		return pf_fail(error, "a knob or shape cannot hold a tab or a line break");

	struct pf_plan_entry *const entries =
		pf_array_grow(plan->entries, plan->count, sizeof(*entries));

	if (!entries)
		return pf_out_of_memory(error);
	plan->entries = entries;

	struct pf_plan_entry *const entry = &entries[plan->count++];

	*entry = (struct pf_plan_entry){
		.text = strdup(knob), .shape = has_shape ? strdup(shape) : NULL, .line = line};
	if (!entry->text || (has_shape && !entry->shape))
		return pf_out_of_memory(error);

	const char *const fault = pf_knob_parse(&entry->knob, pf_text_of(entry->text));

	return !fault || pf_fail(error, "bad knob '%s': %s", knob, fault);
}

static bool read_entry(struct pf_plan *plan, const struct pf_config *config,
		       const config_setting_t *entry, struct pf_error *error)
{
	const config_setting_t *knob = entry;
	const struct pf_origin origin = pf_config_origin(config, entry);
	const char *shape = NULL;

	if (config_setting_is_group(entry)) {
		if (!pf_config_check(config, entry, entry_keys, error))
			return false;
		knob = config_setting_get_member(entry, "knob");
		config_setting_lookup_string(entry, "shape", &shape);
	} else if (config_setting_type(entry) != CONFIG_TYPE_STRING) {
		return pf_config_fail(config, entry, error,
				      "each of 'loops' must be \"KNOB\" or { knob = \"KNOB\"; }");
	}

	const char *const text = config_setting_get_string(knob);

	/* "a.c:3" "b.c:4" would pass for line 4 of a file "a.c:3b.c". */
	if (origin.joined)
		return pf_config_fail(config, entry, error,
				      "'%s' is written as several strings; is a comma missing?",
				      text);
	return pf_plan_add(plan, text, shape, origin.line, error) ||
	       pf_config_fail(config, knob, error, "%s", error->message);
}

bool pf_plan_add_option(struct pf_plan *plan, const char *name, const char *value,
			struct pf_error *error)
{
	if (!pf_check_option_name(name, error) || !pf_check_option_value(value, error))
		return false;
	if (plan->option_count == PF_MOST_OPTIONS)
		return pf_fail(error, "a plan may have at most %d options", PF_MOST_OPTIONS);
	for (size_t i = 0; i < plan->option_count; i++)
		if (!strcmp(plan->options[i].name, name))
			return pf_fail(error, "two options are named '%s'", name);

	struct pf_plan_option *const options =
		pf_array_grow(plan->options, plan->option_count, sizeof(*options));

	if (!options)
		return pf_out_of_memory(error);
	plan->options = options;

	struct pf_plan_option *const option = &options[plan->option_count++];

	*option = (struct pf_plan_option){strdup(name), strdup(value)};
	return (option->name && option->value) || pf_out_of_memory(error);
}

static bool read_option(struct pf_plan *plan, const struct pf_config *config,
			const config_setting_t *option, struct pf_error *error)
{
	const char *name, *value;

	if (!config_setting_is_group(option))
		return pf_config_fail(
			config, option, error,
			"each of 'options' must be { name = \"...\"; value = \"...\"; }");
	if (!pf_config_check(config, option, option_keys, error))
		return false;
	config_setting_lookup_string(option, "name", &name);
	config_setting_lookup_string(option, "value", &value);
	return pf_plan_add_option(plan, name, value, error) ||
	       pf_config_fail(config, option, error, "%s", error->message);
}

static bool add_file(struct pf_plan *plan, const char *name, struct pf_error *error)
{
	char **const files = pf_array_grow(plan->files, plan->file_count, sizeof(*files));

	if (!files)
		return pf_out_of_memory(error);
	plan->files = files;
	files[plan->file_count] = strdup(name);
	return files[plan->file_count++] || pf_out_of_memory(error);
}

bool pf_plan_read(struct pf_plan *plan, const char *path, struct pf_error *error)
{
	struct pf_config config;
	bool done = true;

	*plan = (struct pf_plan){0};
	if (!pf_config_read(&config, path, PF_PLAN_FORMAT, pf_plan_keys, error))
		return false;

	const config_setting_t *const loops = config_lookup(&config.tree, "loops");
	const config_setting_t *const options = config_lookup(&config.tree, "options");

	for (unsigned i = 0; done && i < pf_config_count(options); i++)
		done = read_option(plan, &config, pf_config_item(options, i), error);
	for (unsigned i = 0; done && i < pf_config_count(loops); i++)
		done = read_entry(plan, &config, pf_config_item(loops, i), error);
	for (const struct pf_config_file *file = config.files; done && file; file = file->next)
		done = add_file(plan, file->name, error);
	pf_config_free(&config);
	if (!done)
		pf_plan_free(plan);
	return done;
}

bool pf_plan_print_figure(FILE *stream, const char *path, const char *key, struct pf_error *error)
{
	struct pf_config config;

	if (!pf_config_read(&config, path, PF_PLAN_FORMAT, pf_plan_keys, error))
		return false;

	const config_setting_t *const setting = config_lookup(&config.tree, key);

	if (setting && config_setting_type(setting) == CONFIG_TYPE_STRING)
		fprintf(stream, "%s\n", config_setting_get_string(setting));
	else if (setting && isfinite(pf_config_number(setting)))
		fprintf(stream, "%.9g\n", pf_config_number(setting));
	pf_config_free(&config);
	return true;
}

void pf_plan_free(struct pf_plan *plan)
{
	for (size_t i = 0; i < plan->count; i++) {
		free(plan->entries[i].text);
		free(plan->entries[i].shape);
	}
	for (size_t i = 0; i < plan->file_count; i++)
		free(plan->files[i]);
	for (size_t i = 0; i < plan->option_count; i++) {
		free(plan->options[i].name);
		free(plan->options[i].value);
	}
	free(plan->options);
	free(plan->files);
	free(plan->entries);
	*plan = (struct pf_plan){0};
}
