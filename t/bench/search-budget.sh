#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash source-path=SCRIPTDIR
#
# usage: search-budget.sh [PROGRAM [quiet] [busy]]
#
# How well searches from an empty store keep their budgets, and the gains that they have verified.

set -eu
here=$(cd "$(dirname "$0")" && pwd)
. "$here/lib/common.sh"
. "$here/lib/whole-search.sh"

BUDGETS='60 120 300'
TOLERANCE=0.15
BUSY_PROCESSES=3

# try_budget SECONDS LOAD
try_budget () {
	local seconds is_cut=0 verified loops

	"$tool" remove "$work/results"
	stamped_search "$root" --budget "$1s"
	seconds=$(search_seconds)
	! grep -q '^The budget cut' "$work/results/report.txt" || is_cut=1
	verified=$(sed -n 's/.*\[verified; best \([0-9.]*\).*/\1/p' "$work/progress" | tail -n 1)
	loops=$("$tool" plan read "$work/results/plan.conf" | wc -l)
	echo "$2, $1 s: $(test $is_cut = 1 && echo cut || echo finished) after $seconds s;" \
		"best verified in training ${verified:-none}; $(count_of "$loops" loop), speedup $(plan_speedup)"
	holds "$seconds <= (1 + $TOLERANCE) * $1 && (!$is_cut || $seconds >= (1 - $TOLERANCE) * $1)" || status=1
	test -z "$verified" || test "$loops" -gt 0 || status=1
}

enter_program "${1:-zopfli}"
test $# = 0 || shift
choose 'quiet busy' "$@"
for load in $chosen
do
	competitors=''
	for _ in $(test "$load" = quiet || seq $BUSY_PROCESSES)
	do
		sh -c "while kill -0 $$; do :; done" 2>/dev/null &
		competitors="$competitors $!"
	done
	for budget in $BUDGETS
	do
		try_budget "$budget" "$load"
	done
	# shellcheck disable=SC2086 # a list of numbers
	test -z "$competitors" || kill $competitors
done
exit $status
