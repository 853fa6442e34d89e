/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Landlock, by which a process gives up writing anywhere but where its rules allow. */
#ifndef PERFORATE_MEASURE_LANDLOCK_H
#define PERFORATE_MEASURE_LANDLOCK_H

#include <stdbool.h>

/* From this version on, a file can be moved from one directory to another. */
#define PF_LANDLOCK_MOVES_FILES 2

/* 0 if the kernel has none. */
int pf_landlock_version(void);

/* A set of rules that allows devices and /proc, or -1.  Failures leave their cause in errno. */
int pf_landlock_open(void);

/* Allows the file, or all below the directory, that FD is open on. */
bool pf_landlock_allow(int rules, int fd);

/* For this process and all that it starts. */
bool pf_landlock_enforce(int rules);

#endif
