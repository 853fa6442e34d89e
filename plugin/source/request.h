/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Joins the knobs of an apply build to the unit's sites. */
#ifndef PERFORATE_REQUEST_H
#define PERFORATE_REQUEST_H

#include "source/site.h"

/* Whether any knob could turn out to name LOOP. */
bool may_be_requested(const site &loop);

/* Sets each site's "wanted". */
void match_requests();

/* A plan that has gone stale must not break a build under -Werror, nor pass unseen under -w. */
void warn_about_entry(location_t location, const request &wanted, const char *cause);

/*
 * Reports the knobs that should have named a loop here, and the refusals: an error
 * where loop= asked for the loop, a warning where a plan did.  It comes at the end
 * of the unit, as GCC's passes do not expect an error from among themselves.
 */
void report_requests();

/* Many compilers may add to a file at once, so this is one write. */
void append_to_file(const char *path, const std::string &lines);

#endif
