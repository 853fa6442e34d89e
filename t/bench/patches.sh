#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 source-path=SCRIPTDIR/../..
#
# usage: patches.sh [APP PLAN]
#
# How much of a plan's speedup its patch keeps, and whether Clang builds the patched source too.
# Without arguments, each ready-made program is searched first.

set -eu

root=$(cd "$(dirname "$0")/../.." && pwd)
. "$root/scripts/lib/common.sh"
. "$root/scripts/lib/plan-command.sh"
. "$root/scripts/lib/patch/prove.sh"

TARGET=0.95
SEARCHES='x264:0.10 zopfli:0.10 flac:0.10 webp:0.10 fasttext:0.10 fasttree:0.10 xfoil:0.01 xppaut:0.01 mkbitmap:0.01'
ROUNDS=8

search_all () {
	local search results status=0

	results=$(mktemp -d)
	for search in $SEARCHES
	do
		"$root/scripts/qos-search.sh" --no-patch --kinds no-option --out "$results/out" "${search%:*}" \
			"${search#*:}" >"$results/log" 2>&1 || die_with_log "$results/log" "the search failed"
		sh "$0" "${search%:*}" "$results/out/plan.conf" || status=1
		rm -rf "$results/out"
	done
	rm -r "$results"
	exit $status
}

# seconds_of KIND INPUT
seconds_of () {
	local result seconds

	result=$(run_program "$1" "$2" "$NO_LIMITS")
	ended_well "$result" || die_of_run "$1" "$2" "the $1 build" "$result"
	unpack "$result" _ _ seconds _
	echo "$seconds"
}

# Prints the plan's time over the patch's, and its interval.
compare_times () {
	local round input planned patched

	for round in $(seq $ROUNDS)
	do
		for input in $all_inputs
		do
			test $((round % 2)) = 0 || planned=$(seconds_of final "$input")
			patched=$(seconds_of patched "$input")
			test $((round % 2)) = 1 || planned=$(seconds_of final "$input")
			echo "$input $planned $patched"
		done
	done >"$state/times"
	"$tool" speedup <"$state/times"
}

# Clang goes by GCC's names, which some builds insist on.  A Fortran file still goes to GCC.
build_with_clang () {
	local tree="$work/builds/clang" name

	mkdir "$state/bin"
	for name in cc:clang gcc:clang c++:clang++ g++:clang++
	do
		ln -s "$(command -v "${name#*:}")" "$state/bin/${name%:*}"
	done
	"$tool" mirror "$work/source" "$tree"
	patch -s -p1 -d "$tree" <"$state/patch/diff"
	run_logged "the build with Clang" "$tree" "$logs/build-clang.log" env PATH="$state/bin:$PATH" JOBS="$jobs" \
		sh -ec "$(set_options "$knobs")$app_configure$newline$app_build"
}

test $# != 0 || search_all
parse_arguments "$@"
describe_program
load_plan
if test -z "$(printf '%s\n' "$knobs" | without_options)"
then
	echo "$app_name: the plan has nothing to patch"
	exit 0
fi
copy_program
study_program
mkdir "$state/patch"
printf '%s\n' "$knobs" | while IFS=$tab read -r knob _
do
	figures_for "$knob" - -
done >"$state/patch/figures"
make_patch "$knobs" "$state/patch" ''
describe_omissions "$state/patch"
test -s "$state/patch/diff" || die "no knob of $plan can be written"
describe_patch "$state/patch"
need_build final "$knobs"
kept=$(compare_times)
echo "$app_name: the patch keeps $kept of the plan's speedup, with its interval; the target is $TARGET"
build_with_clang
echo "$app_name: Clang builds it"
holds "${kept%% *} >= $TARGET"
