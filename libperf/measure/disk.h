/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Files that must be whole whatever dies, and disks that fill up. */
#ifndef PERFORATE_MEASURE_DISK_H
#define PERFORATE_MEASURE_DISK_H

#include "base/error.h"

/* By the file system's own count of blocks and inodes, which is cheap to ask for. */
bool pf_disk_is_full(const char *directory);

/* By trying to write there, which also finds a quota. */
bool pf_disk_refuses_more(const char *directory);

/*
 * Gives the file PARTIAL the name RECORD once it is on the disk, with the line ORIGIN
 * beside it in RECORD.origin.  If another writer was first, its record stands.
 */
bool pf_keep_record(const char *partial, const char *record, const char *origin,
		    struct pf_error *error);

#endif
