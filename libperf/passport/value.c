/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "passport/value.h"

#include <stdlib.h>
#include <string.h>

/* Sharing could otherwise make a value that takes for ever to write. */
#define MOST_SIZE 50000000

#define FIRST_HASH UINT32_C(2166136261)

static uint32_t mix(uint32_t hash, uint64_t word)
{
	return (uint32_t)(((hash ^ word ^ word >> 29) * UINT64_C(0x9e3779b97f4a7c15)) >> 32);
}

static struct cal_value **bucket_of(const struct cal_session *session, uint32_t hash)
{
	return &session->buckets[hash & (session->bucket_count - 1)];
}

/* The newest comes first in its bucket, so that forgetting it is quick. */
static void link_value(struct cal_session *session, struct cal_value *value)
{
	value->next_in_bucket = *bucket_of(session, value->hash);
	*bucket_of(session, value->hash) = value;
}

void cal_forget_values(struct cal_session *session, uint32_t count)
{
	while (session->now.value_count > count) {
		const struct cal_value *const value = session->values[--session->now.value_count];

		*bucket_of(session, value->hash) = value->next_in_bucket;
	}
}

/* The first value that may have that HASH; there is then room for one more. */
static struct cal_value *first_like(struct cal_session *session, uint32_t hash)
{
	if (session->now.value_count == session->bucket_count) {
		const size_t count = session->bucket_count ? 2 * session->bucket_count : 1024;
		const size_t old_size = session->bucket_count * sizeof(void *);
		const size_t size = count * sizeof(void *);

		session->values = cal_resize(session, session->values, old_size, size);
		session->buckets =
			memset(cal_resize(session, session->buckets, old_size, size), 0, size);
		session->bucket_count = count;
		for (uint32_t i = 0; i < session->now.value_count; i++)
			link_value(session, session->values[i]);
	}
	return *bucket_of(session, hash);
}

static struct cal_value *new_value(struct cal_session *session, enum cal_kind kind, uint32_t hash,
				   size_t items)
{
	struct cal_value *const value =
		cal_allocate(session, 1, sizeof(*value) + items * sizeof(cal_ref));

	value->kind = kind;
	value->hash = hash;
	value->serial = session->now.value_count;
	session->values[session->now.value_count++] = value;
	link_value(session, value);
	return value;
}

cal_ref cal_text_value(struct cal_session *session, enum cal_kind kind, const char *text,
		       size_t length)
{
	uint32_t hash = FIRST_HASH + kind;

	for (size_t i = 0; i < length; i++)
		hash = mix(hash, (unsigned char)text[i]);
	for (cal_ref old = first_like(session, hash); old; old = old->next_in_bucket)
		if (old->hash == hash && old->kind == kind && old->count == length &&
		    !memcmp(old->text, text, length))
			return old;

	const char *const copy = memcpy(cal_allocate(session, length + 1, 1), text, length);
	struct cal_value *const value = new_value(session, kind, hash, 0);

	value->text = copy;
	value->count = (uint32_t)length;
	value->size = value->count + 1;
	value->is_symbolic = kind == CAL_UNKNOWN;
	return value;
}

cal_ref cal_name(struct cal_session *session, const char *name)
{
	return cal_text_value(session, CAL_NAME, name, strlen(name));
}

bool cal_is_name(cal_ref value, const char *name)
{
	return value->kind == CAL_NAME && !strcmp(value->text, name);
}

static uint32_t mix_integer(uint32_t hash, mpz_srcptr integer)
{
	for (size_t i = 0; i < mpz_size(integer); i++)
		hash = mix(hash, mpz_limbs_read(integer)[i]);
	return mix(hash, (uint64_t)mpz_sgn(integer));
}

/* Its limbs are the session's, so it needs no clearing. */
static void copy_integer(struct cal_session *session, mpz_ptr copy, mpz_srcptr integer)
{
	const size_t size = mpz_size(integer);
	mp_limb_t *const limbs = cal_allocate(session, size ?: 1, sizeof(*limbs));

	memcpy(limbs, mpz_limbs_read(integer), size * sizeof(*limbs));
	mpz_roinit_n(copy, limbs, mpz_sgn(integer) * (mp_size_t)size);
}

cal_ref cal_number(struct cal_session *session, mpq_srcptr number)
{
	const uint32_t hash =
		mix_integer(mix_integer(FIRST_HASH, mpq_numref(number)), mpq_denref(number));
	const size_t limbs = mpz_size(mpq_numref(number)) + mpz_size(mpq_denref(number));

	if (mpz_sizeinbase(mpq_numref(number), 2) > CAL_MOST_BITS ||
	    mpz_sizeinbase(mpq_denref(number), 2) > CAL_MOST_BITS)
		cal_fail(session, "a number is beyond the limit of 4,096 bits");
	cal_count_work(session, 4 * limbs);
	for (cal_ref old = first_like(session, hash); old; old = old->next_in_bucket)
		if (old->hash == hash && old->kind == CAL_NUMBER && mpq_equal(old->number, number))
			return old;

	mpq_ptr copy = cal_allocate(session, 1, sizeof(mpq_t));

	copy_integer(session, mpq_numref(copy), mpq_numref(number));
	copy_integer(session, mpq_denref(copy), mpq_denref(number));

	struct cal_value *const value = new_value(session, CAL_NUMBER, hash, 0);

	value->number = copy;
	value->size = (uint32_t)(4 * limbs);
	return value;
}

