/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Checks an application file, and prints it as assignments for the shell's eval. */
#include <stdio.h>
#include <string.h>

#include "plan/application.h"
#include "plan/option.h"
#include "tool/commands.h"

static void print_assignment(const struct pf_property *property)
{
	printf("app_%s='", property->name);
	for (const char *c = property->value; *c; c++) {
		if (*c == '\'')
			fputs("'\\''", stdout);
		else
			putchar(*c);
	}
	puts("'");
}

/* From NAME=VALUE,VALUE...: the line that the file's "options" would give. */
static int print_option(const char *flag, char *text)
{
	struct pf_option option = {.is_for_build = !strcmp(flag, "--build-option")};
	struct pf_error error;

	option.name = strsep(&text, "=");
	if (!text)
		return complain(STATUS_USAGE, "%s needs NAME=ORIGINAL,VALUE..., not '%s'", flag,
				option.name);
	while (text && option.count <= PF_MOST_VALUES)
		option.values[option.count++] = strsep(&text, ",");
	if (!pf_print_option(stdout, &option, &error))
		return complain(STATUS_USAGE, "%s: %s", flag, error.message);
	return STATUS_DONE;
}

int cmd_app(int argc, char **argv)
{
	struct pf_application application;
	struct pf_error error;

	if (argc == 3 && (!strcmp(argv[1], "--option") || !strcmp(argv[1], "--build-option")))
		return print_option(argv[1], argv[2]);
	if (argc != 2)
		return complain(STATUS_USAGE,
				"usage: perforate-tool app (FILE | --[build-]option TEXT)");
	if (!pf_application_read(&application, argv[1], &error))
		return complain(STATUS_USAGE, "%s", error.message);
	for (size_t i = 0; i < application.count; i++)
		print_assignment(&application.properties[i]);
	pf_application_free(&application);
	return STATUS_DONE;
}
