/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a specification may call. */
#ifndef PERFORATE_NOISE_FUNCTIONS_H
#define PERFORATE_NOISE_FUNCTIONS_H

struct pf_function {
	const char *name;
	unsigned arguments;
	double (*call)(double, double); /* one of one argument ignores the second */
};

/* The last has no name. */
extern const struct pf_function pf_functions[];

/* The place of prev(), which only a clause has. */
#define PF_PREVIOUS 0

#endif
