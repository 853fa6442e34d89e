/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the observations of earlier runs say about variants, plans and passports. */
#ifndef PERFORATE_PASSPORT_HISTORY_H
#define PERFORATE_PASSPORT_HISTORY_H

#include "passport/network.h"

/* Whether it failed on an input where Exact succeeded, through no fault of the scheduler. */
bool cal_is_withdrawn(struct cal_world *world, cal_ref box, cal_ref variant);

/* As (Pipeline,NET,{(Build,BOX,VARIANT),...}), without the stages that are Exact. */
cal_ref cal_combination(const struct cal_network *network, const struct cal_setting *settings);

/* Whether a run of COMBINATION lost more than BOUND, or gave no output to judge. */
bool cal_is_excluded(struct cal_world *world, cal_ref combination, cal_ref bound);

/* As (Item,ID,PROPERTIES), so that a run on other data under the same id counts for nothing. */
cal_ref cal_item(struct cal_session *session, const struct cal_input *input);

/* Whether it has been run on every input of the workload. */
bool cal_is_verified(const struct cal_network *network, cal_ref combination);

/*
 * Prints rows of TSV:
 *
 *	group	BOX VARIANT UNIT RUNS MEDIAN_RATIO few|fresh|stale BOX_FILE UNIT_FILE
 *	point	BOX VARIANT UNIT SIZE MILLISECONDS, as if on the plain unit
 *	withdrawn BOX VARIANT
 */
void cal_report_staleness(struct cal_world *world, FILE *out);

#endif
