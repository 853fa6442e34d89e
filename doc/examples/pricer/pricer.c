/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Prices a book of Asian call options by Monte Carlo simulation.  Such an option
 * pays what the share's average price over its life exceeds the strike by, and
 * has no closed formula.  Each line of the book is
 *
 *	SPOT STRIKE RATE VOLATILITY YEARS
 */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define PATHS 12000
#define FIXINGS 24 /* the dates on which the price is taken for the average */

struct option {
	double spot, strike, rate, volatility, years;
};

static uint64_t random_state = 2010;

/* In (0, 1), by SplitMix64. */
static double uniform(void)
{
	uint64_t bits = random_state += 0x9e3779b97f4a7c15;

	bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
	bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
	return ((double)((bits ^ bits >> 31) >> 12) + 0.5) * 0x1p-52;
}

/* By Box and Muller's method. */
static double normal(void)
{
	double radius = sqrt(-2 * log(uniform()));

	return radius * cos(2 * M_PI * uniform());
}

/* The average price along one path of geometric Brownian motion. */
static double average_price(const struct option *option)
{
	double step = option->years / FIXINGS;
	double drift = (option->rate - option->volatility * option->volatility / 2) * step;
	double spread = option->volatility * sqrt(step);
	double price = option->spot, sum = 0;

	for (int fixing = 0; fixing < FIXINGS; fixing++) {
		price *= exp(drift + spread * normal());
		sum += price;
	}
	return sum / FIXINGS;
}

static double value_of(const struct option *option)
{
	double payoffs = 0;

	for (int path = 0; path < PATHS; path++)
		payoffs += fmax(average_price(option) - option->strike, 0);
	return exp(-option->rate * option->years) * payoffs / PATHS;
}

int main(int argc, char **argv)
{
	struct option option;
	FILE *book;

	if (argc != 2) {
		fputs("usage: pricer BOOK\n", stderr);
		return EXIT_FAILURE;
	}
	book = fopen(argv[1], "r");
	if (!book) {
		perror(argv[1]);
		return EXIT_FAILURE;
	}
	while (fscanf(book, "%lf %lf %lf %lf %lf", &option.spot, &option.strike, &option.rate,
		      &option.volatility, &option.years) == 5)
		printf("%.4f\n", value_of(&option));
	if (!feof(book)) {
		fprintf(stderr, "%s: expected five numbers on each line\n", argv[1]);
		return EXIT_FAILURE;
	}
	return EXIT_SUCCESS;
}
