/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "judge/bundle.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"

struct reader {
	struct pf_bundle *bundle;
	char *at, *end;
};

/* The next SIZE bytes, terminated in place of the line end that follows them; or NULL. */
static char *take(struct reader *reader, size_t size)
{
	char *const start = reader->at;

	if (size >= (size_t)(reader->end - start))
		return NULL;
	start[size] = '\0';
	reader->at += size + 1;
	return start;
}

static bool read_file(struct reader *reader, const char *header, struct pf_run_output *run)
{
	const struct pf_run_output *const first = reader->bundle->runs;
	struct pf_file file = {0};
	size_t name_size;

	if (!strcmp(header, "same") && run->count < first->count)
		file = first->files[run->count];
	else if (sscanf(header, "file %zu %zu", &name_size, &file.bytes.length) == 2 &&
		 (file.name = take(reader, name_size)))
		file.bytes.data = take(reader, file.bytes.length);

	struct pf_file *const files =
		file.bytes.data ? pf_array_grow(run->files, run->count, sizeof(*files)) : NULL;

	if (!files)
		return false;
	run->files = files;
	files[run->count++] = file;
	return true;
}

static bool read_record(struct reader *reader)
{
	struct pf_bundle *const bundle = reader->bundle;
	const char *const header = take(reader, strcspn(reader->at, "\n"));

	if (!header)
		return false;
	if (strncmp(header, "run ", 4))
		return bundle->run_count &&
		       read_file(reader, header, &bundle->runs[bundle->run_count - 1]);
	if (bundle->run_count == PF_MOST_RUNS)
		return false;
	bundle->runs[bundle->run_count++].is_hurried = !strcmp(header, "run hurried");
	return true;
}

bool pf_bundle_read(struct pf_bundle *bundle, const char *path, struct pf_error *error)
{
	*bundle = (struct pf_bundle){0};
	if (!pf_bytes_read(&bundle->storage, path, PF_MOST_BUNDLE_BYTES, error))
		return false;

	char *const data = bundle->storage.data;
	struct reader reader = {bundle, data, data + bundle->storage.length};

	*reader.end = '\0';
	do {
		if (!read_record(&reader))
			return pf_fail_at(error, path, 0, "damaged at offset %td",
					  reader.at - data);
	} while (reader.at < reader.end);
	return true;
}

void pf_bundle_free(struct pf_bundle *bundle)
{
	for (size_t i = 0; i < bundle->run_count; i++)
		free(bundle->runs[i].files);
	free(bundle->storage.data);
}

void pf_bundle_write_run(FILE *stream, bool is_hurried)
{
	fputs(is_hurried ? "run hurried\n" : "run plain\n", stream);
}

void pf_bundle_write_file(FILE *stream, const struct pf_file *file)
{
	fprintf(stream, "file %zu %zu\n%s\n", strlen(file->name), file->bytes.length, file->name);
	fwrite(file->bytes.data, 1, file->bytes.length, stream);
	fputc('\n', stream);
}

bool pf_is_same_bytes(const struct pf_bytes *a, const struct pf_bytes *b)
{
	return a->length == b->length &&
	       (a->data == b->data || !memcmp(a->data, b->data, a->length));
}

void pf_bundle_write_repeat(FILE *stream, const struct pf_run_output *run,
			    const struct pf_run_output *first)
{
	pf_bundle_write_run(stream, run->is_hurried);
	for (size_t i = 0; i < run->count; i++)
		if (first && i < first->count &&
		    !strcmp(run->files[i].name, first->files[i].name) &&
		    pf_is_same_bytes(&run->files[i].bytes, &first->files[i].bytes))
			fputs("same\n", stream);
		else
			pf_bundle_write_file(stream, &run->files[i]);
}
