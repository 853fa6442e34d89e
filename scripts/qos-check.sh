#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash source-path=SCRIPTDIR/..
#
# Tests whether a plan still holds, or judges a patch.  doc/plans.md has the rules.

set -eu

root=$(dirname "$(dirname "$(readlink -f "$0")")")
. "$root/scripts/lib/common.sh"
. "$root/scripts/lib/app.sh"
. "$root/scripts/lib/trial/copies.sh"
. "$root/scripts/lib/trial/build.sh"
. "$root/scripts/lib/trial/sandbox.sh"
. "$root/scripts/lib/trial/workspace.sh"
. "$root/scripts/lib/trial/store.sh"
. "$root/scripts/lib/parallel.sh"
. "$root/scripts/lib/trial/trial.sh"
. "$root/scripts/lib/trial/original.sh"
. "$root/scripts/lib/trial/timing.sh"
. "$root/scripts/lib/trial/memcheck.sh"

# shellcheck source=/dev/null
test -z "${PERFORATE_TEST_CLOCK-}" || . "$PERFORATE_TEST_CLOCK"

# Of the gain that the plan records, since another machine will not repeat it exactly.
EXPECTED_GAIN=0.75

usage () {
	cat <<EOF
usage: qos-check.sh [OPTION...] APP PLAN
       qos-check.sh [OPTION...] --patch FILE APP [PLAN]

Builds APP with PLAN and without, and prints TAP: whether each entry still finds
its loop, the loss is within the bound on every input, and the program is still
faster.  The exit status is 1 if a test fails.

  --patch FILE      judge this diff of the source instead, beside any PLAN
  --bound BOUND     the most loss, as 0.10 or 10% (the plan's)
  --speedup FACTOR  the least speedup (three quarters of the plan's gain)
  --no-timing       do not test the speedup
  --train FILE      an input in place of the application's; repeatable
  --validate FILE   likewise

--train-args, --validate-args, --extract, --metric, --limit, --option,
--build-option, --writable and --unconfined are those of a search.
EOF
}

# set_option NAME VALUE
set_option () {
	test -n "$2" || refuse "$1 needs a value"
	case $1 in
	--patch) patch_file=$2 ;;
	--bound) bound=$2 ;;
	--speedup) least_speedup=$(parse_factor "$1" "$2") ;;
	*) set_application_option "$1" "$2" ;;
	esac
}

parse_arguments () {
	local operands=0

	application='' plan='' patch_file='' bound='' least_speedup='' timing=yes train='' validate=''
	extract_command='' metric='' output_limits='' given_options=''
	while test $# -gt 0
	do
		case ${1%%=*} in
		-h | --help)
			usage
			exit 0
			;;
		--no-timing)
			need_bare_flag "$1"
			timing=no
			;;
		--unconfined)
			need_bare_flag "$1"
			allow_writing "$1" /
			;;
		--patch | --bound | --speedup | --train | --validate | --train-args | --validate-args | \
		--extract | --metric | --limit | --writable | --option | --build-option)
			if test "${1%%=*}" = "$1"
			then
				set_option "$1" "${2-}"
				shift
			else
				set_option "${1%%=*}" "${1#*=}"
			fi
			;;
		-*)
			refuse "unknown option '$1'; try --help"
			;;
		*)
			operands=$((operands + 1)) application=$plan plan=$1
			;;
		esac
		shift
	done
	case $operands${patch_file:+/patch} in
	2 | 2/patch) ;;
	1/patch) application=$plan plan='' ;;
	*) refuse "give APP and PLAN, or --patch FILE and APP; try --help" ;;
	esac
}

# Its bound is in terms of its metric, which the search may have had from the command line.
choose_plan_judging () {
	local recorded

	recorded=$("$tool" plan figure "$plan" metric)
	test -n "$metric$file_metric" || metric=$recorded
	recorded=$("$tool" plan figure "$plan" limits | sed 's/; /\n/g')
	test -n "$output_limits$app_limits" || output_limits=$recorded
	choose_judging "$extract_command" "$metric" "$output_limits"
}

load_plan () {
	local recorded

	knobs=$("$tool" plan read "$plan")
	choose_options "$given_options"
	need_declared_options "$plan" "$knobs"
	choose_plan_judging
	test -z "$bound" || bound=$(parse_bound "$bound" "$app_metric")
	test -n "$bound" || bound=$("$tool" plan figure "$plan" bound)
	test -n "$bound" || refuse "$plan has no bound; add one, or give --bound"
	on=$("$tool" plan figure "$plan" alternative)
	test -z "$on" || need_alternative "$on"
	recorded=$("$tool" plan figure "$plan" speedup)
	test -n "$least_speedup" ||
		least_speedup=$(calculate %.4g "1 + $EXPECTED_GAIN * (${recorded:-1} - 1)")
}

