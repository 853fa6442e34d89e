# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# Work on a list of items: its progress on stderr, its workers, and the node that each run is made on.

# Where other nodes offer to measure for us, if any do.  See batch/pool.sh.
pool=''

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

# Sets $seats to how many measurements can be made at once, and $timed_seats to how many timed ones.
count_seats () {
	seats=$jobs timed_seats=1
	test -z "$pool" || count_offered_seats
}

# count_workers here|anywhere|timed: sets $width
count_workers () {
	local seats timed_seats

	count_seats
	case $1 in
	here) width=$jobs ;;
	anywhere) width=$seats ;;
	timed) width=$timed_seats ;;
	esac
}

# run_workers here|anywhere|timed FUNCTION ITEM...: other nodes may join meanwhile
run_workers () {
	local where="$1" width may_grow=no claims function last slot=0 workers='' worker failed=''

	shift
	count_workers "$where"
	test "$where" != anywhere || test -z "$pool" || may_grow=yes
	if test $# -le 2 || test "$width/$may_grow" = 1/no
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
	eval "last=\${$#}"
	while test $slot -lt $(($# - 1)) && test ! -e "$claims/$last" && test ! -e "$claims/failed"
	do
		if test $slot -lt "$width"
		then
			run_worker "$@" &
			workers="$workers $!"
			slot=$((slot + 1))
		else
			test $may_grow = yes || break
			sleep 0.2
			count_workers "$where"
		fi
	done
	for worker in $workers
	do
		wait "$worker" || failed=yes
	done
	test -z "$failed" || exit 1
	rm -r "$claims"
}

# in_parallel FUNCTION ITEM...: on this machine, and never for timed runs
in_parallel () {
	run_workers here "$@"
}

# spread FUNCTION ITEM...: likewise, for work that runs the program only through on_a_node
spread () {
	run_workers anywhere "$@"
}

# spread_timed FUNCTION ITEM...: likewise, with one item at a time for each node
spread_timed () {
	run_workers timed "$@"
}

# ahead COMMAND...: other nodes, if there are any, begin on the records that it will need
ahead () {
	test -z "$pool" || start_ahead "$@"
}

held_builds=''

# holding_build KIND KNOBS COMMAND...: such a build has one plan at a time, which many runs can share
holding_build () (
	lock=$state/plan-of-$1
	if test "${held_builds#*"$1"}" = "$held_builds"
	then
		exec 5>"$lock.gate" 6<>"$lock.use"
		flock 5
		if test "$(cat "$lock" 2>/dev/null)" != "$2"
		then
			flock 6
			printf '%s\n' "$2" >"$lock"
		fi
		flock --shared 6
		exec 5>&-
		held_builds="$held_builds $1"
	fi
	shift 2
	"$@"
)

# has_plan KIND
has_plan () {
	test "$1" = apply || test "$1" = final || test "$1" = patched
}

# on_this_node FUNCTION INPUTS [ARGUMENT...]: where those are a build's KIND and KNOBS, they come first
on_this_node () {
	if test "$1" = measure_filled
	then
		holding_build "$3" "$4" holding_build filled "$4" "$@"
	elif has_plan "${3-}"
	then
		holding_build "$3" "$4" "$@"
	else
		"$@"
	fi
}

# on_a_node FUNCTION INPUTS [ARGUMENT...]: prints what that call does.  If it was made on another
# node, sets $origin as the store wants it.
on_a_node () {
	if test -n "$pool"
	then
		on_a_free_node "$@"
	else
		on_this_node "$@"
	fi
}
