# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034,SC2154 # the files here share variables
#
# The front of loss against speedup: the table "front", with a row for each point that
# passed every check in a real build, and for each of the program's own alternatives.
# Its figures are for all the inputs, and against the original command.

MAX_FRONT_POINTS=5

# The next point along the front has at most this much of the loss, and is this much slower.
FRONT_LOSS_STEP=0.85
MIN_FRONT_SPACING=1.05

# A loss of this many times the bound is one loop gone wrong, and not too many small errors.
GROSS_FAILURE=2

# Points off the front that are tried when none on it holds.
MAX_LAST_RESORTS=8

# check_inputs ROW KIND KNOBS: gives the row its worst loss, or the verdict that it fails by
check_inputs () {
	local input result verdict loss reason worst=0

	try_in_parallel "$2" "$3" "$all_inputs" "$bound" >/dev/null
	for input in $all_inputs
	do
		result=$(judge_plan "$2" "$3" "$input")
		unpack "$result" verdict loss _ _ reason
		set_fields "$1" "qos_$input=$loss"
		if test "$loss" = -
		then
			set_fields "$1" verdict="$verdict" qos=- reason="$reason" failed_on="$input"
			return
		fi
		holds "$loss > $worst" || test "$verdict/$(field "$1" verdict)" = over-bound/ok || continue
		holds "$loss <= $worst" || worst=$loss
		test "$reason" != - || reason="a loss of $loss$(on_input "$input")"
		test "$verdict" = ok || set_fields "$1" verdict="$verdict" reason="$reason" failed_on="$input"
	done
	set_fields "$1" qos="$worst"
}

# note_speedup ROW PAIRS_FILE [INPUTS]
note_speedup () {
	local figures speedup low high

	figures=$(speedup_of "$2" wall "${3-}")
	unpack "$figures" speedup low high
	set_fields "$1" speedup="$speedup" speedup_low="$low" speedup_high="$high"
	note_origin "$1" "$2"
}

# time_against_original ROW KIND KNOBS
time_against_original () {
	local pairs verdict reason

	pairs=$(record_of measure_pairs "$all_inputs" "$2" "$3" wall "$FRONT_EFFORT" original)
	read -r verdict reason <"$pairs"
	if test "$verdict" = pair
	then
		note_speedup "$1" "$pairs"
		set_fields "$1" training_times="$(speedup_of "$pairs" wall "$training_inputs")"
	else
		set_fields "$1" verdict="$verdict" reason="$reason"
	fi
}

# new_front_row FIELD...: prints the row
new_front_row () {
	local row

	row=$(printf 'front/%05d' $(($(rows_of front | wc -l) + 1)))
	set_fields "$row" verdict=ok "$@"
	echo "$row"
}

# measure_alternatives: each on the plain build, judged against the original's output
measure_alternatives () {
	local app_run variant name row

	for name in $(alternative_names)
	do
		test "$name" = "$on" || has_time || continue
		run_as "$name"
		row=$(new_front_row kind=alternative alternative="$name" members= loops=0)
		check_inputs "$row" plain ''
		! has_loss "$row" || time_against_original "$row" plain ''
		say "[alternative] $name: $(describe_row "$row" | cut -d ' ' -f 2-)"
	done
}

# training_loss_of ROW
training_loss_of () {
	local number

	for number in $training_inputs
	do
		field "$1" "qos_$number"
	done | sort -g | tail -n 1
}

# The fastest within the bound, as far as the training inputs tell.
best_alternative () {
	local row

	for row in $(rows_of front)
	do
		test "$(field "$row" training_times)" != - || continue
		holds "$(training_loss_of "$row") > $bound" ||
			echo "$(field "$row" alternative) $(field "$row" training_times)"
	done | sort -s -k 2,2gr | awk 'NR == 1 && $3 > 1 { print $1 }'
}

# Puts the alternative that --on names in force, and sets $base_loss to what it loses.
enter_alternative () {
	local result verdict reason

	base_loss=0
	if test "$on" = best && ! has_alternative best
	then
		on=$(best_alternative)
		test -n "$on" || remark "No alternative is within the bound and faster," \
			"so the search is on the original command."
	fi
	test -n "$on" || return 0
	run_as "$on"
	result=$(try_knobs plain '' "$training_inputs" "$bound")
	unpack "$result" verdict base_loss _ _ reason
	test "$verdict/$reason" != over-bound/- || reason="a loss of $base_loss"
	test "$verdict" = ok || die "the alternative '$on' fails by itself: $verdict, $reason"
}

