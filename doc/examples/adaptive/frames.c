/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Renders an animation of rippling water, with many samples in each pixel.
 *
 *	frames COUNT		as fast as it can, and prints every frame's pixels
 *	frames COUNT RATE	at so many frames a second, and prints a trace
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <perforate.h>

enum {
	WIDTH = 48,
	HEIGHT = 32,
	SAMPLES = 48,

	/* One perforated frame in so many is rendered again, exactly. */
	CHECKED_EVERY = 50
};

static const double most_loss = 0.1;

static double shade(int x, int y, double phase)
{
	double light = 0;
	int taken = 0;

	for (int i = 0; i < SAMPLES; i++) {
		const double u = x + fmod(i * 0.7548776662, 1), v = y + fmod(i * 0.5698402910, 1);

		light += 1 + 0.8 * sin(0.06 * (u * u + v * v) - phase);
		taken++;
	}
	return light / taken;
}

static void render(double *pixels, int frame)
{
	for (int i = 0; i < WIDTH * HEIGHT; i++)
		pixels[i] = shade(i % WIDTH, i / WIDTH, 0.2 * frame);
}

static double loss_between(const double *exact, const double *shown)
{
	double loss = 0;

	for (int i = 0; i < WIDTH * HEIGHT; i++)
		loss += fabs(shown[i] / exact[i] - 1);
	return loss / (WIDTH * HEIGHT);
}

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void sleep_until(double seconds)
{
	const struct timespec time = {(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)};

	clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &time, NULL);
}

static void play(int count, double rate)
{
	static double shown[WIDTH * HEIGHT], exact[WIDTH * HEIGHT];
	const double start = now();
	double due = start;

	puts("seconds\tlevel\tloss");
	perforate_set_rate(rate);
	for (int frame = 0; frame < count; frame++) {
		render(shown, frame);
		printf("%.4f\t%d", now() - start, perforate_level());
		if (perforate_begin_sample(CHECKED_EVERY)) {
			render(exact, frame);

			const double loss = loss_between(exact, shown);

			perforate_end_sample(loss <= most_loss);
			printf("\t%.4f\n", loss);
		} else {
			puts("\t-");
		}
		perforate_heartbeat();

		/* Frames that are more than half a second late are not made up for. */
		due = fmax(due + 1 / rate, now() - 0.5);
		sleep_until(due);
		perforate_resume();
	}
}

static void print_frames(int count)
{
	static double pixels[WIDTH * HEIGHT];

	for (int frame = 0; frame < count; frame++) {
		render(pixels, frame);
		for (int i = 0; i < WIDTH * HEIGHT; i++)
			printf("%.3f\n", pixels[i]);
	}
}

int main(int argc, char **argv)
{
	if (argc == 2) {
		print_frames(atoi(argv[1]));
	} else if (argc == 3 && atof(argv[2]) > 0) {
		play(atoi(argv[1]), atof(argv[2]));
	} else {
		fputs("usage: frames COUNT [RATE]\n", stderr);
		return 2;
	}
	return 0;
}
