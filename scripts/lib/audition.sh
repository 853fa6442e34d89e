# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034,SC2154 # the files here share variables
#
# A loop's later trials begin on the input where its first lost most.  The other inputs can
# only add to a loss, so they are spared a trial that is over the bound there, or that an
# earlier one of the loop outdoes.  Until the results are written, that is its verdict.

# try_on_each KNOBS: for each training input, its number and then what try_knobs prints
try_on_each () {
	local input result

	for input in $training_inputs
	do
		result=$(try_knobs switch "$1" "$input" "$bound")
		printf '%s\n' "$input $result"
	done
}

# choose_audition LOOP: once its first trial has a loss
choose_audition () {
	local first="single/$1-0-0" results input count

	results=$(try_on_each "$(knobs_of "$first")")
	unpack "$(printf '%s\n' "$results" | sort -s -k 3,3gr -k 5,5gr)" input _ _ _ count _
	set_fields "$first" audition_input="$input" audition_count="$count"
}

# rival_of ROW: an earlier single that outdoes it, if there is one
rival_of () {
	print_rows 'row verdict strategy qos audition_count weight' "$(singles_of "${1%%-*}")" |
		run_awk rival row="$1" least="$min_saving" negligible="$negligible_loss"
}

# audition_single LOOP STRATEGY RATE EXTRAPOLATE
audition_single () {
	local input row count rival

	prune_single "$@"
	! is_pruned "$(single_row "$@")" || return 0
	input=$(field "single/$1-0-0" audition_input)
	if test "$input" = -
	then
		screen_single "$@"
		return
	fi
	row=$(new_single "$@")
	judge_single "$row" "$input"
	count=$(field "$row" count)
	set_fields "$row" audition_count="$count"
	test " $input" = "$training_inputs" ||
		set_fields "$row" second_qos=- only_input="$(input_name "$input")"
	has_loss "$row" && test "$(field "$row" verdict)" != over-bound || return 0

	rival=$(rival_of "$row")
	if test -n "$rival"
	then
		set_fields "$row" own_verdict="$(field "$row" verdict)" verdict=outdone rival="$rival"
	elif test " $input" != "$training_inputs"
	then
		screen_single "$@"
		set_fields "$row" audition_count="$count"
	fi
}

is_outdone () {
	test "$(field "$1" verdict)" = outdone
}

# One that looked well shares the fate of its rival, which went on to the real checks.
settle_outdone () {
	local row rival

	for row in $(print_table single 'row verdict' | awk '$2 == "outdone" { print $1 }')
	do
		rival=$(field "$row" rival)
		set_fields "$row" verdict="$(field "$row" own_verdict)"
		! all_ok "$row" || set_fields "$row" verdict="$(field "$rival" verdict)" \
			reason="no better than $(field "$rival" setting)"
	done
}
