/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Joins the knobs of an apply build to the unit's loops. */
#ifndef PERFORATE_REQUEST_H
#define PERFORATE_REQUEST_H

#include "site.h"

/* Sets each site's "wanted", and reports knobs that should have named a loop here. */
void match_requests();

/* An error if loop= asked for the loop, a warning if a plan did. */
void report_refusal(const site &loop, const char *reason);

#endif
