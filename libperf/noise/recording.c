/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "noise/recording.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
#include "base/path.h"
#include "runtime/label.h"

static const struct pf_record *record_at(const struct pf_terms_file *file, size_t offset)
{
	return (const void *)(file->bytes + offset);
}

static size_t size_of(const struct pf_record *record)
{
	return sizeof(*record) + record->label_bytes + record->words * sizeof(union pf_word);
}

static const char *label_of(const struct pf_record *record)
{
	return (const char *)(record + 1);
}

static bool is_sound(const struct pf_record *record, const struct pf_record *first)
{
	return record->pattern == first->pattern && record->pattern != PF_NO_PATTERN &&
	       record->pattern < PF_PATTERN_COUNT && record->label_bytes &&
	       record->label_bytes % 8 == 0 && record->words &&
	       record->words <= PF_MOST_RECORDED_WORDS &&
	       (record->pattern != PF_SUM_DIVISION || record->words % 2 == 0);
}

/* A function, at least one place, and an empty string. */
static bool has_label(const struct pf_record *record)
{
	const char *const label = label_of(record), *const end = label + record->label_bytes;

	return !end[-1] && !end[-2] && label[0] && label + strlen(label) + 1 < end &&
	       label[strlen(label) + 1];
}

/* A record that is cut off at the end is what a full disk or a killed process leaves. */
static bool check_records(struct pf_terms_file *file, const char *path, struct pf_error *error)
{
	while (file->size - file->whole >= sizeof(struct pf_record)) {
		const struct pf_record *const record = record_at(file, file->whole);
		const bool is_ours = !memcmp(record->magic, PF_RECORD_MAGIC, sizeof(record->magic));

		if (is_ours && record->format != PF_RECORD_FORMAT)
			return pf_fail_at(error, path, 0,
					  "it has format %u, and this version knows only %d",
					  record->format, PF_RECORD_FORMAT);
		if (is_ours && is_sound(record, record_at(file, 0)) &&
		    size_of(record) > file->size - file->whole)
			break;
		if (!is_ours || !is_sound(record, record_at(file, 0)) || !has_label(record))
			return pf_fail_at(error, path, 0, "no record of terms starts at byte %zu",
					  file->whole);
		file->whole += size_of(record);
	}
	return true;
}

static bool map_file(struct pf_terms_file *file, const char *path, struct pf_error *error)
{
	const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	struct stat status;
	void *bytes = MAP_FAILED;

	if (descriptor >= 0 && !fstat(descriptor, &status))
		bytes = status.st_size ? mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE,
					      descriptor, 0)
				       : NULL;
	if (bytes == MAP_FAILED)
		pf_fail_at(error, path, 0, "%s", strerror(errno));
	else
		*file = (struct pf_terms_file){.bytes = bytes, .size = (size_t)status.st_size};
	if (descriptor >= 0)
		close(descriptor);
	return bytes != MAP_FAILED;
}

static bool name_loop(struct pf_terms_file *file, struct pf_error *error)
{
	const char *const label = file->whole ? label_of(record_at(file, 0)) : NULL;

	if (!label || asprintf(&file->loop, "%s@%s", label + strlen(label) + 2, label + 1) >= 0)
		return true;
	file->loop = NULL;
	return pf_out_of_memory(error);
}

static void close_file(struct pf_terms_file *file)
{
	if (file->bytes)
		munmap((void *)file->bytes, file->size);
	free(file->loop);
}

static bool add_file(struct pf_recording *recording, const char *path, struct pf_error *error)
{
	struct pf_terms_file file = {0};
	struct pf_terms_file *const files =
		pf_array_grow(recording->files, recording->count, sizeof(*files));

	if (files)
		recording->files = files;
	if (!files || !path)
		return pf_out_of_memory(error);

	const bool done = map_file(&file, path, error) && check_records(&file, path, error) &&
			  name_loop(&file, error);

	if (file.loop)
		files[recording->count++] = file;
	else
		close_file(&file);
	return done;
}

