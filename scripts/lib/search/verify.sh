# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# Verifying a plan: it is built for real, judged on every input, checked for unset memory, and
# timed.  Settling does the same with a build from scratch and fresh runs, so that having been
# chosen does not flatter its figures, and checks memory on every input.
#
# Each check prints nothing, or else "VERDICT FAILED_INPUT REASON".

# effort_for EFFORT EXPECTED_SPEEDUP: timing goes on until it is clear whether there is a gain
effort_for () {
	echo "$1 $(calculate %.2f "$2 ^ 0.25 + 0.005") $(share_of_budget 6 "$UNDECIDED_SECONDS")"
}

judge_input () {
	judge_plan "$judged_kind" "$judged_knobs" "$1" >"$state/judged.$1"
}

# failure_on INPUT VERDICT LOSS REASON
failure_on () {
	local reason="$4"

	test "$2" != ok || return 0
	test "$reason" != - || reason="a loss of $(calculate %.4g "$3")$(on_input "$1")"
	printf '%s\n' "$2 $1 $reason"
}

# written_share TRIAL INPUT: of the bytes that the original writes, where not all of those are judged
written_share () {
	local ours theirs

	ours=$(detail_of "$1" written)
	test -n "$ours" && { test -n "$app_extract" || ! judges_quantities; } || return 0
	theirs=$(baseline_here "$2" plain)
	unpack "$theirs" _ _ _ _ _ theirs _
	calculate %.3f "($ours + 1) / ($theirs + 1)"
}

# check_losses PLAN STAGE KIND KNOBS.  A training input's failure counts first.
check_losses () {
	local judged_kind="$3" judged_knobs="$4" input verdict loss reason trial worst written failure=''

	# shellcheck disable=SC2086 # a list of numbers
	spread judge_input $all_inputs
	for input in $all_inputs
	do
		read -r verdict loss reason <"$state/judged.$input"
		trial=$(recall measure_trial "$input" "$3" "$4")
		worst=$(detail_of "$trial" worst)
		written=$(written_share "$trial" "$input")
		add_row losses "$1" "$2" "$input" "$loss" "${worst%% *}" "${worst#* }" "$written"
		failure=${failure:-$(failure_on "$input" "$verdict" "$loss" "$reason")}
	done
	printf '%s' "$failure"
}

# check_hard_inputs PLAN STAGE KNOBS.  A validation input that has turned one plan down does so
# with most that are like it, and a trial shows that without a build.
check_hard_inputs () {
	local input result verdict loss reason

	test "$(switchable "$3")" = "$3" || return 0
	for input in $validation_inputs
	do
		test -n "$(query plans plan verdict=over-bound failed_on="$input")" || continue
		result=$(judge_plan switch "$3" "$input")
		unpack "$result" verdict loss reason
		test "$verdict" = over-bound || continue
		add_row losses "$1" "$2" "$input" "$loss" - - -
		failure_on "$input" "$verdict" "$loss" "$reason"
		return
	done
}

# An earlier search's loops may have been edited since.
check_entries () {
	local tally="$work/builds/$1.tally"

	need_build "$1" "$2"
	touch "$tally"
	! printf '%s\n' "$2" | without_options | cut -f 1 | grep -qvxF -e "$(awk -F "$tab" '$2 == "" { print $1 }' "$tally")" ||
		echo "stale - the code of one of its knobs has changed"
}

# doubtful_input PLAN STAGE: where its loss is furthest from its trial's, if they differ.  Two builds
# seldom make the same of an unset value.
doubtful_input () {
	{ query trials 'input qos' plan="$1" && query losses 'input qos' plan="$1" stage="$2"; } |
		awk -v noise="$noise" '
			BEGIN { most = (1e-9 + 2 * noise) ^ 2 }
			$1 in tried && ($2 - tried[$1]) ^ 2 > most { most = ($2 - tried[$1]) ^ 2; input = $1 }
			{ tried[$1] = $2 }
			END { print input }'
}

# A failure costs a slow run of the original, so the inputs after it are spared.
check_input_memory () {
	test ! -e "$state/memory-failed" || return 0
	check_memory "$judged_kind" "$judged_knobs" "$1" >"$state/judged.$1"
	grep -q '^ok' "$state/judged.$1" || : >"$state/memory-failed"
}

# check_memories PLAN STAGE KIND KNOBS OTHER_INPUTS: after the shortest, which shows most faults
check_memories () {
	local judged_kind="$3" judged_knobs="$4" input verdict rest

	rm -f "$state/memory-failed"
	check_input_memory "$shortest_input"
	# shellcheck disable=SC2086 # a list of numbers
	test -z "$5" || spread check_input_memory $5
	for input in $shortest_input $5
	do
		read -r verdict rest <"$state/judged.$input"
		if test "$verdict" != ok
		then
			printf '%s\n' "$verdict $input $rest$(on_input "$input")"
			return
		fi
		add_row memory "$1" "$2" "$input" "$rest"
	done
}

