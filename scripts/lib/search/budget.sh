# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034,SC2154 # the files here share variables
#
# --budget.  Work that would find a better plan stops early enough for the best
# so far to be verified, since an unverified plan is of no use.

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

seconds_left () {
	echo $((started + budget - $(date +%s)))
}

# Sets $closing_seconds, which verifying takes: three builds, runs under Valgrind, and timing.
reserve_closing_time () {
	local runs=20

	! may_use_valgrind || runs=60
	closing_seconds=$(calculate %.0f \
		"3 * $(cat "$work/builds/plain.seconds") + $runs * $round_seconds + 2")
	test -z "$budget" || test "$closing_seconds" -lt $(($(seconds_left) / 2)) ||
		closing_seconds=$(($(seconds_left) / 2))
	kept_seconds=$closing_seconds
}

# spend_share FRACTION: from now, work may use that much of the time before closing
spend_share () {
	test -z "$budget" || kept_seconds=$(calculate %.0f \
		"$closing_seconds + (1 - $1) * ($(seconds_left) - $closing_seconds)")
}

# Once a plan is verified, what remains is its build from scratch and its timing.
begin_closing () {
	kept_seconds=$((closing_seconds / 2))
}

has_time () {
	test -n "$budget" || return 0
	test "$(seconds_left)" -le "$kept_seconds" || return 0
	remark "The budget cut the search short. The same command goes on from here."
	false
}
