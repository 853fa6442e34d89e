/* SPDX-License-Identifier: GPL-3.0-or-later */
/* perforate-tool file-size: how well a compressor did. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "base/bytes.h"
#include "tool/extractor.h"

/* Counting serves for a pipe too. */
static bool append_size(struct pf_numbers *sizes, const char *path, struct pf_error *error)
{
	FILE *const stream = path ? fopen(path, "re") : stdin;
	char block[1 << 16];
	double size = 0;

	while (stream && !feof(stream) && !ferror(stream))
		size += (double)fread(block, 1, sizeof(block), stream);

	const int fault = !stream || ferror(stream) ? errno : 0;

	if (path && stream)
		fclose(stream);
	/* To write nothing must not pass for the best compression. */
	if (fault || size == 0)
		return pf_fail_at(error, pf_input_name(path), 0, "%s",
				  fault ? strerror(fault) : "the file is empty");
	return (pf_numbers_append(sizes, size) && pf_numbers_end_row(sizes)) ||
	       pf_out_of_memory(error);
}

static bool run(const void *settings, char **files, struct pf_error *error)
{
	struct pf_numbers sizes = {0};
	bool done = *files || append_size(&sizes, NULL, error);

	(void)settings;
	for (; done && *files; files++)
		done = append_size(&sizes, input_path(*files), error);
	if (done)
		print_rows(&sizes);
	pf_numbers_free(&sizes);
	return done;
}

int cmd_file_size(int argc, char **argv)
{
	static const struct extractor file_size = {
		.usage = "file-size [FILE...]",
		.help = "Prints the size in bytes of each FILE, or of standard input.\n"
			"An empty one is an error.\n",
		.most_files = INT_MAX,
		.run = run,
	};

	return run_extractor(&file_size, NULL, argc, argv);
}
