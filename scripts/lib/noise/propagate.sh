# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# What a loop's noise does to the program's output, in the table "effect".
#
# A sum is raised or lowered by a share of itself, at random in each execution.  The losses at
# several shares make a response, which is read at the loop's predicted noise.  A loop without
# a pattern is simulated instead: both versions run on the training inputs.

# In thousandths.
VARIATIONS='1 4 16 64 256 1000'

# With so many, every input has its sum both raised and lowered.
MANY_EXECUTIONS=100

# A predicted loss is an estimate, and no bound; it is missed beyond this factor.
LOSS_SLACK=1.05

# measure_variation INPUT LOOP THOUSANDTHS: prints "loss NUMBER", or "VERDICT REASON"
measure_variation () {
	local reference limits result

	reference=$(reference_of "$1")
	limits=$(limits_for switch "$1")
	need_build record
	result=$(run_program record "$1" "$limits" env PERFORATE_LOOPS="$2" PERFORATE_VARY="$3")
	if ended_well "$result"
	then
		judge_output record "$1" "$reference"
	else
		failure_of "$result"
	fi
}

# worst_loss FUNCTION INPUTS ARGUMENT...: of a measure_* function; or the verdict of a failure
worst_loss () {
	local measure="$1" inputs="$2" input result outcome loss worst=0

	shift 2
	for input in $inputs
	do
		result=$(recall "$measure" "$input" "$@")
		unpack "$(plain_judgement "$result")" outcome loss _
		if test "$outcome" != loss
		then
			echo "$outcome"
			return
		fi
		holds "$loss <= $worst" || worst=$loss
	done
	echo "$worst"
}

# response LOOP THOUSANDTHS: a loop that runs seldom is also varied the other way
response () {
	local loss other

	loss=$(worst_loss measure_variation "$training_inputs" "$1" "$2")
	if is_number "$loss" && holds "$executions < $MANY_EXECUTIONS"
	then
		other=$(worst_loss measure_variation "$training_inputs" "$1" "-$2")
		is_number "$other" && holds "$other <= $loss" || loss=$other
	fi
	echo "$loss"
}

# propagate LOOP RELATIVE_NOISE: between the two variations around it, along a straight line
propagate () {
	local below=0 above loss_below=0 loss_above

	for above in $VARIATIONS
	do
		holds "$above < 1000 * $2 && $above < 1000" || break
		below=$above
	done
	loss_above=$(response "$1" "$above")
	test "$below" = 0 || loss_below=$(response "$1" "$below")
	if ! is_number "$loss_below"
	then
		echo "$loss_below"
	elif ! is_number "$loss_above"
	then
		echo "$loss_above"
	elif holds "$2 >= 1"
	then
		echo "$loss_above"
	else
		calculate %.6g \
			"$loss_below + ($loss_above - $loss_below) * (1000 * $2 - $below) / ($above - $below)"
	fi
}

# effect_flag PREDICTED OBSERVED
effect_flag () {
	is_number "$1" && test "$2" != - || return 0
	is_number "$2" && holds "$2 <= $LOSS_SLACK * $1" || echo loss
}

# judge_effect ROW LOOP SETTING RELATIVE_NOISE
judge_effect () {
	local row="$1" basis=propagated predicted observed=-

	if is_number "$4"
	then
		predicted=$(propagate "$2" "$4")
	else
		basis=simulated
		predicted=$(worst_loss measure_trial "$training_inputs" switch "$2,$3")
	fi
	test -z "$validation_inputs" ||
		observed=$(worst_loss measure_trial "$validation_inputs" switch "$2,$3")
	set_fields "$row" loop="$2" setting="$3" method=$basis relative="$4" \
		predicted_loss="$predicted" observed_loss="$observed" \
		flag="$(effect_flag "$predicted" "$observed")"
}

# study_effect LINE: of loops.tsv.  An argmin-sum is perforated in its sums, which have their own rows.
study_effect () {
	local loop executions fitted setting index=0 relative

	loop=$(sed -n "$1p" "$results/loops.tsv" | cut -f 1)
	executions=$(sed -n "$1p" "$results/loops.tsv" | cut -f 5)
	fitted=$(select_columns 'loop pattern relative' <"$results/noise.tsv" |
		LOOP=$loop awk -F "$tab" '$1 == ENVIRON["LOOP"] { print $2, $3 }')
	for setting in $(test "${fitted%% *}" = argmin-sum || echo "$settings")
	do
		index=$((index + 1))
		relative=$(printf '%s\n' "$fitted" | awk -v row=$index 'NR == row { print $2 }')
		test -n "$fitted" || setting=${setting%,extrapolate}
		judge_effect "effect/$(printf %06d-%06d "$1" $index)" "$loop" "$setting" "$relative"
	done
	finish_item "$loop"
}

study_effects () {
	local lines input

	lines=$(wc -l <"$results/loops.tsv")
	test "$lines" -gt 1 || return 0
	for input in $all_inputs
	do
		limits_for switch "$input" >/dev/null
	done
	begin_stage "effects on the output" $((lines - 1))
	# shellcheck disable=SC2046 # a list of numbers
	in_parallel study_effect $(seq 2 "$lines")
	print_table effect 'loop setting method relative predicted_loss observed_loss flag' \
		>"$results/effects.tsv"
}
