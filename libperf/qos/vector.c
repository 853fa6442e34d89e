/* SPDX-License-Identifier: GPL-3.0-or-later */
#include <float.h>
#include <math.h>
#include <stdio.h>

#include "qos/metrics.h"

/* As in distortion, a row that has no magnitude is either the same or wholly lost. */
static long double row_loss(const double *original, const double *perforated, size_t count)
{
	long double squared_error = 0, squared_magnitude = 0;

	for (size_t i = 0; i < count; i++) {
		const long double o = original[i], p = perforated[i];

		if (isfinite(o)) {
			squared_error += (o - p) * (o - p);
			squared_magnitude += o * o;
		} else if (isnan(o) ? !isnan(p) : o != p) {
			return 1;
		}
	}
	if (squared_magnitude == 0)
		return squared_error != 0;
	return squared_error / (long double)count / sqrtl(squared_magnitude);
}

bool pf_vector_loss(const struct pf_numbers *original, const struct pf_numbers *perforated,
		    double *loss, struct pf_worst_item *worst, struct pf_error *fault)
{
	long double sum = 0;

	if (!original->rows)
		return pf_fail(fault, "the output has no numbers");
	if (perforated->rows != original->rows)
		return pf_fail(fault, "%zu rows instead of %zu", perforated->rows, original->rows);
	for (size_t row = 0, start = 0; row < original->rows; start = original->row_ends[row++]) {
		const size_t end = original->row_ends[row];

		if (perforated->row_ends[row] != end)
			return pf_fail(fault, "row %zu has %zu numbers instead of %zu", row + 1,
				       perforated->row_ends[row] - start, end - start);
		for (size_t i = start; i < end; i++)
			if (isfinite(original->values[i]) && !isfinite(perforated->values[i]))
				return pf_fail(fault, "row %zu has a NaN or an infinity", row + 1);

		const long double own =
			row_loss(original->values + start, perforated->values + start, end - start);

		sum += own;
		if (pf_note_worst(worst, own, NAN, NAN))
			snprintf(worst->name, sizeof(worst->name), "row %zu of %zu", row + 1,
				 original->rows);
	}
	*loss = (double)fminl(sum / (long double)original->rows, DBL_MAX);
	return true;
}
