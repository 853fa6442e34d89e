# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034,SC2154 # the files here share variables
#
# The plan is the last step that holds on every input, those it was never tuned
# on included.  Its figures come from a build from scratch and from fresh runs,
# so that having been chosen does not flatter them.

# The checks take STEP KNOBS, and give the step a verdict if it fails.

# check_inputs STEP KIND KNOBS INPUTS
check_inputs () {
	local input result verdict loss least estimate reason

	for input in $4
	do
		result=$(try_knobs "$2" "$3" "$input" "$bound")
		unpack "$result" verdict loss least estimate reason
		set_fields "input/$(printf %05d "$input")" qos="$loss"
		test "$verdict" != ok || continue
		test "$verdict" != over-bound || reason="a loss of $loss$(on_input "$input")"
		set_fields "$1" verdict="$verdict" reason="$reason"
		return
	done
}

check_validation_inputs () {
	check_inputs "$1" apply "$2" "$validation_inputs"
}

check_final_build () {
	check_inputs "$1" final "$2" "$training_inputs $validation_inputs"
}

# note_times ROW PAIRS_FILE [INPUT]
note_times () {
	local figures speedup low high

	figures=$(speedup_of "$2" wall "${3-}")
	unpack "$figures" speedup low high
	set_fields "$1" speedup="$speedup" speedup_low="$low" speedup_high="$high" \
		pairs="$(grep -c "^pair ${3:+$3 }" "$2")"
}

check_final_time () {
	local inputs="$training_inputs $validation_inputs" pairs verdict reason speedup low high input

	say "timing the plan in fresh runs"
	pairs=$(record_of measure_pairs "$inputs" final "$2" wall "$FINAL_EFFORT")
	read -r verdict reason <"$pairs"
	if test "$verdict" != pair
	then
		set_fields "$1" verdict="$verdict" reason="$reason"
		return
	fi
	unpack "$(speedup_of "$pairs" "$clock")" speedup low high
	if holds "$low <= 1"
	then
		set_fields "$1" verdict=no-gain reason="not measurably faster in fresh runs"
		return
	fi
	note_times plan "$pairs"
	for input in $inputs
	do
		note_times "input/$(printf %05d "$input")" "$pairs" "$input"
	done
}

# list_inputs ROLE INPUTS: their rows, as they are under an empty plan
list_inputs () {
	local input

	for input in $2
	do
		set_fields "input/$(printf %05d "$input")" input="$(input_name "$input")" role="$1" \
			qos=0 speedup=1 speedup_low=1 speedup_high=1 pairs=0
	done
}

# Fills the row "plan" and the table "input".
settle_plan () {
	local step knobs check

	mkdir "$state/input"
	while step=$(last_step) && test "$step" != original
	do
		say "checking the plan of step $(field "$step" step) on every input"
		knobs=$(knobs_of "$(field "$step" members)")
		list_inputs training "$training_inputs"
		list_inputs validation "$validation_inputs"
		for check in check_validation_inputs check_final_build check_final_time
		do
			"$check" "$step" "$knobs"
			test "$(field "$step" verdict)" = ok || break
		done
		test "$(field "$step" verdict)" != ok || break
		remark "Backed off from step $(field "$step" step), which failed the final check" \
			"($(field "$step" verdict): $(field "$step" reason))."
	done

	set_fields plan members="$(field "$step" members)"
	if test "$step" = original
	then
		list_inputs training "$training_inputs"
		list_inputs validation "$validation_inputs"
		set_fields plan speedup=1 speedup_low=1 speedup_high=1
	elif holds "$(field plan speedup_high) > 1.1 * $(field plan speedup)"
	then
		remark "The times vary so much that the speedup is uncertain; is the machine busy?"
	fi
	set_fields plan qos="$(print_table input qos | sed 1d | sort -g | tail -n 1)"
}
