/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The subcommands of perforate-tool.  Each gets its own name as argv[0]. */
#ifndef PERFORATE_TOOL_COMMANDS_H
#define PERFORATE_TOOL_COMMANDS_H

enum exit_status {
	STATUS_DONE = 0,
	STATUS_FAILED = 1, /* the work failed */
	STATUS_USAGE = 2,  /* wrong usage or configuration */
};

/* Prints "perforate: MESSAGE" and returns STATUS, so that a check reads "return complain(...)". */
int complain(enum exit_status status, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

int cmd_analyse(int argc, char **argv);
int cmd_app(int argc, char **argv);
int cmd_await(int argc, char **argv);
int cmd_barrier(int argc, char **argv);
int cmd_bias(int argc, char **argv);
int cmd_bundle(int argc, char **argv);
int cmd_csv_numbers(int argc, char **argv);
int cmd_distortion(int argc, char **argv);
int cmd_file_size(int argc, char **argv);
int cmd_gather(int argc, char **argv);
int cmd_growth(int argc, char **argv);
int cmd_judge(int argc, char **argv);
int cmd_keep(int argc, char **argv);
int cmd_loss(int argc, char **argv);
int cmd_mirror(int argc, char **argv);
int cmd_numbers(int argc, char **argv);
int cmd_passport(int argc, char **argv);
int cmd_plan(int argc, char **argv);
int cmd_pnm_pixels(int argc, char **argv);
int cmd_points(int argc, char **argv);
int cmd_predict(int argc, char **argv);
int cmd_profile(int argc, char **argv);
int cmd_psnr(int argc, char **argv);
int cmd_raw_numbers(int argc, char **argv);
int cmd_remove(int argc, char **argv);
int cmd_run(int argc, char **argv);
int cmd_signal_loss(int argc, char **argv);
int cmd_solve(int argc, char **argv);
int cmd_speedup(int argc, char **argv);
int cmd_stop(int argc, char **argv);
int cmd_text_numbers(int argc, char **argv);
int cmd_thumbnail(int argc, char **argv);
int cmd_wav_samples(int argc, char **argv);

#endif
