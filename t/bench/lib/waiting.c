/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * usage: waiting MILLISECONDS SEED
 *
 * Goes through eight series, and then sleeps in proportion to the terms that it read.  So its time
 * follows its work, yet eight runs at once need no more processors than one.  Fewer terms hardly
 * change the six means, and ruin the two checksums.
 */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define ALL_TERMS 70000

static double seed, sum;
static long taken, all_taken;

static void add_term(int series, int i)
{
	sum += 1 + series * 1e-6 * i + (i * 7 + series) % 11 * 0.01 * seed;
	taken++;
}

static void mix_term(int series, int i)
{
	sum = (double)(((long)sum * 31 + i * series + (long)seed) % 9973);
	taken++;
}

static void report(double result)
{
	printf("%.6f\n", result);
	all_taken += taken;
	sum = 0;
	taken = 0;
}

int main(int argc, char **argv)
{
	if (argc != 3)
		return 2;
	seed = strtod(argv[2], NULL);
	for (int i = 0; i < 16000; i++)
		add_term(1, i);
	report(sum / (double)taken);
	for (int i = 0; i < 12000; i++)
		add_term(2, i);
	report(sum / (double)taken);
	for (int i = 0; i < 10000; i++)
		add_term(3, i);
	report(sum / (double)taken);
	for (int i = 0; i < 8000; i++)
		add_term(4, i);
	report(sum / (double)taken);
	for (int i = 0; i < 7000; i++)
		add_term(5, i);
	report(sum / (double)taken);
	for (int i = 0; i < 6000; i++)
		add_term(6, i);
	report(sum / (double)taken);
	for (int i = 0; i < 6000; i++)
		mix_term(7, i);
	report(sum);
	for (int i = 0; i < 5000; i++)
		mix_term(8, i);
	report(sum);

	const long wait = strtol(argv[1], NULL, 10) * 1000000 / ALL_TERMS * all_taken;

	return nanosleep(&(struct timespec){wait / 1000000000, wait % 1000000000}, NULL);
}
