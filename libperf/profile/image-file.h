/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A profile in format 3: the memory of a process, as runtime/image.h has it.  Private to this
 * folder. */
#ifndef PERFORATE_PROFILE_IMAGE_FILE_H
#define PERFORATE_PROFILE_IMAGE_FILE_H

#include <stdio.h>

#include "base/error.h"

struct pf_image_file {
	const char *path;
	bool is_incomplete;
	char *memory;
	struct pf_chunk **chunks; /* those of a process are together, and its own comes first */
	size_t chunk_count;
	size_t next; /* the first chunk of the next process */
};

/* Leaves STREAM at its start. */
bool pf_is_image(FILE *stream);

/* Either way the caller owes a pf_image_file_free(). */
bool pf_image_file_read(struct pf_image_file *file, FILE *stream, const char *path,
			struct pf_error *error);
void pf_image_file_free(struct pf_image_file *file);

/* Writes the next process in format 2, and says whether that saw its end coming. */
bool pf_image_file_put_next(struct pf_image_file *file, FILE *out, bool *has_ended,
			    struct pf_error *error);

#endif
