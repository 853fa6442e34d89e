/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Counted loops of the kinds that numeric code is made of.  Without EDIT they are
 * whole, for the plugin to perforate; with it, they are perforated as a programmer
 * would do it by hand.
 */
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define MODULO 1
#define TRUNCATE_END 2
#define TRUNCATE_START 3
#define SKIP_LAST_OF 4

#if EDIT == MODULO
#define EACH(type, i, n) for (type i = 0; i < (n); i += PERIOD)
#elif EDIT == TRUNCATE_END
#define EACH(type, i, n) for (type i = 0; i < ((n) + PERIOD - 1) / PERIOD; i++)
#elif EDIT == TRUNCATE_START
#define EACH(type, i, n) for (type i = (n) - ((n) + PERIOD - 1) / PERIOD; i < (n); i++)
#elif EDIT == SKIP_LAST_OF
#define EACH(type, i, n)                                                                           \
	for (type i = 0; i < (n); i++)                                                             \
		if (i % PERIOD != PERIOD - 1)
#else
#define EACH(type, i, n) for (type i = 0; i < (n); i++) /* perforated */
#endif

#define KERNEL static __attribute__((noipa))

enum {
	MOST_TRIPS = 10000,
	ROW = 16,
};

KERNEL int kernel_sum(const int *values, int n)
{
	int sum = 0;

	EACH(int, i, n)
		sum += values[i];
	return sum;
}

KERNEL int kernel_difference(const uint8_t *a, const uint8_t *b, int n)
{
	int sum = 0;

	EACH(int, i, n)
		sum += abs(a[i] - b[i]);
	return sum;
}

KERNEL void kernel_axpy(float *restrict y, const float *restrict x, float a, int n)
{
	EACH(int, i, n)
		y[i] += a * x[i];
}

KERNEL double kernel_dot(const double *a, const double *b, size_t n)
{
	double sum = 0;

	EACH(size_t, i, n)
		sum += a[i] * b[i];
	return sum;
}

KERNEL void kernel_stencil(float *restrict out, const float *restrict in, long n)
{
	EACH(long, i, n) {
		const float mean = (in[i] + 2 * in[i + 1] + in[i + 2]) / 4;

		out[i] = ((0.1F * mean + 0.2F) * mean + 0.3F) * mean + 0.4F;
	}
}

KERNEL int kernel_rows(const uint8_t *a, const uint8_t *b, ptrdiff_t stride, int rows)
{
	int sum = 0;

	EACH(int, y, rows)
		for (int x = 0; x < ROW; x++)
			sum += abs(a[y * stride + x] - b[y * stride + x]);
	return sum;
}

KERNEL void kernel_histogram(int *restrict bins, const uint8_t *restrict bytes, int n)
{
	EACH(int, i, n)
		bins[bytes[i]]++;
}

int main(int argc, char **argv)
{
	static int values[MOST_TRIPS], bins[256];
	static uint8_t left[MOST_TRIPS * ROW], right[MOST_TRIPS * ROW];
	static float x[MOST_TRIPS + 2], y[MOST_TRIPS];
	static double reals[MOST_TRIPS];
	const int n = argc == 2 ? atoi(argv[1]) : 0;
	double check = 0;

	if (n < 1 || n > MOST_TRIPS)
		return 2;
	for (int i = 0; i < MOST_TRIPS; i++) {
		values[i] = i % 97;
		left[i] = (uint8_t)(i * 7);
		right[i] = (uint8_t)(i * 11);
		x[i] = (float)(i % 13);
		reals[i] = i % 17;
	}
	kernel_stencil(y, x, n);
	kernel_axpy(y, x, 2, n);
	kernel_histogram(bins, left, n);
	for (int i = 0; i < n; i++)
		check += y[i] + (float)(bins[i % 256] * i);
	printf("%d %d %d %a %a\n", kernel_sum(values, n), kernel_difference(left, right, n),
	       kernel_rows(left, right, ROW, n), kernel_dot(reals, reals, (size_t)n), check);
	return 0;
}
