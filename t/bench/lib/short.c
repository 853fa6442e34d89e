/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * usage: short [KERNEL [CALLS]]
 *
 * Kernels of a few dozen nanoseconds, each of another shape, and a driver loop for each.  The
 * calls do not depend on each other.  Without arguments it lists the kernels.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KERNEL __attribute__((noipa)) static

enum {
	CALLS = 10000000,
	CASES = 64,
	WIDTH = 64,
	KEYS = 4096,
};

struct node {
	const struct node *next;
	unsigned value;
};

static float reals[CASES][WIDTH], result[WIDTH];
static unsigned char pixels[CASES][WIDTH];
static char words[CASES][WIDTH];
static unsigned keys[KEYS];
static struct node nodes[CASES][WIDTH];

/* Out of the optimiser's sight. */
static volatile int four = 4, eight = 8;

/* A nest whose trips are all constant. */
KERNEL unsigned matrix(unsigned call)
{
	const float *a = reals[call % CASES], *b = reals[call / CASES % CASES];

	for (int i = 0; i < 4; i++)
		for (int j = 0; j < 4; j++) {
			float sum = 0;

			for (int k = 0; k < 4; k++)
				sum += a[4 * i + k] * b[4 * k + j];
			result[4 * i + j] = sum;
		}
	return (unsigned)result[5];
}

/* A nest whose trips are known only on entry. */
KERNEL unsigned block(unsigned call)
{
	const unsigned char *a = pixels[call % CASES], *b = pixels[call / CASES % CASES];
	const int width = eight, height = eight;
	unsigned sum = 0;

	for (int y = 0; y < height; y++)
		for (int x = 0; x < width; x++)
			sum += (unsigned)abs(a[y * width + x] - b[y * width + x]);
	return sum;
}

/* Short loops, one after the other. */
KERNEL unsigned passes(unsigned call)
{
	const float *values = reals[call % CASES];
	const int n = 2 * eight;
	float mean = 0, spread = 0;

	for (int i = 0; i < n; i++)
		mean += values[i];
	mean /= (float)n;
	for (int i = 0; i < n; i++)
		spread += (values[i] - mean) * (values[i] - mean);
	for (int i = 0; i < n; i++)
		result[i] = (values[i] - mean) * spread;
	return (unsigned)spread;
}

/* Two short loops inside another. */
KERNEL unsigned rows(unsigned call)
{
	const float *values = reals[call % CASES];
	const int width = 2 * eight, height = four / 2;

	for (int y = 0; y < height; y++) {
		float sum = 1;

		for (int x = 0; x < width; x++)
			sum += values[y * width + x];
		for (int x = 0; x < width; x++)
			result[y * width + x] = values[y * width + x] * sum;
	}
	return (unsigned)result[5];
}

/* No trip count, and a second exit. */
KERNEL unsigned search(unsigned call)
{
	const unsigned key = call * 2654435761U % (3 * KEYS);
	unsigned low = 0, high = KEYS;

	while (low < high) {
		const unsigned middle = (low + high) / 2;

		if (keys[middle] == key)
			return middle;
		if (keys[middle] < key)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

KERNEL unsigned hash(unsigned call)
{
	unsigned sum = 2166136261U;

	for (const char *letter = words[call % CASES]; *letter; letter++)
		sum = (sum ^ (unsigned char)*letter) * 16777619U;
	return sum;
}

KERNEL unsigned list(unsigned call)
{
	unsigned sum = 0;

	for (const struct node *node = nodes[call % CASES]; node; node = node->next)
		sum += node->value;
	return sum;
}

/* An inner loop whose trips depend on the data. */
KERNEL unsigned sort(unsigned call)
{
	const unsigned char *values = pixels[call % CASES];
	const int n = eight + four;
	unsigned char sorted[WIDTH] = {0};

	for (int i = 0; i < n; i++) {
		int at = i;

		for (; at > 0 && sorted[at - 1] > values[i]; at--)
			sorted[at] = sorted[at - 1];
		sorted[at] = values[i];
	}
	return sorted[n / 2];
}

/* Arithmetic alone, so it checks in. */
KERNEL unsigned divisor(unsigned call)
{
	unsigned a = 1000003 + call % CASES, b = 618034;

	while (b) {
		const unsigned rest = a % b;

		a = b;
		b = rest;
	}
	return a;
}

/* These two call the C library. */
KERNEL unsigned lookup(unsigned call)
{
	const char *wanted = words[call % CASES] + 1;
	const int n = eight + four;
	int i = 0;

	while (i < n && strcmp(words[i], wanted))
		i++;
	return (unsigned)i;
}

KERNEL unsigned copy(unsigned call)
{
	const int width = eight, height = eight + four;

	for (int y = 0; y < height; y++)
		memcpy((char *)result + y * width, pixels[(call + y) % CASES], (size_t)width);
	return *(unsigned char *)result;
}

KERNEL float polynomial(float x)
{
	return ((((0.1f * x + 0.2f) * x + 0.3f) * x + 0.4f) * x + 0.5f) * x + 0.6f;
}

static float (*volatile integrand)(float) = polynomial;

/* Calls that the plugin cannot see through, so each entry needs a frame. */
KERNEL unsigned calls(unsigned call)
{
	const float *values = reals[call % CASES];
	float (*const function)(float) = integrand;
	const int n = 2 * eight;
	float sum = 0;

	for (int i = 0; i < n; i++)
		sum += function(values[i]);
	return (unsigned)sum;
}

static const struct kernel {
	const char *name;
	unsigned (*run)(unsigned call);
} kernels[] = {
	{"matrix", matrix},   {"block", block},	  {"passes", passes}, {"rows", rows},
	{"search", search},   {"hash", hash},	  {"list", list},     {"sort", sort},
	{"divisor", divisor}, {"lookup", lookup}, {"copy", copy},     {"calls", calls},
};

static void prepare(void)
{
	for (unsigned i = 0; i < KEYS; i++)
		keys[i] = 3 * i;
	for (unsigned i = 0; i < CASES; i++)
		for (unsigned j = 0; j < WIDTH; j++) {
			const unsigned value = (i * 31 + j * j * 17) % 23;

			reals[i][j] = (float)value / 8;
			pixels[i][j] = (unsigned char)(value * 11);
			words[i][j] = j < 40 ? (char)('a' + value) : '\0';
			nodes[i][j] = (struct node){j < 40 ? &nodes[i][j + 1] : NULL, value};
		}
}

int main(int argc, char **argv)
{
	const unsigned count = argc > 2 ? (unsigned)atol(argv[2]) : CALLS;
	const struct kernel *chosen = NULL;
	unsigned sum = 0;

	for (size_t i = 0; i < sizeof(kernels) / sizeof(*kernels); i++)
		if (argc < 2)
			puts(kernels[i].name);
		else if (!strcmp(argv[1], kernels[i].name))
			chosen = &kernels[i];
	if (!chosen)
		return argc > 1;
	prepare();
	for (unsigned call = 0; call < count; call++)
		sum += chosen->run(call);
	printf("%u calls: %u\n", count, sum);
	return 0;
}
