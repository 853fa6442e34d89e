# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034,SC2154 # the files here share variables
#
# What a set of knobs does to the output.  The measure_* functions, here and
# elsewhere, do the work; they are called through the store, and so only once.

# The extractor reads whatever a perforated program wrote, so it has limits too.
EXTRACT_LIMITS='3600 600 8589934592 4294967296 1000'

# How often a plan is judged on each input, if the original's output varies.
NOISY_RUNS=5

# complaint_of KIND RESULT: the last words of an extractor that failed, or else how it ended
complaint_of () {
	local box

	box=$(sandbox_of "$1")
	tail -n 1 "$box/scratch/extract-stderr" | BOX=$box/ awk '{
		while (at = index($0, ENVIRON["BOX"]))
			$0 = substr($0, 1, at - 1) substr($0, at + length(ENVIRON["BOX"]))
		print substr($0, 1, 160)
	}' | tr -c '[:print:]\n' '?' | grep . || describe_ending "$2"
}

# extract_numbers KIND INPUT: after a run, fills scratch/numbers or prints why not
extract_numbers () {
	local box scratch result

	box=$(sandbox_of "$1")
	scratch=$box/scratch
	"$tool" remove "$scratch/numbers" "$scratch/extract-stderr"
	if ! test -f "$scratch/stdout" || ! test -r "$scratch/stdout" || ! test -d "$box/tree"
	then
		echo "the program removed its own output or directory"
		return
	elif test -z "$app_extract"
	then
		ln "$scratch/stdout" "$scratch/numbers"
		return
	fi

	"$tool" mirror "$work/inputs/$2" "$box/input"
	result=$(INPUT=$(input_in "$box/input" "$2") OUTPUT=$scratch/output TMPDIR=$scratch/tmp \
		PERFORATE_OUT=$scratch/tmp PLAIN_BUILD=$work/builds/plain \
		supervise --directory "$box/tree" --sandbox "$box" --limits "$EXTRACT_LIMITS" \
		--stdin "$scratch/stdout" --stdout "$scratch/numbers" \
		--stderr "$scratch/extract-stderr" sh -c "$app_extract")
	ended_well "$result" || printf '%s\n' "extract failed: $(complaint_of "$1" "$result")"
}

# compare_by_command KIND ORIGINAL PERFORATED.  It gets copies, since the store's never change.
compare_by_command () {
	local box result loss

	box=$(sandbox_of "$1")
	"$tool" remove "$box/compare"
	mkdir "$box/compare"
	cp "$2" "$box/compare/original"
	cp "$3" "$box/compare/perforated"
	result=$(ORIGINAL=$box/compare/original PERFORATED=$box/compare/perforated \
		TMPDIR=$box/compare PERFORATE_OUT=$box/compare \
		supervise --directory "$box/tree" --sandbox "$box" --limits "$EXTRACT_LIMITS" \
		--stdout "$box/compare/stdout" --stderr "$box/scratch/extract-stderr" \
		sh -c "$app_compare")
	loss=$("$tool" numbers "$box/compare/stdout" | sed 's/^-0$/0/')
	if ! ended_well "$result"
	then
		printf '%s\n' "bad-output compare failed: $(complaint_of "$1" "$result")"
	elif ! is_number "$loss"
	then
		echo "bad-output compare did not print one number of 0 or more"
	else
		printf 'loss %.9g\n' "$loss"
	fi
}

# compare_outputs KIND ORIGINAL PERFORATED: prints "loss NUMBER" or "bad-output REASON"
compare_outputs () {
	# shellcheck disable=SC2086 # one argument for each weight and direction
	case $app_metric in
	distortion) "$tool" distortion "$2" "$3" $app_weights $app_better ;;
	command) compare_by_command "$@" ;;
	*) "$tool" loss "$app_metric" "$2" "$3" ;;
	esac
}

# measure_reference INPUT: what the original's output is judged by
measure_reference () {
	local numbers fault

	numbers=$(sandbox_of plain)/scratch/numbers
	run_unperforated plain "$1" >/dev/null
	fault=$(extract_numbers plain "$1")
	if test -z "$fault"
	then
		fault=$(compare_outputs plain "$numbers" "$numbers" 2>&1 |
			sed '/^loss /d; s/^bad-output //')
	fi
	if test -n "$fault" && test -z "$app_extract" && test -e "${numbers%/*}/output"
	then
		fault="$fault (only stdout is read; a file at \$OUTPUT needs an extract command)"
	fi
	test -z "$fault" || die_with_log "$(keep_log plain)" \
		"cannot judge the original program$(on_input "$1"): ${fault#perforate: }"
	if test "$app_metric" = distortion
	then
		"$tool" numbers "$numbers"
	else
		cat "$numbers"
	fi
}

# reference_of INPUT: the path of that record
reference_of () {
	as_original record_of measure_reference "$1"
}

# judge_output KIND INPUT REFERENCE: after a run, prints as compare_outputs does.  The
# user's commands may have been killed, so a failure of theirs must come twice.
judge_output () {
	local judgement

	judgement=$(judge_once "$@")
	case $judgement in
	'bad-output extract failed'* | 'bad-output compare failed'*) judge_once "$@" ;;
	*) printf '%s\n' "$judgement" ;;
	esac
}

judge_once () {
	local fault

	fault=$(extract_numbers "$1" "$2")
	if test -n "$fault"
	then
		printf '%s\n' "bad-output $fault"
	else
		compare_outputs "$1" "$3" "$(sandbox_of "$1")/scratch/numbers"
	fi
}

# statements_executed KIND: by the last run, or "-" if it left no count
statements_executed () {
	"$tool" profile --format tsv --variants "$(sandbox_of "$1")/scratch/profiles" 2>/dev/null |
		sed -n 's/^# statements: \([1-9][0-9]*\)$/\1/p' | grep . || echo -
}

# measure_baseline INPUT KIND: of a run with no loop perforated, prints
# "LOSS STATEMENTS SECONDS CPU_SECONDS MEMORY OUTPUT PROCESSES ASLEEP"
measure_baseline () {
	local reference result judgement

	reference=$(reference_of "$1")
	result=$(run_unperforated "$2" "$1")
	judgement=$(judge_output "$2" "$1" "$reference")
	test "${judgement%% *}" = loss || die_with_log "$(keep_log "$2")" \
		"with no loop perforated, the $2 build does not repeat the original's output$(
			on_input "$1"): ${judgement#* }"
	echo "${judgement#* } $(statements_executed "$2") ${result#exit 0 }"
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

# measure_trial INPUT KIND KNOBS [REPETITION]: prints "loss NUMBER STATEMENTS", or "VERDICT REASON"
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
	loss*) echo "$result $(statements_executed "$kind")" ;;
	*) printf '%s\n' "$result" ;;
	esac
}

# try_knobs KIND KNOBS INPUTS LIMIT [REPETITION]: prints "VERDICT LOSS SECOND_LOSS COUNT REASON".
# LOSS is the worst input's, and "ok" says only that it is within LIMIT.  COUNT is
# the speedup by the count of statements, which only a switch build has.
try_knobs () {
	local input trial outcome rest before=- figures=''

	for input in $3
	do
		trial=$(recall measure_trial "$input" "$1" "$2" ${5:+"$5"})
		unpack "$trial" outcome rest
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
	printf '%s' "$figures" | run_awk worst-input limit="$4"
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
