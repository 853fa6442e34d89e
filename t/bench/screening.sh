#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 source-path=SCRIPTDIR/../..
#
# usage: screening.sh [APP]
#
# The time of a trial in the search's screening, over that of the same trial after a clean
# rebuild.  They take turns, each has every processor, and screening pays for its one build.

set -eu

root=$(cd "$(dirname "$0")/../.." && pwd)
. "$root/t/bench/lib/search.sh"

TARGET=10
TURNS=3

# rebuild_and_try SINGLE
rebuild_and_try () {
	local all_inputs="$training_inputs"

	check_losses "$1" verify final "$(knobs_of "$1")"
}

open_bench "${1:-x264}"
list_first_trials
for turn in $(seq $TURNS)
do
	clock screen screen_turn "$turn" $TURNS
	clock rebuild rebuild_and_try "$(query trials plan verdict=ok input=1 | sed -n "${turn}p")"
done

awk -v trials="$(echo "$candidates" | wc -l)" -v turns=$TURNS \
	-v target=$TARGET '
	{ seconds[$1] += $2 }
	END {
		screened = seconds["screen"] / trials
		rebuilt = seconds["rebuild"] / turns
		printf "screening: %.2f s for each of %d trials\n", screened, trials
		printf "rebuilding: %.2f s for each of %d\n", rebuilt, turns
		printf "ratio %.1f; the target is %d\n", rebuilt / screened, target
		exit rebuilt / screened < target
	}' "$state/times"
