#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 source-path=SCRIPTDIR/../..
#
# usage: store.sh [TRIALS]
#
# To resume is to look up each trial that was made.  This does so in a store of TRIALS, and
# in one of a tenth as many, by turns.  The trials are made up, and the store is the real one.

set -eu

root=$(cd "$(dirname "$0")/../.." && pwd)
. "$root/t/bench/lib/search.sh"

# Of the time for each trial in the large store, over that in the small.
TARGET=1.25
TURNS=10

# measure_made_up INPUT NUMBER
measure_made_up () {
	test "$filling" = yes || die "the trial $2 was lost"
	echo "loss 0.01 $2"
}

# look_up STORE SIZE TURN
look_up () {
	local trials="$out/trials/$1" number

	for number in $(seq "$3" $TURNS "$2")
	do
		recall measure_made_up 1 "$number"
	done
}

# fill TURN
fill () {
	look_up small $((size / 10)) "$1" >/dev/null
	look_up large "$size" "$1" >/dev/null
	finish_item stored
}

size=${1:-100000}
need_count TRIALS "$size"
open_bench "$root/doc/examples/pricer/pricer.conf"
mkdir "$out/trials/small" "$out/trials/large"
filling=yes
begin_stage filling $TURNS
# shellcheck disable=SC2046 # a list of numbers
in_parallel fill $(seq $TURNS)

filling=no
for turn in $(seq $TURNS)
do
	clock small look_up small $((size / 10)) "$turn"
	clock large look_up large "$size" "$turn"
done

awk -v size="$size" -v target=$TARGET '
	{ seconds[$1] += $2 }
	END {
		printf "%d trials: %.1f s\n%d trials: %.1f s\n", size / 10, seconds["small"], size, seconds["large"]
		ratio = seconds["large"] / seconds["small"] / 10
		printf "for each trial, a ratio of %.2f; the target is at most %s\n", ratio, target
		exit ratio > target
	}' "$state/times"
