/* SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef PERFORATE_INSTRUMENT_H
#define PERFORATE_INSTRUMENT_H

/* Analyses the marked loops of every function, and probes or perforates them. */
void instrument_unit();

#endif
