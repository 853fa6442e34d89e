#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash source-path=SCRIPTDIR
#
# usage: profile-kernels.sh [KERNEL...]
#
# What mode=profile costs on short kernels of many shapes.  Each run is paired with a run of the
# plain build, in alternating order, and the figure is the median of the ratios.  A miss fails the
# benchmark unless noise could explain it.
#
#   BENCH_PAIRS  pairs for each kernel (15)

set -eu
here=$(cd "$(dirname "$0")" && pwd)
. "$here/lib/common.sh"
. "$here/lib/workloads.sh"

TARGET=1.15
CALLS=4000000

# seconds_of VARIANT KERNEL: also leaves what it printed in VARIANT.out
seconds_of () {
	local times

	times=$(run short "$1" "$2" "$CALLS")
	cp "$work/out" "$work/$1.out"
	echo "${times% *}"
}

# time_pairs KERNEL: prints the seconds without probes and with them, for each pair
time_pairs () {
	local pair without with

	for pair in $(seq "$pairs")
	do
		test $((pair % 2)) = 0 || without=$(seconds_of plain "$1")
		with=$(seconds_of ours "$1")
		test $((pair % 2)) = 1 || without=$(seconds_of plain "$1")
		cmp -s "$work/plain.out" "$work/ours.out" || die "$1 gives another result with probes"
		echo "$without $with"
	done
}

compare () {
	local seconds ratio low high rest verdict=met

	time_pairs "$1" >"$work/pairs"
	unpack "$(median <"$work/pairs")" seconds rest
	unpack "$(awk '{ print $2 / $1 }' "$work/pairs" | median)" ratio low high
	holds "$ratio <= $TARGET" || verdict='missed, but within the noise'
	holds "$low <= $TARGET" || verdict=MISSED status=1
	printf '%-8s %9.0f %6.3f  %5.3f to %5.3f  %s\n' "$1" \
		"$(calculate %f "$seconds * 1e9 / $CALLS")" "$ratio" "$low" "$high" "$verdict"
}

pairs=${BENCH_PAIRS:-15}
need_count BENCH_PAIRS "$pairs"
build short plain
build short ours
choose "$("$builds/short-plain/short" | xargs)" "$@"

printf '%-8s %9s %6s  %-14s  target: at most %s\n' kernel 'ns a call' time '95% interval' "$TARGET"
for kernel in $chosen
do
	compare "$kernel"
done
exit $status
