# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034,SC2154 source-path=SCRIPTDIR/../../..
#
# A whole search, and the parts of one that other nodes can do beforehand.

. "$root/scripts/lib/search/options.sh"
. "$root/scripts/lib/app.sh"
. "$root/scripts/lib/trial/copies.sh"
. "$root/scripts/lib/trial/build.sh"
. "$root/scripts/lib/trial/sandbox.sh"
. "$root/scripts/lib/trial/workspace.sh"
. "$root/scripts/lib/trial/store.sh"
. "$root/scripts/lib/progress.sh"
. "$root/scripts/lib/rows.sh"
. "$root/scripts/lib/search/budget.sh"
. "$root/scripts/lib/trial/trial.sh"
. "$root/scripts/lib/trial/original.sh"
. "$root/scripts/lib/trial/timing.sh"
. "$root/scripts/lib/trial/memcheck.sh"
. "$root/scripts/lib/trial/instructions.sh"
. "$root/scripts/lib/single.sh"
. "$root/scripts/lib/audition.sh"
. "$root/scripts/lib/noise/terms.sh"
. "$root/scripts/lib/foresee.sh"
. "$root/scripts/lib/confirm.sh"
. "$root/scripts/lib/points.sh"
. "$root/scripts/lib/greedy.sh"
. "$root/scripts/lib/improve.sh"
. "$root/scripts/lib/classic.sh"
. "$root/scripts/lib/front.sh"
. "$root/scripts/lib/final.sh"
. "$root/scripts/lib/search/bias.sh"
. "$root/scripts/lib/report/results.sh"
. "$root/scripts/lib/report/report.sh"

# Tests bring a clock of their own, so that no verdict of theirs rests on the real one.
# shellcheck source=/dev/null
test -z "${PERFORATE_TEST_CLOCK-}" || . "$PERFORATE_TEST_CLOCK"

open_search () {
	started=$(date +%s)
	enter_application
	open_workspace "$out"
	test -z "$scratch_disk" || move_sandboxes "$scratch_disk"
	copy_source
	copy_inputs
	key_store
	install_compilers
}

begin_search () {
	local table

	for table in loop single pruned front input
	do
		mkdir "$state/$table"
	done
	study_original
	reserve_closing_time
	choose_clock
	negligible_loss=$(calculate %.9g "$bound * $NEGLIGIBLE_LOSS + $noise + 1e-12")
}

find_candidates () {
	has_time || return 0
	if test "$classic" = yes
	then
		list_loops no
	else
		list_loops yes
		foresee_candidates
	fi
}

screen_candidates () {
	spend_share 0.5
	if test "$classic" = yes
	then
		screen_loops $MIN_SHARE
	else
		screen_loops $MIN_SHARE try_others
	fi
	spend_share 1
}

# whole_search [DIRECTORY]: the results go there, or else to $out
whole_search () {
	open_search
	published=${1:-$out}
	begin_search
	measure_alternatives
	enter_alternative
	find_candidates
	screen_candidates
	review_judging
	if test "$classic" = yes
	then
		combine_classically
	else
		combine_singles
	fi
	begin_closing
	verify_front
	settle_plan
	study_bias
	write_results
	"$tool" remove "$sandboxes"
}

# As far as screening.  This times nothing, unless the best alternative has to be found.
approach_screening () {
	begin_search
	test "$on" != best || measure_alternatives
	enter_alternative
	find_candidates
}

# Leaves the builds and records that guests need, and then the file that invites them.
prepare_search () {
	local budget=''

	open_search
	approach_screening
	prepare_screening
	"$tool" remove "$sandboxes"

	# Unconfined, they might all write to one file.
	test "$barrier" = none ||
		replace_file "$work/prepared" "${trials##*/}" "$training_inputs" "$validation_inputs" \
			"$(digest_method)"
}

# screen_portion NUMBER COUNT: of the candidates, as a guest
screen_portion () {
	local portion="$1~$2" program commands=''

	started=$(date +%s)
	enter_application
	visit_workspace "$out"
	test -z "$scratch_disk" || move_sandboxes "$scratch_disk"
	test ! -s "$work/prepared" || {
		read -r program
		IFS= read -r training_inputs
		IFS= read -r validation_inputs
		read -r commands
	} <"$work/prepared"
	if test "$commands" = "$(digest_method)"
	then
		choose_barrier
		all_inputs=$training_inputs$validation_inputs
		enter_store "$program"
		approach_screening
		screen_candidates
	else
		say "$app_name is not prepared for screening here, so its search will do that"
	fi
	"$tool" remove "$state"
}
