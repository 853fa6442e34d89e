# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 source-path=SCRIPTDIR/../../..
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
	local box scratch table count

	enter_sandbox "$1"
	table=$("$tool" profile --format tsv --variants "$scratch/profiles" 2>/dev/null) || :
	count=$(detail_of "$newline$table" '# statements:')
	test "$count" != 0 || count=''
	echo "${count:--}"
}

# unperforated_run INPUT KIND: of a run with no loop perforated, prints
# "LOSS STATEMENTS SECONDS CPU_SECONDS MEMORY OUTPUT PROCESSES ASLEEP CROWDED"
unperforated_run () {
	local reference result judgement

	reference=$(reference_of "$1")
	result=$(run_unperforated "$2" "$1")
	judgement=$(judge_output "$2" "$1" "$reference")
	judgement=$(plain_judgement "$judgement")
	test "${judgement%% *}" = loss || die_with_log "$(keep_log "$2")" \
		"with no loop perforated, the $2 build does not repeat the original's output$(
			on_input "$1"): ${judgement#* }; give an extractor for what repeats, such as $(
			)--extract 'text-numbers --after LABEL', or --extract 'cat FILE' --metric quantities"
	echo "${judgement#* } $(statements_executed "$2") ${result#exit 0 }"
}

# measure_baseline INPUT KIND: the same, as the measure of its time
measure_baseline () {
	local baseline

	baseline=$(unperforated_run "$1" "$2")
	test "$2" != plain || ! echo "$baseline" | cut -d ' ' -f 3,9 | was_busy || note_busy
	echo "$baseline"
}

# Reads "SECONDS CROWDED [CPU_SECONDS]" for each run.  The kernel counts CROWDED in hundredths, too
# coarse for short runs; but those show that they waited while no processor was idle.
was_busy () {
	awk '
		{ excess += $2 - $1 / 4 - 0.005; waited += (NF > 2 && $2 > 0 ? $1 - $3 : 0) - $1 / 10 }
		END { exit excess <= 0.02 && waited <= 0.01 }'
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
	remembered "limits.$1.$2$variant" find_limits "$@"
}

find_limits () {
	local baseline

	case $1 in
	plain) baseline=$(as_original baseline_here "$2" plain) ;;
	switch) baseline=$(baseline_here "$2" switch) ;;
	*) baseline=$(baseline_here "$2" plain) ;;
	esac
	limits_after "$baseline" "$1"
}

# limits_after BASELINE [KIND]: or after a line from supervise, which has its figures in the same
# places.  Many trials keep a solver from converging, and none that is so slow is of any use.
limits_after () {
	echo "$1" | awk -v kind="${2-}" '{
		printf "%.3f %.3f %.0f %.0f %.0f\n", 15 + 20 * $3, kind == "switch" ? 0.3 + 2.5 * $4 : 1 + 5 * $4,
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

# switchable KNOBS: only a real build has relaxed arithmetic
switchable () {
	case $1 in
	*,fast-math"$tab"*) printf '%s\n' "$1" | sed "/^[^$tab]*,fast-math$tab/d" ;;
	*) printf '%s\n' "$1" ;;
	esac
}

# measure_trial INPUT KIND KNOBS [REPETITION]: prints "loss NUMBER STATEMENTS" or "VERDICT REASON",
# and then the details of its judgement.  A real build's last is "written BYTES".
measure_trial () {
	local input="$1" kind="$2" knobs="$3" switched='' trial_options='' reference limits result first written

	reference=$(reference_of "$input")
	limits=$(limits_for "$kind" "$input")
	if test "$kind" = switch
	then
		switched=$(printf '%s\n' "$knobs" | awk -F "$tab" '$2 != "option" { printf "%s ", $1 }')
		trial_options=$(set_options "$knobs")
		knobs=$(build_options_in "$knobs")
		test -z "$knobs" || kind=switch-$(digest "$knobs")
	fi
	need_build "$kind" "$knobs"
	result=$(run_program "$kind" "$input" "$limits" env PERFORATE_LOOPS="$switched")
	if ! ended_well "$result"
	then
		failure_of "$result"
		return
	fi
	unpack "$result" _ _ _ _ _ written _
	result=$(judge_output "$kind" "$input" "$reference")
	case $result in
	loss*)
		first=${result%%"$newline"*}
		printf '%s\n' "$first $(statements_executed "$kind")${result#"$first"}"
		test "$2" = switch || echo "written $written"
		;;
	*) printf '%s\n' "$result" ;;
	esac
}

# read_trial RECORD INPUT KIND: prints "VERDICT LOSS COUNT REASON", whatever the bound.  COUNT is the
# speedup by the count of statements, which only a switch build has.
read_trial () {
	local trial verdict reason loss statements before count=-

	trial=$(print_lines "$1")
	unpack "$(plain_judgement "$trial")" verdict reason
	unpack "$trial" _ loss statements
	case $verdict in
	loss) verdict=ok reason=- ;;
	over-bound) reason=$reason$(on_input "$2") ;;
	*)
		printf '%s\n' "$verdict - - $reason$(on_input "$2")"
		return
		;;
	esac
	if test "$3" = switch && test "$statements" != -
	then
		before=$(remembered "baseline.$2$variant" recall measure_baseline "$2" switch)
		unpack "$before" _ before _
		test "$before" = - || count=$(calculate %.9g "$before / $statements")
	fi
	printf '%s\n' "$verdict $loss $count $reason"
}

# judge_plan KIND KNOBS INPUT: prints "VERDICT LOSS REASON".  Where the output varies by itself,
# one run could be a lucky one, so this is the worst of several.
judge_plan () {
	local repetition record result verdict loss reason worst=0

	for repetition in '' $(test "$noise" = 0 || seq 2 $NOISY_RUNS)
	do
		need_record measure_trial "$3" "$1" "$2" ${repetition:+"$repetition"}
		result=$(read_trial "$record" "$3" "$1")
		unpack "$result" verdict loss _ reason
		test "$verdict" != ok || holds "$loss <= $bound" || verdict=over-bound
		test "$verdict" != ok || holds "$loss >= $worst" || loss=$worst
		worst=$loss
		test "$verdict" = ok || break
	done
	printf '%s\n' "$verdict $worst $reason"
}
