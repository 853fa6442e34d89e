# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034,SC2154 # the files here share variables
#
# Speedup: the time of the plain build over that of an apply build, in
# interleaved pairs.  Nothing else of ours runs meanwhile.

# An effort is "MIN_ROUNDS MAX_ROUNDS SECONDS PRECISION".  After the least number of
# rounds, timing stops at the greatest, at that many seconds of runs, or once the
# interval reaches no further than PRECISION.  A round has a pair for each input.
QUICK_EFFORT='3 10 2 0.03'
FINAL_EFFORT='8 30 90 0.02'

# Other work on the machine disturbs processor time less, so that chooses among
# loops.  But it says little of a program that is parallel, or that waits.
choose_clock () {
	local input baseline

	clock=processor
	for input in $training_inputs
	do
		baseline=$(recall measure_baseline "$input" plain)
		echo "$baseline" | awk '{ exit $4 > 1.1 * $3 || $8 > 0.2 * $3 }' || clock=wall
	done
}

# speedup_of PAIRS_FILE CLOCK [INPUT]: prints "SPEEDUP LOW HIGH"
speedup_of () {
	awk -v clock="$2" -v only="${3-}" '$1 == "pair" && (only == "" || $2 == only) {
		print $2, clock == "wall" ? $3 " " $5 : $4 + 1e-6 " " $6 + 1e-6
	}' <"$1" | "$tool" speedup
}

# timed_enough PAIRS_FILE ROUNDS CLOCK EFFORT
timed_enough () {
	local min_rounds max_rounds seconds precision speedup low high spent

	unpack "$4" min_rounds max_rounds seconds precision
	test "$2" -ge "$min_rounds" || return
	test "$2" -lt "$max_rounds" || return 0
	unpack "$(speedup_of "$1" "$3")" speedup low high
	spent=$(awk '{ sum += $3 + $5 } END { print sum }' <"$1")
	holds "$spent >= $seconds || $high / $speedup <= 1 + $precision"
}

# time_pair KIND INPUT ROUND: prints "pair INPUT PLAIN_WALL PLAIN_CPU WALL CPU", or a failure
time_pair () {
	local limits plain='' perforated

	limits=$(limits_for "$1" "$2")

	# Taking turns to go first cancels what one run does for the next.
	test $(($3 % 2)) = 1 || plain=$(run_unperforated plain "$2")
	perforated=$(run_program "$1" "$2" "$limits")
	test -n "$plain" || plain=$(run_unperforated plain "$2")

	if ended_well "$perforated"
	then
		echo "$plain $perforated" | awk -v input="$2" '{ print "pair", input, $3, $4, $11, $12 }'
	else
		printf '%s\n' "$(failure_of "$perforated") in a repeated run$(on_input "$2")"
	fi
}

# measure_pairs INPUTS KIND KNOBS CLOCK EFFORT: prints the pairs, or one failure
measure_pairs () {
	local pairs="$state/pairs" rounds=0 input pair

	need_build "$2" "$3"
	: >"$pairs"
	until timed_enough "$pairs" $rounds "$4" "$5"
	do
		for input in $1
		do
			pair=$(time_pair "$2" "$input" $rounds)
			if test "${pair%% *}" != pair
			then
				printf '%s\n' "$pair"
				return
			fi
			echo "$pair" >>"$pairs"
		done
		rounds=$((rounds + 1))
	done
	cat "$pairs"
}

# time_knobs KNOBS: on the training inputs, prints "ok SPEEDUP LOW HIGH" or "VERDICT REASON"
time_knobs () {
	local pairs speedup

	pairs=$(record_of measure_pairs "$training_inputs" apply "$1" "$clock" "$QUICK_EFFORT")
	if grep -v '^pair ' "$pairs"
	then
		return
	fi
	speedup=$(speedup_of "$pairs" "$clock")
	echo "ok $speedup"
}
