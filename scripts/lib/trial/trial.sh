# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034,SC2154 source-path=SCRIPTDIR/../../..
#
# What a set of knobs does to the output.  The measure_* functions, here and
# elsewhere, do the work; they are called through the store, and so only once.

. "$root/scripts/lib/trial/outputs.sh"
. "$root/scripts/lib/trial/judge.sh"
. "$root/scripts/lib/trial/advice.sh"

# How often a plan is judged on each input, if the original's output varies.
NOISY_RUNS=5

# statements_executed KIND: by the last run, or "-" if it left no count
statements_executed () {
	"$tool" profile --format tsv --variants "$(sandbox_of "$1")/scratch/profiles" 2>/dev/null |
		sed -n 's/^# statements: \([1-9][0-9]*\)$/\1/p' | grep . || echo -
}

# measure_baseline INPUT KIND: of a run with no loop perforated, prints
# "LOSS STATEMENTS SECONDS CPU_SECONDS MEMORY OUTPUT PROCESSES ASLEEP CROWDED"
measure_baseline () {
	local reference result judgement

	reference=$(reference_of "$1")
	result=$(run_unperforated "$2" "$1")
	judgement=$(judge_output "$2" "$1" "$reference")
	judgement=$(plain_judgement "$judgement")
	test "${judgement%% *}" = loss || die_with_log "$(keep_log "$2")" \
		"with no loop perforated, the $2 build does not repeat the original's output$(
			on_input "$1"): ${judgement#* }; give an --extract that prints only what repeats"
	test "$2" != plain || ! echo "$result" | cut -d ' ' -f 3,9 | was_busy || note_busy
	echo "${judgement#* } $(statements_executed "$2") ${result#exit 0 }"
}

# Reads "SECONDS CROWDED" for each run.  The kernel counts the latter in hundredths.
was_busy () {
	awk '{ excess += $2 - $1 / 4 - 0.005 } END { exit excess <= 0.02 }'
}

# plain_cpu_seconds INPUT
plain_cpu_seconds () {
	local baseline

	baseline=$(recall measure_baseline "$1" plain)
	echo "$baseline" | cut -d ' ' -f 4
}

# baseline_here INPUT KIND: a slower processor takes longer, and more of them more threads
baseline_here () {
	recall measure_baseline "$1" "$2" ${other_processor:+"$other_processor"}
}

# limits_for KIND INPUT.  Processor time finds a hang, since a busy machine does not
# stretch it; the wall clock is only for a program that hangs asleep.
limits_for () {
	local baseline

	case $1 in
	plain) baseline=$(as_original baseline_here "$2" plain) ;;
	switch) baseline=$(baseline_here "$2" switch) ;;
	*) baseline=$(baseline_here "$2" plain) ;;
	esac
	limits_after "$baseline"
}

# limits_after BASELINE: or after a line from supervise, which has its figures in the same places
limits_after () {
	echo "$1" | awk '{
		printf "%.3f %.3f %.0f %.0f %.0f\n", 15 + 20 * $3, 1 + 5 * $4,
			2^28 + 4 * $5, 2^26 + 10 * $6, 64 + 4 * $7
	}'
}

# failure_of RESULT: "VERDICT REASON" for a run that did not end well
failure_of () {
	case $1 in
	time*) echo "hang $(describe_ending "$1")" ;;
	output*) echo "bad-output $(describe_ending "$1")" ;;
	*) echo "crash $(describe_ending "$1")" ;;
	esac
}

# measure_trial INPUT KIND KNOBS [REPETITION]: prints "loss NUMBER STATEMENTS" or "VERDICT REASON",
# and then the details of its judgement
measure_trial () {
	local input="$1" kind="$2" knobs="$3" switched='' reference limits result

	reference=$(reference_of "$input")
	limits=$(limits_for "$kind" "$input")
	if test "$kind" = switch
	then
		switched=$(printf '%s\n' "$knobs" | cut -f 1 | paste -s -d ' ' -)
	else
		need_build "$kind" "$knobs"
	fi
	result=$(run_program "$kind" "$input" "$limits" env PERFORATE_LOOPS="$switched")
	if ! ended_well "$result"
	then
		failure_of "$result"
		return
	fi
	result=$(judge_output "$kind" "$input" "$reference")
	case $result in
	loss*) printf '%s\n' "$result" | sed "1s/\$/ $(statements_executed "$kind")/" ;;
	*) printf '%s\n' "$result" ;;
	esac
}

# try_knobs KIND KNOBS INPUTS LIMIT [REPETITION]: prints "VERDICT LOSS SECOND_LOSS COUNT REASON".
# LOSS is the worst input's, and "ok" says only that it is within LIMIT.  COUNT is
# the speedup by the count of statements, which only a switch build has.
try_knobs () {
	local input record trial outcome rest before=- figures='' broken=''

	for input in $3
	do
		need_record measure_trial "$input" "$1" "$2" ${5:+"$5"}
		test "$1" != switch || printf '%s\n' "$record" >>"$state/screened"
		trial=$(print_lines "$record")
		unpack "$(plain_judgement "$trial")" outcome rest
		if test "$outcome" = over-bound
		then
			broken=$rest$(on_input "$input")
			unpack "$trial" outcome rest
		fi
		if test "$outcome" != loss
		then
			printf '%s\n' "$outcome - - - $rest$(on_input "$input")"
			return
		fi
		if test "$1" = switch
		then
			before=$(recall measure_baseline "$input" switch)
			before=$(echo "$before" | cut -d ' ' -f 2)
		fi
		figures="$figures$rest $before$newline"
	done
	printf '%s' "$figures" | BROKEN=$broken run_awk trial/worst-input limit="$4"
}

warm_trial () {
	recall measure_trial "$1" "$warm_kind" "$warm_knobs" >/dev/null
}

# try_in_parallel KIND KNOBS INPUTS LIMIT: as try_knobs, with the inputs side by side
try_in_parallel () {
	local warm_kind="$1" warm_knobs="$2"

	# shellcheck disable=SC2086 # a list of numbers
	in_parallel warm_trial $3
	try_knobs "$@"
}

# judge_plan KIND KNOBS INPUT: prints as try_knobs does.  Where the output varies by
# itself, one run could be a lucky one, so this is the worst of several.
judge_plan () {
	local repetition result worst verdict loss

	worst=$(try_knobs "$1" "$2" "$3" "$bound")
	for repetition in $(holds "$noise == 0" || seq 2 $NOISY_RUNS)
	do
		test "${worst%% *}" = ok || break
		result=$(try_knobs "$1" "$2" "$3" "$bound" "$repetition")
		unpack "$result" verdict loss _
		if test "$verdict" != ok || holds "$loss > $(echo "$worst" | cut -d ' ' -f 2)"
		then
			worst=$result
		fi
	done
	printf '%s\n' "$worst"
}
