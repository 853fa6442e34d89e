/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "passport/session.h"

#include <stdlib.h>
#include <string.h>

#include "passport/relation.h"

/* The fuzzer has 0, so that its sanitizer sees the end of every allocation. */
#ifndef CHUNK_BYTES
#define CHUNK_BYTES ((size_t)32 << 10)
#endif

struct cal_chunk {
	struct cal_chunk *earlier;
	size_t size;
	char bytes[];
};

const char *const cal_conflict_names[] = {"missing", "contradiction", "violated"};

void cal_fail(struct cal_session *session, const char *format, ...)
{
	struct pf_error *const error = session->error;
	const struct cal_place at = session->place;
	char cause[sizeof(error->message) / 2];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(cause, sizeof(cause), format, arguments);
	va_end(arguments);
	if (at.file)
		pf_fail(error, "%s:%u:%u: %s", at.file, at.line, at.column, cause);
	else
		pf_fail(error, "%s", cause);
	longjmp(session->escape, 1);
}

void *cal_resize(struct cal_session *session, void *memory, size_t old_size, size_t size)
{
	if (size > ((size_t)CAL_MOST_MIB << 20) - (session->bytes - old_size))
		cal_fail(session, "this needs more than the limit of %d MiB of memory",
			 CAL_MOST_MIB);
	memory = realloc(memory, size);
	if (!memory)
		cal_fail(session, "out of memory");
	session->bytes += size - old_size;
	return memory;
}

void cal_dispose(struct cal_session *session, void *memory, size_t size)
{
	session->bytes -= size;
	free(memory);
}

void *cal_allocate(struct cal_session *session, size_t count, size_t size)
{
	struct cal_mark *const now = &session->now;

	size = (count * size + sizeof(void *) - 1) / sizeof(void *) * sizeof(void *);
	if (!now->chunk || size > now->chunk->size - now->used) {
		const size_t room = size > CHUNK_BYTES ? size : CHUNK_BYTES;
		struct cal_chunk *const chunk = cal_resize(session, NULL, 0, sizeof(*chunk) + room);

		chunk->earlier = now->chunk;
		chunk->size = room;
		now->chunk = chunk;
		now->used = 0;
	}
	now->used += size;
	return memset(now->chunk->bytes + now->used - size, 0, size);
}

void cal_release_relations(struct cal_session *session, const struct cal_mark *mark)
{
	struct cal_mark *const now = &session->now;

	while (now->relations != mark->relations)
		now->relations = cal_free_relation(session, now->relations);
	now->conflicts = mark->conflicts;
	now->attempts = mark->attempts;
	now->work = mark->work;
	now->tuples = mark->tuples;
}

void cal_release(struct cal_session *session, const struct cal_mark *mark)
{
	cal_release_relations(session, mark);
	cal_forget_values(session, mark->value_count);
	while (session->now.chunk != mark->chunk) {
		struct cal_chunk *const chunk = session->now.chunk;

		session->now.chunk = chunk->earlier;
		cal_dispose(session, chunk, sizeof(*chunk) + chunk->size);
	}
	session->now = *mark;
}

/* Apart from its caller, whose variables a jump must not clobber. */
__attribute__((noinline)) static bool run_job(struct cal_session *session,
					      void (*job)(struct cal_session *, void *), void *data)
{
	if (setjmp(session->escape))
		return false;
	job(session, data);
	return true;
}

bool cal_try(void (*job)(struct cal_session *, void *), void *data, struct pf_error *error)
{
	struct cal_session session = {.error = error};

	mpq_init(session.number);

	const bool done = run_job(&session, job, data);

	cal_release(&session, &(struct cal_mark){0});
	if (session.text_stream)
		fclose(session.text_stream);
	free(session.text);
	free(session.values);
	free(session.buckets);
	free(session.stack);
	mpq_clear(session.number);
	return done;
}

void cal_count_attempt(struct cal_session *session)
{
	if (++session->now.attempts > CAL_MOST_ATTEMPTS)
		cal_fail(session, "this takes more than the limit of 10,000,000 match attempts");
}

void cal_count_work(struct cal_session *session, uint64_t amount)
{
	session->now.work += amount;
	if (session->now.work > CAL_MOST_WORK)
		cal_fail(session,
			 "this takes more than the limit of 100,000,000 steps of calculation");
}

FILE *cal_begin_text(struct cal_session *session)
{
	free(session->text);
	session->text = NULL;
	session->text_stream = open_memstream(&session->text, &session->text_size);
	if (!session->text_stream)
		cal_fail(session, "out of memory");
	return session->text_stream;
}

const char *cal_end_text(struct cal_session *session)
{
	const bool failed = fclose(session->text_stream) || !session->text;

	session->text_stream = NULL;
	if (failed)
		cal_fail(session, "out of memory");
	cal_count_work(session, session->text_size);
	return memcpy(cal_allocate(session, session->text_size + 1, 1), session->text,
		      session->text_size);
}

void cal_put_place(FILE *out, struct cal_place place)
{
	if (place.file)
		fprintf(out, "%s:%u:%u: ", place.file, place.line, place.column);
}

FILE *cal_begin_conflict(struct cal_session *session, enum cal_conflict_kind kind,
			 struct cal_place place)
{
	FILE *const out = cal_begin_text(session);

	cal_put_place(out, place);
	fprintf(out, "%s: ", cal_conflict_names[kind]);
	return out;
}

void cal_end_conflict(struct cal_session *session, enum cal_conflict_kind kind)
{
	const struct cal_conflict *const earlier = session->now.conflicts;
	const char *const message = cal_end_text(session);

	if (earlier && (earlier->count == CAL_MOST_CONFLICTS || !strcmp(message, earlier->message)))
		return;

	struct cal_conflict *const conflict = cal_allocate(session, 1, sizeof(*conflict));

	*conflict = (struct cal_conflict){kind, message, earlier, earlier ? earlier->count + 1 : 1};
	session->now.conflicts = conflict;
}

void cal_put_conflicts(FILE *out, const struct cal_conflict *latest)
{
	if (!latest)
		return;
	cal_put_conflicts(out, latest->earlier);
	fputs(latest->message, out);
	if (latest->count == CAL_MOST_CONFLICTS)
		fputs("any further conflicts are not shown\n", out);
}
