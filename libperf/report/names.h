/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Gives each loop a name that, as a knob, fits no other loop of the profile. */
#ifndef PERFORATE_REPORT_NAMES_H
#define PERFORATE_REPORT_NAMES_H

#include "report/report.h"

/* Fills in the report's names, which start as zeros.  Returns false if memory ran out. */
bool pf_name_loops(struct pf_report *report);

#endif
