/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Prints a sum of as many terms as its argument says, and how many of them it computed. */
#include <stdio.h>
#include <stdlib.h>

#define MOST 1000
#define WINDOW 20

static int calls;

static double f(int i)
{
	calls++;
	return 2 + (i % 3 - 1) * 1.2;
}

static double sum(const double *a, const double *b, int n)
{
	double s;

	/* perforate: block {
	 *	inputs: a[i] : N(1, 1), g[i] : U(1, 2), b[i] = +{ g[j] . i <= j && j < i + 20 };
	 *	outputs: P(|s| > 2 * n) < 0.01, mean(|s|) < 3 * sqrt(n), var(|s|) < 4 * n;
	 * }
	 */
	{
		s = 0;
		for (int i = 0; i < n; i++) {
			/* perforate: expression: f(i) in N(2, 1); */
			s += a[i] + 2 * b[i] + 3 * f(i);
		}
	}
	return s;
}

int main(int argc, char **argv)
{
	static double a[MOST], b[MOST];
	const int n = argc > 1 ? atoi(argv[1]) : MOST;

	if (n > MOST)
		return 2;
	for (int i = 0; i < n; i++) {
		a[i] = i % 5 * 0.5;
		for (int j = i; j < i + WINDOW; j++)
			b[i] += 1 + j % 7 / 6.0;
	}
	printf("%.1f", sum(a, b, n));
	printf(" from %d of %d terms\n", calls, n);
	return 0;
}
