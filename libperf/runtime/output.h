/* SPDX-License-Identifier: MIT */
/* The directory PERFORATE_OUT. */
#ifndef PERFORATE_RUNTIME_OUTPUT_H
#define PERFORATE_RUNTIME_OUTPUT_H

#include "runtime/writer.h"

/* Its absolute path, since the host may change directory.  Returns whether the user named it. */
bool pf_name_output_directory(struct writer *directory);

void pf_make_parents(char *path);

/* ERROR is a negated errno value. */
const char *pf_describe_error(long error);

#endif
