/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Four loops that promise much by their statements, which the optimiser then removes. */
#include <stdio.h>

static volatile double total;

int main(void)
{
	double unused = 0;

	for (int i = 0; i < 2000000; i++)
		unused = 1.0 / (i + 1);
	for (int i = 0; i < 2000000; i++)
		unused = 2.0 / (i + 1);
	for (int i = 0; i < 2000000; i++)
		unused = 3.0 / (i + 1);
	for (int i = 0; i < 2000000; i++)
		unused = 4.0 / (i + 1);
	(void)unused;

	/* This takes the time, and has no counter to perforate. */
	while (total < 3000000)
		total = total + 1 + 1 / (total + 1);
	printf("%.0f\n", total);
	return 0;
}
