# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# The loss of a run.  A judgement is "loss NUMBER" or "bad-output REASON", and then the lines
# that libperf/tool/cmd-judge.c lists.

# The extractor reads whatever a perforated program wrote, so it has limits too.
EXTRACT_LIMITS='3600 600 8589934592 4294967296 1000'

# Of the original, to see what varies; two more have their clocks set.
REFERENCE_RUNS=2

# The other metrics compare just what an extractor prints, or else stdout.
judges_quantities () {
	test "$app_metric" = quantities || test "$app_metric" = worst || test "$app_metric" = absolute
}

needs_outputs () {
	judges_quantities || test -n "$app_limits"
}

run_judge () {
	"$tool" judge --metric "$app_metric" --better "$app_better" --limits "$app_limits" -- "$@"
}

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

# run_extractor KIND INPUT: fills scratch/numbers, or prints why not
run_extractor () {
	local box scratch result settings

	load_options "$1"
	enter_sandbox "$1"
	"$tool" mirror "$work/inputs/$2" "$box/input"
	result=$(INPUT=$(input_in "$box/input" "$2") OUTPUT=$scratch/results/output TMPDIR=$scratch/tmp \
		PERFORATE_OUT=$scratch/tmp PLAIN_BUILD=$work/builds/plain \
		in_sandbox "$box" --limits "$EXTRACT_LIMITS" --stdin "$scratch/stdout" \
		--stdout "$scratch/numbers" --stderr "$scratch/extract-stderr" sh -c "$settings$app_extract")
	ended_well "$result" || printf '%s\n' "extract failed: $(complaint_of "$1" "$result")"
}

# read_output KIND INPUT [--hurried]: after a run, fills scratch/numbers and scratch/outputs as the
# metric needs them, or prints why not
read_output () {
	local box scratch fault

	enter_sandbox "$1"
	"$tool" remove "$scratch/numbers" "$scratch/extract-stderr" "$scratch/outputs"
	if ! test -f "$scratch/stdout" || ! test -r "$scratch/stdout" || ! test -d "$box/tree"
	then
		echo "the program removed its own output or directory"
		return
	fi
	fault=$(unwritten_file "$1" "$2")
	fault=${fault:+$fault was not written}
	if test -z "$fault" && test -n "$app_extract"
	then
		fault=$(run_extractor "$1" "$2")
	elif ! judges_quantities
	then
		ln "$scratch/stdout" "$scratch/numbers"
	fi
	test -n "$fault" || ! needs_outputs || fault=$(gather_outputs "$@")
	printf '%s' "${fault:+$fault$newline}"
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
		in_sandbox "$box" --limits "$EXTRACT_LIMITS" --stdout "$box/compare/stdout" \
		--stderr "$box/scratch/extract-stderr" sh -c "$app_compare")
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

# output_of KIND: the file that the metric reads, once read_output has filled it
output_of () {
	if judges_quantities
	then
		printf '%s\n' "$(sandbox_of "$1")/scratch/outputs"
	else
		printf '%s\n' "$(sandbox_of "$1")/scratch/numbers"
	fi
}

# compare_outputs KIND ORIGINAL PERFORATED: prints a judgement
compare_outputs () {
	# shellcheck disable=SC2086 # one argument for each weight and direction
	case $app_metric in
	quantities | worst | absolute) run_judge "$2" "$3" ;;
	distortion) "$tool" distortion "$2" "$3" $app_weights $app_better ;;
	command) compare_by_command "$@" ;;
	*) "$tool" loss "$app_metric" "$2" "$3" ;;
	esac
}

# cannot_judge INPUT REASON
cannot_judge () {
	local status

	status=$(normal_status "$1")
	test "$status" = 0 || die_of_run plain "$1" "the original program" "exit $status"
	die_with_log "$(keep_log plain)" "cannot judge the original program$(on_input "$1"): ${2#perforate: }"
}

# read_original INPUT: runs it, and reads its output
read_original () {
	local fault

	run_unperforated plain "$1" >/dev/null
	fault=$(read_output plain "$1")
	test -z "$fault" || cannot_judge "$1" "$fault"
}

