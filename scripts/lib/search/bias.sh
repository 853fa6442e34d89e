# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034,SC2154 # the files here share variables
#
# Bias: whether the plan's errors lean one way, so that a constant factor would mend them.

# measure_output INPUT KIND KNOBS: its numbers
measure_output () {
	local limits fault scratch

	limits=$(limits_for "$2" "$1")
	need_build "$2" "$3"
	run_program "$2" "$1" "$limits" >/dev/null
	fault=$(read_output "$2" "$1")
	echo "#"
	test -z "$fault" || return 0
	scratch=$(sandbox_of "$2")/scratch
	test -n "$app_extract" || ln -f "$scratch/stdout" "$scratch/numbers"
	"$tool" numbers "$scratch/numbers"
}

# note_bias FACTOR: gives each input its bias, and its loss once corrected by that factor
note_bias () {
	local input reference output figures

	for input in $all_inputs
	do
		reference=$(as_original record_of measure_output "$input" plain '')
		output=$(record_of measure_output "$input" final "$(knobs_at plan)")
		# shellcheck disable=SC2086 # one argument for each weight and direction
		figures=$("$tool" bias "$1" "$reference" "$output" $app_weights $app_better \
			2>/dev/null) || figures='- -'
		set_fields "$(input_row "$input")" bias="${figures% *}" corrected_qos="${figures#* }"
	done
}

# One factor can mend only one quantity.
has_one_quantity () {
	test "$app_metric" = distortion || {
		test "$app_metric" = quantities && test "$(grep -c -e ^judged -e '^left out' "$state/judging")" = 1 &&
			judging_rows judged | grep -Eqx "(stdout|the extractor's output): [^;]*"
	}
}

# Gives the plan its "bias" and the "factor" that undoes it, from the training inputs alone.
study_bias () {
	local bias

	has_one_quantity && test -n "$(field plan members)" || return 0
	note_bias 1
	bias=$(print_table input 'role bias' | awk '
		$1 == "training" && $2 != "-" { sum += $2; count++ }
		END { printf "%.9g\n", count ? sum / count : 0 }')
	holds "$bias < 1" || return 0
	set_fields plan bias="$bias" factor="$(calculate %.9g "1 / (1 - ($bias))")"
	note_bias "$(field plan factor)"
}
