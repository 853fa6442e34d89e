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
. "$here/lib/whole-search.sh"

RELEASE=7e0164e

# timed_search ROOT BUILD [OPTION...]: prints "SECONDS SECONDS_TO_A_FIRST_PLAN SPEEDUP LOW HIGH"
timed_search () {
	local tree="$1" build="$2" start

	shift 2
	"$tool" remove "$work/results"
	PERFORATE_BUILD=$build stamped_search "$tree" "$@"

	# The release prepares inputs of its own, and is not to pay for that.
	start=$(second_of '^[0-9]* building ')
	echo "$(($(search_seconds) - start)) $(($(second_of '\[verified; ') - start)) $(plan_speedup)"
}

# compare KINDS TARGET
compare () {
	local after

	after=$(timed_search "$root" "$PERFORATE_BUILD" --kinds "$1")
	echo "$program $before $after" | awk -v kinds="$1" -v target="$2" '{
		printf "%s, --kinds %s: %d s against %d s, a ratio of %.2f; the target is %.2f\n",
			$1, kinds, $7, $2, $7 / $2, target
		printf "  a first plan after %d s; speedup %.2f (%.2f to %.2f) against %.2f (%.2f to %.2f)\n",
			$8, $9, $10, $11, $4, $5, $6
		exit $7 / $2 > target || $11 < $5
	}' || status=1
}

choose "$PROGRAMS" "$@"
mkdir "$work/release"
git -C "$root" archive $RELEASE | tar -x -C "$work/release"
quietly make -C "$work/release" -j "$(nproc)"
for program in $chosen
do
	enter_program "$program"
	before=$(timed_search "$work/release" "$work/release/build")
	compare loop 0.334
	test "$program" != x264 || compare no-option 0.667
done
exit $status