static int is_terms_file(const struct dirent *entry)
{
	return !fnmatch("*.terms", entry->d_name, FNM_PERIOD);
}

/* By content, since the names of files differ from run to run. */
static int compare_files(const void *first, const void *second)
{
	const struct pf_terms_file *const a = first, *const b = second;

	return strcmp(a->loop, b->loop)
		       ?: (a->whole > b->whole) - (a->whole < b->whole)
		       ?: memcmp(a->bytes, b->bytes, a->whole);
}

bool pf_recording_read(struct pf_recording *recording, const char *directory,
		       struct pf_error *error)
{
	struct dirent **entries;
	const int count = scandir(directory, &entries, is_terms_file, NULL);
	bool done = true;

	*recording = (struct pf_recording){0};
	if (count < 0)
		return pf_fail_at(error, directory, 0, "%s", strerror(errno));
	for (int i = 0; i < count; i++) {
		char *const path = pf_path_join(directory, entries[i]->d_name);

		done = done && add_file(recording, path, error);
		free(path);
		free(entries[i]);
	}
	free(entries);
	if (recording->count)
		qsort(recording->files, recording->count, sizeof(*recording->files), compare_files);
	return done;
}

void pf_recording_free(struct pf_recording *recording)
{
	for (size_t i = 0; i < recording->count; i++)
		close_file(&recording->files[i]);
	free(recording->files);
}

/* An argmin's counts pass for tiny numbers, and its best so far may well start as infinite. */
static bool is_usable(const struct pf_execution *execution, enum pf_pattern pattern)
{
	for (size_t i = 0; i < execution->length; i++) {
		const double number = execution->words[i].number;

		if (pf_is_argmin(pattern) ? isnan(number) : !isfinite(number))
			return false;
	}
	return true;
}

static bool add_execution(struct pf_sample *sample, const struct pf_record *record)
{
	const struct pf_execution execution = {
		(const void *)(label_of(record) + record->label_bytes), record->words,
		record->iterations};

	if (!is_usable(&execution, sample->pattern))
		return true;
	sample->flags |= record->flags;

	struct pf_execution *const executions =
		pf_array_grow(sample->executions, sample->count, sizeof(*executions));

	if (!executions)
		return false;
	sample->executions = executions;
	executions[sample->count++] = execution;
	return true;
}

/* The first file that KNOB names settles the pattern. */
static bool belongs_in(struct pf_sample *sample, const struct pf_terms_file *file,
		       const struct pf_knob *knob)
{
	const struct pf_record *const first = record_at(file, 0);
	const enum pf_pattern pattern =
		pf_is_argmin(first->pattern) ? PF_ARGMIN_SUM : first->pattern;

	if (!pf_knob_names_label(knob, label_of(first)) ||
	    (sample->pattern && sample->pattern != pattern))
		return false;
	sample->pattern = pattern;
	return true;
}

bool pf_sample_take(struct pf_sample *sample, const struct pf_recording *recording,
		    const struct pf_knob *knob, struct pf_error *error)
{
	const struct pf_terms_file *const files = recording->files;
	uint32_t threshold = UINT32_MAX;

	*sample = (struct pf_sample){0};
	for (size_t i = 0; i < recording->count; i++)
		if (belongs_in(sample, &files[i], knob))
			for (size_t at = 0; at < files[i].whole;
			     at += size_of(record_at(&files[i], at)))
				if (record_at(&files[i], at)->threshold < threshold)
					threshold = record_at(&files[i], at)->threshold;
	for (size_t i = 0; i < recording->count; i++)
		if (belongs_in(sample, &files[i], knob))
			for (size_t at = 0; at < files[i].whole;
			     at += size_of(record_at(&files[i], at)))
				if (record_at(&files[i], at)->draw <= threshold &&
				    !add_execution(sample, record_at(&files[i], at)))
					return pf_out_of_memory(error);
	return true;
}
