/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Forecasts and histograms as TSV.  doc/analyse.md describes the columns. */
#ifndef PERFORATE_NOISE_FORECAST_TABLE_H
#define PERFORATE_NOISE_FORECAST_TABLE_H

#include <stdio.h>

#include "noise/forecast.h"

void pf_print_forecast_header(FILE *out);

/* Chooses a model, and holds it against UNSEEN; or against what it was fitted to, without that. */
bool pf_print_forecast(FILE *out, const char *loop, const struct pf_perforation *subject,
		       const struct pf_sample *unseen, struct pf_error *error);

void pf_print_histogram_header(FILE *out);
void pf_print_histogram(FILE *out, const char *loop, const struct pf_term_fit *fit);

#endif
