#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash source-path=SCRIPTDIR
#
# usage: search-errors.sh [no-gain] [known-gain]
#
# How often whole searches are wrong about time.  They run without Valgrind, so
# that no count of instructions helps the clock.

set -eu
here=$(cd "$(dirname "$0")" && pwd)
. "$here/lib/common.sh"

SEARCHES=20
MOST_FALSE_PLANS=1
LEAST_COVERED=17
REFERENCE_PAIRS=300

# search PROGRAM: from nothing
search () {
	"$tool" remove "$work/results"
	mkdir -p "$work/$1"
	cp "$here/lib/$1.c" "$work/$1/"
	(cd "$work/$1" && quietly "$root/scripts/qos-search.sh" --no-memcheck --kinds loop --out "$work/results" \
		--build "gcc -O2 -o program $1.c" --run ./program 0.01)
}

figure () {
	"$tool" plan figure "$work/results/plan.conf" "$1"
}

# Works in bursts of up to a second, for as long as we do.
compete () {
	while kill -0 $$ 2>/dev/null
	do
		timeout "0.$(shuf -i 1-9 -n 1)" sh -c 'while :; do :; done' || :
		sleep "0.$(shuf -i 0-3 -n 1)"
	done
}

count_false_plans () {
	local competitors='' false_plans=0

	for _ in $(seq "$(nproc)")
	do
		compete &
		competitors="$competitors $!"
	done
	for _ in $(seq $SEARCHES)
	do
		search no-gain
		grep -q measured "$work/results/single.tsv" || die "no loop came to be timed"
		say "  $(grep -c measured "$work/results/single.tsv") timed, and a speedup of $(figure speedup)"
		test -z "$("$tool" plan read "$work/results/plan.conf")" || false_plans=$((false_plans + 1))
	done
	# shellcheck disable=SC2086 # a list of numbers
	kill $competitors
	echo "nothing to gain, under load: $false_plans of $SEARCHES plans are not empty;" \
		"the target is at most $MOST_FALSE_PLANS"
	test $false_plans -le $MOST_FALSE_PLANS || status=1
}

# The steps give 1.5, less what starting a process takes; so it is measured, without the plugin.
reference_speedup () {
	sed 's/i < 2;/i < 1;/' "$here/lib/known-gain.c" >"$work/edited.c"
	gcc -O2 -o "$work/whole" "$here/lib/known-gain.c"
	gcc -O2 -o "$work/edited" "$work/edited.c"
	for _ in $(seq $REFERENCE_PAIRS)
	do
		echo "$(measure sh -c "$work/whole") $(measure sh -c "$work/edited")"
	done | awk '{ print $1 / $3 }' | median | cut -d ' ' -f 1
}

count_covering_intervals () {
	local truth covered=0

	truth=$(reference_speedup)
	for _ in $(seq $SEARCHES)
	do
		search known-gain
		echo "  $(figure speedup_low) to $(figure speedup_high)"
		holds "$(figure speedup_low) > $truth || $(figure speedup_high) < $truth" ||
			covered=$((covered + 1))
	done
	echo "a speedup of $truth: $covered of $SEARCHES intervals hold it;" \
		"the target is at least $LEAST_COVERED"
	test $covered -ge $LEAST_COVERED || status=1
}

choose 'no-gain known-gain' "$@"
for experiment in $chosen
do
	case $experiment in
	no-gain) count_false_plans ;;
	known-gain) count_covering_intervals ;;
	esac
done
exit $status
