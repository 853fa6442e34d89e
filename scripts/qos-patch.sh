#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash source-path=SCRIPTDIR/..
#
# Prints a plan as a patch of the source.  doc/patches.md has the rules.

set -eu

root=$(dirname "$(dirname "$(readlink -f "$0")")")
. "$root/scripts/lib/common.sh"
. "$root/scripts/lib/plan-command.sh"
. "$root/scripts/lib/patch/prove.sh"

usage () {
	cat <<EOF
usage: perforate patch [OPTION...] APP PLAN

Prints PLAN as a patch of APP's source, which then needs no plugin.  The patch is
built, compared with the plan on every input, and timed.  A knob that cannot be
written is named and left out.  The exit status is 1 if none can.

  --bound BOUND     the most loss, as 0.10 or 10% (the plan's)
  --no-timing       measure only the losses
  --no-proof        only print it, after one build; nothing is run or measured
  --train FILE      an input in place of the application's; repeatable
  --validate FILE   likewise

--train-args, --validate-args, --extract, --metric, --limit, --option,
--build-option, --writable and --unconfined are those of a search.
EOF
}

# measure_alone ENTRY: prints its figures
measure_alone () {
	local bound=1e300 knob="${1%%"$tab"*}" input trial loss worst=0 speedup=- pairs

	say "measuring $knob"
	for input in $training_inputs
	do
		trial=$(judge_plan apply "$1" "$input")
		unpack "$trial" _ loss _
		test "$loss" = - || holds "$loss > $worst" || continue
		worst=$loss
		test "$loss" != - || break
	done
	if test "$timing" = yes && test "$worst" != -
	then
		pairs=$(record_of measure_pairs "$training_inputs" apply "$1" "$clock" "$QUICK_EFFORT")
		! grep -q '^pair' "$pairs" || unpack "$(speedup_of "$pairs" "$clock")" speedup _
	fi
	figures_for "$knob" "$speedup" "$worst"
}

print_draft () {
	local shortest_input=1

	prepare_builds
	printf '%s\n' "$entries" | sed "s/$tab.*/$tab./" >"$state/patch/figures"
	draft_patch "$knobs" "$state/patch"
	need_diff
	printf '%s\n\n' "$PATCH_SUBJECT" "This is a draft: it has not been built, run or compared with the plan."
	cat "$state/patch/diff"
}

print_proved () {
	local entry

	study_program
	while IFS= read -r entry <&3
	do
		measure_alone "$entry"
	done >"$state/patch/figures" 3<<-EOF
	$entries
	EOF
	make_patch "$knobs" "$state/patch" "$(test "$timing" = no || echo "$FINAL_EFFORT")"
	need_diff
	describe_patch "$state/patch" >&2
	print_patch "$state/patch"
}

need_diff () {
	describe_omissions "$state/patch" >&2
	test -s "$state/patch/diff" || die "no knob of $plan can be written"
}

parse_arguments "$@"
test "$operands" = 2 || refuse "give APP and PLAN; try --help"
test -z "$patch_file$least_speedup" || refuse "--patch and --speedup are options of a check; try --help"
describe_program
default_bound=1e300
load_plan
entries=$(printf '%s\n' "$knobs" | without_options)
test -n "$entries" || die "$plan has no knob on the source, so there is nothing to patch"
copy_program
mkdir "$state/patch"
if test "$proves" = yes
then
	print_proved
else
	print_draft
fi
test -s "$state/patch/left-out" || rm -f "$logs"/*.log
