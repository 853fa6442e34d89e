#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash source-path=SCRIPTDIR
#
# usage: profile-overhead.sh [long] [tiny] [x264]
#
# What mode=profile costs and reports, beside -pg, --coverage and "perf record".  Each run is
# paired with a run of the plain build, in alternating order, and the figure is the median of
# the ratios.  The row "plain" pairs that build with itself, and so shows the noise.
#
#   BENCH_PAIRS  pairs for each tool (15); under 6, the interval is only their range
#   BENCH_TOOLS  some of: plain ours gprof gcov perf
#   BENCH_KEEP   a folder that keeps the builds for the next time

set -eu
here=$(cd "$(dirname "$0")" && pwd)
. "$here/lib/common.sh"
. "$here/lib/workloads.sh"

label () {
	case $1 in
	ours) echo mode=profile ;;
	gprof) echo -pg ;;
	gcov) echo --coverage ;;
	perf) echo 'perf record' ;;
	plain) echo plain ;;
	esac
}

variant () {
	test "$1" = perf && echo plain || echo "$1"
}

run_with () {
	local observer=''

	test "$1" != perf || observer="perf record -q -N -B -o $work/perf.data"
	run "$workload" "$(variant "$1")"
}

digest_results () {
	cat "$work/out" ${OUTPUT:+"$OUTPUT"} | sha256sum
}

