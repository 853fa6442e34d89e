# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034,SC2154 # the files here share variables
#
# Predicted noise in the search: it spares trials that cannot meet the bound, and the report
# gives it for the loops of the plan.  $state/forecasts is the tool's table for the candidates.

# A trial is spared if even the kindest response to its noise loses this many times the bound.
HOPELESS_LOSS=1.5

# measure_forecasts INPUTS LOOPS
measure_forecasts () {
	collect_terms "$2" "$1" "$state/terms"
	printf '%s\n' "$2" | "$tool" analyse \
		"$(settings_for "$STRATEGIES" "$LOWER_RATE 1/2 $HIGHER_RATES" '' ,extrapolate)" "$state/terms"
	"$tool" remove "$state/terms"
}

keep_forecasts () {
	recall measure_forecasts "$training_inputs" "$1" >"$state/forecasts.partial"
	mv "$state/forecasts.partial" "$state/forecasts"
}

# The search can do without them, so a record build that fails does not end it.
foresee_candidates () {
	local loops status

	loops=$(print_table loop 'loop pattern cost refusal' | awk -F "$tab" -v least="$MIN_SHARE" '
		$2 ~ /^(sum|mean|sum-division)$/ && $3 >= least + 0 && $4 == "-" { print $1 }' | sort)
	test -n "$loops" && test "$predicts" = yes && has_time || return 0
	apart keep_forecasts "$loops"
	test "$status" = 0 || remark "The loops' terms could not be recorded, so nothing was predicted."
}

# forecasts_of ROW 'COLUMN...': for its loop, after the strategy, the rate and the extrapolation
forecasts_of () {
	test -f "$state/forecasts" || return 0
	select_columns "loop strategy rate extrapolate $2" <"$state/forecasts" |
		LOOP=$(field "$1" loop) awk -F "$tab" '$1 == ENVIRON["LOOP"]' | cut -f 2-
}

# least_loss_of LOOP STRATEGY RATE EXTRAPOLATE: by its noise and the loop's earlier trials, if any
least_loss_of () {
	test -f "$state/forecasts" || return 0
	{
		forecasts_of "loop/$1" 'relative stores'
		print_rows 'strategy rate extrapolate qos' "$(singles_of "single/$1")"
	} | run_awk foresee strategy="$2" rate="$3" extrapolate="$4" base="$base_loss"
}

# prune_single LOOP STRATEGY RATE EXTRAPOLATE: makes the row, if that is all it deserves
prune_single () {
	local loss row

	loss=$(least_loss_of "$@")
	test -n "$loss" && holds "$loss > $HOPELESS_LOSS * $bound + $noise" || return 0
	row=$(new_single "$@")
	set_fields "$row" verdict=pruned least_qos="$loss"
}

is_pruned () {
	test -f "$state/$1" && test "$(field "$1" verdict)" = pruned
}

# shelve_pruned LOOP: they were never trials
shelve_pruned () {
	local row

	for row in $(singles_of "single/$1")
	do
		! is_pruned "$row" || mv "$state/$row" "$state/pruned/"
	done
}

# explain_noise SINGLE
explain_noise () {
	forecasts_of "$1" 'pattern whole_bound whole_original bound_kind assumption' | awk -F "$tab" \
		-v setting="$(field "$1" strategy) $(field "$1" rate) $(field "$1" extrapolate)" '
		$1 " " $2 " " $3 == setting && $5 != "-" {
			printf "    Its %s, about %.4g, is off by at most %.4g in 99%% of executions (%s),\n",
				$4, $6, $5, $7 == "simulated" ? $7 : toupper(substr($7, 1, 1)) substr($7, 2)
			printf "    if %s.\n", $8
		}'
}

explain_pruned () {
	test -n "$(rows_of pruned)" || return 0
	heading "Trials that predicted noise ruled out, with the least loss that it foresaw"
	show_rows 'function position setting least_qos' "$(rows_of pruned)"
}
