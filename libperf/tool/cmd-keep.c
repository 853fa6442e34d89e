/* SPDX-License-Identifier: GPL-3.0-or-later */
/* perforate-tool keep: adds a finished measurement to a search's store. */
#include "measure/disk.h"
#include "tool/commands.h"

int cmd_keep(int argc, char **argv)
{
	struct pf_error error;

	if (argc != 4)
		return complain(STATUS_USAGE, "usage: keep PARTIAL RECORD ORIGIN");
	if (!pf_keep_record(argv[1], argv[2], argv[3], &error))
		return complain(STATUS_FAILED, "%s", error.message);
	return STATUS_DONE;
}
