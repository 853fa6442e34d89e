/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Writes plans for people as well as for the plugin. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "plan/plan-format.h"

static const char preamble[] =
	"# A perforation plan.  To apply it, add to the compiler's flags:\n"
	"#\n"
	"#     -fplugin=perforate.so -fplugin-arg-perforate-plan=/path/to/this/file\n"
	"\n";

static const char loops_comment[] =
	"\n"
	"# A knob is FILE:LINE[:COLUMN][@FUNCTION] and what to do there.\n"
	"# A rate is the share of iterations skipped.  A shape is a fingerprint by which the\n"
	"# place is found again after an edit has moved it.  The figures above describe\n"
	"# this very list, and the compiler does not use them.\n";

static bool is_true(const char *value)
{
	return !strcmp(value, "true") || !strcmp(value, "yes");
}

static bool is_false(const char *value)
{
	return !strcmp(value, "false") || !strcmp(value, "no");
}

static bool is_figure(const struct pf_key *key)
{
	return key->type == PF_KEY_TEXT || key->type == PF_KEY_NUMBER ||
	       key->type == PF_KEY_BOOLEAN;
}

static bool check_value(const struct pf_key *key, const char *value, struct pf_error *error)
{
	char *end;

	if (key->type == PF_KEY_NUMBER && (!isfinite(strtod(value, &end)) || *end))
		return pf_fail(error, "'%s' must be a number, not '%s'", key->path, value);
	if (key->type == PF_KEY_BOOLEAN && !is_true(value) && !is_false(value))
		return pf_fail(error, "'%s' must be true or false, not '%s'", key->path, value);
	return true;
}

static bool check_figure(const char *figure, struct pf_error *error)
{
	const char *const equals = strchr(figure, '=');
	char name[64];

	if (!equals)
		return pf_fail(error, "expected KEY=VALUE, found '%s'", figure);
	snprintf(name, sizeof(name), "%.*s", (int)(equals - figure), figure);

	const struct pf_key *const key = pf_key_find(pf_plan_keys, name);

	if (!key)
		return pf_fail(error, "unknown key '%s'; did you mean '%s'?", name,
			       pf_key_nearest(pf_plan_keys, name)->path);
	if (!is_figure(key))
		return pf_fail(error, "'%s' is not a figure, and cannot be set", name);
	return !equals[1] || check_value(key, equals + 1, error);
}

/* The last value given for KEY; empty if there is none. */
static const char *value_of(const struct pf_key *key, char *const *figures, size_t count)
{
	const size_t length = strlen(key->path);

	while (count--)
		if (!strncmp(figures[count], key->path, length) && figures[count][length] == '=')
			return figures[count] + length + 1;
	return "";
}

static void write_figure(FILE *stream, const struct pf_key *key, const char *value)
{
	fprintf(stream, "%s = ", key->path);
	if (key->type == PF_KEY_TEXT)
		pf_config_quote(stream, value);
	else if (key->type == PF_KEY_NUMBER)
		fprintf(stream, "%.15g", strtod(value, NULL));
	else
		fputs(is_true(value) ? "true" : "false", stream);
	fprintf(stream, ";  # %s\n", key->meaning);
}

static void write_entry(FILE *stream, const struct pf_plan_entry *entry, bool is_last)
{
	fputs("\t{ knob = ", stream);
	pf_config_quote(stream, entry->text);
	if (entry->shape) {
		fputs("; shape = ", stream);
		pf_config_quote(stream, entry->shape);
	}
	fputs(is_last ? "; }\n" : "; },\n", stream);
}

static void write_options(FILE *stream, const struct pf_plan *plan)
{
	fputs("\n# The compiler cannot set these: give them to the program yourself.\noptions = "
	      "(\n",
	      stream);
	for (size_t i = 0; i < plan->option_count; i++) {
		fprintf(stream, "\t{ name = \"%s\"; value = ", plan->options[i].name);
		pf_config_quote(stream, plan->options[i].value);
		fputs(i + 1 == plan->option_count ? "; }\n" : "; },\n", stream);
	}
	fputs(");\n", stream);
}

bool pf_plan_write(FILE *stream, const struct pf_plan *plan, char *const *figures, size_t count,
		   struct pf_error *error)
{
	for (size_t i = 0; i < count; i++)
		if (!check_figure(figures[i], error))
			return false;

	fprintf(stream, "%sformat = %d;\n", preamble, PF_PLAN_FORMAT);
	for (const struct pf_key *key = pf_plan_keys; key->path; key++) {
		const char *const value = value_of(key, figures, count);

		if (*value)
			write_figure(stream, key, value);
	}
	if (plan->option_count)
		write_options(stream, plan);
	fprintf(stream, "%sloops = (\n", loops_comment);
	for (size_t i = 0; i < plan->count; i++)
		write_entry(stream, &plan->entries[i], i + 1 == plan->count);
	fputs(");\n", stream);
	return true;
}