cal_ref cal_integer(struct cal_session *session, long integer)
{
	mpq_set_si(session->number, integer, 1);
	return cal_number(session, session->number);
}

/* Appends the digits at *TEXT to INTEGER, and returns how many there were. */
static unsigned long take_digits(struct cal_session *session, mpz_ptr integer, const char **text)
{
	const size_t count = strspn(*text, "0123456789");

	if (count > CAL_MOST_BITS)
		cal_fail(session, "a number is beyond the limit of 4,096 bits");
	for (size_t i = 0; i < count; i++) {
		mpz_mul_ui(integer, integer, 10);
		mpz_add_ui(integer, integer, (unsigned long)(*(*text)++ - '0'));
	}
	return count;
}

cal_ref cal_parse_number(struct cal_session *session, const char *text)
{
	mpz_ptr top = mpq_numref(session->number), bottom = mpq_denref(session->number);
	const bool is_negative = *text == '-';
	unsigned long digits, decimals = 0;

	text += is_negative;
	mpz_set_ui(top, 0);
	digits = take_digits(session, top, &text);
	if (*text == '.') {
		text++;
		decimals = take_digits(session, top, &text);
	}
	mpz_ui_pow_ui(bottom, 10, decimals + (*text == '%' ? 2u : 0u));
	if (*text == '%') {
		text++;
	} else if (*text == '/' && !decimals) {
		text++;
		mpz_set_ui(bottom, 0);
		take_digits(session, bottom, &text);
	}
	if (*text || !(digits + decimals) || !mpz_sgn(bottom))
		return NULL;
	if (is_negative)
		mpz_neg(top, top);
	mpq_canonicalize(session->number);
	return cal_number(session, session->number);
}

void cal_push(struct cal_session *session, cal_ref item)
{
	if (session->height == session->stack_size) {
		const size_t size = 2 * session->stack_size + 64;

		session->stack =
			cal_resize(session, session->stack, session->stack_size * sizeof(item),
				   size * sizeof(item));
		session->stack_size = size;
	}
	cal_count_work(session, 1);
	session->stack[session->height++] = item;
}

static int compare_serials(const void *first, const void *second)
{
	const cal_ref a = *(const cal_ref *)first, b = *(const cal_ref *)second;

	return (a->serial > b->serial) - (a->serial < b->serial);
}

/* Returns how many are left. */
static size_t sort_members(struct cal_session *session, cal_ref *items, size_t count)
{
	size_t kept = 0;

	cal_count_work(session, 4 * count);
	qsort(items, count, sizeof(*items), compare_serials);
	for (size_t i = 0; i < count; i++)
		if (!kept || items[kept - 1] != items[i])
			items[kept++] = items[i];
	return kept;
}

bool cal_set_has(cal_ref set, cal_ref tuple)
{
	return bsearch(&tuple, set->items, set->count, sizeof(tuple), compare_serials);
}

static cal_ref new_compound(struct cal_session *session, enum cal_kind kind, uint32_t hash,
			    const cal_ref *items, size_t count)
{
	const bool nests = kind != CAL_POLYNOMIAL && kind != CAL_MONOMIAL;
	bool is_symbolic = false;
	uint64_t size = 1;
	unsigned depth = 0;

	for (size_t i = 0; i < count; i++) {
		is_symbolic |= items[i]->is_symbolic;
		size += items[i]->size;
		depth = items[i]->depth > depth ? items[i]->depth : depth;
	}
	if (depth + nests > CAL_MOST_NESTING)
		cal_fail(session, "a value is beyond the limit of %d on nesting", CAL_MOST_NESTING);
	if (size > MOST_SIZE)
		cal_fail(session,
			 "written out, a value is beyond the limit of 50,000,000 characters");

	struct cal_value *const value = new_value(session, kind, hash, count);

	value->count = (uint32_t)count;
	value->size = (uint32_t)size;
	value->depth = (uint8_t)(depth + nests);
	value->is_symbolic = is_symbolic;
	for (size_t i = 0; i < count; i++)
		value->items[i] = items[i];
	return value;
}

cal_ref cal_finish(struct cal_session *session, enum cal_kind kind, size_t from)
{
	size_t count = session->height - from;
	cal_ref *const items = count ? session->stack + from : NULL;
	uint32_t hash = FIRST_HASH + kind;

	session->height = from;
	if (kind == CAL_SET && count)
		count = sort_members(session, items, count);
	for (size_t i = 0; i < count; i++)
		hash = mix(hash, items[i]->serial);
	for (cal_ref old = first_like(session, hash); old; old = old->next_in_bucket)
		if (old->hash == hash && old->kind == kind && old->count == count &&
		    (!count || !memcmp(old->items, items, count * sizeof(*items))))
			return old;
	return new_compound(session, kind, hash, items, count);
}

cal_ref cal_compound(struct cal_session *session, enum cal_kind kind, const cal_ref *items)
{
	const size_t from = session->height;

	while (*items)
		cal_push(session, *items++);
	return cal_finish(session, kind, from);
}
