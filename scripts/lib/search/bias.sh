# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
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

# bias_on INPUT KNOBS FACTOR: prints its bias, and its loss once corrected by that factor
bias_on () {
	local reference output

	if test "$app_metric" = distortion
	then
		reference=$(reference_of "$1")
	else
		reference=$(as_original record_of measure_output "$1" plain '')
	fi
	output=$(record_of measure_output "$1" final "$2")
	# shellcheck disable=SC2086 # one argument for each weight and direction
	"$tool" bias "$3" "$reference" "$output" $app_weights $app_better 2>/dev/null || echo '- -'
}

# One factor can mend only one quantity.
has_one_quantity () {
	test "$app_metric" = distortion || {
		test "$app_metric" = quantities && test "$(grep -c -e ^judged -e '^left out' "$state/judging")" = 1 &&
			judging_rows judged | grep -Eqx "(stdout|the extractor's output): [^;]*"
	}
}

prepare_bias () {
	bias_on "$1" "$biased_knobs" 1 >/dev/null
}

# study_bias KNOBS: the factor is fitted on the training inputs alone, and has the row "factor"
study_bias () {
	local biased_knobs="$1" input figures biases='' bias factor

	has_one_quantity || return 0
	# shellcheck disable=SC2086 # a list of numbers
	spread prepare_bias $all_inputs
	for input in $training_inputs
	do
		figures=$(bias_on "$input" "$1" 1)
		biases="$biases${figures% *}$newline"
	done
	bias=$(printf %s "$biases" | awk '$1 != "-" { sum += $1; count++ }
		END { printf "%.9g\n", count ? sum / count : 0 }')
	holds "$bias < 1" || return 0
	factor=$(calculate %.9g "1 / (1 - ($bias))")
	for input in $all_inputs
	do
		figures=$(bias_on "$input" "$1" "$factor")
		add_row biases "$input" "${figures% *}" "${figures#* }"
	done
	add_row biases factor "$bias" "$factor"
}
