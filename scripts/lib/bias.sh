# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034,SC2154 # the files here share variables
#
# Bias: whether the plan's errors lean one way, so that a constant factor would mend them.

# measure_output INPUT KNOBS: the numbers of the final build
measure_output () {
	local limits fault

	limits=$(limits_for final "$1")
	need_build final "$2"
	run_program final "$1" "$limits" >/dev/null
	fault=$(extract_numbers final "$1")
	echo "#"
	test -n "$fault" || "$tool" numbers "$(sandbox_of final)/scratch/numbers"
}

# note_bias FACTOR: gives each input its bias, and its loss once corrected by that factor
note_bias () {
	local input reference output figures

	for input in $all_inputs
	do
		reference=$(reference_of "$input")
		output=$(record_of measure_output "$input" "$(knobs_at plan)")
		# shellcheck disable=SC2086 # one argument for each weight and direction
		figures=$("$tool" bias "$1" "$reference" "$output" $app_weights $app_better \
			2>/dev/null) || figures='- -'
		set_fields "$(input_row "$input")" bias="${figures% *}" corrected_qos="${figures#* }"
	done
}

# Gives the plan its "bias" and the "factor" that undoes it, from the training inputs alone.
study_bias () {
	local bias

	test "$app_metric" = distortion && test -n "$(field plan members)" || return 0
	note_bias 1
	bias=$(print_table input 'role bias' | awk '
		$1 == "training" && $2 != "-" { sum += $2; count++ }
		END { printf "%.9g\n", count ? sum / count : 0 }')
	holds "$bias < 1" || return 0
	set_fields plan bias="$bias" factor="$(calculate %.9g "1 / (1 - ($bias))")"
	note_bias "$(field plan factor)"
}
