# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 source-path=SCRIPTDIR/../../..
#
# A whole search.  The stages decide, and this only has them run in turn and their requests served.
# doc/method.md describes the whole.

. "$root/scripts/lib/app.sh"
. "$root/scripts/lib/parallel.sh"
. "$root/scripts/lib/trial/copies.sh"
. "$root/scripts/lib/trial/build.sh"
. "$root/scripts/lib/trial/sandbox.sh"
. "$root/scripts/lib/trial/workspace.sh"
. "$root/scripts/lib/trial/store.sh"
. "$root/scripts/lib/trial/trial.sh"
. "$root/scripts/lib/trial/original.sh"
. "$root/scripts/lib/trial/timing.sh"
. "$root/scripts/lib/trial/memcheck.sh"
. "$root/scripts/lib/trial/instructions.sh"
. "$root/scripts/lib/noise/terms.sh"
. "$root/scripts/lib/search/options.sh"
. "$root/scripts/lib/search/tables.sh"
. "$root/scripts/lib/search/budget.sh"
. "$root/scripts/lib/search/progress.sh"
. "$root/scripts/lib/search/requests.sh"
. "$root/scripts/lib/search/sites.sh"
. "$root/scripts/lib/search/verify.sh"
. "$root/scripts/lib/search/last-plan.sh"
. "$root/scripts/lib/search/bias.sh"
. "$root/scripts/lib/search/forecast.sh"
. "$root/scripts/lib/report/handover.sh"
. "$root/scripts/lib/report/results.sh"
. "$root/scripts/lib/report/report.sh"
. "$root/scripts/lib/report/publish.sh"

# Trials for each worker between two decisions: fewer while there is no plan yet.
FIRST_BATCH=3
BATCH=12

# A plan is verified on the way if it promises this much more than the best so far, and so many
# trials have been made since the last, for each two workers, that verifying is the smaller part of the wait.
FIRST_GAIN=1.2
MILESTONE_GAIN=1.25
MILESTONE_RUNS=100

# With a budget, this much is verified however few the trials.
LEAP_GAIN=1.5

# Any gain that a clock can show is worth verifying when a budget may end the search.
BUDGET_GAIN=1.05
CLOSING_GAIN=1.03

# With fewer candidates left to screen, the final plan comes nearly as soon as a first would.
FEW_CANDIDATES=5

# So many of the largest are screened before the constants are sifted.
EARLY_CANDIDATES=10

# Tests bring a clock of their own, so that no verdict of theirs rests on the real one.
# shellcheck source=/dev/null
test -z "${PERFORATE_TEST_CLOCK-}" || . "$PERFORATE_TEST_CLOCK"

open_search () {
	started=$(now)
	enter_application
	open_workspace "$out"
	test -z "$scratch_disk" || move_sandboxes "$scratch_disk"
	copy_source
	copy_inputs
	key_store
	install_compilers
	test -z "$pool" || invite_workers
}

# list_inputs ROLE INPUTS MEASURED
list_inputs () {
	local input seconds=0

	for input in $2
	do
		test "$3" = no || seconds=$(plain_cpu_seconds "$input")
		tab_separated "$input" "$(input_name "$input")" "$1" "$seconds"
	done
}

# write_inputs MEASURED
write_inputs () {
	{
		columns_of inputs | tr ' ' '\t'
		list_inputs training "$training_inputs" "$1"
		list_inputs validation "$validation_inputs" "$1"
	} >"$state/inputs.tsv"
	mv "$state/inputs.tsv" "$tables"
}

begin_tables () {
	local table

	tables=$state/tables
	mkdir "$tables" "$state/draft"
	for table in trials counts checks faults plans losses timings memory biases options
	do
		create_table $table
	done
	write_inputs no
	: >"$state/began"
	noise=0 base_loss=0 round_seconds=0 clock=processor
	best_speedup='' best_expected=1 runs_since_verifying=0 shown_sites='' shown_steps=''
	remember_findings
}

# For whoever writes the results, if we are stopped.
remember_findings () {
	printf '%s\n' "noise=$noise base_loss=$base_loss round_seconds=$round_seconds clock=$clock" \
		"on=$(shell_quote "$on")" >"$state/findings.partial"
	mv "$state/findings.partial" "$state/findings"
}

study_program () {
	study_original
	choose_clock
	write_inputs yes
	verifying_seconds=$(calculate %.0f \
		"$(cat "$work/builds/plain.seconds") + 12 * $round_seconds + $(share_of_budget 8 10)")
	remember_findings
	warn_of_short_budget
	reserve_for_patch
	enter_alternative
	options_in_force >>"$tables/options.tsv"
	remember_findings
}

# decide STAGE [PARAMETER=VALUE...]: also sets $seats
decide () {
	count_seats
	run_stage "$@" bound="$bound" base="$base_loss" noise="$noise" margin="$margin" \
		classic="$classic" workers="$seats" kinds="$kinds"
}

