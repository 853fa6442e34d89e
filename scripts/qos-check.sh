#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash source-path=SCRIPTDIR/..
#
# Tests whether a plan still holds, or judges a patch.  doc/plans.md has the rules.

set -eu

root=$(dirname "$(dirname "$(readlink -f "$0")")")
. "$root/scripts/lib/common.sh"
. "$root/scripts/lib/plan-command.sh"

usage () {
	cat <<EOF
usage: perforate check [OPTION...] APP PLAN
       perforate check [OPTION...] --patch FILE APP [PLAN]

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

# A search has checked its plan for unset memory, and nothing has checked this.
check_patch () {
	local input outcome

	for input in $all_inputs
	do
		check_loss patched "$patch" "$input"
	done
	for input in $all_inputs
	do
		outcome=$(check_memory patched "$patch" "$input")
		case $outcome in
		ok*) result ok "no unset memory$(on_input "$input"), by ${outcome#ok }" ;;
		*) result 'not ok' "${outcome%% *}: ${outcome#* }$(on_input "$input")" ;;
		esac
	done
	check_speedup patched "$patch"
	test -n "$plan" || return 0
	echo "# Beside it, the plan:"
	(check_plan) >"$state/beside"
	sed 's/^\(not \)\{0,1\}ok [0-9]* - /#   /' "$state/beside"
}

# applies OPTION...
applies () {
	patch --force --silent --fuzz=0 -d "$work/source" "$@" <"$patch_file" >/dev/null 2>&1
}

# A patch that has been merged is judged against the source without it.
take_back_patch () {
	local strip

	for strip in -p1 -p0
	do
		if test -s "$patch_file" && ! applies $strip --dry-run && applies $strip --dry-run --reverse
		then
			say "the source has this patch already, so the original is the source without it"
			applies $strip --reverse --no-backup-if-mismatch
			return
		fi
	done
}

parse_arguments "$@"
case $operands${patch_file:+/patch} in
2 | 2/patch) ;;
1/patch) application=$plan plan='' ;;
*) refuse "give APP and PLAN, or --patch FILE and APP; try --help" ;;
esac
test "$proves" = yes || refuse "--no-proof is an option of perforate patch; try --help"
describe_program
if test -n "$plan"
then
	load_plan
else
	do_without_plan
fi
copy_program
if test -n "$patch_file"
then
	take_back_patch
	patch=$(take_patch "$patch_file")
fi
study_program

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