# check_losses_and_memory PLAN STAGE KIND KNOBS OTHER_INPUTS
check_losses_and_memory () {
	local failure doubtful fault others='' trusts_valgrind=no

	failure=$(check_losses "$1" "$2" "$3" "$4")
	doubtful=$(doubtful_input "$1" "$2")
	test "$2" = settle || test -n "$doubtful" || trusts_valgrind=yes
	test "$doubtful" = "$shortest_input" || others=$doubtful
	if test -z "$failure"
	then
		failure=$(check_memories "$1" "$2" "$3" "$4" "${5:-$others}")
	elif test -n "$doubtful" && test "${failure%% *}" = over-bound
	then
		# A milder plan would drop innocent knobs, and keep one that reads unset memory.
		fault=$(check_memories "$1" "$2" "$3" "$4" "$others")
		test "${fault%% *}" != memory-error || failure=$fault
	fi
	printf '%s' "$failure"
}

# first_half PLAN
first_half () {
	echo "$1" | cut -d ' ' -f "-$((($(echo "$1" | wc -w) + 1) / 2))"
}

# check_part PLAN INPUT REASON
check_part () {
	local knobs

	knobs=$(knobs_of "$1")
	check_memory_again apply "$knobs" "$2" "$3"
}

# check_halves_ahead PLAN INPUT REASON SEATS: the first, and those that may follow it either way
check_halves_ahead () {
	local half

	test "$4" -gt 0 || return 0
	half=$(first_half "$1")
	ahead check_part "$half" "$2" "$3"
	test "$half" != "$1" || return 0
	check_halves_ahead "$half" "$2" "$3" $((($4 - 1) / 2))
	check_halves_ahead "${1#"$half "}" "$2" "$3" $((($4 - 1) / 2))
}

# blame_member PLAN INPUT REASON: by halves.  Sets $culprit, if one alone is at fault.
blame_member () {
	local suspects="$1" half result

	while :
	do
		count_seats
		check_halves_ahead "$suspects" "$2" "$3" $((seats - jobs))
		half=$(first_half "$suspects")
		result=$(check_part "$half" "$2" "$3")
		case $half/${result%% *} in
		"$suspects/ok") return ;;
		*/ok) suspects=${suspects#"$half "} ;;
		*' '*) suspects=$half ;;
		*) break ;;
		esac
	done
	add_row faults "$half" "$(query steps step | wc -l)" "${result%% *}" "${result#* }"
	culprit=$half
}

# blame_members PLAN INPUT REASON.  One fault hides the next, and all that is built on that is in vain.
blame_members () {
	local rest="$1" culprit result=failed

	while test "${result%% *}" != ok
	do
		culprit=''
		blame_member "$rest" "$2" "$3"
		test -n "$culprit" && test "$culprit" != "$rest" || return 0
		rest=$(echo "$rest" | tr ' ' '\n' | grep -vxF -e "$culprit" | paste -s -d ' ' -)
		result=$(check_part "$rest" "$2" "$3")
	done
}

