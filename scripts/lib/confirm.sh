# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034,SC2154 # the files here share variables
#
# Before a single joins a plan, it is built for real and must prove itself alone: by
# its loss, by memcheck, and by a gain in machine instructions or on the clock.
# Statements know nothing of vectors, of libraries or of what the optimiser removes.

# Below this gain in instructions, a clock would need minutes to tell.
MIN_GAIN_TO_TIME=1.10

# Of the estimated saving, the least that instructions must bear out.
MIN_REAL_SAVING=0.15

# telling_input KNOBS: prints a training input, and the count there.  Valgrind is slow, so it
# is the shortest of those where the knobs save at least half as much as on any.
telling_input () {
	local results number

	results=$(try_on_each "$1")
	for number in $training_inputs
	do
		echo "$(printf '%s\n' "$results" | grep "^$number " | cut -d ' ' -f 1,5)" \
			"$(plain_cpu_seconds "$number")"
	done | sort -s -k 2,2gr | awk '
		{ saving = $2 + 0 > 0 ? 1 - 1 / $2 : 0 }
		NR == 1 { most = saving }
		NR == 1 || (most > 0 && saving >= most / 2 && $3 < seconds) {
			chosen = $1 " " $2
			seconds = $3
		}
		END { print chosen }'
}

# reject_singles ROW VERDICT REASON CONDITION: and each other of its loop whose strategy
# and rate meet the condition, which is in awk
reject_singles () {
	local row

	for row in $(print_rows 'row verdict strategy rate' "$(singles_of "${1%%-*}")" |
		awk "NR > 1 { strategy = \$3; split(\$4, part, \"/\"); rate = part[1] / part[2] }
			\$2 == \"ok\" && ($4) { print \$1 }")
	do
		test "$(field "$row" confirmed)" = yes ||
			set_fields "$row" verdict="$2" reason="at $(field "$1" setting): $3"
	done
	set_fields "$1" verdict="$2" reason="$3"
}

# reject_as_idle ROW REASON.  Truncation costs the least, and random the most.
reject_as_idle () {
	local strategies

	case $(field "$1" strategy) in
	truncate-*) strategies=. ;;
	*) strategies="$(field "$1" strategy)|random" ;;
	esac
	reject_singles "$1" no-gain "$2" "rate <= $(field "$1" rate) && strategy ~ /$strategies/"
}

# The checks take ROW KNOBS, and give the row a verdict if it fails.

confirm_loss () {
	local result verdict loss second reason

	result=$(try_in_parallel apply "$2" "$training_inputs" "$bound")
	unpack "$result" verdict loss second _ reason
	set_fields "$1" qos="$loss" second_qos="$second"
	reason=${reason#-}
	test "$verdict" = ok ||
		set_fields "$1" verdict="$verdict" reason="${reason:+$reason, }in the apply build"
}

valgrind_job () {
	case $1 in
	memory) check_memory "$knobs" "$input" brief >/dev/null ;;
	instructions) instruction_ratio "$knobs" "$input" >/dev/null ;;
	esac
}

# No other rate will fill what a loop leaves unset.
# confirm_memory ROW KNOBS INPUT EFFORT
confirm_memory () {
	local result

	result=$(check_memory "$2" "$3" "$4")
	test "${result%% *}" = ok || reject_singles "$1" "${result%% *}" "${result#* }" 1
}

confirm_under_valgrind () {
	local knobs="$2" result input count ratio saving

	result=$(telling_input "$knobs")
	unpack "$result" input count
	! may_use_valgrind || in_parallel valgrind_job memory instructions
	confirm_memory "$1" "$knobs" "$input" brief
	test "$(field "$1" verdict)" = ok || return 0

	ratio=$(instruction_ratio "$knobs" "$input")
	test "$ratio" != - || return 0

	# The other inputs are taken to save in proportion to their statements.
	saving=$(calculate %.9g "1 - 1 / $ratio")
	if test "$count" != - && holds "$count > 1"
	then
		saving=$(calculate %.9g "$saving * (1 - 1 / $(field "$1" count)) / (1 - 1 / $count)")
	fi
	ratio=$(calculate %.6f "1 / (1 - $saving)")
	set_fields "$1" instructions="$ratio" gain="$ratio" speedup="$(calculate %.4f "$ratio")"
	holds "$ratio >= $MIN_GAIN_TO_TIME || $saving >= $MIN_REAL_SAVING * $(field "$1" saving)" ||
		reject_as_idle "$1" "the compiled loop saves too few instructions"
}

confirm_time () {
	local gain result verdict rest speedup low high

	gain=$(field "$1" gain)
	test "$(field "$1" instructions)" = - || holds "$gain >= $MIN_GAIN_TO_TIME" || return 0
	result=$(time_knobs "$1" "$2" "$(calculate %.3f "$gain ^ 0.25")")
	unpack "$result" verdict rest
	if test "$verdict" != ok
	then
		set_fields "$1" verdict="$verdict" reason="$rest, in the apply build"
		return
	fi
	unpack "$rest" speedup low high
	set_fields "$1" speedup="$speedup" speedup_low="$low" speedup_high="$high" basis=measured

	# A count repeats and the clock does not, so the clock only overrules it.
	holds "$low <= $gain && $gain <= $high" || set_fields "$1" gain="$speedup"
	holds "$low > 1" || reject_as_idle "$1" "not measurably faster"
}

# What a strategy gains for real holds in proportion at its other rates, and having
# proved itself it is trusted at the higher ones.
vouch_for_ladder () {
	local row saving most gain

	most=$(calculate %.9g "1 - 1 / $(field "$1" gain) / 8")
	for row in $(singles_of "${1%%-*}")
	do
		test "$(field "$row" strategy)/$(field "$row" verdict)/$(field "$row" confirmed)" = \
			"$(field "$1" strategy)/ok/-" || continue
		saving=$(calculate %.9g \
			"(1 - 1 / $(field "$1" gain)) * $(field "$row" saving) / $(field "$1" saving)")
		gain=$(calculate %.4f "1 / (1 - ($saving < $most ? $saving : $most))")
		set_fields "$row" gain="$gain" speedup="$gain"
		holds "$(field "$row" rate) < $(field "$1" rate)" || set_fields "$row" confirmed=vouched
	done
}

# confirm_single ROW
confirm_single () {
	local knobs check

	test "$(field "$1" confirmed)" = - || return 0
	knobs=$(knobs_of "$1")
	for check in confirm_loss confirm_under_valgrind confirm_time
	do
		test "$(field "$1" verdict)" = ok || break
		"$check" "$1" "$knobs"
	done
	set_fields "$1" confirmed=yes
	say "[alone, in a real build] $(describe_row "$1")"
	test "$(field "$1" verdict)" != ok || vouch_for_ladder "$1"
}
