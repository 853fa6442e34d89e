/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A knob's file is the end of a path, and its function the end of a scoped name.  So the plain
 * name of one loop can fit another, and then it gets more:
 *
 *	!(ledger)/util.c:5:2@sweep		beside ledger/util.c
 *	app.c:7:2@main~5e1f09c2			beside another loop there, in a function of that
 *name
 */
#include "report/names.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/knob.h"

typedef const struct pf_profile_loop *const *loop_cursor;

/* The loops of one file, or of one position. */
struct span {
	loop_cursor first, end;
};

static const char *base_name(const char *path)
{
	const char *const slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

static int compare_loops(const void *first, const void *second)
{
	return pf_compare_places(*(loop_cursor)first, *(loop_cursor)second);
}

static const char *path_of(const struct span *file)
{
	return (*file->first)->file;
}

static int compare_files(const void *first, const void *second)
{
	const int order = strcmp(base_name(path_of(first)), base_name(path_of(second)));

	return order ? order : strcmp(path_of(first), path_of(second));
}

/* The folder from which END leads to PATH. */
static struct pf_text folder_of(const char *path, const char *end)
{
	const size_t length = strlen(path) - strlen(end);

	return (struct pf_text){path, length ? length - 1 : 0};
}

/* As little of the end of FOLDER as tells it from OWN. */
static struct pf_text telling_end(struct pf_text folder, struct pf_text own)
{
	for (size_t start = folder.length; start-- > 0;) {
		const struct pf_text end = {folder.start + start + 1, folder.length - start - 1};

		if (folder.start[start] == '/' && !pf_path_ends_in(own, end))
			return end;
	}
	return folder;
}

/* FILE as a knob has it.  It is one of the COUNT NAMESAKES, which share their last part. */
static char *name_file(const struct pf_report *report, const struct span *file,
		       const struct span *namesakes, size_t count)
{
	const char *const path = pf_report_path(report, path_of(file));
	bool excludes = false;
	char *name;
	size_t size;
	FILE *const out = open_memstream(&name, &size);

	if (!out)
		return NULL;
	for (const struct span *other = namesakes; other < namesakes + count; other++) {
		if (other == file || !pf_path_ends_in(pf_text_of(path_of(other)), pf_text_of(path)))
			continue;

		const struct pf_text folder = telling_end(folder_of(path_of(other), path),
							  folder_of(path_of(file), path));

		fprintf(out, "%s%.*s", excludes ? "|" : "!(", (int)folder.length, folder.start);
		excludes = true;
	}
	/* A row that starts with "#" would pass for a comment. */
	fprintf(out, "%s%s", excludes ? ")/" : *path == '#' ? "./" : "", path);
	return fclose(out) ? NULL : name;
}

static int compare_function(const void *key, const void *loop)
{
	const struct pf_text *const name = key;
	const char *const function = (*(loop_cursor)loop)->function;
	const int order = strncmp(name->start, function, name->length);

	return order ? order : -(function[name->length] != '\0');
}

/* Marks the loops of PLACE whose function is an end of NAME, by which a knob may also mean LOOP. */
static void mark_ends(struct pf_loop_name *names, struct span place,
		      const struct pf_profile_loop *loop, struct pf_text name)
{
	for (size_t start = 0; start < name.length; start++) {
		const struct pf_text end = {name.start + start, name.length - start};
		const loop_cursor found =
			start && name.start[start - 1] != ':'
				? NULL
				: bsearch(&end, place.first, (size_t)(place.end - place.first),
					  sizeof(*place.first), compare_function);

		if (found && *found != loop)
			names[(*found)->rank].has_tag = true;
	}
}

static void mark_namesakes(struct pf_loop_name *names, struct span place)
{
	for (loop_cursor at = place.first; at < place.end; at++) {
		const struct pf_text function = pf_text_of((*at)->function);

		if (at > place.first && at[-1]->function == (*at)->function)
			names[at[-1]->rank].has_tag = names[(*at)->rank].has_tag = true;
		mark_ends(names, place, *at, function);
		mark_ends(names, place, *at, pf_without_template_arguments(function));
	}
}

static bool name_loop(struct pf_loop_name *name, const struct pf_profile_loop *loop,
		      const char *file)
{
	char column[sizeof(":18446744073709551615")] = "", *text;

	name->has_tag = (name->has_tag || loop->needs_tag) && *loop->function && *loop->tag;
	if (loop->column)
		snprintf(column, sizeof(column), ":%" PRIu64, loop->column);
	if (asprintf(&text, "%s:%" PRIu64 "%s%s%s%s%s", file, loop->line, column,
		     *loop->function ? "@" : "", loop->function, name->has_tag ? "~" : "",
		     name->has_tag ? loop->tag : "") < 0)
		return false;
	name->text = text;
	return true;
}

static bool name_loops_of(struct pf_report *report, const struct span *file,
			  const struct span *namesakes, size_t count)
{
	char *const name = name_file(report, file, namesakes, count);
	bool done = name;

	for (struct span place = {file->first, file->first}; place.first < file->end;
	     place.first = place.end) {
		while (place.end < file->end && (*place.end)->line == (*place.first)->line &&
		       (*place.end)->column == (*place.first)->column)
			place.end++;
		if (place.end - place.first > 1)
			mark_namesakes(report->names, place);
	}
	for (loop_cursor at = file->first; done && at < file->end; at++) {
		report->names[(*at)->rank].file_has_namesake = count > 1;
		done = name_loop(&report->names[(*at)->rank], *at, name);
	}
	free(name);
	return done;
}

/* LOOPS and FILES each have room for all of the profile's loops. */
static bool name_all(struct pf_report *report, const struct pf_profile_loop **loops,
		     struct span *files)
{
	const size_t loop_count = report->profile->loop_count;
	size_t count = 0;

	for (size_t i = 0; i < loop_count; i++)
		loops[i] = report->profile->loops[i];
	qsort(loops, loop_count, sizeof(*loops), compare_loops);
	for (size_t i = 0; i < loop_count; i++) {
		if (!i || loops[i]->file != loops[i - 1]->file)
			files[count++].first = loops + i;
		files[count - 1].end = loops + i + 1;
	}
	qsort(files, count, sizeof(*files), compare_files);
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count &&
		       !strcmp(base_name(path_of(&files[end])), base_name(path_of(&files[first]))))
			end++;
		for (size_t i = first; i < end; i++)
			if (!name_loops_of(report, &files[i], files + first, end - first))
				return false;
	}
	return true;
}

bool pf_name_loops(struct pf_report *report)
{
	const size_t room = report->profile->loop_count + 1;
	const struct pf_profile_loop **const loops = calloc(room, sizeof(*loops));
	struct span *const files = calloc(room, sizeof(*files));
	const bool done = loops && files && name_all(report, loops, files);

	free(loops);
	free(files);
	return done;
}