# verify_point POINT: gives it a row of the front if it holds
verify_point () {
	local knobs row input

	say "checking a plan with a loss of $(calculate %.4g "$(field "$1" qos)") on every input"
	knobs=$(knobs_at "$1")
	row=$(new_front_row kind=perforation alternative="$on" point="$1" \
		members="$(field "$1" members)" loops="$(printf '%s\n' "$knobs" | wc -l)")
	check_inputs "$row" apply "$knobs"
	if all_ok "$row"
	then
		unpack "$training_inputs" input _
		note_memory_check "$row" "$knobs" "$input"
	fi
	! all_ok "$row" || time_against_original "$row" apply "$knobs"
	set_fields "$1" verified="$(field "$row" verdict)" row_of_front="$row"
	all_ok "$row" || back_off "$row"
}

verified_plans () {
	print_table front 'row kind verdict' | awk '$2 == "perforation" && $3 == "ok" { print $1 }'
}

# Prints nothing for a plan that is validated.
why_unvalidated () {
	if test -z "$validation_inputs"
	then
		echo "it was tested only on the inputs that chose it"
	elif test -f "$state/validation-chose"
	then
		echo "the validation inputs turned a faster plan down, and so took part in the choice"
	fi
}

# back_off ROW: it has failed a check, and leaves the front
back_off () {
	local step what

	step=$(field "$(field "$1" point)" step)
	what="step $step"
	test "$step" != - || what="a plan of $(count_of "$(field "$1" loops)" loop)"
	set_fields "$1" kind=failed
	test -z "$(verified_plans | awk -v row="$1" '$1 < row')" || return 0
	remark "Backed off from $what, which failed the final check" \
		"($(field "$1" verdict): $(field "$1" reason))."
	case "$validation_inputs " in
	*" $(field "$1" failed_on) "*) : >"$state/validation-chose" ;;
	esac
}

# The plan's loops at their other rates make the far end of the front.
keep_single_points () {
	local member single point

	for member in $(field "$current" members)
	do
		for single in $(singles_of "${member%-*}")
		do
			all_ok "$single" || continue
			point=$(name_point "$single")
			judge_point "$point"
			set_fields "$point" kept=yes
		done
	done
}

# best_point MOST_LOSS MOST_SPEEDUP: of those not yet verified
best_point () {
	local point

	for point in $(print_table point 'row kept verdict verified qos expected' |
		awk -v loss="$1" -v speedup="$2" -v least="$MIN_STEP_GAIN" '
			$2 $3 $4 == "yesok-" && $5 <= loss + 0 && $6 <= speedup + 0 && $6 >= least + 0' |
		sort -k 6,6gr -k 5,5g -k 1,1 | cut -f 1)
	do
		all_ok "$(field "$point" members)" || continue
		echo "$point"
		return
	done
}

# next_point POINT SPACING: along the front
next_point () {
	holds "$(field "$1" qos) == 0" ||
		best_point "$(calculate %.9g "$(field "$1" qos) * $FRONT_LOSS_STEP")" \
			"$(calculate %.9g "$(field "$1" expected) / $2")"
}

# fallback_from POINT: it has failed.  Where training gave no hint of that, its losses say
# little of which plan is safer, so any that is somewhat slower may be.
fallback_from () {
	local loss

	loss=$(field "$(field "$1" row_of_front)" qos)
	if test "$loss" != - && holds "$loss < $GROSS_FAILURE * $bound"
	then
		next_point "$1" 1
	else
		best_point "$(field "$1" qos)" "$(calculate %.9g "$(field "$1" expected) / $MIN_FRONT_SPACING")"
	fi
}

# With no plan yet, the time that was kept for closing is there to be used.
has_time_for_point () {
	if test -n "$(verified_plans)"
	then
		has_time
	else
		test -z "$budget" || test "$(seconds_left)" -gt 0
	fi
}

# Down from the best point.  The validation inputs only ever say no.
verify_front () {
	local point="$current" spacing resort

	test -n "$(field "$point" members)" || return 0
	keep_single_points
	spacing=$(calculate %.6f "$(field "$point" expected) ^ (1 / $MAX_FRONT_POINTS)")
	holds "$spacing > $MIN_FRONT_SPACING" || spacing=$MIN_FRONT_SPACING
	while :
	do
		verify_point "$point"
		if test -n "$(verified_plans)"
		then
			point=$(next_point "$point" "$spacing")
		else
			point=$(fallback_from "$point")
		fi
		if test -z "$point" || test "$(verified_plans | wc -l)" = $MAX_FRONT_POINTS
		then
			break
		fi
		has_time_for_point || break
	done

	for resort in $(seq $MAX_LAST_RESORTS)
	do
		point=$(best_point "$bound" "$(field "$current" expected)")
		test -n "$point" && test -z "$(verified_plans)" && has_time_for_point || return 0
		verify_point "$point"
	done
}
