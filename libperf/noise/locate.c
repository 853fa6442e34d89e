/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "noise/locate.h"

#include <stdlib.h>
#include <string.h>

#include "base/text-file.h"
#include "qos/numbers.h"

static const char ignored[] = " \t\n\f\v{}";

unsigned pf_byte_column(const char *text, size_t offset)
{
	const char *const line = memrchr(text, '\n', offset);

	return (unsigned)(line ? (size_t)(text + offset - line) : offset + 1);
}

/* The text of the block's loop, with blanks for its clauses. */
static char *loop_text(const struct pf_model *model)
{
	const struct pf_span loop = model->loop->span;
	char *const text = strndup(model->spec->text + loop.start, loop.end - loop.start);

	for (size_t i = 0; text && i < model->symbol_count; i++) {
		if (!model->symbols[i].is_in_loop)
			continue;

		const struct pf_span clause = model->symbols[i].declaration->span;

		memset(text + clause.start - loop.start, ' ', clause.end - clause.start);
	}
	return text;
}

/* A brace that the loop opens must close with it, or the source's loop has more in it. */
static bool starts_with_loop(const char *source, const char *loop)
{
	int open = 0;

	for (;; source++, loop++) {
		loop += strspn(loop, ignored);
		for (; *source && strchr(ignored, *source) && (*loop || open > 0); source++)
			open += (*source == '{') - (*source == '}');
		if (!*loop || *source != *loop)
			return !*loop && open <= 0;
	}
}

static unsigned find_loops(struct pf_span *place, const char *source, const char *loop)
{
	unsigned found = 0;

	for (const char *at = source; (at = strstr(at, "for")); at++)
		if ((at == source || !pf_is_word_character(at[-1])) && starts_with_loop(at, loop)) {
			*place = (struct pf_span){.line = 1, .start = (size_t)(at - source)};
			found++;
		}
	if (found != 1)
		return found;
	place->column = pf_byte_column(source, place->start);
	for (size_t i = 0; i < place->start; i++)
		place->line += source[i] == '\n';
	return 1;
}

bool pf_locate_loop(struct pf_span *place, const struct pf_model *model, const char *path)
{
	char *source;

	if (!pf_text_file_read(&source, path, PF_MOST_SPEC_BYTES, model->spec->error))
		return false;
	pf_blank_comments(source);

	char *const loop = pf_blank_dead_code(source, model->spec->error) ? loop_text(model) : NULL;
	const unsigned found = loop ? find_loops(place, source, loop) : 0;

	free(source);
	if (!loop)
		return pf_out_of_memory(model->spec->error);
	free(loop);
	return found == 1 || pf_spec_fail(model->spec, model->loop->span,
					  "%s has %s with this text; name one with --loop", path,
					  found ? "several loops" : "no loop");
}
