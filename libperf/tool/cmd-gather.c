/* SPDX-License-Identifier: GPL-3.0-or-later */
/* perforate-tool gather and bundle: all that runs produced, in one file. */
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "judge/judge.h"
#include "judge/written.h"
#include "tool/commands.h"

#define MOST_PLACES 8

struct gathering {
	/* Folders whose paths differ from run to run, and so are cut out of names and texts. */
	const char *places[MOST_PLACES];
	size_t place_count;
	bool is_hurried, lists_old;
	size_t bytes;
};

static void cut_places(const struct gathering *gathering, struct pf_bytes *text)
{
	for (size_t i = 0; i < gathering->place_count; i++) {
		const size_t size = strlen(gathering->places[i]);
		const char *from = text->data, *const end = from + text->length, *found;
		char *to = text->data;

		for (; (found = memmem(from, (size_t)(end - from), gathering->places[i], size));
		     from = found + size)
			to = (char *)memmove(to, from, (size_t)(found - from)) + (found - from);
		memmove(to, from, (size_t)(end - from));
		text->length = (size_t)(to - text->data + (end - from));
		text->data[text->length] = '\0';
	}
}

/* What a log held before the run is no result of it. */
static size_t kept_length(const struct pf_bytes *text, const char *before)
{
	struct pf_bytes old;
	struct pf_error error;
	const bool was_kept = pf_bytes_read(&old, before, text->length, &error) && old.length &&
			      old.length < text->length && old.data[old.length - 1] == '\n' &&
			      !memcmp(old.data, text->data, old.length);

	free(old.data);
	return was_kept ? old.length : 0;
}

static bool add_file(struct gathering *gathering, const struct pf_written_file *written,
		     struct pf_error *error)
{
	struct pf_bytes name = {written->name, strlen(written->name)}, whole;
	bool done = pf_bytes_read(&whole, written->path, PF_MOST_OUTPUT_BYTES, error);
	struct pf_file file = {name.data, whole};

	if (done && (gathering->bytes += whole.length) > PF_MOST_BUNDLE_BYTES / PF_MOST_RUNS)
		done = pf_fail(error, "the run wrote more than the limit of %zu MiB",
			       PF_MOST_BUNDLE_BYTES / PF_MOST_RUNS >> 20);
	if (done && pf_content_of(&whole) == PF_TEXT) {
		const size_t kept = written->before ? kept_length(&whole, written->before) : 0;

		file.bytes = (struct pf_bytes){whole.data + kept, whole.length - kept};
		cut_places(gathering, &file.bytes);
	}
	cut_places(gathering, &name);
	for (char *c = name.data; (c = strpbrk(c, "\t\r\n"));)
		*c = '?';
	if (done)
		pf_bundle_write_file(stdout, &file);
	free(whole.data);
	return done;
}

static bool parse_options(struct gathering *gathering, int argc, char **argv)
{
	static const struct option options[] = {
		{"place", required_argument, NULL, 'p'},
		{"hurried", no_argument, NULL, 'h'},
		{"list-old", no_argument, NULL, 'l'},
		{0},
	};
	int option;

	while ((option = getopt_long(argc, argv, "+", options, NULL)) != -1) {
		if (option == 'p' && *optarg && gathering->place_count < MOST_PLACES)
			gathering->places[gathering->place_count++] = optarg;
		else if (option == 'h')
			gathering->is_hurried = true;
		else if (option == 'l')
			gathering->lists_old = true;
		else
			return false;
	}
	return optind < argc && (argc - optind) % 3 == 0;
}

/* Prints a bundle of one run; or, with --list-old, the names of the files that it wrote over. */
int cmd_gather(int argc, char **argv)
{
	struct gathering gathering = {0};
	struct pf_written written = {0};
	struct pf_error error;
	bool done = true;

	if (!parse_options(&gathering, argc, argv))
		return complain(STATUS_USAGE,
				"usage: gather [--place DIR]... [--hurried | --list-old] "
				"(NAME NOW BEFORE)...");
	for (int i = optind; done && i < argc; i += 3)
		done = pf_written_find(&written, argv[i], argv[i + 1],
				       *argv[i + 2] ? argv[i + 2] : NULL, &error);
	if (!gathering.lists_old)
		pf_bundle_write_run(stdout, gathering.is_hurried);
	for (size_t i = 0; done && i < written.count; i++)
		if (!gathering.lists_old)
			done = add_file(&gathering, &written.files[i], &error);
		else if (written.files[i].before && !strchr(written.files[i].name, '\n'))
			puts(written.files[i].name);
	pf_written_free(&written);
	return done ? STATUS_DONE : complain(STATUS_FAILED, "%s", error.message);
}

/* Prints the runs of several bundles as one. */
int cmd_bundle(int argc, char **argv)
{
	struct pf_bundle first;
	struct pf_error error;

	if (argc < 2 || argc > PF_MOST_RUNS + 1)
		return complain(STATUS_USAGE, "usage: bundle FIRST [REPEAT...]");

	bool done = pf_bundle_read(&first, argv[1], &error);

	if (done)
		pf_bundle_write_repeat(stdout, first.runs, NULL);
	for (int i = 2; done && i < argc; i++) {
		struct pf_bundle next;

		if ((done = pf_bundle_read(&next, argv[i], &error)))
			pf_bundle_write_repeat(stdout, next.runs, first.runs);
		pf_bundle_free(&next);
	}
	pf_bundle_free(&first);
	return done ? STATUS_DONE : complain(STATUS_FAILED, "%s", error.message);
}
