# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034,SC2154 # the files here share variables
#
# The greedy pass.  The plan so far is the point $current.  Each move adds a loop to it,
# or gives one of its loops another rate or strategy, in order of time saved for loss.
#
# What a move saves depends on those before it, and seldom grows.  So only the move
# that looks best is tried again on today's plan, until one is still the best after that.

# To be worth a real build, and its share of the risk.
MIN_STEP_GAIN=1.01

# record_step SINGLE POINT ACTION [VERDICT REASON]: a row of cumulative.tsv
record_step () {
	local number step verdict="${4-$(field "$2" verdict)}"

	number=$(($(rows_of step | wc -l) + 1))
	step=$(printf 'step/%05d' $number)
	cp "$state/$1" "$state/$step"
	set_fields "$step" step=$number action="$3" verdict="$verdict" \
		reason="${5-$(field "$2" reason)}" point="$2" cumulative_qos="$(field "$2" qos)"
	if has_loss "$2"
	then
		set_fields "$step" cumulative_basis=estimate \
			cumulative_speedup="$(calculate %.4f "$(field "$2" expected)")"
	fi
	say "[step $number, $3] $(describe_row "$step" cumulative_)"
	if test "$verdict" = ok
	then
		current=$2
		set_fields "$step" taken=yes
		set_fields "$2" kept=yes step=$number
	else
		set_fields "$1" refusal_verdict="$verdict" refusal_reason="$(field "$step" reason)"
	fi
}

begin_plan () {
	"$tool" remove "$state/step" "$state/point"
	mkdir "$state/step" "$state/point"
	current=$(try_members '')
	reopen_singles
}

# Lets every move be tried again, for a plan that has more room than it had.
reopen_singles () {
	local row

	for row in $(rows_of single)
	do
		set_fields "$row" closed=- saved=- tried_on=-
	done
}

# close_like SINGLE VERDICT FIGURE COMPARISON: those of its loop whose figure compares so with its own
close_like () {
	local row

	for row in $(print_rows "row verdict $3" "$(singles_of "${1%%-*}")" |
		awk -v own="$(field "$1" "$3")" "\$2 == \"ok\" && \$3 $4 own + 0 { print \$1 }")
	do
		set_fields "$row" closed="$2"
	done
}

# replaced_by SINGLE: the member of the plan on the same loop, or "none"
replaced_by () {
	field "$current" members | tr ' ' '\n' | grep "^${1%%-*}-" || echo none
}

# move_to SINGLE: prints the point that it would lead to
move_to () {
	try_members "$(members_with "$(field "$current" members)" "$1")"
}

action_of () {
	if test "$(replaced_by "$1")" = none
	then
		echo add
	else
		echo change
	fi
}

# gain_of_move SINGLE POINT
gain_of_move () {
	if test "$(replaced_by "$1")" = none
	then
		gain_of_member "$1" "$2" "$current"
	else
		gain_over "$2" "$current"
	fi
}

# try_move SINGLE: notes what it does to today's plan.  If that is no good it is turned down,
# and so are its loop's singles that lose more, or that gain less.
try_move () {
	local point verdict gain

	point=$(move_to "$1")
	verdict=$(field "$point" verdict)
	set_fields "$1" tried_on="$current" tried_at="$(field "$current" step)" replaced="$(replaced_by "$1")"
	if has_loss "$point"
	then
		gain=$(gain_of_move "$1" "$point")
		set_fields "$1" saved="$(calculate %.6g "(1 - 1 / $gain) / $(field "$current" expected)")" \
			added="$(calculate %.9g "$(field "$point" qos) - $(field "$current" qos)")"
	fi

	if test "$verdict" != ok
	then
		record_step "$1" "$point" "$(action_of "$1")"
		set_fields "$1" closed="$verdict"
		test "$verdict" != over-bound || close_like "$1" over-bound qos '>='
	elif holds "$gain < $MIN_STEP_GAIN"
	then
		record_step "$1" "$point" "$(action_of "$1")" no-gain \
			"it adds too little to the steps before"
		close_like "$1" no-gain gain '<='
	fi
}

next_move () {
	print_table single 'row verdict qos gain notes closed saved added tried_on replaced estimate
		tried_at' |
		run_awk next-move point="$current" members="$(field "$current" members)" \
		expected="$(field "$current" expected)" base="$base_loss" \
		negligible="$negligible_loss" least=$MIN_STEP_GAIN
}

add_greedily () {
	local single point

	while single=$(next_move) && test -n "$single" && has_time
	do
		if test "$(field "$single" tried_on)" != "$current"
		then
			try_move "$single"
			continue
		fi
		if test "$(field "$single" confirmed)" = -
		then
			# What it gains for real may cost it its place.
			confirm_single "$single"
			test "$(field "$single" verdict)" != ok || try_move "$single"
			continue
		fi
		point=$(move_to "$single")
		if test "$(field "$point" verdict)" = ok &&
			holds "$(gain_of_move "$single" "$point") >= $MIN_STEP_GAIN"
		then
			record_step "$single" "$point" "$(action_of "$single")"
		else
			set_fields "$single" closed=no-gain
		fi
	done
}
