/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "noise/functions.h"

#include <math.h>
#include <stddef.h>

#define OF_ONE(name)                                                                               \
	static double call_##name(double x, double unused)                                         \
	{                                                                                          \
		(void)unused;                                                                      \
		return name(x);                                                                    \
	}

OF_ONE(sqrt)
OF_ONE(fabs)
OF_ONE(exp)
OF_ONE(log)
OF_ONE(sin)
OF_ONE(cos)
OF_ONE(floor)

const struct pf_function pf_functions[] = {
	[PF_PREVIOUS] = {"prev", 1, NULL},
	{"sqrt", 1, call_sqrt},
	{"fabs", 1, call_fabs},
	{"abs", 1, call_fabs},
	{"exp", 1, call_exp},
	{"log", 1, call_log},
	{"sin", 1, call_sin},
	{"cos", 1, call_cos},
	{"floor", 1, call_floor},
	{"pow", 2, pow},
	{"fmin", 2, fmin},
	{"fmax", 2, fmax},
	{0},
};
