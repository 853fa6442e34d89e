/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A codec's delay is the lag at which its output correlates best with its input. */
#include <gsl/gsl_fft_halfcomplex.h>
#include <gsl/gsl_fft_real.h>
#include <stdlib.h>
#include <string.h>

#include "extract/signal.h"

/* A block of the original leaves room in the transform for every lag, so that none wraps round. */
enum {
	TRANSFORM = 4 * PF_MOST_DELAY,
	BLOCK = TRANSFORM - PF_MOST_DELAY
};

/* In GSL's half-complex order: the real part of term K is at K, and the other at TRANSFORM - K. */
struct spectra {
	double original[TRANSFORM], other[TRANSFORM], cross[TRANSFORM];
};

static void transform(double *spectrum, const struct pf_signal *sound, size_t channel, size_t start,
		      size_t length)
{
	const struct pf_signal_part *const part = sound->parts;

	memset(spectrum, 0, TRANSFORM * sizeof(*spectrum));
	for (size_t i = 0; i < length && start + i < part->rows; i++)
		spectrum[i] = sound->samples.values[(start + i) * part->channels + channel];
	gsl_fft_real_radix2_transform(spectrum, 1, TRANSFORM);
}

static void add_cross_spectrum(struct spectra *spectra)
{
	const double *const o = spectra->original, *const p = spectra->other;

	spectra->cross[0] += o[0] * p[0];
	spectra->cross[TRANSFORM / 2] += o[TRANSFORM / 2] * p[TRANSFORM / 2];
	for (size_t re = 1, im = TRANSFORM - 1; re < im; re++, im--) {
		spectra->cross[re] += o[re] * p[re] + o[im] * p[im];
		spectra->cross[im] += o[re] * p[im] - o[im] * p[re];
	}
}

static size_t find_delay(struct spectra *spectra, const struct pf_signal *original,
			 const struct pf_signal *other)
{
	size_t delay = 0;

	for (size_t start = 0; start < original->parts->rows; start += BLOCK)
		for (size_t channel = 0; channel < original->parts->channels; channel++) {
			transform(spectra->original, original, channel, start, BLOCK);
			transform(spectra->other, other, channel, start, TRANSFORM);
			add_cross_spectrum(spectra);
		}
	gsl_fft_halfcomplex_radix2_inverse(spectra->cross, 1, TRANSFORM);
	for (size_t lag = 1; lag <= PF_MOST_DELAY && lag < other->parts->rows; lag++)
		if (spectra->cross[lag] > spectra->cross[delay])
			delay = lag;
	return delay;
}

bool pf_signal_align(const struct pf_signal *original, struct pf_signal *other,
		     struct pf_error *error)
{
	const struct pf_signal_part *const wanted = original->parts;
	struct pf_signal_part *const found = other->parts;
	struct spectra *spectra;
	double *aligned;
	size_t delay, kept;

	if (wanted->kind != PF_SOUND)
		return pf_fail_at(error, original->name, 0, "only a sound can be aligned");

	/* What no codec does is for the comparison to refuse. */
	if (found->kind != PF_SOUND || found->channels != wanted->channels ||
	    found->rate != wanted->rate || found->rows > wanted->rows + 2 * PF_MOST_DELAY)
		return true;

	spectra = calloc(1, sizeof(*spectra));
	aligned = calloc(original->samples.count, sizeof(*aligned));
	if (!spectra || !aligned) {
		free(spectra);
		free(aligned);
		return pf_out_of_memory(error);
	}
	delay = find_delay(spectra, original, other);
	free(spectra);

	kept = found->rows - delay < wanted->rows ? found->rows - delay : wanted->rows;
	memcpy(aligned, other->samples.values + delay * found->channels,
	       kept * found->channels * sizeof(*aligned));
	free(other->samples.values);
	other->samples.values = aligned;
	other->samples.count = original->samples.count;
	found->rows = wanted->rows;
	return true;
}
