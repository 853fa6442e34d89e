# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034,SC2154 source-path=SCRIPTDIR/../../..
#
# What the benchmarks of the search's parts share.  Each sets $root before it reads this file.

. "$root/scripts/lib/common.sh"
. "$root/scripts/lib/search/search.sh"

# open_bench APP: a search in a temporary directory, as far as its keys
open_bench () {
	describe_search "$1" 0.1
	enter_application
	open_temporary_workspace
	copy_source
	copy_inputs
	key_store
	install_compilers
}

# Sets $candidates, whose first trials are then all that is left to do.
list_candidates () {
	local input

	mkdir "$state/loop" "$state/single"
	list_loops yes
	for input in $training_inputs
	do
		recall measure_baseline "$input" plain >/dev/null
	done
	candidates=$(new_candidates "$MIN_SHARE")
	min_saving=0
}

# clock NAME COMMAND...: adds "NAME SECONDS" to $state/times
clock () {
	local name="$1" began

	shift
	began=$(date +%s.%N)
	"$@" >/dev/null
	echo "$name $(calculate %.3f "$(date +%s.%N) - $began")" >>"$state/times"
}

# screen_turn TURN TURNS: that portion of the candidates
screen_turn () {
	# shellcheck disable=SC2046 # a list of numbers
	set -- $(echo "$candidates" | sed -n "$1~$2p")
	prepare_screening
	begin_stage screening $#
	in_parallel try_default "$@"
}
