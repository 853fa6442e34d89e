# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034,SC2154 # the files here share variables
#
# The combination.  Knobs join in order of gain against loss; each step is
# measured as a whole, the cheapest test first, and dropped if it fails one.
#
# Loops share their work, so what one adds depends on those before it.  A knob
# whose turn has come is therefore scored again on top of the plan, and goes
# back into the queue if it has fallen behind the next.
#
# A step's row is its single's row, and also has "members": the singles of the
# plan as it would then stand.

MAX_MARGIN=3

# By the count of statements, to be worth a rebuild and its share of the risk.
MIN_STEP_GAIN=1.01

# Losses below this share of the bound are all as good as none: then the gain decides.
NEGLIGIBLE_LOSS=0.02

# Sets $margin, unless the user did, and $training_bound.
choose_margin () {
	test -n "$margin" || margin=$(print_table single 'qos least_qos' |
		run_awk margin bound="$bound" most=$MAX_MARGIN)
	training_bound=$(calculate %.9g "$bound / $margin")
}

# The last step that stands, or the empty plan.
last_step () {
	print_table step 'row verdict' |
		awk -v last=original '$2 == "ok" { last = $1 } END { print last }'
}

# members_with STEP SINGLE: the members of STEP, with SINGLE in place of any on the same loop
members_with () {
	local member

	for member in $(field "$1" members)
	do
		test "${member%%-*}" = "${2%%-*}" || printf '%s ' "$member"
	done
	echo "$2"
}

# is_superseded STEP SINGLE: the loop is in the plan already, and gains no less there
is_superseded () {
	local member

	for member in $(field "$1" members)
	do
		test "${member%%-*}" = "${2%%-*}" || continue
		test "$(field "$member" estimate)" = - || test "$(field "$2" estimate)" = - ||
			holds "$(field "$2" estimate) < $(field "$member" estimate) * $MIN_ESTIMATE"
		return
	done
	false
}

# The checks take STEP PREVIOUS KNOBS, and give the step a verdict if it fails.

# check_loss STEP KIND KNOBS
check_loss () {
	local result verdict loss least estimate reason

	result=$(try_knobs "$2" "$3" "$training_inputs" "$training_bound")
	unpack "$result" verdict loss least estimate reason
	if test "$verdict" = over-bound && holds "$loss <= $bound"
	then
		reason="it leaves no margin for other inputs"
	fi
	set_fields "$1" verdict="$verdict" cumulative_qos="$loss" reason="$reason"
	test "$estimate" = - || set_fields "$1" cumulative_estimate="$estimate" \
		cumulative_speedup="$estimate" cumulative_basis=estimate
}

# expected_gain STEP PREVIOUS: by the count of statements, or "-"
expected_gain () {
	local now before

	now=$(field "$1" cumulative_estimate)
	before=$(field "$2" cumulative_estimate)
	if test "$now" = - || test "$before" = -
	then
		echo -
	else
		calculate %.4f "$now / $before"
	fi
}

switch_trial_on () {
	recall measure_trial "$1" switch "$step_knobs" >/dev/null
}

check_switch_build () {
	local step_knobs="$3" gain

	# shellcheck disable=SC2086 # a list of numbers
	in_parallel switch_trial_on $training_inputs
	check_loss "$1" switch "$3"
	gain=$(expected_gain "$1" "$2")
	if test "$(field "$1" verdict)" = ok && test "$gain" != - && holds "$gain < $MIN_STEP_GAIN"
	then
		set_fields "$1" verdict=no-gain reason="it adds too little to the steps before"
	fi
}

# One loop may raise a number that another lowers, and then the two look harmless
# together.  That is luck, which other inputs will not share.  Yet the sum of the
# losses overstates loops that do the same harm, so it gets half the margin.
check_summed_loss () {
	local sum

	sum=$(print_rows qos "$(field "$1" members)" | awk '{ sum += $1 } END { print sum }')
	set_fields "$1" summed_qos="$sum"
	if test "$(field "$1" verdict)" = ok && holds "$margin > 1 && $sum > $bound / sqrt($margin)"
	then
		set_fields "$1" verdict=over-bound reason="it relies on losses that cancel"
	fi
}

check_apply_build () {
	check_loss "$1" apply "$3"
}

check_memory_use () {
	local result verdict reason single

	result=$(check_memory "$3")
	unpack "$result" verdict reason
	test "$verdict" != ok || return 0
	set_fields "$1" verdict="$verdict" reason="$reason"

	# The plan was clean without this loop, and no other rate will fill what it leaves unset.
	single=$(field "$1" single)
	for single in $(rows_of single | grep "^${single%%-*}-")
	do
		test "$(field "$single" verdict)" != ok ||
			set_fields "$single" verdict="$verdict" reason="$reason"
	done
}

