/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The file is copied before it is checked, since its process may still be running. */
#include "profile/image-file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/array.h"
#include "profile/merge.h"
#include "runtime/image.h"

static bool damaged(const struct pf_image_file *file, const char *part, struct pf_error *error)
{
	return pf_fail(error, "%s: the profile is truncated or damaged, in %s", file->path, part);
}

bool pf_is_image(FILE *stream)
{
	char start[sizeof(PF_IMAGE_SIGNATURE)];
	const bool is_image = fread(start, sizeof(start), 1, stream) &&
			      !memcmp(start, PF_IMAGE_SIGNATURE, sizeof(start));

	rewind(stream);
	return is_image;
}

static bool read_at(FILE *stream, uint64_t position, void *data, size_t size)
{
	return !fseeko(stream, (off_t)position, SEEK_SET) && fread(data, 1, size, stream) == size;
}

static bool is_sound_header(const struct pf_image_header *header, uint64_t file_size)
{
	return (header->spare_start | header->spare_used | header->spare_end | header->end) %
			       PF_IMAGE_BLOCK ==
		       0 &&
	       header->spare_start <= header->spare_end &&
	       header->spare_used <= header->spare_end - header->spare_start &&
	       header->spare_end <= header->end && header->end <= file_size;
}

/* In the spare, a process may have been killed before it had filled what it took. */
static bool list_chunks(struct pf_image_file *file, char *start, size_t size, bool is_spare)
{
	for (size_t at = 0; at < size;) {
		struct pf_chunk *const chunk = (void *)(start + at);

		if (is_spare && !chunk->size) {
			at += PF_IMAGE_BLOCK;
			continue;
		}
		if (!chunk->size || chunk->size % PF_IMAGE_BLOCK || chunk->size > size - at)
			return false;
		at += chunk->size;
		if (!is_spare)
			chunk->guest = 0;
		if (chunk->kind != PF_CHUNK_UNWRITTEN)
			file->chunks[file->chunk_count++] = chunk;
	}
	return true;
}

static int compare_chunks(const void *first, const void *second)
{
	const struct pf_chunk *const a = *(struct pf_chunk *const *)first;
	const struct pf_chunk *const b = *(struct pf_chunk *const *)second;
	/* Each of a thread's chunks of contexts is larger than the last. */
	const uint64_t keys[][2] = {{a->guest, b->guest},
				    {a->kind, b->kind},
				    {a->module, b->module},
				    {a->thread, b->thread},
				    {a->size, b->size}};

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		if (keys[i][0] != keys[i][1])
			return compare_numbers(keys[i][0], keys[i][1]);
	return 0;
}

bool pf_image_file_read(struct pf_image_file *file, FILE *stream, const char *path,
			struct pf_error *error)
{
	struct pf_image_header header;
	struct stat status;

	*file = (struct pf_image_file){.path = path};
	if (!read_at(stream, 0, &header, sizeof(header)) || fstat(fileno(stream), &status) ||
	    !is_sound_header(&header, (uint64_t)status.st_size))
		return damaged(file, "its header", error);

	const size_t appended = header.end - header.spare_end;
	const size_t size = appended + header.spare_used + PF_IMAGE_BLOCK;

	file->is_incomplete = header.is_incomplete;
	file->memory = aligned_alloc(PF_IMAGE_BLOCK, size);
	file->chunks = calloc(size / PF_IMAGE_BLOCK, sizeof(*file->chunks));
	if (!file->memory || !file->chunks)
		return pf_out_of_memory(error);

	char *const spare = file->memory + appended;

	if (!read_at(stream, header.spare_end, file->memory, appended) ||
	    !read_at(stream, header.spare_start, spare, header.spare_used) ||
	    !list_chunks(file, file->memory, appended, false) ||
	    !list_chunks(file, spare, header.spare_used, true))
		return damaged(file, "the sizes of its parts", error);
	qsort(file->chunks, file->chunk_count, sizeof(*file->chunks), compare_chunks);
	return true;
}

void pf_image_file_free(struct pf_image_file *file)
{
	free(file->chunks);
	free(file->memory);
}

static bool is_sound_module(const struct pf_module_chunk *module)
{
	const size_t size = module->chunk.size;
	uint64_t loops = 0;

	if (module->unit_count > (size - sizeof(*module)) / sizeof(*module->units) ||
	    ((const char *)module)[size - 1])
		return false;
	for (uint32_t i = 0; i < module->unit_count; i++) {
		const struct pf_image_unit *const unit = &module->units[i];

		loops += unit->loops;
		if ((uint64_t)unit->first_slot + unit->loops > module->slot_count ||
		    unit->text >= size || (i && unit->text <= unit[-1].text))
			return false;
	}
	/* Each has a line of the text. */
	return loops < size;
}

/* The modules follow the process's own chunk. */
static bool is_sound_image(const struct pf_image *image)
{
	size_t modules = 0;

	for (size_t i = 1; i < image->count; i++) {
		const struct pf_chunk *const chunk = image->chunks[i];

		if (chunk->kind == PF_CHUNK_PROCESS)
			return false;
		if (chunk->kind == PF_CHUNK_MODULE &&
		    (chunk->module != modules++ || !is_sound_module((const void *)chunk)))
			return false;
		if (chunk->kind != PF_CHUNK_SLOTS || chunk->module >= modules)
			continue;

		const struct pf_module_chunk *const module =
			(const void *)image->chunks[1 + chunk->module];

		if (module->slot_count >
		    (chunk->size - sizeof(struct pf_slots_chunk)) / sizeof(struct pf_slot))
			return false;
	}
	return image->chunks[0]->kind == PF_CHUNK_PROCESS;
}

static void put_text(void *out, const char *text, size_t length)
{
	fwrite(text, 1, length, out);
}

bool pf_image_file_put_next(struct pf_image_file *file, FILE *out, bool *has_ended,
			    struct pf_error *error)
{
	struct pf_image image = {file->chunks + file->next, 0};

	while (file->next < file->chunk_count &&
	       file->chunks[file->next]->guest == image.chunks[0]->guest)
		file->next++, image.count++;
	if (!is_sound_image(&image))
		return damaged(file, "its tables of loops", error);
	*has_ended = ((const struct pf_process_chunk *)image.chunks[0])->end.ticks;
	pf_put_records(&(const struct pf_sink){put_text, out}, &image);
	return true;
}
