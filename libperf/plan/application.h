/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Application files: how to build, run and judge a program.  See doc/application-files.md. */
#ifndef PERFORATE_PLAN_APPLICATION_H
#define PERFORATE_PLAN_APPLICATION_H

#include <stddef.h>

#include "base/error.h"

/* Applications are for the scripts to use, so all that is known of one is text. */
struct pf_property {
	const char *name;
	char *value; /* empty if the file does not say */
};

struct pf_application {
	struct pf_property *properties;
	size_t count;
};

bool pf_application_read(struct pf_application *application, const char *path,
			 struct pf_error *error);
void pf_application_free(struct pf_application *application);

#endif
