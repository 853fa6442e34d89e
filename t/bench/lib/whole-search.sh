# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# What the benchmarks of whole searches share, beside common.sh.

PROGRAMS='demo x264 zopfli flac webp fasttext fasttree'

# enter_program NAME: sets $application and $bound.  No search is to pay for the downloads.
enter_program () {
	application=$1 bound=0.10
	test "$1" != demo || application=$root/doc/examples/pricer/pricer.conf bound=0.05
	load_application "$application"
	(enter_application && fetch_ahead)
}

# stamped_search ROOT [OPTION...]: leaves its progress in $work/progress, each line after its second
stamped_search () {
	local search="$1/scripts/qos-search.sh" began line

	shift
	began=$(date +%s)
	{ "$search" --out "$work/results" "$@" "$application" "$bound" 2>&1 >/dev/null && echo end; } |
		while IFS= read -r line
		do
			printf '%s\n' "$(($(date +%s) - began)) $line"
		done >"$work/progress"
	grep -q '^[0-9]* end$' "$work/progress" || die_with_log "$work/progress" "the search failed"
}

# second_of PATTERN: of the first such line of progress, or else of the end
second_of () {
	grep -e "$1" -e '^[0-9]* end$' "$work/progress" | sed 's/ .*//; q'
}

search_seconds () {
	sed -n '$s/ .*//p' "$work/progress"
}

# Prints "SPEEDUP LOW HIGH".
plan_speedup () {
	local key

	for key in speedup speedup_low speedup_high
	do
		"$tool" plan figure "$work/results/plan.conf" $key
	done | paste -s -d ' ' -
}
