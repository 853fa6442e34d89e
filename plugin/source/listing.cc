/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "source/listing.h"
#include "options.h"
#include "source/site.h"
#include "source/token-site.h"

void list_shapes(const char *path)
{
	FILE *stream = fopen(path, "w");

	for (const site &loop : sites)
		if (stream && loop.wanted)
			fprintf(stream, "%s\t%s\n", loop.wanted->text, format_shape(loop).c_str());
	if (!stream || fputs(list_token_shapes().c_str(), stream) < 0 || fclose(stream))
		error_at(UNKNOWN_LOCATION, "perforate: cannot write %qs: %m", path);
}
