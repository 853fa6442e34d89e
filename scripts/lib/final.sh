# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034,SC2154 # the files here share variables
#
# The plan is the best point of the front.  Its figures come from a build from scratch
# and from fresh runs, so that having been chosen does not flatter them.

# The first was expected to be the fastest, and yields only to one that clearly is.
best_plan () {
	print_rows 'row training_times' "$(verified_plans)" | awk '
		NR == 2 || (NR > 2 && $3 > high) {
			best = $1
			high = $4 + 0
		}
		END { print best }'
}

input_row () {
	printf 'input/%05d\n' "$1"
}

# The checks take ROW KNOBS, and give the row a verdict if it fails.

check_final_build () {
	check_inputs "$1" final "$2"
}

memcheck_input () {
	check_memory "$knobs" "$1" full >/dev/null
}

check_final_memory () {
	local knobs="$2" input

	test "$memcheck" = yes && has_time || return 0
	say "checking the plan's use of memory on every input"
	# shellcheck disable=SC2086 # a list of numbers
	in_parallel memcheck_input $all_inputs
	for input in $all_inputs
	do
		note_memory_check "$1" "$knobs" "$input"
	done
}

check_final_time () {
	local effort="$FINAL_EFFORT" pairs verdict reason low wall_low input

	say "timing the plan in fresh runs"
	test -z "$budget" || test "$(seconds_left)" -gt 120 || effort=$HURRIED_EFFORT
	pairs=$(record_of measure_pairs "$all_inputs" final "$2" wall "$effort")
	read -r verdict reason <"$pairs"
	if test "$verdict" != pair
	then
		set_fields "$1" verdict="$verdict" reason="$reason"
		return
	fi
	remark_on_load "$pairs"
	unpack "$(speedup_of "$pairs" "$clock")" _ low _
	unpack "$(speedup_of "$pairs" wall)" _ wall_low _
	if holds "$low <= 1 || $wall_low <= 1"
	then
		set_fields "$1" verdict=no-gain reason="not measurably faster in fresh runs"
		return
	fi

	note_speedup plan "$pairs"
	test -n "$on" || note_speedup "$1" "$pairs"
	test -z "$validation_inputs" || note_speedup validation "$pairs" "$validation_inputs"
	for input in $all_inputs
	do
		note_speedup "$(input_row "$input")" "$pairs" "$input"
		set_fields "$(input_row "$input")" pairs="$(grep -c "^pair $input " "$pairs")"
	done
}

# list_inputs ROLE INPUTS: their rows, as they are under an empty plan
list_inputs () {
	local input

	for input in $2
	do
		set_fields "$(input_row "$input")" input="$(input_name "$input")" role="$1" \
			qos=0 speedup=1 speedup_low=1 speedup_high=1 pairs=0
	done
}

# note_worst_items KNOBS
note_worst_items () {
	local input worst

	for input in $all_inputs
	do
		worst=$(recall measure_trial "$input" final "$1")
		worst=$(detail_of "$worst" worst)
		test -z "$worst" ||
			set_fields "$(input_row "$input")" worst_qos="${worst%% *}" worst_item="${worst#* }"
	done
}

# adopt ROW: of the front
adopt () {
	local input

	set_fields "$1" chosen=yes
	set_fields plan members="$(field "$1" members)" qos="$(field "$1" qos)" front="$1"
	for input in $all_inputs
	do
		set_fields "$(input_row "$input")" qos="$(field "$1" "qos_$input")"
	done
}

# The steps that led to a point of the front get its measured figures, or its failure.
annotate_steps () {
	local row step speedup low high

	for row in $(rows_of front)
	do
		test "$(field "$row" kind)" != alternative || continue
		step=$(field "$(field "$row" point)" step)
		test "$step" != - || continue
		step=$(printf 'step/%05d' "$step")
		if ! all_ok "$row"
		then
			set_fields "$step" verdict="$(field "$row" verdict)" reason="$(field "$row" reason)"
		elif test -z "$on"
		then
			unpack "$(field "$row" training_times)" speedup low high
			set_fields "$step" cumulative_speedup="$speedup" cumulative_low="$low" \
				cumulative_high="$high" cumulative_basis=measured
		fi
	done
}

# give_up_from ROW: the plans after it promise even less, and each try is a chance to be lucky
give_up_from () {
	local row

	for row in $(verified_plans)
	do
		set_fields "$row" kind=failed verdict=no-gain reason="$(field "$1" reason)"
	done
}

# Fills the row "plan" and the table "input".
settle_plan () {
	local row knobs check

	list_inputs training "$training_inputs"
	list_inputs validation "$validation_inputs"
	set_fields plan members= qos=0 speedup=1 speedup_low=1 speedup_high=1
	note_origin plan "$(record_of measure_baseline 1 plain)"
	test -z "$on" || adopt "$(print_table front 'row alternative' | awk -v on="$on" '
		$2 "" == on { print $1; exit }')"
	while row=$(best_plan) && test -n "$row"
	do
		knobs=$(knobs_at "$row")
		for check in check_final_build check_final_memory check_final_time
		do
			"$check" "$row" "$knobs"
			all_ok "$row" || break
		done
		if all_ok "$row"
		then
			adopt "$row"
			note_worst_items "$knobs"
			break
		fi
		back_off "$row"
		test "$(field "$row" verdict)" != no-gain || give_up_from "$row"
	done
	annotate_steps
	holds "$(field plan speedup_high) <= 1.1 * $(field plan speedup)" ||
		remark "The times vary so much that the speedup is uncertain; is the machine busy?"
}
