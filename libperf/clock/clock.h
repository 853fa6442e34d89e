/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * perforate-clock.so, which a few runs of the original program preload.  With it the date is
 * another, which shows what is a date and what is seeded by one.  If PF_HURRY_VARIABLE is set,
 * all clocks also run fast, which shows what is a time or a rate.  Each program that it reaches,
 * as it does no static one, then adds its path to the file which that variable names.
 */
#ifndef PERFORATE_CLOCK_CLOCK_H
#define PERFORATE_CLOCK_CLOCK_H

/* It changes every field of a date.  A deadline in the past makes no program wait for long. */
#define PF_SECONDS_BACK (((400 * 24 + 1) * 60 + 1) * 60 + 1)

#define PF_HURRY 200
#define PF_HURRY_VARIABLE "PERFORATE_HURRY"

#endif
