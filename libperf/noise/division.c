/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "noise/division.h"

#include <math.h>

bool pf_division_noise(struct pf_noise *noise, const struct pf_division *division,
		       const struct pf_selection *selection, struct pf_error *error)
{
	const double run = (double)selection->m * division->shape;
	const double all = (double)selection->n * division->shape;

	*noise = (struct pf_noise){
		.squared_widths = NAN, .least = NAN, .most = NAN, .is_near_normal = true};
	if (selection->m == selection->n)
		return true;
	if (run <= 1)
		return pf_fail(error, "the noise has no finite variance unless m*alpha exceeds 1");
	noise->variance = division->spread / division->scale * (1 / (run - 1) - 1 / (all - 1));
	return true;
}

/* It lies at a corner: the iterations that run are all alike, and so are the others. */
double pf_division_worst(const double x[2], const double y[2], const struct pf_selection *selection)
{
	const double run = (double)selection->m, skipped = (double)(selection->n - selection->m);
	double worst = 0;

	if (skipped == 0)
		return 0;
	if (y[0] <= 0 && y[1] >= 0)
		return INFINITY;
	for (unsigned corner = 0; corner < 16; corner++) {
		const double x1 = x[corner & 1], x2 = x[corner >> 1 & 1];
		const double y1 = y[corner >> 2 & 1], y2 = y[corner >> 3];

		worst = fmax(worst,
			     fabs(x1 / y1 - (run * x1 + skipped * x2) / (run * y1 + skipped * y2)));
	}
	return worst;
}
