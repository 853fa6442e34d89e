# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# Work on a list of items: its progress on stderr, and its workers.

# begin_stage NAME ITEMS
begin_stage () {
	stage_name=$1
	stage_items=$2
	stage_start=$(date +%s)
	: >"$state/finished"
}

# finish_item MESSAGE
finish_item () {
	local finished left

	echo >>"$state/finished"
	finished=$(wc -l <"$state/finished")
	left=$((($(date +%s) - stage_start) * (stage_items - finished) / finished))
	if test $left -ge 100
	then
		left=", about $(((left + 30) / 60)) min left"
	elif test $left -gt 0
	then
		left=", about $left s left"
	else
		left=
	fi
	say "[$stage_name $finished/$stage_items$left] $1"
}

# claim PATH: true for only one of those who try
claim () {
	local -

	set -C
	true 2>/dev/null >"$1"
}

# run_worker FUNCTION ITEM...: takes each item that no other worker has
run_worker () {
	local function="$1" item

	shift
	trap 'test $? = 0 || : >"$claims/failed"' EXIT
	for item
	do
		kill -0 $$ 2>/dev/null && test ! -e "$claims/failed" || exit 1
		if claim "$claims/$item"
		then
			"$function" "$item"
		fi
	done
}

# in_parallel FUNCTION ITEM...: never for timed runs
in_parallel () {
	local claims function slot=0 workers='' worker failed=''

	if test $# = 2 || test "$jobs" = 1
	then
		function=$1
		shift
		for worker
		do
			"$function" "$worker"
		done
		return
	fi
	claims=$(mktemp -d "$state/claims.XXXXXX")
	while test $slot -lt "$jobs" && test $slot -lt $(($# - 1))
	do
		run_worker "$@" &
		workers="$workers $!"
		slot=$((slot + 1))
	done
	for worker in $workers
	do
		wait "$worker" || failed=yes
	done
	test -z "$failed" || exit 1
	rm -r "$claims"
}
