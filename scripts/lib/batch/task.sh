#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash source-path=SCRIPTDIR/../../..
#
# usage: task.sh BATCH STEP [PROGRAM]
#
# What each of a batch's Slurm jobs runs; rounds.sh has the steps.

set -eu

root=$(readlink -f "${0%/*}/../../..")
. "$root/scripts/lib/common.sh"
. "$root/scripts/lib/batch/pool.sh"
. "$root/scripts/lib/search/search.sh"
. "$root/scripts/lib/batch/batch.sh"
. "$root/scripts/lib/batch/worker.sh"

# A file server may take minutes to notice that a lock's holder is dead.
lock_seconds=600
slurm_pauses=$PATIENT_PAUSES

read_batch "$1"
! is_cancelled || exit 0
restore_environment
find_programs
say "$2, on ${SLURMD_NODENAME:-$(uname -n)}${SLURM_RESTART_COUNT:+, restarted}"
case $2 in
search) run_search_job "$3" ;;
worker) run_worker_job "$3" ;;
summary) run_summary_job ;;
esac
