/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "passport/print.h"

#include <stdlib.h>
#include <string.h>

#define MOST_BRIEF_SIZE 400

static void put_string(FILE *out, const char *text)
{
	static const char special[] = "\"\\\n\t\r", letters[] = "\"\\ntr";

	fputc('"', out);
	for (; *text; text++) {
		const char *const found = strchr(special, *text);

		if (found)
			fputc('\\', out);
		fputc(found ? letters[found - special] : *text, out);
	}
	fputc('"', out);
}

static bool put_list(FILE *out, const char *opening, cal_ref value)
{
	bool done = true;

	fputs(opening, out);
	for (size_t i = 0; i < value->count; i++) {
		fputs(i ? "," : "", out);
		done &= cal_put(out, value->items[i]);
	}
	fputc(')', out);
	return done;
}

static bool is_lone_factor(cal_ref polynomial)
{
	return polynomial->count == 2 && polynomial->items[0]->count == 1 &&
	       polynomial->items[0]->items[0]->kind != CAL_RECIPROCAL &&
	       !mpq_cmp_ui(polynomial->items[1]->number, 1, 1);
}

/* Those of MONOMIAL that are reciprocals, or those that are not. */
static void put_factors(FILE *out, cal_ref monomial, bool reciprocals, bool is_first)
{
	for (size_t i = 0, power; i < monomial->count; i += power) {
		const cal_ref factor = monomial->items[i];

		for (power = 1;
		     i + power < monomial->count && monomial->items[i + power] == factor;)
			power++;
		if ((factor->kind == CAL_RECIPROCAL) != reciprocals)
			continue;
		fputs(reciprocals ? "/" : is_first ? "" : "*", out);
		cal_put(out, reciprocals && is_lone_factor(factor->items[0]) ? factor->items[0]
									     : factor);
		if (power > 1)
			fprintf(out, "^%zu", power);
		is_first = false;
	}
}

/* As in "-3*?n^2/4". */
static void put_term(FILE *out, cal_ref monomial, mpq_srcptr coefficient, bool is_first)
{
	const bool has_factor = monomial->count && monomial->items[0]->kind != CAL_RECIPROCAL;
	const bool is_bare = has_factor && !mpz_cmpabs_ui(mpq_numref(coefficient), 1);

	if (mpq_sgn(coefficient) > 0 && !is_first)
		fputc('+', out);
	if (!is_bare)
		mpz_out_str(out, 10, mpq_numref(coefficient));
	else if (mpq_sgn(coefficient) < 0)
		fputc('-', out);
	put_factors(out, monomial, false, is_bare);
	if (mpz_cmp_ui(mpq_denref(coefficient), 1))
		gmp_fprintf(out, "/%Zd", mpq_denref(coefficient));
	put_factors(out, monomial, true, false);
}

static int compare_texts(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

bool cal_put_members(FILE *out, const cal_ref *members, size_t count, const char *before,
		     const char *after, const char *separator)
{
	char **const texts = calloc(count + 1, sizeof(*texts)), *all = NULL;
	size_t size;
	FILE *const gathered = texts ? open_memstream(&all, &size) : NULL;
	bool done = gathered;

	for (size_t i = 0; done && i < count; i++)
		done = cal_put(gathered, members[i]) && fputc('\0', gathered) != EOF;
	if (gathered && fclose(gathered))
		done = false;
	for (size_t i = 0; done && i < count; i++)
		texts[i] = i ? texts[i - 1] + strlen(texts[i - 1]) + 1 : all;
	if (done)
		qsort(texts, count, sizeof(*texts), compare_texts);
	for (size_t i = 0; done && i < count; i++)
		fprintf(out, "%s%s%s%s", i ? separator : "", before, texts[i], after);
	free(texts);
	free(all);
	return done;
}

bool cal_put(FILE *out, cal_ref value)
{
	static const char *const openings[] = {[CAL_TUPLE] = "(",
					       [CAL_LOG2] = "log2(",
					       [CAL_MIN] = "min(",
					       [CAL_MAX] = "max(",
					       [CAL_RECIPROCAL] = "("};
	bool done = true;

	switch (value->kind) {
	case CAL_NAME:
	case CAL_UNKNOWN:
		fprintf(out, "%s%s", value->kind == CAL_UNKNOWN ? "?" : "", value->text);
		break;
	case CAL_STRING:
		put_string(out, value->text);
		break;
	case CAL_NUMBER:
		mpq_out_str(out, 10, value->number);
		break;
	case CAL_POLYNOMIAL:
		for (size_t i = 0; i < value->count; i += 2)
			put_term(out, value->items[i], value->items[i + 1]->number, !i);
		break;
	case CAL_ROOT:
		fputs(is_lone_factor(value->items[0]) ? "(" : "((", out);
		done = cal_put(out, value->items[0]);
		fprintf(out, "%s^%g)", is_lone_factor(value->items[0]) ? "" : ")",
			mpq_get_d(value->items[1]->number));
		break;
	case CAL_SET:
		fputc('{', out);
		done = cal_put_members(out, value->items, value->count, "", "", ",");
		fputc('}', out);
		break;
	default:
		done = put_list(out, openings[value->kind], value);
		break;
	}
	return done;
}

void cal_put_brief(FILE *out, cal_ref value)
{
	if (value->size <= MOST_BRIEF_SIZE)
		cal_put(out, value);
	else if (value->kind == CAL_TUPLE)
		fprintf(out, "(%.80s,...)", value->items[0]->text);
	else
		fputs(value->kind == CAL_SET ? "{...}" : "...", out);
}

const char *cal_brief(struct cal_session *session, cal_ref value)
{
	cal_put_brief(cal_begin_text(session), value);
	return cal_end_text(session);
}
