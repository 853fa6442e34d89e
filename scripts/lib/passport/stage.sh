#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash source-path=SCRIPTDIR/../../..
#
# usage: stage.sh RESULT WORKSPACE APP INPUT run VARIANT PLAN OUTPUT [EXACT_ENDING [REFERENCE]]
#        stage.sh RESULT WORKSPACE APP INPUT judge EXACT_OUTPUT OUTPUT
#
# One stage of a pipeline on one input, on whichever machine this is.  The file RESULT gets
# "START_MS ENDING...", or what compare_outputs prints.  It is left empty if this script itself
# fails, and is missing only if it was stopped from outside.

set -eu

root=$(readlink -f "${0%/*}/../../..")
. "$root/scripts/lib/common.sh"
. "$root/scripts/lib/search/search.sh"

# What a search says as it opens would come again with every run.
say () {
	case $1 in
	resuming* | *": using "*"'s source, in "*) ;;
	*) printf '%s\n' "$*" >&2 ;;
	esac
}

# time_reference FILE: adds the milliseconds of the exact program on input 2
time_reference () {
	local result seconds

	need_build plain
	result=$(run_program plain 2 "$NO_LIMITS")
	unpack "$result" _ _ seconds _
	! ended_well "$result" || calculate %.3f "1000 * $seconds" >>"$1"
}

# run_stage VARIANT PLAN OUTPUT [EXACT_ENDING [REFERENCE]]: OUTPUT.stdout gets what it printed, and
# OUTPUT.reference the times of that input just before and after
run_stage () {
	local kind=plain knobs='' limits="$NO_LIMITS" scratch result finish seconds

	test "$1" = Exact || kind=variant-$(printf %s "$1" | tr "'" -) knobs=$("$tool" plan read "$2")
	test -z "${4-}" || limits=$(limits_after "$4")
	need_declared_options "the offer $1" "$knobs"
	need_build "$kind" "$knobs"
	test -z "${5-}" || time_reference "$3.reference"
	result=$(run_program "$kind" 1 "$limits")
	finish=$(date +%s%3N)
	scratch=$(sandbox_of "$kind")/scratch
	if ended_well "$result"
	then
		cp "$scratch/stdout" "$3.stdout"
		cp -R "$(output_in "$scratch")" "$3"
	else
		say "$app_name ($1) failed: $(describe_ending "$result"); the log is $(keep_log "$kind")"
	fi
	test -z "${5-}" || time_reference "$3.reference"
	unpack "$result" _ _ seconds _
	echo "$(calculate %.3f "$finish - 1000 * $seconds") $result"
}

# extract_from OUTPUT: as if a run had just left it; prints why not
extract_from () {
	local box

	box=$(sandbox_of plain)
	"$tool" remove "$box/scratch"
	mkdir -p "$box/scratch/tmp" "$box/scratch/results"
	"$tool" mirror "$work/builds/plain" "$box/tree"
	cp -R "$1" "$box/scratch/results/output"
	cp "$1.stdout" "$box/scratch/stdout"
	read_output plain 1
}

# judge_outputs EXACT_OUTPUT OUTPUT
judge_outputs () {
	local numbers fault

	need_build plain
	numbers=$(output_of plain)
	fault=$(extract_from "$1")
	test -z "$fault" || die "cannot judge the exact output of $app_name: $fault"
	cp "$numbers" "$state/reference"
	fault=$(extract_from "$2")
	if test -n "$fault"
	then
		printf '%s\n' "bad-output $fault"
	else
		fault=$(compare_outputs plain "$state/reference" "$numbers")
		plain_judgement "$fault"
	fi
}

result_file=$1
rm -f "$result_file"
trap 'test -f "$result_file" || : >"$result_file"' EXIT
trap 'trap - EXIT; exit 1' HUP INT TERM
find_programs
load_application "$3"
reset_options
out=$2 jobs=$(default_jobs) input=$4 action=$5
shift 5

# Programs may go by the ending of a file's name, which an earlier stage's output lacks.
example=${app_train%%"$newline"*}
case ${input##*/}/${example##*/} in
stage-output/*.*)
	ln -sfn stage-output "$input.${example##*.}"
	input=$input.${example##*.}
	;;
esac
app_train=$input${5:+$newline$5} app_validate=''
open_search
case $action in
run) run_stage "$@" ;;
judge) judge_outputs "$@" ;;
esac >"$result_file.partial"
mv "$result_file.partial" "$result_file"
