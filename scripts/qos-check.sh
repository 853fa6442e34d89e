#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash source-path=SCRIPTDIR/..
#
# Tests whether a plan still holds.  doc/plans.md has the rules.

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

# shellcheck source=/dev/null
test -z "${PERFORATE_TEST_CLOCK-}" || . "$PERFORATE_TEST_CLOCK"

# Of the gain that the plan records, since another machine will not repeat it exactly.
EXPECTED_GAIN=0.75

usage () {
	cat <<EOF
usage: qos-check.sh [OPTION...] APP PLAN

Builds APP with PLAN and without, and prints TAP: whether each entry still finds
its loop, the loss is within the bound on every input, and the program is still
faster.  The exit status is 1 if a test fails.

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
	--bound) bound=$2 ;;
	--speedup) least_speedup=$(parse_factor "$1" "$2") ;;
	*) set_application_option "$1" "$2" ;;
	esac
}

parse_arguments () {
	local operands=0

	application='' plan='' bound='' least_speedup='' timing=yes train='' validate=''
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
		--bound | --speedup | --train | --validate | --train-args | --validate-args | \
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
	test $operands = 2 || refuse "give APP and PLAN; try --help"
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

# check_loss INPUT
check_loss () {
	local trial verdict loss reason

	trial=$(judge_plan final "$knobs" "$1")
	unpack "$trial" verdict loss reason
	test "$verdict/$reason" != over-bound/- || verdict=too-much
	case $verdict in
	ok) result ok "the loss$(on_input "$1") is $loss, within $bound" ;;
	too-much) result 'not ok' "the loss$(on_input "$1") is $loss, over $bound" ;;
	*) result 'not ok' "$verdict: $reason" ;;
	esac
}

# Noise alone must not fail a build, so the whole interval has to fall short.
check_speedup () {
	local pairs verdict reason speedup low high

	say "timing the plan"
	pairs=$(record_of measure_pairs "$all_inputs" final "$knobs" "$clock" "$FINAL_EFFORT")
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

parse_arguments "$@"
find_programs
load_application "$application"
choose_inputs "$train" "$validate"
load_plan
enter_application
jobs=$(default_jobs)

open_temporary_workspace
copy_source
copy_inputs
key_store
install_compilers
study_original
run_as "$on"
choose_clock

tests=0 failed=''
check_entries
for input in $all_inputs
do
	check_loss "$input"
done
if test -z "$knobs"
then
	result ok "the speedup" "SKIP the plan is empty"
elif test $timing = no
then
	result ok "the speedup" "SKIP --no-timing"
else
	check_speedup
fi
echo "1..$tests"

rm -f "$logs"/*.log
test -z "$failed"