# run_with_clocks_set INPUT LIMITS [--hurried]: prints "ok" if the output could then be read
run_with_clocks_set () {
	local box reached result

	box=$(sandbox_of plain)
	reached=$box/scratch/tmp/hurried

	# LD_PRELOAD cannot hold a blank.
	result=$(run_program plain "$1" "$2" env ${3:+"PERFORATE_HURRY=$reached"} \
		LD_LIBRARY_PATH="${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}${tool%/*}" \
		LD_PRELOAD="${LD_PRELOAD:+$LD_PRELOAD:}perforate-clock.so")
	ended_well "$result" || return 0
	test -z "${3-}" || grep -qsF -e "$box/" -e "$work/builds/" "$reached" || return 0
	result=$(read_output plain "$1" ${3:+"$3"})
	test -n "$result" || echo ok
}

# measure_outputs INPUT: a bundle of the original's runs
measure_outputs () {
	local input="$1" runs="$state/runs.$slot" outputs limits run clocks

	outputs=$(sandbox_of plain)/scratch/outputs
	"$tool" remove "$runs"
	mkdir "$runs"
	limits=$(limits_after "$(habit_ending "$input")")
	for run in $(seq $REFERENCE_RUNS)
	do
		read_original "$input"
		mv "$outputs" "$runs/$run"
	done
	for clocks in '' --hurried
	do
		run=$(run_with_clocks_set "$input" "$limits" $clocks)
		test "$run" != ok || mv "$outputs" "$runs/set$clocks"
	done
	"$tool" bundle "$runs"/*
	"$tool" remove "$runs"
}

# measure_reference INPUT: for the other metrics
measure_reference () {
	local numbers fault

	numbers=$(output_of plain)
	read_original "$1"
	fault=$(compare_outputs plain "$numbers" "$numbers" 2>&1 | sed '/^loss /d; s/^bad-output //')
	case $app_metric/$(head -c 1048576 "$numbers" | tr -cd '\000-\006\016-\032' | wc -c) in
	distortion/[1-9]* | vector/[1-9]*)
		fault="the metric $app_metric reads text, and this is binary; for a picture or a sound,"
		fault="$fault give --metric quantities"
		;;
	esac
	if test -n "$fault" && test -z "$app_extract" && test -e "${numbers%/*}/results/output"
	then
		fault="$fault (this metric reads only stdout; a file at \$OUTPUT needs an extract command)"
	fi
	test -z "$fault" || cannot_judge "$1" "$fault"
	if test "$app_metric" = distortion
	then
		"$tool" numbers "$numbers"
	else
		cat "$numbers"
	fi
}

# outputs_of INPUT: the path of that record
outputs_of () {
	as_original record_of measure_outputs "$1"
}

# reference_of INPUT: the path of what the metric compares with.  Call it before a run is made.
reference_of () {
	remembered "reference.$1" find_reference "$1"
}

find_reference () {
	local outputs=''

	need_habits "$1"
	! needs_outputs || outputs=$(outputs_of "$1")
	if judges_quantities
	then
		printf '%s\n' "$outputs"
	else
		as_original record_of measure_reference "$1"
	fi
}

judge_once () {
	local fault outputs

	fault=$(read_output "$1" "$2")
	if test -n "$fault"
	then
		printf '%s\n' "bad-output $fault"
		return
	fi
	compare_outputs "$1" "$3" "$(output_of "$1")"
	test -n "$app_limits" && ! judges_quantities || return 0
	outputs=$(outputs_of "$2")
	outputs=$(run_judge "$outputs" "$(sandbox_of "$1")/scratch/outputs")
	printf '%s\n' "$outputs" | sed -n 's/^bad-output /limit /; /^limit /p'
}

# judge_output KIND INPUT REFERENCE: after a run, prints a judgement.  The user's commands may
# have been killed, so a failure of theirs must come twice.
judge_output () {
	local judgement

	judgement=$(judge_once "$@")
	case $judgement in
	'bad-output extract failed'* | 'bad-output compare failed'*) judge_once "$@" ;;
	*) printf '%s\n' "$judgement" ;;
	esac
}

# detail_of JUDGEMENT WORD: the rest of its line with that word, or nothing
detail_of () {
	local rest="${1#*"$newline$2 "}"

	test "$rest" = "$1" || printf '%s\n' "${rest%%"$newline"*}"
}

# plain_judgement JUDGEMENT: one line, in which what we cannot read and a broken limit are faults
plain_judgement () {
	local unread limit

	unread=$(detail_of "$1" unread) limit=$(detail_of "$1" limit)
	case ${1%% *}/${unread:+unread}/${limit:+limit} in
	loss/unread/*) printf '%s\n' "bad-output it changes $unread, which cannot be read" ;;
	loss//limit) printf '%s\n' "over-bound $limit" ;;
	*) printf '%s\n' "${1%%"$newline"*}" ;;
	esac
}
