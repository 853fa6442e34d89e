/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The first lines of what the commands that compare outputs print; cmd-judge.c has them all. */
#ifndef PERFORATE_TOOL_JUDGEMENT_H
#define PERFORATE_TOOL_JUDGEMENT_H

#include "qos/distortion.h"
#include "tool/commands.h"

void print_loss(double loss, const struct pf_worst_item *worst);
void print_fault(const char *reason);

#endif
