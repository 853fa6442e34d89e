# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# Speedup: the time of the plain build over that of an apply build, in
# interleaved pairs.  A pair is made on one node, where nothing else of ours runs meanwhile.

# An effort is "MIN_ROUNDS MAX_PAIRS SECONDS PRECISION [GAIN UNDECIDED_SECONDS]".  After the least number
# of rounds, timing stops at that many pairs or seconds of runs, or once the interval reaches no
# further than PRECISION.  A round has a pair for each input.
QUICK_EFFORT='2 6 2 0.05'
FINAL_EFFORT='5 24 20 0.02'

# Fewer inputs need twice the rounds, for an interval that is worth having.
ENOUGH_INPUTS=3

# With a GAIN, it goes on while the interval holds both that and 1, up to these limits.
# Each look is another chance to be misled, so there is one only every few rounds.
UNDECIDED_ROUNDS=40
UNDECIDED_SECONDS=40
ROUNDS_PER_LOOK=5

# is_parallel_or_waits BASELINE.  Sleep is sampled ten times a second, and one sample may have
# met a page fault.
is_parallel_or_waits () {
	echo "$1" | awk '{ exit !($4 > 1.1 * $3 || $8 - 0.1 > 0.2 * $3) }'
}

# Other work on the machine disturbs processor time less, so that chooses among
# loops.  But it says little of a program that is parallel, or that waits.
choose_clock () {
	local input baseline

	clock=processor
	for input in $training_inputs
	do
		baseline=$(baseline_here "$input" plain)
		! is_parallel_or_waits "$baseline" || clock=wall
	done
}

# speedup_of PAIRS_FILE CLOCK [INPUTS]: prints "SPEEDUP LOW HIGH"
speedup_of () {
	awk -v clock="$2" -v only="${3-}" '$1 == "pair" && (only == "" || index(" " only " ", " " $2 " ")) {
		print $2, clock == "wall" ? $3 " " $5 : $4 + 1e-6 " " $6 + 1e-6
	}' <"$1" | "$tool" speedup
}

# failure_in PAIRS_FILE: prints "VERDICT - REASON" if it has that in place of pairs
failure_in () {
	sed '/^pair /d; s/ / - /' "$1"
}

# remark_on_load PAIRS_FILE
remark_on_load () {
	test ! -f "$1.busy" ||
		remark "The machine was busy while the program was timed. The same command times it again."
}

# least_rounds INPUTS EFFORT
least_rounds () {
	echo $((${2%% *} * ($(echo "$1" | wc -w) < ENOUGH_INPUTS ? 2 : 1)))
}

# timed_enough PAIRS_FILE ROUNDS CLOCK EFFORT: after the least number of rounds
timed_enough () {
	local max_pairs seconds precision gain undecided count speedup low high spent

	unpack "$4" _ max_pairs seconds precision gain undecided
	count=$(wc -l <"$1")
	unpack "$(speedup_of "$1" "$3")" speedup low high
	spent=$(awk '{ sum += $3 + $5 } END { print sum }' <"$1")
	if test -n "$gain" && holds "$low <= 1 && $high >= $gain"
	then
		: >"$1.undecided"
		holds "$2 >= $UNDECIDED_ROUNDS || $spent >= $undecided"
	else
		holds "$count >= $max_pairs || $spent >= $seconds || $high / $speedup <= 1 + $precision"
	fi
}

# run_plain INPUT [original]: with the alternative that is in force, or without
run_plain () {
	${2:+as_original} run_unperforated plain "$1"
}

# seconds_in RESULT RESULT: on the wall clock and the processor's, of each; and those of others
seconds_in () {
	# shellcheck disable=SC2086 # the words of two lines from supervise
	set -- $1 $2
	echo "$3 $4 ${12} ${13} $9 ${18}"
}

# time_pair INPUT KIND KNOBS ROUND [original]: prints "pair INPUT PLAIN_WALL PLAIN_CPU WALL CPU
# PLAIN_CROWDED CROWDED", or a failure
time_pair () {
	local limits plain='' perforated

	need_build "$2" "$3"
	limits=$(limits_for "$2" "$1")

	# Taking turns to go first cancels what one run does for the next.
	test $(($4 % 2)) = 0 || plain=$(run_plain "$1" "${5-}")
	perforated=$(run_program "$2" "$1" "$limits")
	test -n "$plain" || plain=$(run_plain "$1" "${5-}")

	if ended_well "$perforated"
	then
		echo "pair $1 $(seconds_in "$plain" "$perforated")"
	else
		printf '%s\n' "$(failure_of "$perforated") in a repeated run$(on_input "$1")"
	fi
}

# add_pair ROUND.INPUT: to $pairs, unless one has failed
add_pair () {
	local pair

	test ! -e "$pairs.failure" || return 0
	pair=$(on_a_node time_pair "${1#*.}" "$timed_kind" "$timed_knobs" "${1%.*}" "$timed_against")
	case $pair in
	'pair '*) echo "$pair" >>"$pairs" ;;
	*) printf '%s\n' "$pair" >>"$pairs.failure" ;;
	esac
}

# measure_pairs INPUTS KIND KNOBS CLOCK EFFORT [original]: prints the pairs, or one failure
measure_pairs () {
	local pairs="$state/pairs" timed_kind="$2" timed_knobs="$3" timed_against="${6-}" rounds=0 goal turns input

	: >"$pairs"
	rm -f "$pairs.undecided" "$pairs.failure"
	goal=$(least_rounds "$1" "$5")
	while test $rounds -lt "$goal"
	do
		turns=''
		while test $rounds -lt "$goal"
		do
			rounds=$((rounds + 1))
			for input in $1
			do
				turns="$turns $rounds.$input"
			done
		done
		# shellcheck disable=SC2086 # a word for each
		spread_timed add_pair $turns
		test ! -e "$pairs.failure" || { sed 1q "$pairs.failure" && return; }
		if ! timed_enough "$pairs" $rounds "$4" "$5"
		then
			goal=$((rounds + 1))
			test ! -f "$pairs.undecided" || goal=$((rounds + ROUNDS_PER_LOOK - rounds % ROUNDS_PER_LOOK))
		fi
	done
	! awk '{ print $3, $7, $4 ORS $5, $8, $6 }' "$pairs" | was_busy || note_busy
	cat "$pairs"
}