# Ends the search if only the reserve is left of its budget, and it has a plan to hand over.
close_if_due () {
	test "$reserve" != 0 && test -n "$best_speedup" && is_shorter_than 1 || return 0
	echo yes >"$state/closed"
	choose_plan yes
	hand_over "$(query choice plan)"
	exit 0
}

# verify_first_plan LEAST_GAIN: if the screening has found one
verify_first_plan () {
	while test -z "$best_speedup"
	do
		decide first least="$1"
		has_rows requests || break
		serve_requests
	done
}

# screen_candidates early|first|all: the largest; until there is a first plan; or all.  With a
# budget, for at most half of it.  Sets $is_screened.
screen_candidates () {
	local goal="$1" began until=0 batch=$BATCH

	began=$(now)
	test "$goal" = all || batch=$FIRST_BATCH
	test -z "$budget" || until=$(($(seconds_left) / 2))
	while :
	do
		decide screen
		show_screened "$began"
		is_screened=yes
		has_rows requests || break
		is_screened=no
		test "$goal" != early || test "$(grep -c 'yes$' "$tables/screened.tsv")" -lt $EARLY_CANDIDATES || break
		serve_requests $((batch * seats))
		if test "$goal" != all &&
			{ test -n "$budget" || test "$(grep -c 'no$' "$tables/screened.tsv")" -ge $FEW_CANDIDATES; }
		then
			verify_first_plan $FIRST_GAIN
			test -z "$best_speedup" || test "$goal" = early || break
		fi
		! is_shorter_than "$until" || break
	done
}

# verify_proposal LEAST_GAIN: over the best so far
verify_proposal () {
	local proposal plan expected

	proposal=$(query milestone 'expected plan')
	expected=${proposal%%"$tab"*} plan=${proposal#*"$tab"}
	holds "$expected >= $1 * $best_expected" && test -z "$(query plans plan plan="$plan")" || return 0
	verify_plan "$plan" verify "$expected"
}

combine_singles () {
	while :
	do
		decide combine
		show_steps
		has_rows requests || break
		cp "$tables/requests.tsv" "$state/requests"
		if is_shorter_than $((2 * verifying_seconds))
		then
			verify_proposal $CLOSING_GAIN
		elif test "$runs_since_verifying" -ge $((MILESTONE_RUNS * ((seats + 1) / 2)))
		then
			verify_proposal $MILESTONE_GAIN
		elif test -n "$budget"
		then
			verify_proposal $LEAP_GAIN
		fi
		mv "$state/requests" "$tables/requests.tsv"
		serve_requests
	done
}

# A plan that fails may show a fault of one loop, or that more need checking; then all is decided anew.
settle_plan () {
	while :
	do
		combine_singles
		! is_shorter_than $((5 * verifying_seconds)) || verify_proposal $CLOSING_GAIN
		run_stage front bound="$bound" cut=no
		has_rows requests || break
		serve_requests
	done
}

# For when the time may not last until the next chance.
verify_what_is_screened () {
	combine_singles
	verify_proposal $CLOSING_GAIN
}

is_time_short () {
	is_shorter_than $((6 * verifying_seconds))
}

# From the largest candidates, or else from the constants and the rest.
find_first_plan () {
	screen_candidates early
	test -z "$budget" || verify_first_plan $BUDGET_GAIN

	# Sifting and the rest of the screening could leave no time to combine the largest gains.
	test -z "$budget" || test -z "$best_speedup" || verify_what_is_screened
	sift_constants
	test -n "$best_speedup" || screen_candidates first
	test -z "$budget" || verify_first_plan $BUDGET_GAIN
}

has_screened_all () {
	test "$is_screened/$is_weighed/$is_sifted" = yes/yes/yes
}

# Only a budget makes for a second turn: each part then gets a share of the time that is left.
finish_screening () {
	until has_screened_all
	do
		test "$is_screened/$is_sifted" != yes/no || sift_constants
		if test "$is_weighed" = no && { test "$is_screened" = yes || ! is_time_short; }
		then
			weigh_candidates
		fi
		screen_candidates all
		has_screened_all || verify_what_is_screened
	done
}

find_plan () {
	local is_screened=no is_sifted=no plan

	study_program
	test -z "$on" || measure_alternatives
	verify_last_plan
	prepare_screening
	if test "$classic" = yes
	then
		is_sifted=yes
	else
		find_first_plan
	fi
	finish_screening
	review_judging
	settle_plan
	measure_alternatives
	plan=$(query choice plan)
	test "$plan" = none || study_bias "$(knobs_of "$plan")"
	test "$plan" = none || forecast_noise "$plan"
	hand_over "$plan"
}

# whole_search [DIRECTORY]: the results go there, or else to $out.  Sets $ending.
whole_search () {
	open_search
	published=${1:-$out}
	begin_tables
	within_budget find_plan

	# shellcheck source=/dev/null
	. "$state/findings"
	test "$on" != best || has_alternative best || on=''
	run_as "$on"
	write_results "$ending"
	test "$(query choice validation_chose)" = yes || keep_last_plan "$(query choice plan)"
	"$tool" remove "$sandboxes"
}
