# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034,SC2154 # the files here share variables
#
# The original program: how long it takes, and what its output does by itself.

# Beyond the first, to which they are compared.
REPEATED_RUNS=4

MIN_RUN_SECONDS=0.02

# measure_noise INPUT: prints the worst loss of the original against itself
measure_noise () {
	local run baseline losses=''

	for run in $(seq 2 $REPEATED_RUNS)
	do
		baseline=$(measure_baseline "$1" plain)
		losses="$losses${baseline%% *}$newline"
	done
	baseline=$(recall measure_baseline "$1" plain)
	printf '%s\n' "$losses${baseline%% *}" | sort -g | tail -n 1
}

remark_on_noise () {
	holds "$noise > 0" || return 0
	remark "Runs of the original differ by a loss of up to $(calculate %.4g "$noise")." \
		"If it prints times or random seeds, extract only the results."
	holds "$noise < $bound" || remark "The bound of $bound lies within that noise," \
		"so no loss at this bound can be told from chance. Fix the seed, or raise the bound."
}

# Sets $noise, and $round_seconds: the time of one run on every input.
study_original () {
	local input baseline loss seconds

	case $app_run in
	*INPUT*) ;;
	*) test -z "$app_train" || remark "The run command does not mention \$INPUT." ;;
	esac
	need_build plain
	reference_of 1 >/dev/null
	note_shared_outputs
	noise=0 round_seconds=0
	for input in $all_inputs
	do
		baseline=$(recall measure_baseline "$input" plain)
		unpack "$baseline" _ _ seconds _
		say "the original takes $(calculate %.3f "$seconds") s$(on_input "$input")"
		holds "$seconds >= $MIN_RUN_SECONDS" ||
			remark "The run$(on_input "$input") is too short to time well: give it more to do."
		round_seconds=$(calculate %.6f "$round_seconds + $seconds")
		loss=$(recall measure_noise "$input")
		holds "$loss <= $noise" || noise=$loss
	done
	remark_on_noise
}
