#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash source-path=SCRIPTDIR
#
# usage: unseen.sh [PROGRAM PLAN]
#
# A plan's losses on 20 inputs of which its search saw none.  They come from other files than the
# inputs in conf/ do.  Without arguments, each program is searched first.

set -eu
here=$(cd "$(dirname "$0")" && pwd)
. "$here/lib/common.sh"
. "$here/lib/whole-search.sh"
. "$here/lib/unseen-inputs.sh"

COUNT=20
TARGET=1

# check_unseen PROGRAM PLAN
check_unseen () {
	local program="$1" plan="$2" input

	mkdir "$work/$program"
	"inputs_for_$program" "$work/$program"
	set --
	for input in "$work/$program"/*
	do
		set -- "$@" --train "$input"
	done
	"$root/scripts/qos-check.sh" --no-timing "$@" "$program" "$plan" >"$work/tap" 2>"$work/log" ||
		test $? = 1 || die_with_log "$work/log" "the check failed"
	for input in "$work/$program"/*
	do
		grep -e " on ${input##*/}\$" -e " on ${input##*/}[ :,]" "$work/tap" || die_with_log "$work/log" "no verdict on ${input##*/}"
	done >"$work/verdicts"
	cat "$work/verdicts"
	awk -v program="$program" -v count=$COUNT -v target=$TARGET '/^not ok/ { over++ } END {
		printf "%s: %d of %d unseen inputs are over the bound; the target is at most %d of %d\n",
			program, over, NR, target, count
		exit over > target || NR != count
	}' "$work/verdicts" || status=1
}

test $# = 0 || test $# = 2 || refuse "give PROGRAM and PLAN, or nothing"
choose 'x264 zopfli flac webp' ${1:+"$1"}
for program in $chosen
do
	if test $# = 0
	then
		enter_program "$program"
		"$tool" remove "$work/results"
		stamped_search "$root" --kinds no-option --no-patch
	fi
	check_unseen "$program" "${2:-$work/results/plan.conf}"
done
exit $status
