/* SPDX-License-Identifier: GPL-3.0-or-later */
/* perforate-tool raw-numbers: numbers as a program holds them in memory, or Fortran's records. */
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/bytes.h"
#include "tool/extractor.h"

enum type {
	DOUBLE,
	FLOAT,
	INT,
};

static const char *const type_names[] = {[DOUBLE] = "double", [FLOAT] = "float", [INT] = "int"};

static bool take_option(void *settings, int option, const char *value)
{
	enum type *const type = settings;

	(void)option;
	for (*type = DOUBLE; *type < ARRAY_SIZE(type_names); ++*type)
		if (!strcmp(value, type_names[*type]))
			return true;
	complain(STATUS_USAGE, "--type must be double, float or int, not '%s'", value);
	return false;
}

static double number_at(const char *bytes, enum type type)
{
	union {
		double wide;
		float narrow;
		int32_t whole;
	} number;

	memcpy(&number, bytes, type == DOUBLE ? sizeof(number.wide) : sizeof(number.whole));
	return type == DOUBLE ? number.wide : type == FLOAT ? (double)number.narrow : number.whole;
}

/* gfortran writes a record's length before it and after.  Returns that, or -1 if none is AT. */
static ptrdiff_t record_at(const struct pf_bytes *bytes, size_t at)
{
	const size_t left = bytes->length - at, marks = 2 * sizeof(int32_t);
	const double length = left >= marks ? number_at(bytes->data + at, INT) : -1;

	if (length < 0 || length > (double)(left - marks) ||
	    number_at(bytes->data + at + sizeof(int32_t) + (size_t)length, INT) != length)
		return -1;
	return (ptrdiff_t)length;
}

static bool is_records(const struct pf_bytes *bytes)
{
	size_t at = 0;

	for (ptrdiff_t length; (length = record_at(bytes, at)) > 0;)
		at += (size_t)length + 2 * sizeof(int32_t);
	return at == bytes->length;
}

/* Bytes of another type give vast and tiny numbers, whose changes would mean nothing. */
static bool looks_real(double number, enum type type)
{
	const double most = type == DOUBLE ? 1e150 : 1e35;

	return type == INT || !isfinite(number) || number == 0 ||
	       (fabs(number) < most && fabs(number) > 1 / most);
}

static bool read_span(struct pf_numbers *numbers, const char *bytes, size_t length, enum type type,
		      struct pf_error *error)
{
	const size_t size = type == DOUBLE ? sizeof(double) : sizeof(int32_t);
	size_t odd = 0;

	if (length % size)
		return pf_fail(error, "%zu bytes are no whole number of %ss", length,
			       type_names[type]);
	for (size_t at = 0; at < length; at += size) {
		odd += !looks_real(number_at(bytes + at, type), type);
		if (!pf_numbers_append(numbers, number_at(bytes + at, type)))
			return pf_out_of_memory(error);
	}
	return 2 * odd <= length / size ||
	       pf_fail(error, "the bytes do not look like %ss; give another --type",
		       type_names[type]);
}

static bool read_numbers(struct pf_numbers *numbers, const struct pf_bytes *bytes, enum type type,
			 struct pf_error *error)
{
	if (!bytes->length)
		return pf_fail(error, "the file is empty");
	if (!is_records(bytes))
		return read_span(numbers, bytes->data, bytes->length, type, error);

	/* A record of sizes often comes first. */
	for (size_t at = 0, length; at < bytes->length; at += length + 2 * sizeof(int32_t)) {
		const char *const record = bytes->data + at + sizeof(int32_t);
		const size_t count = numbers->count;

		length = (size_t)record_at(bytes, at);
		if (read_span(numbers, record, length, type, error))
			continue;
		numbers->count = count;
		if (length > 16 || !read_span(numbers, record, length, INT, error))
			return false;
	}
	return true;
}

static bool run(const void *settings, char **files, struct pf_error *error)
{
	const char *const path = input_path(*files);
	struct pf_numbers numbers = {0};
	struct pf_bytes bytes;
	const bool done = pf_bytes_read(&bytes, path, PF_MOST_OUTPUT_BYTES, error) &&
			  (read_numbers(&numbers, &bytes, *(const enum type *)settings, error) ||
			   pf_fail_at(error, pf_input_name(path), 0, "%s", error->message));

	for (size_t i = 0; done && i < numbers.count; i++)
		print_row(&numbers.values[i], 1);
	pf_numbers_free(&numbers);
	free(bytes.data);
	return done;
}

int cmd_raw_numbers(int argc, char **argv)
{
	static const struct option options[] = {
		{"type", required_argument, NULL, 't'},
		{"help", no_argument, NULL, 'h'},
		{0},
	};
	static const struct extractor raw_numbers = {
		.usage = "raw-numbers [--type double|float|int] [FILE]",
		.help = "Prints the binary numbers in FILE or standard input, one on each line.\n"
			"The records of Fortran's unformatted files are recognised.\n",
		.most_files = 1,
		.options = options,
		.take_option = take_option,
		.run = run,
	};

	return run_extractor(&raw_numbers, &(enum type){DOUBLE}, argc, argv);
}