# As with a single loop, the clock drops a step only if it rules out the expected gain.
check_time () {
	local result verdict rest speedup low high gain

	result=$(time_knobs "$3")
	unpack "$result" verdict rest
	if test "$verdict" != ok
	then
		set_fields "$1" verdict="$verdict" reason="$rest"
		return
	fi
	unpack "$rest" speedup low high
	set_fields "$1" cumulative_speedup="$speedup" cumulative_low="$low" \
		cumulative_high="$high" cumulative_basis=measured
	gain=$(expected_gain "$1" "$2")
	test "$gain" != - || gain=$MIN_STEP_GAIN
	if holds "$speedup < $(field "$2" cumulative_speedup) * $MIN_STEP_GAIN &&
		$high < $(field "$2" cumulative_low) * sqrt($gain)"
	then
		set_fields "$1" verdict=no-gain reason="not measurably faster than the steps before"
	fi
}

# begin_step SINGLE MEMBERS PREVIOUS: takes the cheap checks, and prints the new row
begin_step () {
	local number step

	number=$(($(rows_of step | wc -l) + 1))
	step=$(printf 'step/%05d' $number)
	cp "$state/$1" "$state/$step"
	set_fields "$step" step=$number single="$1" members="$2"
	check_switch_build "$step" "$3" "$(knobs_of "$2")"
	check_summed_loss "$step"
	echo "$step"
}

# finish_step STEP PREVIOUS
finish_step () {
	local knobs check

	knobs=$(knobs_of "$(field "$1" members)")
	for check in check_apply_build check_memory_use check_time
	do
		test "$(field "$1" verdict)" = ok || break
		"$check" "$1" "$2" "$knobs"
	done
	finish_item "$(describe_row "$1" cumulative_)"
}

# The queue has lines of "RISK SCORE SINGLE", the next to try first.
sort_queue () {
	sort -k 1,1n -k 2,2nr -k 3,3 -o "$state/queue" "$state/queue"
}

# lower_score STEP PREVIOUS RISK: the step's score, if the next in the queue beats it
lower_score () {
	local gain added summed score next_risk next_score rest

	gain=$(expected_gain "$1" "$2")
	test "$(field "$1" verdict)" = ok || return 0
	test "$gain" != - || return 0
	read -r next_risk next_score rest <"$state/queue" || return 0
	added=$(calculate %.9g "$(field "$1" cumulative_qos) - $(field "$2" cumulative_qos)")
	summed=$(calculate %.9g "$(field "$1" summed_qos) - $(field "$2" summed_qos)")
	holds "$added >= $summed" || added=$summed
	score=$(calculate %.6f "log($gain) / (($added > 0) * $added + $negligible_loss)")
	holds "$next_risk > $3 || $score >= $next_score" || echo "$score"
}

take_turn () {
	local risk score single previous step

	read -r risk score single <"$state/queue"
	sed -i 1d "$state/queue"
	previous=$(last_step)
	if test "$(field "$single" verdict)" != ok || is_superseded "$previous" "$single"
	then
		skip_item
		return
	fi

	step=$(begin_step "$single" "$(members_with "$previous" "$single")" "$previous")
	score=$(lower_score "$step" "$previous" "$risk")
	if test -n "$score"
	then
		rm "$state/$step"
		echo "$risk $score $single" >>"$state/queue"
		sort_queue
	else
		finish_step "$step" "$previous"
	fi
}

add_greedily () {
	print_table single 'row verdict qos estimate speedup_low speedup_high notes' |
		run_awk rank negligible="$negligible_loss" >"$state/queue"
	sort_queue
	begin_stage combining "$(wc -l <"$state/queue")"
	while test -s "$state/queue"
	do
		take_turn
	done
}

# crowded_out_single STEP: the best that gains more alone than all of STEP does
crowded_out_single () {
	print_table single 'row verdict qos estimate speedup' | awk -v bound="$training_bound" \
		-v estimate="$(field "$1" cumulative_estimate)" -v gain=$MIN_STEP_GAIN \
		-v best="$(field "$1" cumulative_speedup)" '
		$2 == "ok" && $3 <= bound + 0 && $4 + 0 > estimate * gain && $5 + 0 > best + 0 {
			best = $5
			row = $1
		}
		END { print row }'
}

combine_singles () {
	local negligible_loss previous single step

	mkdir "$state/step"
	set_fields original members= cumulative_qos=0 cumulative_estimate=1 cumulative_speedup=1 \
		cumulative_low=1 summed_qos=0
	negligible_loss=$(calculate %.9g "$bound * $NEGLIGIBLE_LOSS + 1e-12")
	choose_margin
	add_greedily

	# Small cheap gains can use up the bound that one large gain needed.
	previous=$(last_step)
	single=$(crowded_out_single "$previous")
	test -n "$single" || return 0
	begin_stage "starting again" 1
	step=$(begin_step "$single" "$single" "$previous")
	finish_step "$step" "$previous"
	test "$(field "$step" verdict)" = ok || return 0
	set_fields "$step" reason="alone it beats the steps before, and replaces them"
	add_greedily
}
