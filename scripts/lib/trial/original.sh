# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# The original program: how long it takes, and what its output does by itself.

# For a metric that has no bundle of runs: beyond the first, and one with another date.
REPEATED_RUNS=3

MIN_RUN_SECONDS=0.02

# measure_noise INPUT: prints the worst loss of the original against itself
measure_noise () {
	local run baseline reference limits losses=''

	reference=$(reference_of "$1")
	limits=$(limits_after "$(habit_ending "$1")")
	run=$(run_with_clocks_set "$1" "$limits")
	if test "$run" = ok
	then
		baseline=$(compare_outputs plain "$reference" "$(output_of plain)")
		losses=$(echo "$baseline" | sed -n 's/^loss //p')$newline
	fi
	for run in $(seq 2 $REPEATED_RUNS)
	do
		baseline=$(unperforated_run "$1" plain)
		losses="$losses${baseline%% *}$newline"
	done
	printf '%s' "$losses" | sort -g | tail -n 1
}

# study_noise INPUT: raises $noise to what it shows, and sets $noisiest if it can name that
study_noise () {
	local account loss name=''

	account=$(describe_judging "$1")
	test "$1" != 1 || printf '%s\n' "$account" >"$state/judging"
	if judges_quantities
	then
		unpack "$(printf '%s\n' "$account" | sed -n "s/^noise$tab//p" | sort -gr)" loss name
	else
		loss=$(recall measure_noise "$1")
	fi
	holds "${loss:-0} <= $noise" || noise=$loss noisiest=$name
}

# repeats_reference INPUT: prints "yes" or "no".  A library may have changed since the store was
# filled, or a file that only the input names.
repeats_reference () {
	local reference result outcome loss

	reference=$(reference_of "$1")
	result=$(run_program plain "$1" "$NO_LIMITS")
	! ended_well "$result" || result=$(judge_output plain "$1" "$reference")
	unpack "$(plain_judgement "$result")" outcome loss
	if test "$outcome" = loss && holds "$loss <= 3 * $noise"
	then
		echo yes
	else
		echo no
	fi
}

# study_output INPUT
study_output () {
	local repeats=yes

	reference_of "$1" >/dev/null
	study_noise "$1"
	test "$is_resumed" = no || repeats=$(repeats_reference "$1")
	test "$repeats" = no || return 0
	say "the original's output$(on_input "$1") has changed, so the earlier trials do not apply"
	outdate_input "$1"
	reference_of "$1" >/dev/null
	study_noise "$1"
}

remark_on_noise () {
	holds "$noise > 0" || return 0
	remark "Runs of the original differ by a loss of up to $(calculate %.4g "$noise")${noisiest:+, most in $noisiest}." \
		"If it prints times or random seeds, extract only the results."
	holds "$noise < $bound" || remark "The bound of $bound lies within that noise," \
		"so no loss at this bound can be told from chance. Fix the seed, or raise the bound."
}

# What can be found out beside other runs.
run_original () {
	reference_of "$1" >/dev/null
	judges_quantities || recall measure_noise "$1" >/dev/null
}

time_original () {
	recall measure_baseline "$1" plain >/dev/null
}

# Sets $noise, $shortest_input among those for training, and $round_seconds: the time of one run on every input.
study_original () {
	local input baseline seconds noisiest=''

	case $app_run in
	*INPUT*) ;;
	*) test -z "$app_train" || remark "The run command does not mention \$INPUT." ;;
	esac
	need_build plain
	noise=0 round_seconds=0
	# shellcheck disable=SC2086 # a list of numbers
	spread run_original $all_inputs
	for input in $all_inputs
	do
		study_output "$input"
	done
	# shellcheck disable=SC2086 # a list of numbers
	spread_timed time_original $all_inputs
	for input in $all_inputs
	do
		baseline=$(recall measure_baseline "$input" plain)
		unpack "$baseline" _ _ seconds _
		say "the original takes $(calculate %.3f "$seconds") s$(on_input "$input")"
		holds "$seconds >= $MIN_RUN_SECONDS" ||
			remark "The run$(on_input "$input") is too short to time well: give it more to do."
		round_seconds=$(calculate %.6f "$round_seconds + $seconds")
	done
	shortest_input=$(for input in $training_inputs; do echo "$(plain_cpu_seconds "$input") $input"; done |
		sort -g | sed 's/.* //; q')
	say "of its output$(on_input 1):"
	show_judging >&2
	remark_on_noise
}