# Leaves each tool's data from one run, and checks that the runs do the same work.
warm_up () {
	local expected name

	rm -rf "$work/profile" "$work"/*.pairs
	run_with plain >/dev/null
	expected=$(digest_results)
	for name in $tools
	do
		find "$builds/$workload-$(variant "$name")" -name '*.gcda' -delete
		run_with "$name" >/dev/null
		test "$(digest_results)" = "$expected" ||
			die "$workload gives another result with $(label "$name")"
	done
}

hottest_by_ours () {
	loop_columns "$work/profile" self_seconds entries iterations seconds loop >"$work/rows"
	sort -gr "$work/rows" | awk -F '\t' 'NR == 1 {
		sub(/.*\//, "", $5)
		printf "loop %s: %s entries, %s iterations, %.3f s (%.3f s its own)\n",
			$5, $2, $3, $4, $1
	}'
}

hottest_by_gprof () {
	(cd "$builds/$workload-gprof" && gprof -b -p "$workload") | awk '$1 ~ /^[0-9.]+$/ && !seen++ {
		printf "function %s: %s calls, %s s, %s%%\n", $NF, (NF > 4 ? $4 : "unknown"), $3, $1
	}'
}

hottest_by_gcov () {
	(cd "$builds/$workload-gcov" && find . -name '*.gcda' -exec gcov -t {} + 2>/dev/null) |
		awk -F : '
			$3 == "Source" && $2 == 0 { file = $4 }
			$1 + 0 > most { most = $1 + 0; place = file ":" $2 + 0 }
			END { printf "line %s: %.0f executions, no time\n", place, most }'
}

hottest_by_perf () {
	perf report -i "$work/perf.data" --stdio -n --comms "$workload" --percentage relative \
		--sort symbol 2>/dev/null |
		awk '/^ *[0-9]/ && !seen++ { printf "function %s: %s samples, %s, no counts\n", $4, $2, $1 }'
}

hottest_by () {
	case $1 in
	ours) hottest_by_ours ;;
	gprof) hottest_by_gprof ;;
	gcov) hottest_by_gcov ;;
	perf) hottest_by_perf ;;
	esac
}

describe_hottest () {
	local name line

	for name in $tools
	do
		test "$name" != plain || continue
		line=$(hottest_by "$name") || line=''
		test -n "$line" || line='NO REPORT' status=1
		printf '  %-13s %s\n' "$(label "$name")" "$line"
	done
}

# Each line of TOOL.pairs: the wall and processor seconds of the plain build, then of the tool's.
time_pairs () {
	local pair name without with

	for pair in $(seq "$pairs")
	do
		for name in $tools
		do
			test $((pair % 2)) = 0 || without=$(run_with plain)
			with=$(run_with "$name")
			test $((pair % 2)) = 1 || without=$(run_with plain)
			echo "$without $with" >>"$work/$name.pairs"
		done
	done
}

# summarise TOOL EXPRESSION: the median and interval of an awk expression over its pairs
summarise () {
	awk "{ print $2 }" "$work/$1.pairs" | median
}

# Prints nothing where the processor's counters are hidden, as in most virtual machines.
instructions () {
	local observer="perf stat -x , -e instructions:u -o $work/counters"

	test -n "$has_perf" || return 0
	run "$workload" "$1" >/dev/null
	awk -F , '$1 ~ /^[0-9]+$/ { print $1 }' "$work/counters"
}

print_ratios () {
	local name plain count ratio wall low high cpu rest

	plain=$(instructions plain)
	printf '  %-13s %6s  %-14s %9s %13s\n' '' time '95% interval' processor instructions
	for name in $tools
	do
		ratio=-
		if test -n "$plain" && test "$name" != perf
		then
			count=$(instructions "$name")
			ratio=$(calculate %.3f "$count / $plain")
		fi
		unpack "$(summarise "$name" "\$3 / \$1")" wall low high
		unpack "$(summarise "$name" "\$4 / \$2")" cpu rest
		printf '  %-13s %6.3f  %5.3f to %5.3f %9.3f %13s\n' \
			"$(label "$name")" "$wall" "$low" "$high" "$cpu" "$ratio"
	done
}

# judge TARGET LIMIT HIGHEST_LIMIT: a miss fails the benchmark unless noise could explain it.
judge () {
	local ratio low high verdict

	unpack "$(summarise ours "\$3 / \$1")" ratio low high
	if holds "$ratio <= $2"
	then
		verdict=met
		holds "$high <= $2" || verdict='met, but within the noise'
	elif holds "$low <= $3"
	then
		verdict='missed, but within the noise'
	else
		verdict=MISSED status=1
	fi
	printf '  target: %-18s ours %.3f  %s\n' "$1" "$ratio" "$verdict"
}

# compare TITLE LIMIT
compare () {
	local name seconds calls ratio low high rest

	build "$workload" plain
	for name in $tools
	do
		build "$workload" "$(variant "$name")"
	done
	warm_up
	describe_hottest >"$work/hottest"
	time_pairs

	unpack "$(cat "$work"/*.pairs | median)" seconds rest
	printf '\n%s: %.3f s' "$1" "$seconds"
	if test "$workload" = tiny
	then
		read -r calls rest <"$work/out"
		printf ', %.0f ns a call' "$(calculate %f "$seconds * 1e9 / $calls")"
	fi
	printf '; over the plain build, in %d pairs\n' "$pairs"
	print_ratios
	if test -f "$work/ours.pairs"
	then
		judge "at most $2" "$2" "$2"
		if test -f "$work/gprof.pairs"
		then
			unpack "$(summarise gprof "\$3 / \$1")" ratio low high
			judge "below -pg's $(calculate %.3f "$ratio")" "$ratio" "$high"
		fi
	fi
	echo 'The hottest spot, as each tool reports it'
	cat "$work/hottest"
}

pairs=${BENCH_PAIRS:-15}
need_count BENCH_PAIRS "$pairs"
# shellcheck disable=SC2086 # one word for each tool
choose 'plain ours gprof gcov perf' ${BENCH_TOOLS-}
tools=$chosen has_perf=yes
choose 'long tiny x264' "$@"
if ! perf_works
then
	echo 'perf is not installed, or may not record here: it is left out of the comparison.'
	tools=$(echo "$tools" | sed 's/perf//') has_perf=''
fi

for workload in $chosen
do
	case $workload in
	long) compare 'Long numeric loops' 1.01 ;;
	tiny) compare 'A tiny kernel' 1.15 ;;
	x264) compare 'x264, C only, one thread' 1.08 ;;
	esac
done
exit $status
