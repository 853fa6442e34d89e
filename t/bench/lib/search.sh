# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 source-path=SCRIPTDIR/../../..
#
# What the benchmarks of the search's parts share.  Each sets $root before it reads this file.

. "$root/scripts/lib/common.sh"
. "$root/scripts/lib/search/search.sh"

# open_bench APP: a search in a temporary directory, as far as its keys
open_bench () {
	started=$(now)
	describe_search --kinds loop "$1" 0.1
	enter_application
	open_temporary_workspace
	copy_source
	copy_inputs
	key_store
	install_compilers
}

# Sets $candidates, whose first trials are then all that is left to do.
list_first_trials () {
	begin_tables
	study_program
	prepare_screening
	candidates=$(query loops 'id cost part' refusal=- | awk '$2 >= ($3 == "yes" ? 0.02 : 0.01) { print $1 }')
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
	local loop input

	prepare_screening
	create_table requests
	for loop in $(echo "$candidates" | sed -n "$1~$2p")
	do
		for input in $training_inputs
		do
			add_row requests trial "$loop:modulo,1/2" "$input" -
		done
	done
	serve_requests
}
