#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 source-path=SCRIPTDIR/../..
#
# usage: workers.sh [APP]
#
# The time of the screening with one worker, over that of the same trials with two.

set -eu

root=$(cd "$(dirname "$0")/../.." && pwd)
. "$root/t/bench/lib/search.sh"

TARGET=1.7
TURNS=2

# screen_with WORKERS TURN: in a store that has only what was there before any trial
screen_with () {
	local jobs="$1" trials="$trials.$1.$2"

	cp -R "${trials%.*.*}" "$trials"
	clock "$1" screen_turn "$2" $TURNS
}

open_bench "${1:-x264}"
list_first_trials
prepare_screening
screen_with 1 1
screen_with 2 1
screen_with 2 2
screen_with 1 2

awk -v loops="$(echo "$candidates" | wc -l)" -v target=$TARGET '
	{ seconds[$1] += $2 }
	END {
		printf "%d loops: %.1f s with one worker, %.1f s with two\n", loops, seconds[1], seconds[2]
		printf "ratio %.2f; the target is %s\n", seconds[1] / seconds[2], target
		exit seconds[1] / seconds[2] < target
	}' "$state/times"