# A patch alone need have no bound: its loss is then only reported.
do_without_plan () {
	knobs='' on='' least_speedup=${least_speedup:-1}
	choose_options "$given_options"
	choose_judging "$extract_command" "$metric" "$output_limits"
	test -z "$bound" || bound=$(parse_bound "$bound" "$app_metric")
}

# result ok|'not ok' DESCRIPTION [DIRECTIVE]
result () {
	tests=$((tests + 1))
	test "$1" = ok || failed=yes
	printf '%s %d - %s%s\n' "$1" $tests "$(printf '%s\n' "$2" | sed 's/[\\#]/\\&/g')" "${3:+ # $3}"
}

# check_entry KNOB
check_entry () {
	local refusal site=loop

	case $1 in
	*,constant,*) site=number ;;
	*,every,*) site=call ;;
	*,fast-math) site=function ;;
	esac
	refusal=$(KNOB=$1 awk -F "$tab" '$1 == ENVIRON["KNOB"] && $2 != "" { print $2; exit }' <"$tally")
	if test -n "$refusal"
	then
		result 'not ok' "$1 can no longer be perforated: $refusal"
	elif cut -f 1 "$tally" | grep -qxF -e "$1"
	then
		result ok "$1 finds its $site"
	else
		result 'not ok' "$1 is stale: its $site has changed or gone, or is not compiled"
	fi
}

check_entries () {
	local tally="$work/builds/final.tally" entry

	need_build final "$knobs"
	touch "$tally"
	while IFS= read -r entry
	do
		test -z "$entry" || check_entry "${entry%%"$tab"*}"
	done <<-EOF
	$(printf '%s\n' "$knobs" | without_options)
	EOF
}

# check_loss KIND KNOBS INPUT
check_loss () {
	local within="${bound:+, within $bound}" bound="${bound:-1e300}" trial verdict loss reason

	trial=$(judge_plan "$1" "$2" "$3")
	unpack "$trial" verdict loss reason
	test "$verdict/$reason" != over-bound/- || verdict=too-much
	case $verdict in
	ok) result ok "the loss$(on_input "$3") is $loss$within" ;;
	too-much) result 'not ok' "the loss$(on_input "$3") is $loss, over $bound" ;;
	*) result 'not ok' "$verdict: $reason" ;;
	esac
}

# check_speedup KIND KNOBS.  Noise alone must not fail a build, so the whole interval has to fall short.
check_speedup () {
	local pairs verdict reason speedup low high

	if test $timing = no
	then
		result ok "the speedup" "SKIP --no-timing"
		return
	fi
	say "timing it"
	pairs=$(record_of measure_pairs "$all_inputs" "$1" "$2" "$clock" "$FINAL_EFFORT")
	read -r verdict reason <"$pairs"
	if test "$verdict" != pair
	then
		result 'not ok' "$verdict: $reason"
		return
	fi
	unpack "$(speedup_of "$pairs" "$clock")" speedup low high
	reason=$(printf 'the speedup is %.2f (95%% interval %.2f to %.2f)' "$speedup" "$low" "$high")
	if holds "$least_speedup <= 1 && $low <= 1"
	then
		result 'not ok' "$reason: not measurably faster"
	elif holds "$high < $least_speedup"
	then
		result 'not ok' "$reason, short of $least_speedup"
	else
		result ok "$reason, against $least_speedup"
	fi
}

check_plan () {
	local input

	check_entries
	for input in $all_inputs
	do
		check_loss final "$knobs" "$input"
	done
	if test -z "$knobs"
	then
		result ok "the speedup" "SKIP the plan is empty"
	else
		check_speedup final "$knobs"
	fi
}

# share_of_budget DIVISOR MOST_SECONDS: a check has no budget
share_of_budget () {
	echo "$2"
}

# A search has checked its plan for unset memory, and nothing has checked this.
check_patch () {
	local memcheck=yes input outcome

	for input in $all_inputs
	do
		check_loss patched '' "$input"
	done
	for input in $all_inputs
	do
		outcome=$(check_memory patched '' "$input")
		case $outcome in
		ok*) result ok "no unset memory$(on_input "$input"), by ${outcome#ok }" ;;
		*) result 'not ok' "${outcome%% *}: ${outcome#* }$(on_input "$input")" ;;
		esac
	done
	check_speedup patched ''
	test -n "$plan" || return 0
	echo "# Beside it, the plan:"
	(check_plan) >"$state/beside"
	sed 's/^\(not \)\{0,1\}ok [0-9]* - /#   /' "$state/beside"
}

parse_arguments "$@"
find_programs
load_application "$application"
choose_inputs "$train" "$validate"
if test -n "$plan"
then
	load_plan
else
	do_without_plan
fi
enter_application
jobs=$(default_jobs)

open_temporary_workspace
copy_source
test -z "$patch_file" || take_patch "$patch_file"
copy_inputs
key_store
install_compilers
study_original
run_as "$on"
choose_clock

tests=0 failed=''
if test -n "$patch_file"
then
	check_patch
else
	check_plan
fi
echo "1..$tests"

rm -f "$logs"/*.log
test -z "$failed"
