#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash source-path=SCRIPTDIR/../../..
#
# usage: task.sh BATCH STEP [PROGRAM]
#
# What each of a batch's Slurm jobs runs; slurm.sh has the steps.

set -eu

root=$(readlink -f "${0%/*}/../../..")
. "$root/scripts/lib/common.sh"
. "$root/scripts/lib/search/search.sh"
. "$root/scripts/lib/batch/batch.sh"

# A file server may take minutes to notice that a lock's holder is dead.
lock_seconds=600
slurm_pauses=$PATIENT_PAUSES

read_batch "$1"
! is_cancelled || exit 0
find_programs
say "$2, on ${SLURMD_NODENAME:-$(uname -n)}${SLURM_RESTART_COUNT:+, restarted}"
case $2 in
prepare) prepare_program "$3" ;;
screen) screen_program "$3" "$SLURM_ARRAY_TASK_ID" ;;
search) search_bounds "$3" ;;
summary) close_round ;;
esac
