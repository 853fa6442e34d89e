/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What an actor observes of a run that the platform has made for it. */
#ifndef PERFORATE_PASSPORT_ACTOR_H
#define PERFORATE_PASSPORT_ACTOR_H

#include "passport/syntax.h"

/* Each is a value in CAL. */
struct cal_run {
	const char *location, *component, *input, *output;
	const char *start, *finish, *result;
	const char *state;
};

/*
 * Prints the next state on one line, and then each observation on its own.  Without a NAME it is
 * the last actor.  Returns whether there was no conflict.
 */
bool cal_act(const struct cal_program *program, const char *name, const struct cal_run *run,
	     FILE *out, FILE *errors);

#endif
