#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash source-path=SCRIPTDIR
#
# usage: search-time.sh [PROGRAM...]
#
# The time of a whole search from an empty store, over that of release 0.1.0, and the speedups of
# the two plans.  It needs the project's Git history, and hours for all the programs.

set -eu
here=$(cd "$(dirname "$0")" && pwd)
. "$here/lib/common.sh"

RELEASE=7e0164e
TARGET=0.334

# timed_search ROOT PROGRAM BUILD: prints "SECONDS SECONDS_TO_A_FIRST_PLAN SPEEDUP LOW HIGH"
timed_search () {
	local application="$2" bound=0.10 began first='' search key

	test "$2" != demo || application=$root/doc/examples/pricer/pricer.conf bound=0.05
	"$tool" remove "$work/results"
	began=$(date +%s)
	quietly env PERFORATE_BUILD="$3" "$1/scripts/qos-search.sh" --out "$work/results" "$application" $bound &
	search=$!
	while kill -0 $search 2>/dev/null
	do
		test -n "$first" || test ! -f "$work/results/plan.conf" || first=$(($(date +%s) - began))
		sleep 1
	done
	wait $search
	printf '%s' "$(($(date +%s) - began)) ${first:-$(($(date +%s) - began))}"
	for key in speedup speedup_low speedup_high
	do
		printf ' %s' "$("$tool" plan figure "$work/results/plan.conf" $key)"
	done
	echo
}

# Neither search is to pay for the downloads.
fetch () {
	load_application "$1"
	enter_application
	fetch_ahead
}

choose 'demo x264 zopfli flac webp fasttext fasttree' "$@"
mkdir "$work/release"
git -C "$root" archive $RELEASE | tar -x -C "$work/release"
quietly make -C "$work/release" -j "$(nproc)"
for program in $chosen
do
	test "$program" = demo || (fetch "$program")
	before=$(timed_search "$work/release" "$program" "$work/release/build")
	after=$(timed_search "$root" "$program" "$PERFORATE_BUILD")
	echo "$program $before $after" | awk -v target=$TARGET '{
		printf "%s: %d s against %d s, a ratio of %.2f; the target is %.2f\n", $1, $7, $2, $7 / $2, target
		printf "  a first plan after %d s; speedup %.2f (%.2f to %.2f) against %.2f (%.2f to %.2f)\n",
			$8, $9, $10, $11, $4, $5, $6
		exit $7 / $2 > target || $11 < $5
	}' || status=1
done
exit $status
