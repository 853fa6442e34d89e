/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plan/option.h"

#include <ctype.h>
#include <string.h>

#include "base/array.h"

enum {
	LONGEST_VALUE = 1000
};

static bool is_ours(const char *name)
{
	static const char *const names[] = {"INPUT",	"INPUTS",	 "OUTPUT",
					    "JOBS",	"APP_DIR",	 "TMPDIR",
					    "PATH",	"COMPILER_PATH", "PLAIN_BUILD",
					    "ORIGINAL", "PERFORATED",	 "CCACHE_DISABLE"};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (!strcmp(name, names[i]))
			return true;
	return strstr(name, "PERFORATE_") == name;
}

bool pf_check_option_name(const char *name, struct pf_error *error)
{
	bool is_word = *name && !isdigit((unsigned char)*name);

	for (const char *c = name; *c; c++)
		is_word &= isalnum((unsigned char)*c) || *c == '_';
	if (!is_word)
		return pf_fail(error,
			       "'%s' cannot name an option, which is a variable: "
			       "use A-Z, a-z, _ and after the first of them 0-9",
			       name);
	return !is_ours(name) ||
	       pf_fail(error, "'%s' cannot name an option, since perforate sets it", name);
}

bool pf_check_option_value(const char *value, struct pf_error *error)
{
	for (const char *c = value; *c; c++)
		if (iscntrl((unsigned char)*c))
			return pf_fail(error, "an option's value cannot hold a tab, a line break "
					      "or another control character");
	return strlen(value) <= LONGEST_VALUE ||
	       pf_fail(error, "an option's value may have at most %d bytes", LONGEST_VALUE);
}

static bool check_values(const struct pf_option *option, struct pf_error *error)
{
	if (!option->count || option->count > PF_MOST_VALUES)
		return pf_fail(error, "the option '%s' must have from 1 to %d values", option->name,
			       PF_MOST_VALUES);
	for (size_t i = 0; i < option->count; i++) {
		if (!pf_check_option_value(option->values[i], error))
			return false;
		for (size_t j = 0; j < i; j++)
			if (!strcmp(option->values[i], option->values[j]))
				return pf_fail(error, "the option '%s' has the value '%s' twice",
					       option->name, option->values[i]);
	}
	return true;
}

bool pf_print_option(FILE *stream, const struct pf_option *option, struct pf_error *error)
{
	if (!pf_check_option_name(option->name, error) || !check_values(option, error))
		return false;
	fprintf(stream, "%s\t%s", option->name, option->is_for_build ? "build" : "run");
	for (size_t i = 0; i < option->count; i++)
		fprintf(stream, "%c=%s", i ? '\037' : '\t', option->values[i]);
	return true;
}
