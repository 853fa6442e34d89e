#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034,SC2154 source-path=SCRIPTDIR/../..
#
# usage: screening.sh [APP]
#
# The time of a trial in the search's screening, over that of the same trial after a clean
# rebuild.  They take turns, each has every processor, and screening pays for its one build.

set -eu

root=$(cd "$(dirname "$0")/../.." && pwd)
. "$root/scripts/lib/common.sh"
. "$root/scripts/lib/app.sh"
. "$root/scripts/lib/build.sh"
. "$root/scripts/lib/sandbox.sh"
. "$root/scripts/lib/store.sh"
. "$root/scripts/lib/progress.sh"
. "$root/scripts/lib/rows.sh"
. "$root/scripts/lib/budget.sh"
. "$root/scripts/lib/trial.sh"
. "$root/scripts/lib/single.sh"

TARGET=10
TURNS=3

# clock NAME COMMAND...: notes its seconds
clock () {
	local name="$1" began

	shift
	began=$(date +%s.%N)
	"$@" >/dev/null
	echo "$name $began $(date +%s.%N)" >>"$state/times"
}

# screen LOOP...
screen () {
	for input in $training_inputs
	do
		recall measure_baseline "$input" switch
	done
	begin_stage screening $#
	in_parallel try_default "$@"
}

# rebuild_and_try LOOP
rebuild_and_try () {
	try_in_parallel final "$(knobs_of "single/$1-0-0")" "$training_inputs" "$bound"
}

find_programs
only='' exclude='' budget='' bound=0.1 min_saving=0 jobs=$(default_jobs)
load_application "${1:-x264}"
choose_inputs '' ''
enter_application
open_scratch_store
copy_source
copy_inputs
key_store
install_compilers
mkdir "$state/loop" "$state/single"
list_loops yes
for input in $training_inputs
do
	recall measure_baseline "$input" plain >/dev/null
done

candidates=$(new_candidates $MIN_SHARE)
for turn in $(seq $TURNS)
do
	# shellcheck disable=SC2046 # a list of numbers
	clock screen screen $(echo "$candidates" | sed -n "$turn~${TURNS}p")
	clock rebuild rebuild_and_try "$(print_table single 'row verdict' |
		awk '$2 == "ok" { print substr($1, 8, 5) }' | sed -n "${turn}p")"
done

awk -v trials="$(print_table single verdict | sed 1d | grep -cvx refused)" -v turns=$TURNS \
	-v target=$TARGET '
	{ seconds[$1] += $3 - $2 }
	END {
		screened = seconds["screen"] / trials
		rebuilt = seconds["rebuild"] / turns
		printf "screening: %.2f s for each of %d trials\n", screened, trials
		printf "rebuilding: %.2f s for each of %d\n", rebuilt, turns
		printf "ratio %.1f; the target is %d\n", rebuilt / screened, target
		exit rebuilt / screened < target
	}' "$state/times"
