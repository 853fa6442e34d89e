/* SPDX-License-Identifier: GPL-3.0-or-later */
/* perforate-tool pnm-pixels, wav-samples, psnr and signal-loss: pictures and sound. */
#include <stdio.h>

#include "extract/signal.h"
#include "tool/extractor.h"

struct comparison {
	bool (*measure)(const struct pf_signal *original, const struct pf_signal *other,
			double *result, struct pf_error *error);
	bool aligns;
};

static const struct option comparison_options[] = {
	{"align", no_argument, NULL, 'a'},
	{"help", no_argument, NULL, 'h'},
	{0},
};

#define ALIGN_HELP "--align first takes a codec's delay and padding off the sound OTHER.\n"

static bool take_option(void *settings, int option, const char *value)
{
	struct comparison *const comparison = settings;

	(void)option;
	(void)value;
	comparison->aligns = true;
	return true;
}

static bool check_kind(const struct pf_signal *signal, bool wants_sound, struct pf_error *error)
{
	return (signal->parts->kind == PF_SOUND) == wants_sound ||
	       pf_fail_at(error, signal->name, 0, "%s",
			  wants_sound ? "a picture, not a sound" : "a sound, not a picture");
}

static bool print_samples(const void *settings, char **files, struct pf_error *error)
{
	const bool *const wants_sound = settings;
	struct pf_signal signal;
	const bool done = pf_signal_read(&signal, input_path(*files), error) &&
			  check_kind(&signal, *wants_sound, error);
	const double *samples = signal.samples.values;

	for (size_t i = 0; done && i < signal.part_count; i++) {
		const struct pf_signal_part *const part = &signal.parts[i];

		for (size_t row = 0; row < part->rows; row++, samples += part->row_length)
			print_row(samples, part->row_length);
	}
	pf_signal_free(&signal);
	return done;
}

static bool compare(const void *settings, char **files, struct pf_error *error)
{
	const struct comparison *const comparison = settings;
	struct pf_signal original, other = {0};
	double result;
	const bool done = pf_signal_read(&original, input_path(files[0]), error) &&
			  pf_signal_read(&other, input_path(files[1]), error) &&
			  (!comparison->aligns || pf_signal_align(&original, &other, error)) &&
			  comparison->measure(&original, &other, &result, error);

	if (done)
		printf("%.9g\n", result);
	pf_signal_free(&original);
	pf_signal_free(&other);
	return done;
}

int cmd_pnm_pixels(int argc, char **argv)
{
	static const struct extractor pnm_pixels = {
		.usage = "pnm-pixels [FILE]",
		.help = "Prints the samples of the pictures in FILE or standard input, a row for "
			"each\n"
			"row of pixels.  The rows of an alpha channel follow those of its "
			"picture.\n",
		.most_files = 1,
		.run = print_samples,
	};

	return run_extractor(&pnm_pixels, &(bool){false}, argc, argv);
}

int cmd_wav_samples(int argc, char **argv)
{
	static const struct extractor wav_samples = {
		.usage = "wav-samples [FILE]",
		.help = "Prints the samples of the sound in FILE or standard input: a row for "
			"each\n"
			"frame, with a number for each channel.  Silence is 0.\n",
		.most_files = 1,
		.run = print_samples,
	};

	return run_extractor(&wav_samples, &(bool){true}, argc, argv);
}

int cmd_psnr(int argc, char **argv)
{
	static const struct extractor psnr = {
		.usage = "psnr [--align] ORIGINAL OTHER",
		.help = "Prints the peak signal-to-noise ratio, in decibels, of two pictures or "
			"two\n"
			"sounds.  Equal ones give 200, which is the most.  \"-\" is standard "
			"input.\n" ALIGN_HELP,
		.options = comparison_options,
		.take_option = take_option,
		.least_files = 2,
		.most_files = 2,
		.run = compare,
	};

	return run_extractor(&psnr, &(struct comparison){.measure = pf_psnr}, argc, argv);
}

int cmd_signal_loss(int argc, char **argv)
{
	static const struct extractor signal_loss = {
		.usage = "signal-loss [--align] ORIGINAL OTHER",
		.help = "Prints the RMS of the difference between two pictures or two sounds,\n"
			"over the RMS of ORIGINAL.  \"-\" is standard input.\n" ALIGN_HELP,
		.options = comparison_options,
		.take_option = take_option,
		.least_files = 2,
		.most_files = 2,
		.run = compare,
	};

	return run_extractor(&signal_loss, &(struct comparison){.measure = pf_signal_loss}, argc,
			     argv);
}
