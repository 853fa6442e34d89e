/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "tool/judgement.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>

/* It may quote whatever a perforated program wrote, and must stay one line. */
static void print_text(const char *text)
{
	for (const char *c = text; *c; c++)
		putchar(iscntrl((unsigned char)*c) ? '?' : *c);
}

void print_loss(double loss, const struct pf_worst_item *worst)
{
	printf("loss %.9g\n", loss);
	if (worst->change <= 0)
		return;
	printf("worst %.9g ", worst->change);
	print_text(worst->name);
	if (!isnan(worst->original) || !isnan(worst->perforated))
		printf(", %.9g for %.9g", worst->perforated, worst->original);
	putchar('\n');
}

void print_fault(const char *reason)
{
	fputs("bad-output ", stdout);
	print_text(reason);
	putchar('\n');
}