# add_timing PLAN STAGE SCOPE PAIRS_FILE INPUTS
add_timing () {
	local figures

	figures=$(speedup_of "$4" wall "$5")
	# shellcheck disable=SC2086 # three numbers
	add_row timings "$1" "$2" "$3" $figures "$(grep -c "^pair ${5##* } " "$4")" "$(origin_of "$4")"
}

# add_timings PLAN STAGE PAIRS_FILE
add_timings () {
	local input

	remark_on_load "$3"
	add_timing "$1" "$2" all "$3" "$all_inputs"
	add_timing "$1" "$2" training "$3" "$training_inputs"
	test -z "$validation_inputs" || add_timing "$1" "$2" validation "$3" "$validation_inputs"
	for input in $all_inputs
	do
		add_timing "$1" "$2" "$input" "$3" "$input"
	done
}

# shows_gain PAIRS_FILE: by the steadier clock, and the wall clock must not gainsay it
shows_gain () {
	local low wall

	unpack "$(speedup_of "$1" "$clock")" _ low _
	unpack "$(speedup_of "$1" wall)" wall _
	holds "$low > 1 && $wall > 1"
}

# check_time PLAN STAGE KIND KNOBS EXPECTED
check_time () {
	local effort="$QUICK_EFFORT" by="$clock" pairs earlier

	test "$2" = verify || effort=$FINAL_EFFORT by=wall
	pairs=$(record_of measure_pairs "$all_inputs" "$3" "$4" "$by" "$(effort_for "$effort" "$5")")
	! failure_in "$pairs" | grep . || return 0
	add_timings "$1" "$2" "$pairs"

	# One unlucky timing does not undo a gain that was verified before.
	earlier=$state/gained.$(digest "$4")
	cat "$pairs" >>"$earlier"
	if ! shows_gain "$pairs" && ! shows_gain "$earlier"
	then
		rm "$earlier"
		echo "no-gain - not measurably faster"
	elif test -n "$on"
	then
		pairs=$(record_of measure_pairs "$all_inputs" "$3" "$4" wall "$QUICK_EFFORT" original)
		! grep -q '^pair' "$pairs" || add_timing "$1" "$2" total "$pairs" "$all_inputs"
	fi
}

# add_result PLAN STAGE EXPECTED FAILURE: the last row of a verification, by which it counts
add_result () {
	local verdict input reason loss

	unpack "${4:-ok - -}" verdict input reason
	loss=$(query losses qos plan="$1" stage="$2" | awk '
		$1 == "-" || worst == "-" { worst = "-"; next }
		NR == 1 || $1 + 0 > worst + 0 { worst = $1 }
		END { print worst }')
	add_row plans "$1" "$2" "$verdict" "$loss" "$3" "$input" "$reason"
}

# verify_plan PLAN verify|settle EXPECTED_SPEEDUP
verify_plan () {
	local kind=apply inputs='' what='verifying a plan' began knobs failure='' input reason

	if test "$2" = settle
	then
		kind=final what='the final check of a plan'
		inputs=$(query inputs input | sed "/^$shortest_input\$/d")
	fi
	began=$(now)
	knobs=$(knobs_of "$1")
	announce verifying "$what of $(count_of "$(printf '%s\n' "$knobs" | wc -l)" knob)"
	if test "$1" = last
	then
		failure=$(check_entries $kind "$knobs")
	else
		failure=$(check_hard_inputs "$1" "$2" "$knobs")
	fi
	for input in $shortest_input $inputs
	do
		test -n "$failure" || test "$memcheck" = no || ahead check_memory $kind "$knobs" "$input"
	done
	test -n "$failure" || failure=$(check_losses_and_memory "$1" "$2" $kind "$knobs" "$inputs")
	test -n "$failure" || failure=$(check_time "$1" "$2" $kind "$knobs" "$3")
	add_result "$1" "$2" "$3" "$failure"
	runs_since_verifying=0
	if test -z "$failure"
	then
		test "$2" = settle || verifying_seconds=$(($(now) - began + 1))
		note_verified "$1" "$2" "$3"
		return
	fi
	announce verifying "it failed: $(printf '%s\n' "$failure" | sed 's/ [^ ]*/,/')"
	unpack "$failure" failure input reason
	case $1/$failure in
	[0-9]*/memory-error | [0-9]*/unchecked) blame_members "$1" "$input" "$failure $reason" ;;
	esac
}

# note_verified PLAN STAGE EXPECTED: publishes it if it is the best so far
note_verified () {
	local speedup

	speedup=$(query timings speedup plan="$1" stage="$2" scope=training)
	holds "$speedup > ${best_speedup:-1} + 0.005" || return 0
	best_speedup=$(calculate %.2f "$speedup")
	best_expected=$3
	test "$1" != last || best_expected=$speedup

	# A search that only goes over stored trials has nothing new for the results that are there.
	test -z "$(find "$trials" -name 'pairs-*' -newer "$state/began")" || write_results running
	announce verified "speedup $best_speedup, loss $(calculate %.4g \
		"$(query plans qos plan="$1" stage="$2")")"
}

# Each of the program's own alternatives, on the plain build and against the original command.
measure_alternatives () {
	local app_run variant name failure pairs

	for name in $(alternative_names)
	do
		test -z "$(query plans plan plan="option:$name")" || continue
		run_as "$name"
		failure=$(check_losses "option:$name" option plain '')
		case $failure in
		'' | over-bound*)
			pairs=$(record_of measure_pairs "$all_inputs" plain '' wall "$QUICK_EFFORT" original)
			if grep -q '^pair' "$pairs"
			then
				add_timings "option:$name" option "$pairs"
			else
				failure=$(failure_in "$pairs")
			fi
			;;
		esac
		add_result "option:$name" option - "$failure"
		announce alternative "$name: $(query plans verdict plan="option:$name")"
	done
}

# training_loss_of ALTERNATIVE: or "-"
training_loss_of () {
	local input

	for input in $training_inputs
	do
		query losses qos plan="option:$1" input="$input"
	done | sort -g | sed -n '/^-$/ { p; q }; $p'
}

# The fastest within the bound, as far as the training inputs tell.
best_alternative () {
	local name lost

	for name in $(alternative_names)
	do
		lost=$(training_loss_of "$name")
		test "$lost" = - || holds "$lost > $bound" ||
			query timings 'speedup low' plan="option:$name" scope=training | sed "s/^/$name$tab/"
	done | sort -s -k 2,2gr | awk 'NR == 1 && $3 > 1 { print $1 }'
}

# Puts the alternative that --on names in force, and sets $base_loss to what it loses.
enter_alternative () {
	local input result verdict loss reason

	if test "$on" = best && ! has_alternative best
	then
		measure_alternatives
		on=$(best_alternative)
		test -n "$on" || remark "No alternative is within the bound and faster," \
			"so the search is on the original command."
	fi
	test -n "$on" || return 0
	run_as "$on"
	for input in $training_inputs
	do
		result=$(judge_plan plain '' "$input")
		unpack "$result" verdict loss reason
		test "$reason" != - || reason="a loss of $loss"
		test "$verdict" = ok || die "the alternative '$on' fails by itself: $verdict, $reason"
		holds "$loss <= $base_loss" || base_loss=$loss
	done
}
