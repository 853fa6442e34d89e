# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# Machine instructions, counted by Valgrind's Cachegrind.  They repeat exactly, and so
# show a gain of one percent, which no clock on a shared machine does.

# Counting takes some twenty times as long as a run, and a clock times a long run well.
MAX_COUNTED_SECONDS=5

# measure_instructions INPUT KIND KNOBS PROCESSOR: prints their number, or "-".  Libraries and
# -march=native choose them by the processor, so counts from two kinds do not compare.
measure_instructions () {
	local seconds=$((MAX_COUNTED_SECONDS * 60)) result

	need_build "$2" "$3"
	result=$(run_program "$2" "$1" "$((seconds * 10)) $seconds 0 4294967296 1000" \
		valgrind --quiet --vgdb=no --trace-children=yes --tool=cachegrind --cache-sim=no \
		--log-file='%q{PERFORATE_OUT}/log.%p' --cachegrind-out-file='%q{PERFORATE_OUT}/count.%p')
	if ended_well "$result"
	then
		find "$(sandbox_of "$2")/scratch/profiles" -name 'count.*' -exec cat {} + |
			awk '$1 == "summary:" { sum += $2 } END { printf sum ? "%.0f\n" : "-\n", sum }'
	else
		echo -
	fi
}

# instructions_of KIND KNOBS INPUT: or "-".  They say little of a program that is parallel, or that waits.
instructions_of () {
	if may_use_valgrind && test "$clock" = processor && holds "$(plain_cpu_seconds "$3") <= $MAX_COUNTED_SECONDS"
	then
		recall measure_instructions "$3" "$1" "$2" "$processor"
	else
		echo -
	fi
}
