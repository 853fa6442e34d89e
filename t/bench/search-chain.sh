#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 source-path=SCRIPTDIR/../..
#
# usage: search-chain.sh [OPTION... APP BOUND]
#
# The longest chain of measurements that wait for each other, as a share of all of a search's.  The
# arguments are those of a search that has finished here in one go; without any, x264 is searched.
#
# The search is gone through again, as if with $SEATS nodes.  Nothing runs: each measurement takes as
# long as the times of its record show.  What the search never measured can only have been asked for
# in advance, and is left out.  So is the writing of the patch, and a worker's own first builds.

set -eu

root=$(cd "$(dirname "$0")/../.." && pwd)
. "$root/scripts/lib/common.sh"
. "$root/scripts/lib/search/search.sh"

TARGET=0.2
SEATS=${SEATS:-128}

# Writes the milliseconds of each record to $state/cost.  One that was made beside others began when
# the one $jobs before it ended.  The original's errors are found as part of the next check.
list_costs () {
	mkdir "$state/cost" "$state/ends"
	find "$store" -type f ! -name '*.*' -printf '%T@ %f\n' | sort -n | awk -v jobs="$jobs" -v to="$state/cost/" '
		$2 ~ /^suppressions/ { next }
		{ end[++n] = $1 }
		$2 !~ /^(trial|habits|outputs?|reference|noise|baseline|profile|survey)-/ { alone = n }
		{
			start = alone == n ? n - 1 : n - jobs > alone ? n - jobs : alone
			printf "%d\n", start ? 1000 * ($1 - end[start]) : 0 >(to $2)
			close(to $2)
		}'
}

# The time is in a file, since much of a search runs in subshells.
get_time () {
	read -r time <"$state/time"
}

set_time () {
	echo "$1" >"$state/time"
}

# The least number of rounds is timed at once, and each further one after the last.
make_record () {
	local name="${path##*/}" time cost end pairs

	path=$store/$name
	test -f "$path" || test $is_ahead = no || exit 1
	test -f "$path" || die "the search has no record of $1 as $name; was it made by another version?"
	get_time
	read -r cost <"$state/cost/$name"
	test $is_ahead = yes || echo "$name $cost" >>"$state/work"
	if test "$1" = measure_pairs && pairs=$(grep -c ^pair "$path")
	then
		cost=$((cost * (pairs / $(echo "$2" | wc -w) - $(least_rounds "$2" "$6") + 1) / pairs))
	fi
	test -f "$state/ends/$name" || echo $((time + cost)) >"$state/ends/$name"
	read -r end <"$state/ends/$name"
	set_time $((end > time ? end : time))
}

count_seats () {
	seats=$SEATS timed_seats=$SEATS
}

run_workers () {
	local function="$2" item time began last taken=0

	shift 2
	get_time
	last=$time
	for item
	do
		test $((taken % SEATS)) != 0 || began=$last
		set_time "$began"
		"$function" "$item"
		get_time
		last=$((time > last ? time : last)) taken=$((taken + 1))
	done
	set_time "$last"
}

ahead () {
	local time status

	get_time
	is_ahead=yes
	apart "$@" >/dev/null 2>&1
	is_ahead=no
	set_time "$time"
}

decide () {
	count_seats
	run_stage "$@" bound="$bound" base="$base_loss" noise="$noise" margin="$margin" \
		classic="$classic" workers="$seats" kinds="$kinds"
	has_rows requests || return 0
	awk -F "$tab" 'FILENAME != ARGV[3] { is_made[$1, $2]; next } FNR == 1 || $1 == "clock" || ($2, $3) in is_made' \
		"$finished/trials.tsv" "$finished/counts.tsv" "$tables/requests.tsv" >"$state/requests"
	mv "$state/requests" "$tables/requests.tsv"
	has_rows requests || test "$1" != combine || die "the search took other steps; was it made by another version?"
	echo "$1" >>"$state/waves"
}

# Nothing else goes on while a plan is verified, so all those that the search verified can come last.
verify_first_plan () { :; }
verify_proposal () { :; }
need_build () { :; }
write_results () { :; }
announce () { :; }

verify_the_same_plans () {
	local plan stage expected

	tables=$finished query plans 'plan stage expected' | grep -v '^option:' >"$state/verified"
	while IFS=$tab read -r plan stage expected <&3
	do
		verify_plan "$plan" "$stage" "$expected"
	done 3<"$state/verified"
}

# part NAME COMMAND...
part () {
	local name="$1" time began

	shift
	get_time
	began=$time
	"$@"
	get_time
	sort -u "$state/work" | awk -v name="$name" -v chain=$((time - began)) -v before="$work_so_far" '{ work += $2 }
		END { printf "%-10s %6.0f s of %6.0f s\n", name, chain / 1000, (work - before) / 1000 }'
	work_so_far=$(sort -u "$state/work" | awk '{ work += $2 } END { printf "%.0f\n", work }')
}

prepare () {
	study_program 2>/dev/null
	prepare_screening
}

screen () {
	local is_screened=no is_sifted=no

	find_first_plan
	finish_screening
}

conclude () {
	measure_alternatives
	plan=$(tables=$finished query choice plan)
	test "$plan" = none || study_bias "$(knobs_of "$plan")"
	test "$plan" = none || forecast_noise "$plan"
}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 1' HUP INT TERM
if test $# = 0
then
	set -- --no-patch --out "$scratch/x264" x264 0.10
	"$root/scripts/qos-search.sh" "$@" >"$scratch/log" 2>&1 || die_with_log "$scratch/log" "the search failed"
fi
started=$(now)
describe_search "$@"
enter_application
searched=$(cd "$out" && pwd)
finished=$searched/work/state/tables
read -r program _ <"$searched/work/program"
store=$searched/trials/$program
open_workspace "$scratch/again"
mkdir "$work/inputs" "$work/builds"
cp "$searched"/work/inputs/*.* "$work/inputs"
cp "$searched/work/builds/plain.seconds" "$work/builds"
training_inputs=$(tables=$finished query inputs input role=training | sed 's/^/ /' | tr -d '\n')
validation_inputs=$(tables=$finished query inputs input role=validation | sed 's/^/ /' | tr -d '\n')
all_inputs=$training_inputs$validation_inputs
enter_store "$program"
is_ahead=no work_so_far=0
list_costs
set_time 0
begin_tables

# A fault counts only from the step at which it was found.
cp "$finished/faults.tsv" "$tables"
part preparing prepare
part screening screen
part combining combine_singles
part verifying verify_the_same_plans
part concluding conclude
get_time
awk -v chain="$time" -v work="$work_so_far" -v waves="$(wc -l <"$state/waves")" -v target=$TARGET 'BEGIN {
	printf "a chain of %.0f s, with %d decisions, in %.0f s of work\n", chain / 1000, waves, work / 1000
	printf "ratio %.3f; the target is at most %s\n", chain / work, target
	exit chain / work > target
}'
