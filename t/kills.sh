#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash source-path=SCRIPTDIR/..
#
# usage: kills.sh SEED KILLS
#
# Kills a search with SIGKILL at random moments, and resumes it each time.  It must leave no
# process, repeat no finished trial, and end with the findings of one that ran through.

set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
. "$root/scripts/lib/common.sh"

seed=$1 kills=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/project"
cd "$work/project"
export PERFORATE_WRITABLE="$work" PERFORATE_TEST_CLOCK="$root/t/fixtures/search/clock.sh"
cp "$root/t/fixtures/search/work.h" "$root/t/fixtures/search/verdicts.c" .

# search NAME: each run adds its knobs and its worker's $OUTPUT to NAME.runs, and each build a line
search () {
	# shellcheck disable=SC2016 # for the search to expand
	RUNS=$work/$1.runs exec setsid "$root/scripts/qos-search.sh" --no-memcheck --jobs 2 \
		--out "$work/$1" --build 'echo >>"$RUNS"; cc -O2 -o program verdicts.c' \
		--run 'echo "${PERFORATE_LOOPS-}|$OUTPUT" >>"$RUNS"; ./program' 0.05 >/dev/null 2>>"$work/log"
}

# The clock decides between ok and no-gain, so they count as one.
findings () {
	cut -f 1-3,5,7,8 "$work/$1/single.tsv" | sed 's/no-gain/ok/'
}

survivors () {
	find /proc/[0-9]*/cwd -maxdepth 0 -lname "$work/killed*" 2>/dev/null || :
	pgrep --session "$1" --runstates R,S,D,T || :
}

# await_silence SESSION
await_silence () {
	for _ in $(seq 300)
	do
		test -n "$(survivors "$1")" || return 0
		sleep 0.1
	done
	die "processes outlived the search: $(survivors "$1")"
}

records () {
	test ! -d "$work/killed/trials" ||
		find "$work/killed/trials" -type f ! -name '*.origin' -printf '%i %T@ %p\n'
}

# kill_search STEP DELAY ALONE|GROUP: that long after it has begun so many builds and runs
# in all
kill_search () {
	local pid

	search killed &
	pid=$!
	while test "$(grep -cvx KILLED "$work/killed.runs")" -lt "$1" && kill -0 $pid 2>/dev/null
	do
		sleep 0.02
	done
	sleep "$2"
	case $3 in
	GROUP) kill -KILL -$pid || kill -KILL $pid ;;
	ALONE) kill -KILL $pid ;;
	esac 2>/dev/null || :
	wait $pid 2>/dev/null || landed=$((landed + 1))
	await_silence $pid
	echo KILLED >>"$work/killed.runs"
	records >>"$work/records"
}

# Each worker may lose the one trial that it was in.
repeated_trials () {
	awk -F '|' '
		$0 == "KILLED" {
			for (worker in latest)
				delete seen[latest[worker]]
			split("", latest)
			next
		}
		$1 != "" {
			if ($1 in seen)
				print $1
			seen[$1]
			latest[$2] = $1
		}' "$work/killed.runs"
}

(search through) || die_with_log "$work/log" "the search failed"
: >"$work/killed.runs"
landed=0

# The last runs are left out, since their number varies with the clock.
moments=$(awk -v seed="$seed" -v kills="$kills" -v steps="$(wc -l <"$work/through.runs")" 'BEGIN {
	srand(seed)
	while (kills--)
		printf "%d %.3f %s\n", rand() * steps * 0.8, rand() * 0.2, rand() < 0.5 ? "ALONE" : "GROUP"
}' | sort -n)
while read -r step delay target
do
	kill_search "$step" "$delay" "$target" </dev/null
done <<EOF
$moments
EOF
(search killed) || die_with_log "$work/log" "the resumed search failed"

findings through >"$work/expected"
findings killed | diff "$work/expected" - || die "the findings differ"
records >"$work/final"
! grep -vxF -f "$work/final" "$work/records" || die "those records were lost or made again"
! repeated_trials | grep . || die "those finished trials ran again"
test $((landed * 4)) -ge $((kills * 3)) || die "only $landed of $kills kills met a running search"
echo "$landed kills: the same $(($(wc -l <"$work/expected") - 1)) verdicts and losses," \
	"no finished trial repeated, no process left"
