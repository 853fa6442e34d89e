# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# --budget, and Ctrl-C.  The search runs apart and is simply stopped, since its tables are a whole
# state at every moment.  What it needs to know of the time is only when to verify what it has.

# Writing the results takes about that long.
CLOSING_SECONDS=1

# The seconds at the end that are kept for the patch.  The budget must be this many times as long.
reserve=0
LEAST_RESERVES=8

# parse_duration OPTION TEXT: prints seconds
parse_duration () {
	local number="${2%[smh]}" unit=1

	case $2 in
	*m) unit=60 ;;
	*h) unit=3600 ;;
	esac
	if ! is_number "$number" || ! holds "\"$number\" * $unit >= 1 && \"$number\" * $unit < 1e9"
	then
		refuse "$1 needs a time such as 90s, 20m or 1.5h, not '$2'"
	fi
	calculate %.0f "\"$number\" * $unit"
}

now () {
	date +%s
}

seconds_left () {
	echo $((started + budget - CLOSING_SECONDS - reserve - $(now)))
}

# is_shorter_than SECONDS: the time that is left
is_shorter_than () {
	test -n "$budget" && test "$(seconds_left)" -lt "$1"
}

# share_of_budget DIVISOR MOST_SECONDS: for a step that could take longer than all the rest
share_of_budget () {
	if test -n "$budget" && test $((budget / $1)) -lt "$2"
	then
		echo $((budget / $1 + 1))
	else
		echo "$2"
	fi
}

# Four more builds, and the runs for a first plan.
warn_of_short_budget () {
	local needed

	needed=$(calculate %.0f "5 * $(cat "$work/builds/plain.seconds") + 40 * $round_seconds")
	test "$is_resumed" = yes || ! is_shorter_than "$needed" ||
		say "a first plan may take another $needed s, which is more than the budget has left"
}

# For two builds, and the runs that prove and time it
reserve_for_patch () {
	local needed

	test -n "$budget" && test "$patches" = yes || return 0
	needed=$(calculate %.0f "2.5 * $(cat "$work/builds/plain.seconds") + 8 * $round_seconds + 3")
	test $((LEAST_RESERVES * needed)) -gt "$budget" || reserve=$((budget / LEAST_RESERVES))
	test "$reserve" -le $((3 * needed)) || reserve=$((3 * needed))
}

# within_budget FUNCTION: sets $ending to "finished", "budget" or "interrupt"
within_budget () {
	local worker timer='' status=0

	"$1" &
	worker=$!
	ending=finished
	trap 'ending=interrupt' INT
	if test -n "$budget"
	then
		"$tool" stop "$worker" "$(seconds_left)" >"$state/stopped" &
		timer=$!
	fi
	wait $worker 2>/dev/null || status=$?
	trap '' INT
	if test $ending = interrupt
	then
		"$tool" stop $worker 0 >/dev/null
		wait $worker 2>/dev/null || :
	fi
	test -z "$timer" || wait "$timer"
	test ! -s "$state/stopped" && test ! -s "$state/closed" || ending=budget
	test $ending != finished || test $status = 0 || exit $status
}

# For a budget that ended before any trial: four builds, and the runs for a first plan.
needed_budget () {
	local build

	if test -s "$work/builds/plain.seconds"
	then
		read -r build <"$work/builds/plain.seconds"
		echo "it needs about $(calculate %.0f "4 * $build + 40 * $round_seconds + 2 * $budget + 5")s"
	else
		echo "its first build alone takes longer, so it needs over $((6 * budget))s"
	fi
}
