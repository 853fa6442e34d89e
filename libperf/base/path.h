/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Path names.  Results are the caller's to free, and NULL if memory ran out. */
#ifndef PERFORATE_BASE_PATH_H
#define PERFORATE_BASE_PATH_H

/* PATH as seen from FOLDER: an absolute PATH is only copied. */
char *pf_path_join(const char *folder, const char *path);

/* The absolute folder of FILE, past symbolic links.  A pipe counts as being in the current one. */
char *pf_path_folder(const char *file);

/* The part of PATH below FOLDER, within PATH itself; NULL if it lies elsewhere. */
const char *pf_path_below(const char *folder, const char *path);

/* Likewise, but a folder is within itself, as ".". */
const char *pf_path_within(const char *folder, const char *path);

#endif
