/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Of three equal steps, exactly one may be left out. */
#include <stdio.h>

static volatile double total;

/* It has no counter to perforate. */
__attribute__((noinline)) static void step(void)
{
	for (total = 0; total < 2000000;)
		total = total + 1 + 1 / (total + 1);
}

int main(void)
{
	int steps = 1;

	step();
	for (int i = 0; i < 2; i++) {
		step();
		steps++;
	}
	printf("%d\n", steps > 1);
	return 0;
}
