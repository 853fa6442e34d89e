/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Checks an application file, and prints it as assignments for the shell's eval. */
#include <stdio.h>

#include "plan/application.h"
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

int cmd_app(int argc, char **argv)
{
	struct pf_application application;
	struct pf_error error;

	if (argc != 2)
		return complain(STATUS_USAGE, "usage: perforate-tool app FILE");
	if (!pf_application_read(&application, argv[1], &error))
		return complain(STATUS_USAGE, "%s", error.message);
	for (size_t i = 0; i < application.count; i++)
		print_assignment(&application.properties[i]);
	pf_application_free(&application);
	return STATUS_DONE;
}
