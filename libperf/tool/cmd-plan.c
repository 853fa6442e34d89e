/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Turns lines of KNOB<TAB>SHAPE and NAME=VALUE<TAB>option into a plan file, and back. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "plan/plan-format.h"
#include "tool/commands.h"

static bool add_line(struct pf_plan *plan, char *line, unsigned number, struct pf_error *error)
{
	char *knob = strsep(&line, "\t");

	if (line && !strcmp(line, "option")) {
		const char *const name = strsep(&knob, "=");

		return pf_plan_add_option(plan, name, knob ? knob : "", error);
	}

	/* Tables show a missing value as "-". */
	return pf_plan_add(plan, knob, line && strcmp(line, "-") ? line : NULL, number, error);
}

static bool read_lines(struct pf_plan *plan, struct pf_error *error)
{
	char *line = NULL;
	size_t size = 0;
	bool done = true;

	for (unsigned number = 1; done && getline(&line, &size, stdin) >= 0; number++) {
		line[strcspn(line, "\r\n")] = '\0';
		done = !*line || add_line(plan, line, number, error) ||
		       pf_fail_at(error, "standard input", number, "%s", error->message);
	}
	if (ferror(stdin))
		done = pf_fail(error, "standard input: %s", strerror(errno));
	free(line);
	return done;
}

static int write_plan(char *const *figures, size_t count)
{
	struct pf_plan plan = {0};
	struct pf_error error;
	const bool done =
		read_lines(&plan, &error) && pf_plan_write(stdout, &plan, figures, count, &error);

	pf_plan_free(&plan);
	return done ? STATUS_DONE : complain(STATUS_USAGE, "%s", error.message);
}

static int read_plan(const char *path)
{
	struct pf_plan plan;
	struct pf_error error;

	if (!pf_plan_read(&plan, path, &error))
		return complain(STATUS_USAGE, "%s", error.message);
	for (size_t i = 0; i < plan.count; i++) {
		const struct pf_plan_entry *const entry = &plan.entries[i];

		printf("%s\t%s\n", entry->text, entry->shape ? entry->shape : "");
	}
	for (size_t i = 0; i < plan.option_count; i++)
		printf("%s=%s\toption\n", plan.options[i].name, plan.options[i].value);
	pf_plan_free(&plan);
	return STATUS_DONE;
}

static int print_figure(const char *path, const char *key)
{
	struct pf_error error;

	if (!pf_plan_print_figure(stdout, path, key, &error))
		return complain(STATUS_USAGE, "%s", error.message);
	return STATUS_DONE;
}

int cmd_plan(int argc, char **argv)
{
	if (argc == 3 && !strcmp(argv[1], "read"))
		return read_plan(argv[2]);
	if (argc == 4 && !strcmp(argv[1], "figure"))
		return print_figure(argv[2], argv[3]);
	if (argc >= 2 && !strcmp(argv[1], "write"))
		return write_plan(argv + 2, (size_t)argc - 2);
	return complain(
		STATUS_USAGE,
		"usage: perforate-tool plan (read FILE | figure FILE KEY | write [KEY=VALUE...])");
}
